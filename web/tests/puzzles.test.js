// What a setter does: paints or pastes regions and clues, learns whether the puzzle is unique, and saves it blank.

import assert from "node:assert/strict";
import { VIEWS } from "./views.js";
import { brush, cell, counts, fillNumber, holds, paste, saved, says, settles, visit } from "./visit.js";

const GRID = "DDBFFF/DEBFFF/EEBFFF/BBBFFF/BBBAAA/BCCCCC";

visit("regions are painted, with a thick border round each", { board: "2x2", army: "2 rooks" }, async (page) => {
  await brush(page, "region");
  for (const square of ["a1", "a2"]) await cell(page, square).click();
  await holds(page, { regions: "A./A." });
  await settles(async () => (await page.getAttribute("#canvas .borders", "d")).split("M").length - 1, 6);
  await counts(page, "2");
  await page.click("#palette [data-key=new]");
  for (const square of ["b1", "b2", "a2"]) await cell(page, square).click();
  await holds(page, { regions: "BB/AB" });
  await says(page, "#puzzle .badge", "Unique");
  await cell(page, "a2").click();
  await holds(page, { regions: ".B/AB" });
  await page.click("#undo");
  await holds(page, { regions: "BB/AB" });
});

visit(
  "a slip in the regions does not let a stroke erase them",
  { board: "2x2", army: "rooks", regions: "AB/C" },
  async (page) => {
    await brush(page, "region");
    await cell(page, "a1").click();
    await settles(async () => /does not fit/.test(await page.textContent("#notice")), true);
    await holds(page, { regions: "AB/C" });
  },
);

visit("sixteen regions have sixteen colours", { ...VIEWS.puzzle, tab: "formula" }, async (page) => {
  const colours = () =>
    page.locator("#canvas .ground").evaluateAll((all) => new Set(all.map((one) => getComputedStyle(one).fill)).size);
  await settles(colours, 16);
});

const PASTES = [
  ["#regions", `${GRID.replaceAll("/", "\n")}\n`],
  [
    "#regions",
    `Puzzle 12\n\n${GRID.split("/")
      .map((row) => [...row].join("\t"))
      .join("\n")}`,
  ],
  ["#regions", ["  a b c d e f", ...GRID.split("/").map((row, index) => [6 - index, ...row].join(" "))].join("\n")],
  ["#regions", JSON.stringify(GRID.split("/").map((row) => [...row].map((name) => parseInt(name, 16))))],
  ["#board", GRID.replaceAll("/", "\n")],
];
for (const [index, [selector, grid]] of PASTES.entries()) {
  visit(`pasted grid ${index + 1} sets the size, and the usual rule makes the puzzle`, {}, async (page) => {
    await paste(page, selector, grid);
    await holds(page, { board: "6x6", regions: grid, "size-0": "6" });
    await page.click("#usual-rules button");
    await holds(page, { army: "6 rook+king" });
    await says(page, "#puzzle .badge", "Unique");
    await page.click("#undo");
    await page.click("#undo");
    await holds(page, { board: "8x8", regions: "" });
  });
}

visit(
  "the usual rule follows a new grid, and a slip in it is named",
  { board: "4x4", army: "4 rook+king" },
  async (page) => {
    await paste(page, "#regions", GRID.replace("EEBFFF", "EEBFF"));
    await holds(page, { board: "6x6", army: "6 rook+king" });
    await settles(async () => /row 3/.test(await page.textContent("#regions-refusal")), true);
  },
);

visit(
  "a smaller board says which clue lies outside",
  { board: "3x3", army: "rooks", clue: "a1: 1; c3: 0" },
  async (page) => {
    await fillNumber(page, "#size-1", "2");
    await holds(page, { board: "3x2", clue: "a1: 1" });
    assert.match(await page.textContent("#notice"), /the clue on c3/);
    await fillNumber(page, "#size-1", "3");
    await holds(page, { clue: "a1: 1; c3: 0" });
  },
);

visit("a pasted board with a slip stays a board", { army: "rooks" }, async (page) => {
  await paste(page, "#board", "..z\ny.w\n...");
  await page.locator("#board-refusal .refusal").waitFor();
  await holds(page, { regions: "" });
});

visit(
  "two solutions are shown with their differences",
  { board: "3x3", army: "3 rooks", given: "Ra1" },
  async (page) => {
    await says(page, "#puzzle .badge", "Not unique");
    assert.equal(await page.locator("#puzzle .ring").count(), 4);
    await page.locator("#puzzle .miniature").last().click();
    assert.equal(await page.locator("#canvas .ring").count(), 2);
    await page.fill("#given", "Ra1,Ra2");
    await says(page, "#puzzle .badge", "No solution");
  },
);

visit(
  "clues are painted, and a compound piece is not drawn as one",
  { board: "3x3", army: "2 rook+king", clue: "a1,b2: 1" },
  async (page) => {
    await brush(page, "clue");
    await page.click('#palette [data-key="2"]');
    await cell(page, "b2").click();
    await holds(page, { clue: "a1: 1; b2: 2" });
    await settles(() => page.locator("#canvas .token text").allTextContents(), ["R+K", "R+K"]);
    await cell(page, "b2").click();
    await holds(page, { clue: "a1: 1" });
  },
);

visit(
  "the blank puzzle is saved with its clues, and without its solution",
  { board: "3x3", army: "3 rooks", regions: "AAA/BBB/CCC", clue: "b2: 0..7" },
  async (page) => {
    await settles(() => page.locator("#canvas .figure").count(), 3);
    assert.equal((await saved(page, "#save-board")).match(/href="#R"/g).length, 3);
    const blank = await saved(page, "#save-blank");
    assert.doesNotMatch(blank, /href="#R"/);
    assert.match(blank, /aria-label="\.\.7"/);
  },
);

visit(
  "a composed puzzle is kept, and is then unique",
  { board: "7x7", army: "7 queens", given: "Qa1" },
  async (page) => {
    await page.click("#puzzle .chips button");
    await says(page, "#puzzle .badge", "1 clue, proved the fewest");
    await page.click("#puzzle [data-key=keep]");
    await says(page, "#puzzle .badge", "Unique");
    await counts(page, "1");
  },
);

visit(
  "the heat map has each square's number",
  { board: "2x3", army: "2 kings", close: "a1", tab: "squares" },
  async (page) => {
    await settles(() => page.locator(".heat").allTextContents(), ["2", "0", "1", "0", "1"]);
    assert.deepEqual(await page.locator("#panel .squares").allTextContents(), ["Forced: a2", "Impossible: b1, b2"]);
  },
);
