// Edits the lists of given pieces, targets and clues. What cannot be read stays as it was typed.

const SQUARE = String.raw`[a-z]+\d+|\(\s*\d+(?:\s*,\s*\d+)+\s*\)`;
/** A letter, as in `Qb4`, or a name, as in `black leaper:1,3:b4`. */
const PIECE = String.raw`[^\s,]:?|(?:(?:[Ww]hite|[Bb]lack)\s+)?(?:[^\s,]|(?<=[:(]-?\d+),)+?:`;

/** Each matches an entry: its piece, its square, and the separator after it. */
const ENTRIES = {
  given: new RegExp(String.raw`(?<![^\s,])(${PIECE})(${SQUARE})([\s,]+|$)`, "gu"),
  targets: new RegExp(String.raw`(?<![^\s,])()(${SQUARE})([\s,]+|$)`, "gu"),
};

/** The file, the rank and any further coordinates of a square, from 1. @param {string} square */
export function coordinates(square) {
  const [, file = "", rest] = square.match(/^([a-z]+)?(.*)$/s) ?? [];
  const numbers = (rest.match(/\d+/g) ?? []).map(Number);
  return file ? [[...file].reduce((x, letter) => 26 * x + parseInt(letter, 36) - 9, 0), ...numbers] : numbers;
}

/** A key that all names of a square share. A flat board counts as the first layer of a box. @param {string} square */
export const placeOf = (square) =>
  coordinates(square)
    .filter((place, axis, all) => axis < 2 || all.slice(axis).some((further) => further !== 1))
    .join();

/** The given pieces that are well formed. @param {string} text */
export const givenEntries = (text) => [...text.matchAll(ENTRIES.given)].map(([, piece, square]) => piece + square);

/**
 * Gives each entry the square that `rename` returns, or takes it out if there is none.
 * @param {"given" | "targets"} list
 * @param {string} text
 * @param {(square: string, entry: string) => string | undefined} rename
 */
export function renamed(list, text, rename) {
  const rest = text.replace(ENTRIES[list], (_, piece, square, separator) => {
    const fresh = rename(square, piece + square);
    return fresh ? piece + fresh + separator : "";
  });
  return rest === text ? text : appended(rest);
}

/**
 * @param {string} text
 * @param {string[]} entries
 */
export const appended = (text, ...entries) => [text.replace(/[\s,]+$/, ""), ...entries].filter(Boolean).join(",");

/**
 * The entry for a given piece. Where the army has colours, a letter may mean the white piece.
 * @param {import("./diagram.js").Kind[]} kinds
 * @param {number} kind
 * @param {string} square
 */
export function givenEntry(kinds, kind, square) {
  const { name, letter } = kinds[kind];
  return letter && !kinds.some(({ side }) => side) ? letter + square : `${name}:${square}`;
}

/** The entries of a field that may be given more than once. @param {string} text */
export const entriesIn = (text) =>
  text
    .split(/[;\n]/)
    .map((entry) => entry.trim())
    .filter(Boolean);

/**
 * As `renamed`, for the squares of clues. A clue that is left with no square is taken out.
 * @param {string} text
 * @param {(square: string) => string | undefined} rename
 */
export function renamedClues(text, rename) {
  const entries = entriesIn(text).flatMap((entry) => {
    const [, squares, range] = entry.match(/^(.+)(:[^:]*)$/) ?? [];
    if (!squares) return [entry];
    const rest = renamed("targets", squares, rename);
    return rest ? [rest + range] : [];
  });
  return String(entries) === String(entriesIn(text)) ? text : entries.join("; ");
}

/**
 * The clues with this one in the place of any that names the square.
 * @param {string} text
 * @param {string} square
 * @param {string | undefined} attackers Undefined for no clue.
 */
export function withClue(text, square, attackers) {
  const others = entriesIn(renamedClues(text, (other) => (placeOf(other) === placeOf(square) ? undefined : other)));
  return [...others, ...(attackers ? [`${square}: ${attackers}`] : [])].join("; ");
}
