// What the page shows, and what is copied from it, says no more than is known and belongs to the question at hand.

import assert from "node:assert/strict";
import { stub } from "./spy.js";
import { clipboard, counts, holds, says, settles, text, visit } from "./visit.js";

async function copied(page, selector, index = 0) {
  await page.evaluate(() => document.activeElement.blur());
  await page.locator(selector).nth(index).selectText();
  await page.keyboard.press("Control+c");
  return (await clipboard(page)).trim();
}

const COPIES = [
  [{ board: "nxn", army: "2 rooks", tab: "formula" }, "a(n) = n^4/2 - n^3 + n^2/2 for n >= 0"],
  [{ board: "2x3", army: "rooks bishops", tab: "polynomial" }, "1 + 6r + 6b + 6r^2 + 4rb + 11b^2 + 6b^3 + b^4"],
  [{ board: "..#/...", army: "rooks", tab: "decomposition" }, "C(B) = 1 + 5r + 4r^2"],
  [{ view: "riders", lines: "0,1 1,0", points: "0,0 1,2" }, "t^4 - 2t^3 + t^2"],
];
for (const [state, expected] of COPIES) {
  visit(`${expected} copies with its powers`, state, async (page) => {
    assert.equal(await copied(page, ":is(#panel, #types) .maths"), expected);
  });
}

visit(
  "a product of numbers has a dot, and a recurrence has its first n",
  { board: "1x(n+1)", army: "blockers", tab: "formula" },
  async (page) => {
    assert.match(await copied(page, "#panel .maths"), /^a\(n\) = 2\*2\^n for n >= 0\b/);
    assert.match(await page.innerText("#panel .maths"), /2·2/);
    assert.match(await copied(page, "#panel .maths", 2), /^a\(n\) = 2\*a\(n-1\) for n >= 1\b/);
    await page.fill("#board", "nxn");
    await page.fill("#army", "3 knights");
    await settles(async () => /n≥4$/.test(await text(page, "#panel .maths")()), true);
    assert.match(await copied(page, "#panel .maths", 2), /a\(n-7\) for n >= 11$/);
  },
);

visit(
  "a long number copies as its digits alone",
  { board: "10x10", army: "10 rooks", tab: "formula" },
  async (page) => {
    assert.equal(await copied(page, "#count .number"), "3628800");
    await page.fill("#board", "1x100");
    await page.fill("#army", "blockers");
    await counts(page, String(2n ** 100n));
    assert.match(await copied(page, "#count .result"), new RegExp(`^${2n ** 100n}\\s+\\(31 digits\\)$`));
  },
);

visit(
  "a fit is a conjecture on every line that can be copied",
  { board: "nxn", army: "2 rooks", close: "row = col", tab: "formula" },
  async (page) => {
    await says(page, "#panel .badge", "conjecture");
    assert.match(await page.textContent("#panel"), /not proved\. It was checked against the counts for n = 0 to \d+/);
    for (const index of [0, 1, 2]) {
      assert.match(await copied(page, "#panel .maths", index), / \(conjecture, checked for n = 0 to \d+\)$/);
    }
  },
);

visit("only a puzzle with one solution has the only one", { board: "4x4", army: "4 queens" }, async (page) => {
  const note = "#panel:not([aria-busy]) .gallery + p";
  await says(page, note, "One, up to symmetry. Its images under symmetry are solutions too.");
  await page.click("#panel [data-key=all]");
  await says(page, note, "All 2.");
  await page.click("#panel [data-key=distinct]");
  await page.fill("#given", "Qa3");
  await says(page, note, "The only one.");
  await page.selectOption("#examples", "The eight queens");
  await says(page, note, "All 12, up to symmetry.");
});

visit("riders on named squares are drawn and counted", { view: "riders", points: "a1,b3,e2" }, async (page) => {
  await settles(text(page, "#types .number"), "36");
  assert.equal(await page.textContent("#types-title"), "Types of 3 such riders");
  await page.locator('#plane [aria-label="Rider 3 at 5, 2"]').press("ArrowRight");
  await holds(page, { points: "a1,b3,6,2" });
});

visit("positions that cannot be read get no count, and no button rewrites them", { view: "riders" }, async (page) => {
  for (const points of ["", "0,0 1.5,2", "0,0 1,2 oops"]) {
    await page.fill("#points", "0,0 1,2");
    await settles(text(page, "#types:not([aria-busy]) .number"), "4");
    await page.fill("#points", points);
    await page.locator("#points-refusal .refusal").waitFor();
    assert.equal(await page.locator("#types .number, #plane .rider").count(), 0);
    assert.ok(await page.isDisabled("#fewer-points"));
    assert.equal(await page.isDisabled("#more-points"), points !== "");
  }
});

visit(
  "the foot has the command of an answer in view",
  { board: "4x4", army: "4 queens", group: "rotations" },
  async (page) => {
    await says(page, "#command", "bezzel count 4x4 4 queens");
    await page.click("#tab-polynomial");
    await says(page, "#command", "bezzel poly 4x4 queens");
    await page.click("#tab-formula");
    await says(page, "#command", "bezzel count 4x4 4 queens");
    await page.click("#distinct h2");
    await page.fill("#board", "5x5");
    await says(page, "#command", "bezzel count 5x5 4 queens --group rotations --distinct");
    await page.fill("#army", "k queens");
    await page.click("#most h2");
    await says(page, "#command", "bezzel max 5x5 k queens --no-count");
    await page.click("#to-riders");
    await page.click("#types h2");
    await page.click("#presets [data-key=Rook]");
    await says(page, "#command", "bezzel types line:0,1+line:1,0 --riders 3");
  },
);

visit(
  "nothing of the old problem stands beside a new one that is not yet read",
  { board: "4x4", army: "4 queens" },
  async (page) => {
    await counts(page, "2");
    await page.locator("#canvas .figure").first().waitFor();
    await stub(page, "show", "silent");
    await page.fill("#army", "3 queens");
    assert.equal(await page.textContent("#command"), "");
    assert.equal(await page.textContent("#caption"), "");
    assert.equal(await page.locator("#canvas .figure, .card:not([aria-busy]) .number").count(), 0);
    await settles(() => page.locator(".number, .gallery").count(), 0);
  },
);
