// Reads and edits the texts of the riders' positions and steps. A text is read only if the library would read it in
// the same way.

import { coordinates } from "./squares.js";

/** @import { Pair } from "./plane.js" */

const PUNCTUATION = String.raw`[\s,;()[\]{}]`;
const PAIR = String.raw`-?\d+\s*,\s*-?\d+`;
const entry = (/** @type {string} */ forms) => new RegExp(`(?<=^|${PUNCTUATION})(?:${forms})(?=$|${PUNCTUATION})`, "g");

/** A position may also be a square, where a1 is 1,1. */
const ENTRIES = { points: entry(String.raw`${PAIR}|[a-z]+\d+`), lines: entry(PAIR) };

/** @typedef {keyof typeof ENTRIES} List */

/**
 * The pairs in a text, or undefined if any part of it is not a pair. The library then says what is wrong.
 * @param {List} list
 * @param {string} text
 * @returns {Pair[] | undefined}
 */
export function readPairs(list, text) {
  if (!new RegExp(`^${PUNCTUATION}*$`).test(text.replace(ENTRIES[list], ""))) return undefined;
  const numbers = (/** @type {string} */ pair) =>
    pair.includes(",") ? pair.split(",").map(Number) : coordinates(pair);
  return (text.match(ENTRIES[list]) ?? []).map((pair) => /** @type {Pair} */ (numbers(pair)));
}

/**
 * The text with one pair changed.
 * @param {List} list
 * @param {string} text
 * @param {number} index
 * @param {Pair} pair
 */
export function withPair(list, text, index, pair) {
  let place = 0;
  return text.replace(ENTRIES[list], (old) => (place++ === index ? String(pair) : old));
}

/**
 * The text without its last pair, and without the brackets round that pair.
 * @param {List} list
 * @param {string} text
 */
export function withoutLast(list, text) {
  const last = [...text.matchAll(ENTRIES[list])].at(-1);
  if (!last) return text;
  const [before, after] = [text.slice(0, last.index), text.slice(last.index + last[0].length)];
  const isBracketed = /[([{]\s*$/.test(before);
  return before.replace(/[\s,;]*[([{]?\s*$/, "") + (isBracketed ? after.replace(/^\s*[)\]}]/, "") : after);
}
