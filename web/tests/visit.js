// What the tests of the page share: a back end for each file, and ways to act and to wait.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { start } from "./harness.js";
import { PAIRS } from "./requests.js";
import { sentPairs } from "./spy.js";

const { pid, open, stop } = await start();
after(stop);
/** The process of the server, if there is one. */
export { pid };

/** A test on a page that is loaded afresh, which must end with no fault in the console and no request that requests.js lacks. */
export const visit = (name, state, body, options) =>
  test(name, async () => {
    const { page, faults } = await open(state, options);
    await body(page);
    const unlisted = (await sentPairs(page)).filter((pair) => !PAIRS.includes(pair));
    assert.deepEqual([...faults, ...unlisted], []);
  });

const TRIES = Number(process.env.TRIES ?? 1200);

/** Waits until what is read has the value. */
export async function settles(read, expected) {
  for (let tries = 0; tries < TRIES && !isDeepStrictEqual(await read(), expected); tries++) await setTimeout(50);
  assert.deepEqual(await read(), expected);
}

/** The text of the first such element, without spaces. */
export const text = (page, selector) => () =>
  page.evaluate((selector) => document.querySelector(selector)?.textContent.replace(/\s/g, ""), selector);
/** Waits until the first such element has exactly this text. */
export const says = (page, selector, expected) =>
  settles(() => page.evaluate((selector) => document.querySelector(selector)?.textContent, selector), expected);

export const cell = (page, square) => page.locator(`#canvas .cell[data-key="${square}"]`);

/** Waits until the fields of these names hold these texts. */
export const holds = (page, texts) =>
  settles(
    () =>
      page.evaluate(
        (names) => Object.fromEntries(names.map((name) => [name, document.getElementById(name).value])),
        Object.keys(texts),
      ),
    texts,
  );

/** Waits for the number of placements. */
export const counts = (page, count) => settles(text(page, "#count:not([aria-busy]) .number"), count);

/** Drags a rider so many units right and up. */
export async function drag(page, rider, [right, up]) {
  const unit = await page.locator("#plane").evaluate((plane) => plane.getScreenCTM().a);
  const { x, y, width, height } = await page.locator(`#plane [data-key="${rider}"]`).boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + right * unit, y + height / 2 - up * unit, { steps: 4 });
  await page.mouse.up();
}

export const brush = (page, name) => page.click(`#brushes [data-key="${name}"]`);

/** Presses a button that saves a file, and gives the file's text. */
export async function saved(page, selector) {
  await page.evaluate(() => {
    const create = URL.createObjectURL;
    window.savedFile = new Promise((resolve) => (URL.createObjectURL = (blob) => (resolve(blob.text()), create(blob))));
  });
  await page.click(selector);
  return page.evaluate(() => window.savedFile);
}

/** In Firefox, Playwright's `fill` adds to what a field for a number holds. */
export const fillNumber = (page, selector, digits) =>
  page.locator(selector).evaluate((input, value) => {
    input.focus();
    Object.assign(input, { value }).dispatchEvent(new InputEvent("input", { bubbles: true }));
  }, digits);

/** Pastes a text over all that a field holds. */
export async function paste(page, selector, text) {
  await page.locator(selector).selectText();
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("Control+v");
}

/** Firefox refuses to read while a write is under way. */
export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText().catch(() => ""));
