// A grid of letters that is pasted, as the regions or as the board, sets the size of the board.

import { boardFields, readDrawing, reviseBoard } from "./drawing.js";
import { readRegions, sizeOfGrid } from "./regions.js";
import { resized } from "./resize.js";
import { show } from "./show.js";

/** @import { Revision } from "./drawing.js" */
/** @import { State } from "./state.js" */

/**
 * @param {State} fields
 * @returns {Promise<Revision>}
 */
async function fittedToRegions(fields) {
  const drawing = await readDrawing(fields).catch(() => undefined);
  const fits = drawing && (await readRegions(drawing.shape, fields.regions));
  const size = fits ? undefined : await sizeOfGrid(fields.regions);
  if (!size) return { changes: {} };
  const { changes, notice } = await resized({ ...fields, regions: "" }, size);
  return { changes: { ...changes, regions: fields.regions }, notice: `The board is now ${size}. ${notice}`.trim() };
}

/**
 * Text that reads as a board stays one. So does text with any mark of a board, since it is a board with a slip.
 * @param {State} fields
 * @returns {Promise<Revision>}
 */
async function movedToRegions(fields) {
  const letters = new Set(fields.board.match(/\p{L}/gu));
  if (/[.#@:]/.test(fields.board) || letters.size < 3 || fields.legend) return { changes: {} };
  const { error } = await show(boardFields(fields));
  const size = error?.sort === "input" ? await sizeOfGrid(fields.board) : undefined;
  if (!size) return { changes: {} };
  return { changes: { board: size, regions: fields.board }, notice: `The letters are now regions on a ${size} board.` };
}

/**
 * Follows up a paste, within the same step of Undo.
 * @param {string} name The field.
 * @param {object} gesture
 */
export function afterPaste(name, gesture) {
  if (name === "regions") reviseBoard(fittedToRegions, gesture);
  if (name === "board") reviseBoard(movedToRegions, gesture);
}
