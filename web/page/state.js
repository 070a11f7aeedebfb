// The state of the page, and the history for Undo and Redo. Every value is text in the command line's notation, and
// the state is kept in the address, so that a link restores it.

import { PROBLEM, SWITCHES } from "./fields.js";

/** @typedef {Record<string, string>} State */

/** Links leave most of these out, so a change here changes what saved links mean. @type {State} */
const DEFAULTS = {
  ...Object.fromEntries([...PROBLEM, ...SWITCHES].map((name) => [name, ""])),
  view: "board",
  board: "8x8",
  army: "8 queens",
  n: "8",
  m: "4",
  tab: "placements",
  gallery: "distinct",
  seed: "1",
  vary: "",
  coverage: "attacked",
  cell: "",
  worksheet: "",
  q: "",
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
let addressTimer = 0;
/** Whether the next address is a new entry of the browser's history. The edits of one gesture share an entry. */
let isNewEntry = false;

/**
 * One edit: the fields that it changed, and the view in which it was made.
 * @typedef {{before: State, after: State}} Step
 */
/** @type {[Step[], Step[]]} */
const [done, undone] = [[], []];
/** The gesture of the last change, if that change was an edit. @type {object | undefined} */
let lastGesture;

/** Calls the listener now, and after every change. @param {() => void} listener */
export function watch(listener) {
  listeners.push(listener);
  listener();
}

/** A link to this state. It always has the view's two main fields, so it does not depend on their defaults. */
export function link() {
  const kept = state.view === "riders" ? ["lines", "points"] : ["board", "army"];
  const entries = Object.entries(state).filter(([name, value]) => value !== DEFAULTS[name] || kept.includes(name));
  const text = new URLSearchParams(entries).toString();
  return new URL(`#${text.replace(/%2F|%2C|%3A/g, decodeURIComponent)}`, location.href).href;
}

/** Puts the state in the address, so that Back returns to the state before. */
function writeAddress() {
  if (JSON.stringify(fromAddress()) !== JSON.stringify(state)) {
    if (isNewEntry) history.pushState(null, "", link());
    else history.replaceState(null, "", link());
  }
  isNewEntry = false;
}

/**
 * Makes a change that Undo skips, such as opening a tab.
 * @param {State} changes
 * @param {object} [gesture]
 */
export function change(changes, gesture) {
  Object.assign(state, changes);
  isNewEntry ||= !gesture || !isUnderWay(gesture);
  lastGesture = gesture;
  // Browsers limit how often the address may change.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, 100);
  for (const listener of listeners) listener();
}

/** @param {object | undefined} gesture */
export const isUnderWay = (gesture) => gesture === lastGesture;

/**
 * Makes a change that Undo takes back.
 * @param {State} changes
 * @param {object} gesture Stands for one stroke, drag or run of typing, whose edits are taken back together.
 */
export function edit(changes, gesture = {}) {
  const names = Object.keys(changes).filter((name) => changes[name] !== state[name]);
  if (!names.length) return;
  if (!isUnderWay(gesture)) done.push({ before: { view: state.view }, after: { view: state.view } });
  const { before, after } = done[done.length - 1];
  for (const name of names) {
    before[name] ??= state[name];
    after[name] = changes[name];
  }
  undone.length = 0;
  change(changes, gesture);
}

export const canUndo = () => done.length > 0;
export const canRedo = () => undone.length > 0;

export function undo() {
  const step = done.pop();
  if (!step) return;
  undone.push(step);
  change(step.before);
}

export function redo() {
  const step = undone.pop();
  if (!step) return;
  done.push(step);
  change(step.after);
}

let queue = Promise.resolve();

/**
 * Runs a task after those before it, so that edits which wait for a reply keep their order.
 * @param {() => void | Promise<void>} task
 */
export function enqueue(task) {
  queue = queue.then(task).catch(reportError);
}

/** @param {State} example */
export const load = (example) => edit({ ...DEFAULTS, ...example });

// Back, Forward and a new link are edits too, so that Undo can return from them, unless they only change the view.
addEventListener("hashchange", () => {
  const fresh = fromAddress();
  if ([...PROBLEM, ...SWITCHES, "cell", "lines", "points"].every((name) => fresh[name] === state[name])) change(fresh);
  else load(fresh);
  // The address already has this state. To write it later would undo a second, quick press of Back.
  clearTimeout(addressTimer);
  isNewEntry = false;
});
