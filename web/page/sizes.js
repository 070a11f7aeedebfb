// The menu of shapes, and the sizes beside it.

import { field } from "./dom.js";
import { isSize, readDrawing, reviseBoard } from "./drawing.js";
import { resized, sized } from "./resize.js";
import { state, watch } from "./state.js";
import { onTyping } from "./typing.js";

/** @import { State } from "./state.js" */

/** The prefix of each shape, with the labels of its sizes. @type {Record<string, string[] | undefined>} */
const SHAPES = {
  "": ["Rows", "Columns"],
  "torus:": ["Rows", "Columns"],
  "cylinder:": ["Rows", "Columns"],
  "mobius:": ["Rows", "Columns"],
  "klein:": ["Rows", "Columns"],
  "staircase:": ["Steps"],
  "triangle:": ["Side"],
  "hexagon:": ["Side"],
  "box:": ["Rows", "Columns", "Layers"],
};
const MENU = field("shape");
const SIZES = [0, 1, 2].map((axis) => field(`size-${axis}`));

/** @param {State} fields */
const keyOf = (fields) => JSON.stringify(sized(fields));

/**
 * A run of changes of size. Until something else edits the board, each new size starts from the `original` fields.
 * So typing 12 loses nothing at the 1, and a board that shrinks and grows again is whole. `touched` has the controls
 * that the user has changed. `keys` identify the fields as they are now and as the pending size will leave them; any
 * other fields mean that something else has edited the board.
 * @type {{original: State, touched: Set<HTMLInputElement>, keys: string[]} | undefined}
 */
let resizing;

/** Shows and labels the inputs for the sizes that the chosen shape has, and returns those inputs. */
function labelSizes() {
  const names = SHAPES[MENU.value] ?? [];
  SIZES.forEach((size, axis) => {
    const label = /** @type {HTMLElement} */ (size.parentElement);
    label.hidden = axis >= names.length;
    label.children[0].textContent = names[axis] ?? "";
  });
  return SIZES.slice(0, names.length);
}

/**
 * Sets the menu and the sizes to match a board, except for the controls that the user is changing.
 * @param {string} board The board as it is typed.
 * @param {string} shape Its shape as the library writes it: `torus:5x5`.
 */
function setControls(board, shape) {
  const [, prefix = "", rest] = shape.match(/^([a-z]+:)?(\d+(?:x\d+)*)$/) ?? [];
  if (!rest) return;
  const sizes = board.startsWith("staircase:") ? rest.split("x", 1) : rest.split("x");
  const name = board.startsWith("staircase:") ? "staircase:" : prefix || (sizes.length > 2 ? "box:" : "");
  const values = [SHAPES[name]?.length === sizes.length ? name : "other", ...sizes];
  [MENU, ...SIZES].forEach((control, index) => {
    if ([undefined, control.value].includes(values[index]) || resizing?.touched.has(control)) return;
    control.value = values[index];
    // What is typed next replaces it, as it would have replaced the old size.
    if (control !== MENU && control === document.activeElement) control.select();
  });
  labelSizes();
}

/** @param {string} shape */
export function showShape(shape) {
  if (!resizing) setControls(state.board, shape);
}

/**
 * @param {HTMLInputElement} control
 * @param {object} gesture
 */
function resize(control, gesture) {
  const own = (resizing ??= { original: sized(state), touched: new Set(), keys: [keyOf(state)] });
  own.touched.add(control);
  labelSizes();
  reviseBoard(async (fields) => {
    const original = resizing === own ? { ...fields, ...own.original } : fields;
    // The other controls may lag behind a board that was just typed.
    const drawing = isSize(original.board) ? undefined : await readDrawing(original).catch(() => undefined);
    setControls(original.board, drawing?.shape ?? original.board);
    const sizes = labelSizes();
    if (!sizes.length || !sizes.every((size) => size.validity.valid)) return { changes: {} };
    const size = MENU.value.replace("box:", "") + sizes.map(({ valueAsNumber }) => valueAsNumber).join("x");
    const revision = await resized(original, size);
    own.keys = [keyOf(fields), keyOf(revision.changes)];
    return revision;
  }, gesture);
}

export function startSizes() {
  for (const control of [MENU, ...SIZES]) onTyping(control, (gesture) => resize(control, gesture));
  watch(() => {
    if (resizing?.keys.includes(keyOf(state))) resizing.keys = [keyOf(state)];
    else resizing = undefined;
  });
}
