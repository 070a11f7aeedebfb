// Writes a picture of each view into the folder that is named.

import { start } from "./harness.js";

const VIEWS = {
  page: [{}],
  dark: [{ board: "hexagon:4", army: "7 rooks" }, { colorScheme: "dark" }],
  polynomial: [{ board: "..#../.@.../...../#...r", army: "rooks bishops", tab: "polynomial" }],
  decomposition: [{ board: "..#/...", army: "rooks bishops", tab: "decomposition" }],
  formula: [{ board: "nxn", army: "3 queens", tab: "formula" }],
  refusal: [{ army: "8 quens" }],
  riders: [{ view: "riders" }],
  phone: [{}, { viewport: { width: 390, height: 844 } }],
};

const { open, stop } = await start();
for (const [name, [state, options]] of Object.entries(VIEWS)) {
  const { page, faults } = await open(state, options);
  await page.waitForTimeout(1500);
  await page.waitForFunction(() => !document.querySelector(".view:not([hidden]) :is(.working, [aria-busy])"));
  if (name === "page") await page.locator("#canvas .cell:has(.figure)").nth(4).hover();
  await page.screenshot({ path: `${process.argv[2] ?? "."}/${name}.png`, fullPage: name === "phone" });
  faults.forEach((fault) => console.error(`${name}: ${fault}`));
  await page.close();
}
await stop();
