// There is always a way on: after a slip, a lost connection, a spent budget, a long list, or a press of Back.

import assert from "node:assert/strict";
import { SITE } from "./harness.js";
import { stub } from "./spy.js";
import { brush, cell, counts, holds, says, settles, text, visit } from "./visit.js";

const cells = (page) => page.locator("#canvas .cell").count();
const spent = (field) => ({
  error: { sort: "budget", parts: { cause: ["spent"], mend: ["allow more with ", { field }] } },
});

visit(
  "the last good board stays through a slip and a lost connection",
  { board: "3x3", army: "1 rook" },
  async (page) => {
    await counts(page, "9");
    await page.fill("#board", "4x");
    await page.locator("#stale").waitFor();
    assert.equal(await cells(page), 9);
    await stub(page, "show", "away");
    await page.fill("#board", "4x4");
    await page.locator("#problem-refusal .refusal").waitFor();
    assert.equal(await cells(page), 9);
    await stub(page, "show", undefined);
    await page.click("#problem-refusal > button");
    await counts(page, "16");
    assert.deepEqual([await cells(page), await page.isVisible("#stale")], [16, false]);
  },
);

visit("a busy, lost or timed-out answer can be tried again", { board: "2x2", army: "1 rook" }, async (page) => {
  const failures = [[{ error: { sort: "busy", cause: "busy" } }], "away", [spent("timeout")]];
  for (const [index, failure] of failures.entries()) {
    await stub(page, "count", failure);
    await page.fill("#board", `1x${index + 1}`);
    await page.locator("#count:not([aria-busy]) .refusal").waitFor();
    await stub(page, "count", undefined);
    await page.click("#count [data-key=stop]");
    await counts(page, String(index + 1));
  }
});

visit("the page says when the command line would do better", { board: "2x2", army: "1 rook" }, async (page) => {
  await counts(page, "4");
  await stub(page, "max", [spent("memory")]);
  await page.fill("#board", "3x3");
  await says(page, "#advice code", "bezzel max 3x3 rooks --no-count");
  assert.match(await page.textContent("#advice p"), /memory/);
  await holds(page, { board: "3x3", army: "1 rook" });
  await stub(page, "max", SITE ? "silent" : undefined);
  await page.fill("#board", "4x4");
  await counts(page, "16");
  if (SITE) await settles(async () => /one thread.*SAT/.test(await page.textContent("#advice p")), true);
  else assert.ok(await page.isHidden("#advice"));
});

visit("the gallery goes on, marks a symmetric placement, and keeps its buttons", {}, async (page) => {
  await settles(() => page.locator(".gallery .symmetry").allTextContents(), ["half turn"]);
  await page.click("#panel [data-key=all]");
  for (const shown of [12, 24, 48]) {
    await says(page, "#panel:not([aria-busy]) .gallery + p", `The first ${shown}.`);
    await page.click("#panel [data-key=more]");
  }
  await says(page, "#panel .gallery + p", "All 92.");
  assert.equal(await page.locator("#panel [data-key=more]").count(), 0);
  await stub(page, "list", "silent");
  await page.click("#panel [data-key=random]");
  await page.locator("#panel progress").waitFor();
  await stub(page, "list", undefined);
  await page.click("#panel [data-key=distinct]");
  await says(page, "#panel .gallery + p", "All 12, up to symmetry.");
});

visit("the brush stays through a slip and a change of the army", { board: "3x3", army: "1 rook" }, async (page) => {
  await brush(page, "given rook");
  for (const army of ["1 roo", "", "1 king", "1 king 1 rook"]) {
    await page.fill("#army", army);
    await page.locator("#description:not([aria-busy])").waitFor({ state: "attached" });
    assert.equal(await page.getAttribute("#brushes [aria-pressed=true]", "data-key"), "given rook");
  }
  await cell(page, "a1").click();
  await holds(page, { given: "Ra1" });
});

visit("a fast drag paints every cell on its way", { board: "2x8", army: "1 rook", tab: "formula" }, async (page) => {
  await counts(page, "16");
  const { x, y, width, height } = await cell(page, "a1").boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 8.4 * width, y + height / 2);
  await page.mouse.up();
  await holds(page, { board: "......../########" });
  await page.click("#undo");
  await holds(page, { board: "2x8" });
});

visit("an army with k has no dead tab", { board: "4x4", army: "k queens k knights" }, async (page) => {
  for (const tab of ["check", "polynomial", "decomposition", "formula", "placements"]) {
    await page.click(`#tab-${tab}`);
    await page.locator("#panel:not([aria-busy]) .result:not(:has(.working)) > *").first().waitFor();
    assert.equal(await page.locator(".refusal").count(), 0, tab);
  }
});

visit("the hint for a slope can be followed", { view: "riders" }, async (page) => {
  for (const lines of ["0,1 1/2", "", "0,0"]) {
    await page.fill("#lines", lines);
    await page.fill("#lines", await page.textContent("#lines-refusal .mend code"));
    await settles(text(page, "#types:not([aria-busy]) .number"), "6");
    assert.equal(await page.locator("#riders-view .refusal").count(), 0);
  }
});

visit("Back and Forward move between states of the page", { board: "2x2", army: "1 rook" }, async (page) => {
  const reaches = (part) => settles(() => page.evaluate((part) => location.hash.includes(part), part), true);
  await page.selectOption("#examples", "Satins");
  await reaches("4x4");
  await page.locator("#army").press("End");
  await page.keyboard.type(" kings", { delay: 120 });
  await reaches("kings");
  await page.click("#to-riders");
  await reaches("riders");
  for (const army of ["4 rooks kings", "4 rooks", "1 rook"]) {
    await page.evaluate(() => history.back());
    await page.locator("#board-view").waitFor();
    await holds(page, { army });
  }
  await counts(page, "4");
  await page.evaluate(() => history.forward());
  await counts(page, "24");
});

visit("the theme is remembered", { board: "2x2" }, async (page) => {
  await page.click("#theme");
  await page.reload();
  await settles(() => page.evaluate(() => document.documentElement.style.colorScheme), "dark");
});

visit(
  "text in a link stays text",
  Object.fromEntries(
    ["board", "regions", "clue", "vary", "coverage", "gallery", "tab", "lines"].map((name) => [name, '"><img/src=x>']),
  ),
  async (page) => {
    await page.locator("#board-refusal .refusal").waitFor();
    await page.fill("#clue", "");
    await page.fill("#regions", "<i> <b>\n<u> <b>");
    await page.fill("#board", "2x2");
    await settles(() => page.locator("#canvas .cell.in-region").count().then(Boolean), true);
    assert.equal(await page.locator("main :is(img, i, b, u)").count(), 0);
  },
);
