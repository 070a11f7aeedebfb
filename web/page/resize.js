// Moves a problem to a board of another size or shape. Everything keeps its square, counted from a1.

import { EditRefused, boardFields, fieldsOfChart, isSize, readDrawing } from "./drawing.js";
import { readRegions, writeRegions } from "./regions.js";
import { show } from "./show.js";
import { coordinates, placeOf, renamed, renamedClues } from "./squares.js";

/** @import { State } from "./state.js" */

/**
 * The fields that depend on the size.
 * @param {State} fields
 * @returns {State}
 */
export const sized = ({ board, legend, cells, from, given, targets, clue, regions }) => ({
  board,
  legend,
  cells,
  from,
  given,
  targets,
  clue,
  regions,
});

/**
 * The name of each square's region. Undefined if the grid does not fit the old board: it may be meant for the new
 * size, so it is left as it is.
 * @param {State} fields
 */
async function regionsByPlace(fields) {
  const shape = fields.regions.trim() && (await show(boardFields(fields))).chart?.shape;
  return shape ? readRegions(shape, fields.regions) : undefined;
}

/**
 * @param {number} number
 * @param {string} what
 */
const cellsOf = (number, what) => (number ? [`${number} ${number === 1 ? "cell" : "cells"} ${what}`] : []);

/**
 * The changes that give the board this size, with a notice of anything that falls outside it.
 * @param {State} fields
 * @param {string} size Such as `5x6` or `hexagon:4`.
 * @returns {Promise<import("./drawing.js").Revision>}
 */
export async function resized(fields, size) {
  const drawing = isSize(fields.board) || /^\s*\d*\s*$/.test(fields.board) ? undefined : await readDrawing(fields);
  const marked = drawing?.cells.filter(({ mark, kind }) => mark !== "." || kind !== undefined) ?? [];
  const regions = await regionsByPlace(fields);
  const changes = sized({ ...fields, board: size, ...(drawing && { legend: "", cells: "", from: "" }) });
  const isDrawn = marked.length > 0 || regions !== undefined;
  const { chart, error } = isDrawn || fields.given || fields.targets || fields.clue ? await show({ board: size }) : {};
  if (!chart?.cells) {
    if (isDrawn) throw new EditRefused(error?.cause ?? [`${size} is too large to keep what is drawn`]);
    return { changes, notice: "" };
  }

  const open = new Map(chart.cells.filter(({ mark }) => mark === ".").map(({ square }) => [placeOf(square), square]));
  const outside = [
    ...cellsOf(marked.filter(({ square }) => !open.has(placeOf(square))).length, "of the drawing"),
    ...cellsOf([...(regions?.keys() ?? [])].filter((place) => !open.has(place)).length, "of the regions"),
  ];
  /** @type {(square: string, words: string) => string | undefined} */
  const moved = (square, words) => {
    const fresh = open.get(placeOf(square));
    if (!fresh) outside.push(words);
    return fresh && coordinates(fresh).length === coordinates(square).length ? square : fresh;
  };
  changes.given = renamed("given", fields.given, moved);
  changes.targets = renamed("targets", fields.targets, (square) => moved(square, `the target ${square}`));
  changes.clue = renamedClues(fields.clue, (square) => moved(square, `the clue on ${square}`));
  if (regions) changes.regions = writeRegions(chart.cells, regions);
  const kept = new Map(marked.map(({ square, mark, kind }) => [placeOf(square), { mark, kind }]));
  if (drawing && [...kept.keys()].some((place) => open.has(place))) {
    const cells = chart.cells.map((cell) => ({ ...cell, ...(cell.mark === "." && kept.get(placeOf(cell.square))) }));
    Object.assign(changes, fieldsOfChart({ ...chart, cells, kinds: drawing.kinds }, { ...fields, ...changes }));
  }
  const notice = `Outside the board: ${outside.join(", ")}. A larger size brings that back, and so does Undo.`;
  return { changes, notice: outside.length ? notice : "" };
}
