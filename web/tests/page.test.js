// The page as a user meets it.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { cell, drag, fillNumber, pid, saved, says, settles, text, visit } from "./visit.js";

/** How many answers the server is working on. site.test.js watches the work of a browser. */
const workers = () =>
  readdirSync("/proc").filter((process) => {
    try {
      return readFileSync(`/proc/${process}/status`, "utf8").includes(`\nPPid:\t${pid}\n`);
    } catch {
      return false;
    }
  }).length;

visit("painting the 2×3 board gives its polynomial", {}, async (page) => {
  await page.fill("#army", "rooks bishops");
  await fillNumber(page, "#size-0", "2");
  await fillNumber(page, "#size-1", "3");
  await page.click("#tab-polynomial");
  await settles(text(page, "#panel .maths"), "1+6r+6b+6r^2+4rb+11b^2+6b^3+b^4");
  await cell(page, "c2").click();
  await settles(text(page, "#panel .maths"), "1+5r+5b+4r^2+2rb+7b^2+2b^3");
  assert.equal(await page.inputValue("#board"), "..#/...");
  await settles(() => page.url().includes("board=..%23/..."), true);
  await page.reload();
  await settles(text(page, "#count .number"), "26");
});

visit("the eight queens have 12 solutions, and a queen shows what it attacks", {}, async (page) => {
  await settles(text(page, "#count .number"), "92");
  await settles(text(page, "#distinct .number"), "12");
  await settles(() => page.locator(".gallery button").count(), 12);
  assert.equal(await page.textContent("#command"), "bezzel count 8x8 8 queens");
  await page.fill("#given", "Qa1");
  await settles(text(page, "#count .number"), "4");
  await settles(() => page.locator("#canvas .figure").count(), 8);
  await cell(page, "a1").hover();
  assert.equal(await page.locator("#canvas .attacked").count(), 21);
  assert.match(await saved(page, "#save-board"), /^<svg/);
});

visit(
  "cancelling one count or all stops the work, and so does changing the problem",
  { board: "24x24", army: "24 queens", tab: "formula" },
  async (page) => {
    await page.locator("#count progress").waitFor();
    const hasWorkers = (expected) => pid && settles(workers, expected);
    await settles(() => page.locator(".card:is(#count, #distinct) progress").count(), 2);
    await page.click("#all-work");
    await hasWorkers(0);
    assert.match(await page.textContent("#count"), /Cancelled/);
    await page.click("#count [data-key=stop]");
    await page.locator("#count progress").waitFor();
    await hasWorkers(1);
    await page.click("#count [data-key=stop]");
    await hasWorkers(0);
    await says(page, "#all-work", "Run all again");
    await page.click("#all-work");
    await page.locator("#distinct progress").waitFor();
    await page.fill("#board", "3x3");
    await settles(text(page, "#count .number"), "0");
    await hasWorkers(0);
  },
);

visit("dragging a rider across a line changes the recording", { view: "riders", points: "0,0 2,5" }, async (page) => {
  await settles(text(page, "#types .number"), "4");
  await settles(text(page, "#recording .number"), "1");
  await drag(page, 1, [4, -3]);
  await settles(text(page, "#recording .number"), "2");
  assert.equal(await page.inputValue("#points"), "0,0 6,2");
  await page.click("#presets [data-key=Rook]");
  await settles(text(page, "#types .number"), "2");
});

visit("markup stays text, in a refusal beside its field", {}, async (page) => {
  const markup = "<img/src=x/onerror=alert(1)>";
  for (const name of ["army", "given", "board"]) {
    const old = await page.inputValue(`#${name}`);
    await page.fill(`#${name}`, markup);
    await page.locator(`#${name}-refusal .refusal`).waitFor();
    assert.match(await page.textContent(`#${name}-refusal`), /<img/);
    assert.ok((await page.textContent("#command")).includes(`'${markup}'`));
    assert.equal(await page.locator("main img, footer img").count(), 0);
    await page.fill(`#${name}`, old);
  }
});

visit(
  "the keyboard paints, at a phone's width",
  { board: "2x2", army: "1 rook" },
  async (page) => {
    await settles(text(page, "#count .number"), "4");
    await cell(page, "a2").focus();
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("Space");
    await settles(text(page, "#count .number"), "3");
    assert.equal(await page.inputValue("#board"), ".#/..");
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  },
  { viewport: { width: 360, height: 740 } },
);

visit("every example is read and answered", {}, async (page) => {
  for (const name of await page.locator("#examples optgroup option").allTextContents()) {
    await page.selectOption("#examples", name);
    await setTimeout(300);
    await page.locator(".view:not([hidden]) :is(#count, #types):not([aria-busy]) .number").waitFor();
    assert.equal(await page.locator(".view:not([hidden]) .controls .refusal").count(), 0, name);
  }
});
