// The tab Decomposition: its tree, and a student's choices of cells.

import assert from "node:assert/strict";
import { stub } from "./spy.js";
import { clipboard, saved, says, settles, text, visit } from "./visit.js";

const tab = "decomposition";
const MIXED = { tab, board: "2x3", army: "rooks bishops" };
const POLYNOMIAL = "1+6r+6b+6r^2+4rb+11b^2+6b^3+b^4";
const DERANGEMENTS = { tab, board: "5x5", army: "5 rooks", close: "row = col" };

const spot = (page, key) => page.locator(`#panel:not([aria-busy]) .spot[data-key="${key}"]`);
const press = (page, name) => page.locator("#panel:not([aria-busy])").getByRole("button", { name }).click();
const splits = (page, key) => settles(() => spot(page, key).getAttribute("aria-pressed"), "true");
const answers = (page, expected) => settles(text(page, "#panel:not([aria-busy]) .tree-answer .maths"), expected);

visit("a click splits any board, and the command and the link hold the choices", MIXED, async (page) => {
  for (const key of ["B:a1", "B.1:c2", "B.1.1:b1", "B.3:c2"]) {
    await spot(page, key).click();
    await splits(page, key);
  }
  await splits(page, "B.1.1:b1");
  await answers(page, POLYNOMIAL);
  await says(page, "#command", "bezzel explain 2x3 rooks bishops --cell a1,B.1:c2,B.1.1:b1,B.3:c2");
  // A new choice on a board replaces those below it, and no others.
  await spot(page, "B.1:a2").click();
  await settles(() => page.evaluate(() => new URLSearchParams(location.hash).get("cell")), "a1,B.3:c2,B.1:a2");
  await page.reload();
  await splits(page, "B.3:c2");
  await press(page, "Start again");
  await says(page, "#command", "bezzel explain 2x3 rooks bishops");
});

visit("the keys move over a board, and keep their place after a split", { ...MIXED, cell: "a1" }, async (page) => {
  await spot(page, "B:a1").focus();
  await stub(page, "explain", "slow");
  for (const key of ["ArrowUp", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await splits(page, "B:b2");
  assert.equal(await page.evaluate(() => document.activeElement.dataset.key), "B:b2");
  await page.keyboard.press("Tab");
  assert.match(await page.evaluate(() => document.activeElement.dataset.key), /^B\.1:/);
});

visit("derangements go through the forbidden board, until a cell is picked", DERANGEMENTS, async (page) => {
  await settles(text(page, '[data-route="B.1"] .maths'), "C(B1)=(1+r)^5");
  assert.match(await text(page, ".tree-sums")(), /=120−120\+60−20\+5−1=44/);
  await spot(page, "B:a1").click();
  await says(page, '[data-route="B.1"] .branch', "a1 black: ");
  await answers(page, "44r^5");
});

visit("hidden answers are nowhere on the page", DERANGEMENTS, async (page) => {
  await answers(page, "44r^5");
  await page.click("#most .link");
  await press(page, "Hide the answers");
  assert.equal(await page.locator("#canvas .figure").count(), 0);
  await page.locator("#panel .blank").first().waitFor();
  assert.doesNotMatch(await text(page, "#panel")(), /44|120|\(1\+r\)/);
  assert.doesNotMatch(await page.innerText("body"), /44/);
  assert.match(await text(page, "#command")(), /--worksheet$/);
  await press(page, "Hide the answers");
  await answers(page, "44r^5");
});

visit("the steps can be saved and copied", DERANGEMENTS, async (page) => {
  assert.match(await saved(page, "text=Save the tree as SVG"), /^<svg/);
  const latex = await saved(page, "text=Save the LaTeX");
  assert.match(latex, /tikzpicture/);
  await press(page, "Copy the steps as LaTeX");
  await settles(() => clipboard(page), latex.trimEnd());
});

visit("choices that no longer fit are set aside", { ...MIXED, cell: "c1,B.1:c2" }, async (page) => {
  await splits(page, "B.1:c2");
  await page.locator("#board").fill("2x2");
  await page.getByText("do not fit this problem").waitFor();
  await page.locator("#board").fill("2x3");
  await splits(page, "B.1:c2");
  await page.locator("#board").fill("2x2");
  await page.getByText("do not fit this problem").waitFor();
  await press(page, "Start again");
  await page.getByText("do not fit this problem").waitFor({ state: "detached" });
});

visit("a link with nonsense for its cells still gives a tree", { ...MIXED, cell: "<b>:" }, async (page) => {
  await answers(page, POLYNOMIAL);
  await spot(page, "B.1:c1").or(spot(page, "B.1:a1")).first().click();
  await page.getByText("do not fit this problem").waitFor({ state: "detached" });
});

visit(
  "the first choice comes after the given pieces",
  { tab, board: "4x4", army: "4 queens", given: "Qb1" },
  async (page) => {
    await spot(page, "B.1:a4").click();
    await says(page, "#command", "bezzel explain 4x4 4 queens --given Qb1 --cell a4");
    assert.equal(await page.locator('.spot[data-key^="B:"]').count(), 0);
    await answers(page, "q^4");
  },
);

visit(
  "the tree of a chessboard fits a narrow phone",
  { tab },
  async (page) => {
    await answers(page, "92q^8");
    const overflow = await page.locator(".tree").evaluate((tree) => tree.scrollWidth - tree.clientWidth);
    assert.equal(overflow, 0);
    assert.ok((await spot(page, "B:a1").boundingBox()).width >= 24);
  },
  { viewport: { width: 320, height: 640 } },
);
