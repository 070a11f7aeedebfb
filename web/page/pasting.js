// A grid of letters that is pasted, as the regions or as the board, sets the size of the board.

import { boardFields, readDrawing, reviseBoard } from "./drawing.js";
import { readRegions, sizeOfGrid } from "./regions.js";
import { resized } from "./resize.js";
import { show } from "./show.js";
import { usualRuleFor } from "./usual.js";

/** @import { Revision } from "./drawing.js" */
/** @import { State } from "./state.js" */

/** A grid with fewer different signs may be a matrix of 0 and 1 with a slip. */
const FEWEST_NAMES = 4;

/**
 * @param {State} fields
 * @returns {Promise<Revision>}
 */
async function fittedToRegions(fields) {
  const drawing = await readDrawing(fields).catch(() => undefined);
  const fits = drawing && (await readRegions(drawing.shape, fields.regions));
  const size = fits ? undefined : (await sizeOfGrid(fields.regions))?.size;
  if (!size || size === drawing?.shape) return { changes: {} };
  const { changes, notice } = await resized({ ...fields, regions: "" }, size);
  return {
    changes: { ...changes, ...usualRuleFor(fields, size), regions: fields.regions },
    notice: `The board is now ${size}. ${notice}`.trim(),
  };
}

/**
 * Text that reads as a board stays one. So does text with any mark of a board, since it is a board with a slip.
 * @param {State} fields
 * @returns {Promise<Revision>}
 */
async function movedToRegions(fields) {
  const names = new Set(fields.board.match(/[\p{L}\p{N}\p{So}]/gu));
  if (/[.#@:]/.test(fields.board) || names.size < FEWEST_NAMES || fields.legend) return { changes: {} };
  const { error } = await show(boardFields(fields));
  const grid = error?.sort === "input" ? await sizeOfGrid(fields.board) : undefined;
  if (!grid?.fits) return { changes: {} };
  const changes = { board: grid.size, regions: fields.board, ...usualRuleFor(fields, grid.size) };
  return { changes, notice: `The grid is now the regions of a ${grid.size} board.` };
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
