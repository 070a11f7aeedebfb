// Links that were saved with release 0.1. links-0.1.json has each as that page wrote it, with what that page then
// showed. Leaving out a part that has an effect changes what a link shows. Do not remake the file.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { observe } from "./observe.js";
import { clipboard, settles, visit } from "./visit.js";

const LINKS = JSON.parse(readFileSync(new URL("links-0.1.json", import.meta.url), "utf8"));
const parts = (link) => Object.fromEntries(new URLSearchParams(link.slice(link.indexOf("#") + 1)));

/**
 * Release 0.1 dropped the army's numbers for the most and the fewest, and the rules for the fewest. For these links
 * that changed the question, so they now show the optima of the army and the rules that they state.
 */
const NUMBERS = {
  "closed cells, a wall, a cell for one kind and a given piece": "33; 33; 4; 3",
  "coloured given pieces": "4; 4; 2; 2",
  "opposite bishops": "64; 10; 2; null",
};

for (const [name, { link, shows }] of Object.entries(LINKS)) {
  visit(`a link of release 0.1 opens: ${name}`, link, async (page) => {
    await settles(() => observe(page), { ...shows, numbers: NUMBERS[name] ?? shows.numbers });
    await page.click("#copy-link");
    assert.deepEqual(parts(await clipboard(page)), parts(link));
  });
}

visit("a link opens in a page that holds another problem", { walls: "yes", given: "Qa1" }, async (page) => {
  await observe(page);
  const { link, shows } = LINKS.regions;
  await page.evaluate((link) => (location.hash = link), link);
  await settles(() => observe(page), shows);
});
