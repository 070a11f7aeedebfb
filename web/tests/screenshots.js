// Writes a picture of each view into the folder that is named: on a desktop and on a phone, light and dark.

import { start } from "./harness.js";
import { SCREENS, VIEWS, setScreen, settled } from "./views.js";

const [folder = ".", ...names] = process.argv.slice(2);
const { open, stop } = await start();
for (const name of names.length ? names : Object.keys(VIEWS)) {
  const { page, faults } = await open(VIEWS[name]);
  await settled(page);
  for (const screen of Object.keys(SCREENS)) {
    await setScreen(page, screen);
    if (name === "page") await page.locator("#canvas .cell:has(.figure)").nth(4).hover();
    await page.screenshot({ path: `${folder}/${name}-${screen}.png`, fullPage: screen.startsWith("phone") });
  }
  faults.forEach((fault) => console.error(`${name}: ${fault}`));
}
await stop();
