// Reads and writes the grid of regions: for a brush, for a change of size, and for a grid that is pasted.

import { EditRefused, readDrawing } from "./drawing.js";
import { show } from "./show.js";
import { coordinates, placeOf } from "./squares.js";

/** @import { Cell } from "./diagram.js" */
/** @import { Revision } from "./drawing.js" */
/** @import { State } from "./state.js" */
/** @typedef {Map<string, string>} Names The name of the region at each place that has one. */

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/** A cache of the last grid that was read or painted, so that a stroke need not wait for each cell. */
let latest = { shape: "", regions: "", names: /** @type {Names} */ (new Map()) };

/**
 * Undefined if the grid does not fit a board of this shape.
 * @param {string} shape
 * @param {string} regions
 * @returns {Promise<Names | undefined>}
 */
export async function readRegions(shape, regions) {
  if (!regions.trim()) return new Map();
  if (latest.shape === shape && latest.regions === regions) return latest.names;
  const { cells, regions: names } = (await show({ board: shape, regions })).chart ?? {};
  if (!cells || !names) return undefined;
  return new Map(
    cells.flatMap(({ square, region }) => (region === undefined ? [] : [[placeOf(square), names[region]]])),
  );
}

/**
 * Writes the grid, with a row for each rank of each layer.
 * @param {Cell[]} cells
 * @param {Names} names
 */
export function writeRegions(cells, names) {
  if (!cells.some(({ square }) => names.has(placeOf(square)))) return "";
  const gap = [...names.values()].some((name) => [...name].length > 1) ? " " : "";
  const rows = Map.groupBy(cells, ({ square }) => coordinates(square).slice(1).join());
  return [...rows.values()]
    .map((row) => row.map(({ square }) => names.get(placeOf(square)) ?? ".").join(gap))
    .join("/");
}

/** The first of A to Z, A2 to Z2, and so on, that is not taken. @param {string[]} taken */
export function freshName(taken) {
  for (let index = 0; ; index++) {
    const round = Math.floor(index / LETTERS.length);
    const name = LETTERS[index % LETTERS.length] + (round ? round + 1 : "");
    if (!taken.includes(name)) return name;
  }
}

/**
 * Puts one cell in a region, or in none.
 * @param {State} fields
 * @param {string} square
 * @param {string | undefined} name
 * @returns {Promise<Revision>}
 */
export async function withRegion(fields, square, name) {
  const { shape, cells } = await readDrawing(fields);
  const old = await readRegions(shape, fields.regions);
  if (!old) throw new EditRefused(["the text under ", { field: "regions" }, " does not fit the board"]);
  const names = new Map(old);
  if (name) names.set(placeOf(square), name);
  else names.delete(placeOf(square));
  latest = { shape, regions: writeRegions(cells, names), names };
  return { changes: { regions: latest.regions } };
}

/** The lengths of the rows of a pasted grid. In a list, such as JSON's, each item is a row. @param {string} text */
function rowLengths(text) {
  const lengths = text.split(/[/\r\n]+|(?<=\])\s*,\s*(?=\[)|(?<=\w{2}["'])\s*,/).map((line) => {
    const words = line.match(/[^\s,;|[\]"']+/g) ?? [];
    return words.length === 1 ? [...new Intl.Segmenter().segment(words[0])].length : words.length;
  });
  return lengths.filter(Boolean);
}

/**
 * The size of the board that a pasted grid is meant for, and whether the grid can be read on it. Its rows are the lines
 * of the commonest length, but one of them may hold labels, and so may the first column. A square is the likeliest.
 * @param {string} regions
 */
export async function sizeOfGrid(regions) {
  const lengths = rowLengths(regions);
  const [alike = []] = [...Map.groupBy(lengths, (length) => length).values()].sort((a, b) => b.length - a.length);
  const [rows, columns] = [alike.length, alike[0]];
  if (rows < 2) return undefined;
  const sizes = [0, 1].flatMap((up) => [0, 1].map((left) => [rows - up, columns - left]));
  const likely = [...sizes.filter(([rows, columns]) => rows === columns), ...sizes].map((size) => size.join("x"));
  for (const size of new Set(likely)) if (await readRegions(size, regions)) return { size, fits: true };
  // A square grid with a slip in one row still has a size, on which the message can name that row.
  return lengths.length === columns ? { size: `${columns}x${columns}`, fits: false } : undefined;
}
