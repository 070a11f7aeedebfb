// The riders view's problem spaces.

import assert from "node:assert/strict";
import { settles, text, visit } from "./visit.js";

const FIGURE = { view: "riders", lines: "0,1 1,1 1,0", points: "3,0 5,4 0,3" };

visit("problem spaces are shaded on demand, and follow the lines", FIGURE, async (page) => {
  await settles(text(page, "#recording .number"), "1,6,5");
  await page.check("#shade");
  await settles(text(page, "#spaces .number"), "8");
  assert.equal(await page.locator('#spaces svg [fill="#f5a623"]').count(), 4);
  await page.click("#presets [data-key=Rook]");
  await settles(text(page, "#spaces .number"), "0");
});
