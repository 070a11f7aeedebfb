// Each view of the page, and the screens on which it must look right.

const MANY_REGIONS = "AABBCCDD/AABBCCDD/EEFFGGHH/EEFFGGHH/IIJJKKLL/IIJJKKLL/MMNNOOPP/MMNNOOPP";

export const VIEWS = {
  page: {},
  officers: { army: "officers", "opposite-bishops": "yes", vary: "any", board: "6x6" },
  hexagon: { board: "hexagon:3", army: "2 red rooks 1 blue rook+king", regions: "AAB/AABB/AACBB/CCCC/CCC" },
  puzzle: { army: "16 kings", regions: MANY_REGIONS },
  clues: {
    board: "..../.@../..#./....",
    army: "rooks",
    clue: "b3: 2; a1: 1..2",
    weights: "1,2,3,4/5,6,7,8/1,1,1,1/9,9,9,10",
  },
  check: { given: "Qa1,Qb3,Qd4", rule: "peace,cover", army: "5 queens", tab: "check" },
  polynomial: { board: "..#../.@.../...../#...r", army: "2 rooks 1 bishop", tab: "polynomial" },
  "heat map": { board: "5x5", army: "5 queens", given: "Qa1", tab: "squares" },
  decomposition: { board: "..#/...", army: "rooks bishops", tab: "decomposition" },
  worksheet: { board: "5x5", army: "5 rooks", close: "row = col", tab: "decomposition", worksheet: "1" },
  formula: { board: "nxn", army: "4 queens", tab: "formula" },
  refusal: { army: "8 quens" },
  riders: { view: "riders" },
};

export const [DESKTOP, PHONE] = [
  { width: 1440, height: 860 },
  { width: 320, height: 640 },
];
export const SCREENS = {
  light: [DESKTOP, "light"],
  dark: [DESKTOP, "dark"],
  "phone-light": [PHONE, "light"],
  "phone-dark": [PHONE, "dark"],
};

export async function setScreen(page, name) {
  const [size, scheme] = SCREENS[name];
  await page.setViewportSize(size);
  await page.evaluate((scheme) => (document.documentElement.style.colorScheme = scheme), scheme);
}

/** Waits until every answer in view has come, and has faded in. */
export const settled = (page) =>
  page.waitForFunction(
    () => !document.querySelector(".view:not([hidden]) :is(.working, [aria-busy])") && !document.getAnimations().length,
  );
