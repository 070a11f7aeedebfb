// The page acts on the server's data and never on its wording, and it names each option in its own terms.

import assert from "node:assert/strict";
import { SITE } from "./harness.js";
import { stub } from "./spy.js";
import { counts, fillNumber, holds, says, settles, text, visit } from "./visit.js";

/** Waits until exactly the controls with these ids are marked as wrong. */
const marks = (page, ...ids) =>
  settles(() => page.locator('[aria-invalid="true"]:visible').evaluateAll((all) => all.map(({ id }) => id)), ids);

/** Replies to every request for this command with these lines. */
const reply = (page, command, ...lines) => stub(page, command, lines);

const errorLine = (cause, mend, more) => ({ error: { sort: "input", cause: "", parts: { cause, mend }, ...more } });

visit("a cell for the army's only kind is accepted, whatever the server's words", { board: "2x2" }, async (page) => {
  await stub(page, "show", "reworded");
  await page.fill("#army", "1 queen");
  await page.fill("#board", "../q.");
  await says(page, "#command", "bezzel count ../q. 1 queen --legend q=q");
  await counts(page, "4");
});

visit(
  "a mark that may be a black piece is left for the user to settle",
  { board: "../q.", army: "1 black queen 1 white rook" },
  async (page) => {
    await marks(page, "board");
    assert.match(await page.textContent("#board-refusal"), /q=black queen under “Legend”.*q=q under “Legend”/);
  },
);

visit("formulas come from fields, and not from the server's text", { board: "1x2", army: "kings" }, async (page) => {
  await stub(page, "formula", "reworded");
  await page.fill("#board", "1xn");
  await page.click("#tab-formula");
  const lines = async () =>
    (await page.locator("#panel .maths").allTextContents()).map((line) => line.replace(/\s/g, ""));
  await settles(async () => (await lines()).slice(1), ["(1+x)/(1−x−x^2)", "a(n)=a(n−1)+a(n−2)forn≥2"]);
  await page.click("#to-riders");
  await page.fill("#points", "0,0 1,2 5,3 -2,7");
  await settles(text(page, "#types .maths"), "t^8−24t^7+242t^6−1296t^5+3807t^4−5568t^3+2838t^2");
});

visit(
  "the army in any number has the server's plurals",
  { board: "2x2", army: "1 empress 1 rook+king" },
  async (page) => {
    await page.click("#tab-polynomial");
    await says(page, "#command", "bezzel poly 2x2 empresses, rook+king");
    await page.locator("#panel .maths").waitFor();
  },
);

visit(
  "a mend names a control by its label, which leads to it",
  { board: "q .\n. .", army: "1 queen" },
  async (page) => {
    await marks(page, "board");
    await says(
      page,
      "#board-refusal .mend",
      "for a piece that stands there, add q=queen under “Legend”; an open cell is .",
    );
    await page.click("#board-refusal .link");
    await page.keyboard.type("q=queen");
    await holds(page, { legend: "q=queen" });
    await counts(page, "1");
    await marks(page);
  },
);

visit("the field at fault is marked, with the part at fault", { board: "3x3", army: "1 rook" }, async (page) => {
  for (const section of ["more", "symmetries"]) await page.click(`#${section} summary`);
  const mistakes = [
    ["army", "1 rook 2 quens", "quens"],
    ["board", "...\n.?.\n...", "?"],
    ["given", "Rz9", "Rz9"],
    ["rule", "peace,covr", "covr"],
    ["close", "row = colour", "colour"],
    ["close", "row =", "\u00a0"],
    ["group", "rotatoins", "rotatoins"],
  ];
  for (const [id, typed, fault] of mistakes) {
    const old = await page.inputValue(`#${id}`);
    await page.fill(`#${id}`, typed);
    await marks(page, id);
    await says(page, `#${id}-refusal mark`, fault);
    if (id === "board") await says(page, "#board-refusal .excerpt", "line 2: .?.");
    await page.fill(`#${id}`, old);
    await marks(page);
  }
  await page.check("#opposite-bishops");
  await marks(page, "opposite-bishops");
  await page.click("#to-riders");
  await page.fill("#lines", "0,1 0,0");
  await marks(page, "lines");
});

visit(
  "an empty n or army is marked, with a mend for the page",
  { board: "nxn", army: "1 rook", n: "" },
  async (page) => {
    await marks(page, "n");
    await says(page, "#n-refusal .mend", "type a whole number under “The value of n”");
    await fillNumber(page, "#n", "2");
    await page.fill("#army", "");
    await marks(page, "army");
  },
);

visit("a warning names a control by its label", { board: "3x3", army: "1 rook", targets: "a1" }, async (page) => {
  const warning = "no rule here covers the “Target squares”, so they only cut the group of symmetries";
  await says(page, "#distinct p.quiet", warning);
});

visit("a limit belongs to the back end, and marks no field", { board: "2x2", army: "1 rook" }, async (page) => {
  await counts(page, "4");
  const mend = ["allow more with ", { field: "timeout", value: null }, " or ", { field: "memory", value: "4G" }];
  await reply(page, "show", errorLine(["out of time"], mend, { sort: "budget" }));
  await page.fill("#board", "3x3");
  const option = (flag) => (SITE ? `${flag} (on the command line)` : `bezzel serve ${flag}`);
  await says(page, "#problem-refusal .mend", `allow more with ${option("--timeout")} or ${option("--memory 4G")}`);
  await marks(page);
});

visit("an option without a control is for the command line", { board: "2x2", army: "1 rook" }, async (page) => {
  await reply(page, "explain", errorLine(["too deep"], ["try ", { field: "depth", value: "2" }]));
  await reply(page, "poly", { error: { sort: "busy", cause: "the server is busy" } });
  await page.click("#tab-decomposition");
  await says(page, "#panel .mend", "try --depth 2 (on the command line)");
  await page.click("#tab-polynomial");
  await says(page, "#panel .refusal", "the server is busy");
});

visit("a user's text is never taken for an option or for markup", { board: "2x2", army: "1 rook" }, async (page) => {
  await page.fill("#army", "`legend`");
  await marks(page, "army");
  assert.equal(await page.locator("#army-refusal .link").count(), 0);
  const markup = "<img src=x>";
  await reply(page, "show", errorLine([markup], [{ field: "legend", value: markup }], { field: "given" }));
  await page.fill("#army", "1 rook");
  await says(page, "#given-refusal", `${markup}${markup} under “Legend”`);
  assert.equal(await page.locator("main img").count(), 0);
});
