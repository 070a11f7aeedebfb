// Every view can be used on a desktop and on a small phone, light and dark, by a finger and by the keyboard.

import assert from "node:assert/strict";
import axe from "axe-core";
import { SCREENS, VIEWS, setScreen, settled } from "./views.js";
import { counts, says, visit } from "./visit.js";

const PHONE = { viewport: SCREENS["phone-light"][0] };

const violations = (page) =>
  page.evaluate(async () => {
    const { violations } = await window.axe.run({ resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
  });

for (const [name, state] of Object.entries(VIEWS)) {
  visit(`${name}: axe-core finds no fault, and nothing overflows`, state, async (page) => {
    await page.evaluate(axe.source);
    await page.evaluate(() => document.querySelectorAll("details").forEach((section) => (section.open = true)));
    // Colours do not depend on the width, so two screens cover both of each.
    for (const screen of ["light", "phone-dark"]) {
      await setScreen(page, screen);
      await settled(page);
      assert.deepEqual(await violations(page), [], screen);
      const overflow = await page.evaluate(
        () => document.documentElement.scrollWidth - document.documentElement.clientWidth,
      );
      assert.equal(overflow, 0, screen);
    }
  });
}

/** Whether the middle of an element is in view, with nothing over it. */
const isUncovered = (locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

visit(
  "on a phone the answer is in view while a field is edited",
  { board: "4x4", army: "4 queens" },
  async (page) => {
    await page.click("#to-controls");
    await page.fill("#army", "4 rooks");
    await says(page, "#summary", "Placements: 24");
    assert.ok(await isUncovered(page.locator("#summary")));
    await page.locator(".gallery button").last().click();
    assert.ok(await isUncovered(page.locator("#canvas")));
    await page.click("#to-riders");
    await page.fill("#points", "0,0 2,5");
    await says(page, "#summary", "Recording: 1");
    assert.ok(await isUncovered(page.locator("#summary")));
  },
  PHONE,
);

visit(
  "the focus is never hidden under the bars",
  { board: "3x3", army: "1 rook" },
  async (page) => {
    await counts(page, "9");
    await settled(page);
    await page.focus("#shape");
    for (const key of [...Array(40).fill("Tab"), ...Array(20).fill("Shift+Tab")]) {
      await page.keyboard.press(key);
      assert.ok(await isUncovered(page.locator(":focus")), key);
    }
  },
  PHONE,
);
