// What the page shows. It is all text, in the command line's words, and lives in the address.

/** @typedef {Record<string, string>} State */

export const PROBLEM = [
  "board",
  "army",
  "n",
  "rule",
  "given",
  "legend",
  "close",
  "targets",
  "regions",
  "per-region",
  "group",
];
export const SWITCHES = ["opposite-bishops", "invert", "walls"];

/** @type {State} */
const DEFAULTS = {
  ...Object.fromEntries([...PROBLEM, ...SWITCHES].map((name) => [name, ""])),
  view: "board",
  board: "8x8",
  army: "8 queens",
  n: "8",
  tab: "placements",
  gallery: "distinct",
  seed: "1",
  lines: "0,1 1,1 1,0 1,-1",
  points: "-4,-2 1,4 4,-3",
};

/** @returns {State} */
function fromAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(Object.entries(DEFAULTS).map(([name, value]) => [name, given.get(name) ?? value]));
}

export const state = fromAddress();

/** @type {(() => void)[]} */
const listeners = [];
/** @type {State[]} */
const past = [];
let writing = 0;

/** Calls it now, and after every change. @param {() => void} listener */
export function watch(listener) {
  listeners.push(listener);
  listener();
}

/** The board and the army are always there, so that a link does not rest on what the page starts with. */
function writeAddress() {
  const kept = state.view === "riders" ? ["lines", "points"] : ["board", "army"];
  const entries = Object.entries(state).filter(([name, value]) => value !== DEFAULTS[name] || kept.includes(name));
  const text = new URLSearchParams(entries).toString();
  history.replaceState(null, "", `#${text.replace(/%2F|%2C|%3A/g, decodeURIComponent)}`);
}

/** @param {State} changes */
export function change(changes) {
  Object.assign(state, changes);
  // Browsers ration changes of the address.
  clearTimeout(writing);
  writing = setTimeout(writeAddress, 100);
  for (const listener of listeners) listener();
}

/** Marks the point that `undo` goes back to. */
export function remember() {
  past.push({ ...state });
}

export const canUndo = () => past.length > 0;

export function undo() {
  change(past.pop() ?? {});
}

/** @param {State} example */
export function load(example) {
  remember();
  change({ ...DEFAULTS, ...example });
}

addEventListener("hashchange", () => load(fromAddress()));
