// The page asks the question that the user means, says what it asked, and offers all that the command can answer.

import assert from "node:assert/strict";
import { brush, cell, clipboard, counts, fillNumber, holds, says, settles, text, visit } from "./visit.js";

const gives = (page, card, number) => settles(text(page, `#${card}:not([aria-busy]) .number`), number);

// The largest peaceable armies on 5×5 have 4 queens each: OEIS A250000.
visit("peaceable armies stay equal, and the card says so", {}, async (page) => {
  await page.selectOption("#examples", "Peaceable armies");
  await says(page, "#most .asked", "k white queens, k black queens; colour-peace");
  await gives(page, "most", "4");
  await says(page, "#fewest .asked", "k white queens, k black queens; colour-peace, cover");
  await page.click("#tab-polynomial");
  await settles(async () => /coefficientof\w+\^4\w+\^4/.test(await text(page, "#panel")()), true);
  await page.selectOption("#vary", "any");
  await gives(page, "most", "25");
  await says(page, "#most .asked", "white queens, black queens; colour-peace");
});

visit(
  "the most numerous kind varies, and the rest keep their numbers",
  { board: "4x4", army: "1 king n rooks", n: "2" },
  async (page) => {
    await says(page, "#most .asked", "1 king, k rooks; peace");
    await gives(page, "most", "3");
    await page.click("#tab-polynomial");
    await says(page, "#command", "bezzel poly 4x4 1 king, rooks");
    await page.fill("#army", "2 rooks kings");
    await says(page, "#most .asked", "2 rooks, kings; peace");
  },
);

visit(
  "opposite bishops keep their number",
  { board: "4x4", army: "2 bishops", "opposite-bishops": "yes", tab: "polynomial" },
  async (page) => {
    await gives(page, "most", "2");
    await settles(text(page, "#panel .maths"), "1+16b+64b^2");
    await page.fill("#army", "2 bishops 1 rook");
    await says(page, "#most .asked", "2 bishops, k rooks; peace; with the opposite bishops");
    assert.equal(await page.locator(".refusal").count(), 0);
  },
);

// 3 queens cover the 6×6 board, and 4 at peace: OEIS A075458 and A075324.
visit("a card that leaves out peace says so, and can put it in", { board: "6x6", army: "6 queens" }, async (page) => {
  await gives(page, "fewest", "3");
  await says(page, "#fewest .asked", "queens; cover; attacks allowed");
  await page.click("#fewest .question button");
  await gives(page, "fewest", "4");
  await page.fill("#clue", "a1: 1");
  await says(page, "#coverage .asked", "6 queens; peace; with the clues");
});

// Robison, Hafner and Skiena, "Eight pieces cannot cover a chess board", 1989.
visit(
  "the eight officers attack 63 squares with opposite bishops",
  { army: "officers", "opposite-bishops": "yes", tab: "formula" },
  async (page) => {
    await gives(page, "coverage", "63");
    await page.click("#coverage .miniature");
    await settles(() => page.locator("#canvas .figure").count(), 8);
    assert.equal(await page.locator("#canvas .ring").count(), 1);
    assert.match(await page.textContent("#command"), /^bezzel coverage 8x8 officers --opposite-bishops/);
    await page.uncheck("#opposite-bishops");
    await gives(page, "coverage", "64");
  },
);

visit(
  "coverage measures what a covering rule demands",
  { board: "4x4", army: "1 queen", rule: "guard" },
  async (page) => {
    await counts(page, "0");
    await gives(page, "coverage", "11");
    for (const [sort, number] of Object.entries({ occupied: "12", least: "9", safe: "6" })) {
      await page.selectOption("#coverage-sort", sort);
      await gives(page, "coverage", number);
    }
  },
);

visit(
  "weights give a permanent and an assignment",
  { board: "3x3", army: "3 rooks", weights: "1,2,3\n4,5,6\n7,8,10" },
  async (page) => {
    await counts(page, "463");
    await says(page, "#count-title", "Weighted count");
    await gives(page, "most", "16");
    await gives(page, "fewest", "15");
    assert.match(await cell(page, "c1").locator(".ground").getAttribute("aria-label"), /, weight 10$/);
  },
);

visit(
  "limits may be repeated, and a rule's chip stands for any range",
  { board: "4x4", army: "4 rooks" },
  async (page) => {
    await page.click("#limits summary");
    await page.fill("#quota", "row = col: 1\nrow + col = 5: 1");
    await counts(page, "8");
    await says(page, "#command", "bezzel count 4x4 4 rooks --quota 'row = col: 1' --quota 'row + col = 5: 1'");
    await page.fill("#rule", "pairs=2");
    assert.equal(await page.getAttribute('#rules [data-key="pairs=1"]', "aria-pressed"), "true");
    await page.click('#rules [data-key="pairs=1"]');
    await holds(page, { rule: "" });
  },
);

visit(
  "a twisted board can be chosen and painted, and a board may be in m and n",
  { board: "2x3", army: "1 king" },
  async (page) => {
    await counts(page, "6");
    await page.selectOption("#shape", "klein:");
    await holds(page, { board: "klein:2x3" });
    await cell(page, "a1").click();
    await holds(page, { board: "klein:.../#.." });
    await page.fill("#board", "mxn");
    await counts(page, "32");
    await fillNumber(page, "#m", "2");
    await counts(page, "16");
  },
);

visit("a position is placed by hand and checked", { board: "4x4", army: "4 queens", tab: "check" }, async (page) => {
  await page.click("#panel [data-key=queen]");
  for (const square of ["a2", "b4"]) await cell(page, square).click();
  await says(page, "#panel .badge", "No rule is broken, but pieces are missing");
  await cell(page, "c3").click();
  await settles(text(page, "#panel ul"), "peace:2attacksarmy:ithas4queens,andtheboardhas3");
  assert.equal(await page.locator("#canvas .strike").count(), 2);
  for (const square of ["c3", "c1", "d3"]) await cell(page, square).click();
  await says(page, "#panel .badge", "The rules hold");
  await brush(page, "open");
  await cell(page, "d3").click();
  await page.fill("#rule", "cover");
  await cell(page, "c1").click();
  await settles(() => page.locator("#canvas .ring").count(), 3);
});

const COPIES = [
  [
    { board: "2x2", army: "rooks", tab: "polynomial" },
    "#panel",
    {
      Text: "1 + 4r + 2r^2",
      LaTeX: "1 + 4r + 2r^{2}",
      SageMath: "R.<r> = ZZ[]; R(1 + 4*r + 2*r^2)",
      Mathematica: "1 + 4*r + 2*r^2",
      "PARI/GP": "1 + 4*r + 2*r^2",
    },
  ],
  [
    { board: "nxn", army: "2 rooks", n: "2", tab: "formula" },
    "#panel",
    {
      Text: "a(n) = n^4/2",
      LaTeX: "\\frac{n^{4}}{2}",
      SageMath: "a = lambda n: n^4/2",
      Mathematica: "a[n_] := n^4/2",
      "PARI/GP": "recurrence = [5,-10,10,-5,1];",
    },
  ],
  [{ board: "2x2", army: "rooks", tab: "decomposition" }, "#panel", { LaTeX: "1 + 4r + 2r^{2}" }],
  [
    { view: "riders", lines: "0,1 1,0", points: "0,0 1,2" },
    "#types",
    {
      Text: "t^4 - 2t^3 + t^2",
      LaTeX: "t^{4} - 2\\,t^{3} + t^{2}",
      SageMath: "R.<t> = ZZ[]; R(t^4 - 2*t^3 + t^2)",
      "PARI/GP": "t^4 - 2*t^3 + t^2",
    },
  ],
];
for (const [state, card, copies] of COPIES) {
  visit(`the ${state.tab ?? "characteristic polynomial"} can be copied for each system`, state, async (page) => {
    for (const [label, expected] of Object.entries(copies)) {
      await page.click(`${card} .copies [data-key="copy ${label}"]`);
      await settles(async () => (await clipboard(page)).includes(expected), true);
    }
  });
}

visit("where the clipboard is out of reach, the text is shown to be copied by hand", { board: "2x2" }, async (page) => {
  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await page.click("#copy-link");
  assert.match(await page.inputValue("#text-to-copy"), /#board=2x2&army=8\+queens$/);
  assert.ok(await page.isVisible("#text-to-copy"));
});

visit(
  "a formula has a proof in a sentence, and its lists are explained",
  { board: "nxn", army: "4 queens", n: "4", tab: "formula" },
  async (page) => {
    await says(page, "#panel .badge", "proved");
    const words = await page.textContent("#panel");
    assert.match(words, /proved Inclusion and exclusion over \d+ patterns of attacks gives/);
    assert.match(words, /\[2, −1, −1\]\[n mod 3\] stands for .* it is 2 if the remainder is 0, −1 if it is 1/);
    await page.click("#panel [data-key=form-residues]");
    await settles(() => page.locator("#panel pre").count(), 2);
    assert.match(await page.textContent("#panel"), /for n mod 6 = 5/);
    await page.evaluate(() => (location.hash = "board=nxn&army=n+rooks&n=4&tab=formula"));
    await says(page, "#panel .badge", "conjecture");
    assert.match(await page.textContent("#panel .maths"), /^a\(n\) = n.a\(n−1\) for .*conjecture/);
  },
);

visit(
  "plain rooks have their rook theory",
  { board: "ferrers:2,2,3", army: "rooks", tab: "polynomial" },
  async (page) => {
    await settles(text(page, "#rook-theory .maths"), "1,7,10,2");
    await page.click("#q-analogues");
    await settles(async () => (await text(page, "#rook-theory")()).includes("2:2q+4q^2+3q^3+q^4"), true);
    await page.fill("#army", "bishops");
    await page.locator("#rook-theory").waitFor({ state: "hidden" });
  },
);
