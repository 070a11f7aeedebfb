// A change of the size or the shape keeps what is on the board.

import assert from "node:assert/strict";
import { cell, counts, fillNumber, holds, settles, text, visit } from "./visit.js";

const FULL = { board: "#../.@./...", army: "rooks", given: "Rc3", regions: "XXY/XYY/ZZZ" };

visit("a larger board keeps paint, given pieces and regions on their squares", FULL, async (page) => {
  await counts(page, "1");
  await fillNumber(page, "#size-0", "4");
  await fillNumber(page, "#size-1", "4");
  await holds(page, { board: "..../#.../.@../....", given: "Rc3", regions: "..../XXY./XYY./ZZZ." });
  await settles(() => page.locator("#canvas .cell").count(), 16);
  assert.equal(await cell(page, "b2").locator(".ground").getAttribute("aria-label"), "b2, wall");
});

visit("a smaller board says what lies outside, and a larger one brings it back", FULL, async (page) => {
  await counts(page, "1");
  await fillNumber(page, "#size-0", "2");
  await holds(page, { board: ".@./...", given: "", regions: "XYY/ZZZ" });
  assert.match(await page.textContent("#notice"), /1 cell of the drawing, 3 cells of the regions, Rc3/);
  await fillNumber(page, "#size-0", "3");
  await holds(page, FULL);
  assert.equal(await page.textContent("#notice"), "");
});

visit(
  "typing a size of two digits loses nothing at the first",
  { given: "Qh8", targets: "g7", rule: "cover", army: "1 queen" },
  async (page) => {
    await cell(page, "b8").click();
    await page.press("#size-0", "Control+a");
    await page.keyboard.type("1");
    await holds(page, { board: "1x8", given: "", targets: "" });
    await page.keyboard.type("0");
    const board = ["........", "........", ".#......", ...Array(7).fill("........")].join("/");
    await holds(page, { board, given: "Qh8", targets: "g7" });
    await page.keyboard.press("Control+z");
    await holds(page, { "size-0": "8", given: "Qh8" });
  },
);

visit("a change of shape keeps the squares", { board: ".#/..", army: "rooks", given: "Ra1" }, async (page) => {
  await counts(page, "1");
  await page.selectOption("#shape", "torus:");
  await holds(page, { board: "torus:.#/..", given: "Ra1" });
  await page.selectOption("#shape", "box:");
  await holds(page, { board: ".#../....", legend: "board=2x2x2", given: "R(1,1,1)" });
  await page.selectOption("#shape", "hexagon:");
  await holds(page, { board: "../.#./..", legend: "board=hexagon:2", given: "Ra1" });
  await page.selectOption("#shape", "");
  await holds(page, { board: ".#/..", legend: "", given: "Ra1" });
});

visit("the steps of a staircase are not paint", { board: "staircase:3", army: "rooks" }, async (page) => {
  await counts(page, "15");
  await fillNumber(page, "#size-0", "4");
  await holds(page, { board: "staircase:4" });
  await counts(page, "52");
});

visit(
  "a size keeps a board that was pasted just before, with its pieces",
  { army: "1 white king 1 black king" },
  async (page) => {
    await counts(page, "3612");
    await page.fill("#board", "k2/3/2K");
    await fillNumber(page, "#size-0", "4");
    await holds(page, { board: "4x3", given: "black king:a3,white king:c1" });
  },
);

visit(
  "a size leaves alone what cannot be read",
  { board: "3x3", army: "2 rooks", given: "Ra1, Rb", regions: "AA/BB" },
  async (page) => {
    await page.locator(".controls .refusal").waitFor();
    await fillNumber(page, "#size-0", "2");
    await fillNumber(page, "#size-1", "2");
    await holds(page, { board: "2x2", given: "Ra1, Rb", regions: "AA/BB" });
    await page.fill("#board", "..#/.?.");
    await fillNumber(page, "#size-0", "5");
    await settles(async () => /^Theboardstaysasitis/.test(await text(page, "#notice")()), true);
    await holds(page, { board: "..#/.?." });
  },
);

visit("a size that is too large to draw does not take the paint", { board: ".#/..", army: "1 rook" }, async (page) => {
  await counts(page, "3");
  await fillNumber(page, "#size-0", "2000");
  await settles(async () => /toolarge/.test(await text(page, "#notice")()), true);
  await holds(page, { board: ".#/.." });
});
