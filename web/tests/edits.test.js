// No edit drops what was painted or typed, and each can be undone and done again.

import assert from "node:assert/strict";
import { brush, cell, clipboard, counts, drag, fillNumber, holds, settles, visit } from "./visit.js";

const chip = (page, name) => page.click(`.controls .chips [data-key="${name}"]`);

/** Makes each edit, which leaves the fields so; then undoes them one by one, and does them again. */
async function retraces(page, first, edits) {
  const states = [first];
  for (const [edit, changes] of edits) {
    await edit();
    states.push({ ...states.at(-1), ...changes });
    await holds(page, states.at(-1));
  }
  for (const state of states.slice(0, -1).reverse()) {
    await page.click("#undo");
    await holds(page, state);
  }
  assert.ok(await page.isDisabled("#undo"));
  for (const state of states.slice(1)) {
    await page.click("#redo");
    await holds(page, state);
  }
  assert.ok(await page.isDisabled("#redo"));
}

visit("a slip in the given pieces does not let a click erase them", { given: "Qb4, Qq, Qd5" }, async (page) => {
  await page.locator("#given-refusal .refusal").waitFor();
  await settles(() => page.locator("#canvas .given").count(), 2);
  await brush(page, "given queen");
  await cell(page, "h1").click();
  await holds(page, { board: "8x8", given: "Qb4, Qq, Qd5,Qh1" });
  await cell(page, "b4").click();
  await holds(page, { given: "Qq, Qd5,Qh1" });
  await brush(page, "closed");
  await cell(page, "a1").click();
  await settles(async () => (await page.inputValue("#board")).endsWith("/#......."), true);
  await holds(page, { given: "Qq, Qd5,Qh1" });
});

visit(
  "a slip in the army does not let a click take the colours of drawn pieces",
  { board: "k2/3/2K", army: "1 white kng" },
  async (page) => {
    await cell(page, "b2").click();
    await settles(async () => /stays as it is/.test(await page.textContent("#notice")), true);
    await holds(page, { board: "k2/3/2K", given: "" });
  },
);

visit("a click does not paint over a board that was just typed", { board: "3x3", army: "1 rook" }, async (page) => {
  await counts(page, "9");
  await page.evaluate(() => {
    const board = Object.assign(document.getElementById("board"), { value: "...#/...." });
    board.dispatchEvent(new InputEvent("input"));
    const corner = document.querySelector("#canvas [data-key=a1]");
    corner.focus();
    corner.dispatchEvent(new KeyboardEvent("keydown", { key: " ", bubbles: true }));
  });
  await holds(page, { board: "...#/#..." });
});

visit(
  "painting keeps a board in n, and a condition, while it can",
  { board: "nxn", army: "n rooks", n: "3", close: "row = col" },
  async (page) => {
    await counts(page, "2");
    await brush(page, "given rook");
    await cell(page, "a1").click();
    await holds(page, { board: "nxn", close: "row = col", given: "Ra1" });
    await brush(page, "wall");
    await cell(page, "b1").click();
    await holds(page, { board: ".../.../.@.", close: "row = col", given: "Ra1" });
    assert.match(await page.textContent("#notice"), /n = 3/);
    await brush(page, "open");
    await cell(page, "b2").click();
    await holds(page, { board: "#../.../.@#", close: "", given: "Ra1" });
    assert.match(await page.textContent("#notice"), /row = col/);
  },
);

visit("a cell for the army's only kind can be painted", { board: "2x2", army: "1 rook" }, async (page) => {
  await brush(page, "rooks only");
  await cell(page, "a1").click();
  await settles(() => page.textContent("#command"), "bezzel count ../r. 1 rook --legend r=r");
  await counts(page, "4");
});

visit(
  "a piece stands where it is painted, whatever the labels say",
  { board: "  1 2\n1 . #\n2 . .", army: "2 rooks" },
  async (page) => {
    await brush(page, "given rook");
    await cell(page, "a2").click();
    await holds(page, { board: ".#/..", given: "Ra2" });
    await counts(page, "1");
  },
);

visit("painting keeps the switches", { board: "##/#.", army: "1 rook", invert: "yes", walls: "yes" }, async (page) => {
  await counts(page, "3");
  await cell(page, "a2").click();
  await counts(page, "2");
  await cell(page, "b1").click();
  await holds(page, { board: "@#/##" });
  await counts(page, "3");
  assert.ok((await page.isChecked("#invert")) && (await page.isChecked("#walls")));
});

visit(
  "the legend of a hexagon stays while its rows are typed",
  { board: "../.#./..", legend: "board=hexagon:2", army: "1 rook" },
  async (page) => {
    await page.fill("#board", "");
    await page.fill("#board", "#.\n.#.\n..");
    await counts(page, "5");
    await page.fill("#board", "2x2");
    await counts(page, "4");
  },
);

visit(
  "a chip adds or takes out its own piece, and a second press gives the text back",
  { board: "2x2" },
  async (page) => {
    const presses = [
      ["1 queen", "knights", "1 queen knights"],
      ["1 queen knights", "knights", "1 queen"],
      ["2n - 1 Rooks, 2..4 kings", "rooks", "2..4 kings"],
      ["4 white queens 1 rook 4 black queens", "queens", "1 rook"],
      ["3 rook+king 2 leaper:1,3", "kings", "3 rook+king 2 leaper:1,3 kings"],
      ["k nightriders 3knights", "knights", "k nightriders"],
      ["max knights", "knights", ""],
      ["2R 3B", "rooks", "3B"],
      ["8Q", "pawns", "8Q, pawns"],
      ["officers", "bishops", "KQRRNN"],
    ];
    for (const [army, piece, pressed] of presses) {
      await page.fill("#army", army);
      await chip(page, piece);
      assert.equal(await page.inputValue("#army"), pressed);
      await chip(page, piece);
      assert.equal(await page.inputValue("#army"), army);
    }
    await page.fill("#army", "2 queens 3 rooks");
    for (const piece of ["queens", "kings", "queens"]) await chip(page, piece);
    assert.equal(await page.inputValue("#army"), "3 rooks kings 2 queens");
  },
);

visit(
  "a rule that is switched on and off leaves the rules as they were",
  { board: "4x4", army: "4 queens", tab: "formula" },
  async (page) => {
    const presses = [
      ["", "cover", "cover"],
      ["", "any", "any"],
      ["", "peace", "any"],
      ["attacks=2, Cover", "cover", "attacks=2"],
      ["attacks=2, Cover", "any", "any"],
      ["guard", "guard", ""],
    ];
    for (const [rule, name, pressed] of presses) {
      await page.fill("#rule", rule);
      await chip(page, name);
      assert.equal(await page.inputValue("#rule"), pressed);
      await chip(page, name);
      assert.equal(await page.inputValue("#rule"), rule);
    }
    await page.fill("#rule", "");
    for (const name of ["cover", "guard", "cover", "guard"]) await chip(page, name);
    await counts(page, "2");
  },
);

visit("Undo and Redo take one edit of the problem at a time", { board: "2x3", army: "rooks" }, async (page) => {
  await counts(page, "13");
  const stroke = async () => {
    await cell(page, "a2").hover();
    await page.mouse.down();
    await cell(page, "b2").hover();
    await page.mouse.up();
  };
  const type = async () => {
    await page.locator("#army").press("End");
    await page.keyboard.type(" bishops");
  };
  const paste = async () => {
    await page.evaluate(() => navigator.clipboard.writeText(" kings"));
    await page.keyboard.press("Control+v");
  };
  await retraces(page, { board: "2x3", army: "rooks", rule: "", given: "", "size-1": "3" }, [
    [stroke, { board: "##./..." }],
    [type, { army: "rooks bishops" }],
    [paste, { army: "rooks bishops kings" }],
    [() => chip(page, "bishops"), { army: "rooks kings" }],
    [() => chip(page, "cover"), { rule: "cover" }],
    [() => page.fill("#given", "Ra1"), { given: "Ra1" }],
    [() => page.fill("#given", "Rb1"), { given: "Rb1" }],
    [() => fillNumber(page, "#size-1", "4"), { board: "##../....", "size-1": "4" }],
    [() => page.selectOption("#examples", "Satins"), { board: "4x4", army: "4 rooks", rule: "", given: "" }],
  ]);
});

visit(
  "Undo and Redo take one edit of the riders at a time",
  { view: "riders", points: "(0,0), b5", lines: "0,1 1,0" },
  async (page) => {
    await page.locator("#types .number").waitFor();
    await retraces(page, { points: "(0,0), b5", lines: "0,1 1,0" }, [
      [() => drag(page, 0, [-4, 3]), { points: "(-4,3), b5" }],
      [() => page.locator('#dial [data-key="0"]').press("ArrowRight"), { lines: "1,1 1,0" }],
      [() => page.click("#more-points"), { points: "(-4,3), b5 -1,-7" }],
      [() => page.fill("#points", "[(0,0), (1,2)]"), { points: "[(0,0), (1,2)]" }],
      [() => page.click("#fewer-points"), { points: "[(0,0)]" }],
      [() => chip(page, "Rook"), { lines: "0,1 1,0" }],
    ]);
  },
);

visit(
  "the keys undo and redo, in a field too, and show the view of the edit",
  { board: "2x2", army: "1 rook" },
  async (page) => {
    await cell(page, "a1").click();
    await page.fill("#army", "2 rooks");
    await page.keyboard.press("Control+z");
    await holds(page, { board: "../#.", army: "1 rook" });
    await page.keyboard.press("Control+Shift+z");
    await holds(page, { army: "2 rooks" });
    await page.click("#tab-polynomial");
    await page.click("#to-riders");
    await page.keyboard.press("Control+z");
    await counts(page, "3");
    assert.ok(await page.isVisible("#panel .maths"));
    await page.keyboard.press("Control+y");
    await counts(page, "1");
  },
);

visit("a link that is copied at once has the last edit", {}, async (page) => {
  await counts(page, "92");
  await page.evaluate(() => {
    document.querySelector("#pieces [data-key=rooks]").click();
    document.getElementById("copy-link").click();
  });
  await settles(async () => (await clipboard(page)).split("#")[1], "board=8x8&army=8+queens+rooks");
});
