// Reads the board as its own text describes it, before any condition, switch or given piece is applied, and rewrites
// that text when a cell is painted. An edit always starts from the fields. It never starts from the picture, which
// may lag behind the fields, or leave out a field that has a mistake.

import { byId, refill } from "./dom.js";
import { phraseText } from "./messages.js";
import { show } from "./show.js";
import { appended, givenEntry, placeOf, renamed } from "./squares.js";
import { edit, enqueue, isUnderWay, state, watch } from "./state.js";

/** @import { Phrase } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Cell, Chart } from "./diagram.js" */
/** @import { State } from "./state.js" */
/** @typedef {Chart & {sizes: string[], closed: Set<string>}} Drawing With the sizes that it uses, and the squares that the condition closes. */
/** @typedef {{changes: State, notice?: string}} Revision */

/** Thrown where an edit of the board would lose something that the user has typed or painted. */
export class EditRefused extends Error {
  /** @param {Phrase} reason */
  constructor(reason) {
    super("the edit is refused");
    this.reason = reason;
  }
}

/** Whether a board is a bare size, such as `8x8`, `torus:nx2n` or `hexagon:4`. @param {string} board */
export const isSize = (board) =>
  /^\s*((torus:|cylinder:|mobius:|klein:)?[\dmn+\-*^() ]+([xX×][\dmn+\-*^() ]*)+|(staircase|triangle|hexagon):[\dmn+\-*^() ]*)\s*$/.test(
    board,
  );

/** The fields that the board's text needs to be read. @param {State} fields */
export const boardFields = ({ board, legend, cells, from, n, m }) => ({ board, legend, cells, from, n, m });

/** @param {State} fields */
const keyOf = (fields) => JSON.stringify([boardFields(fields), fields.army, fields.rule, fields.close]);

/** A cache of the last drawing that was read or painted, so that a stroke need not wait for a reply. */
let latest = { key: "", drawing: /** @type {Promise<Drawing> | undefined} */ (undefined) };

/**
 * @param {State} fields
 * @returns {Promise<Drawing>}
 */
async function fetchDrawing(fields) {
  const { army, rule, close, n, m } = fields;
  const bare = await show(boardFields(fields));
  // Only the army and the rules tell the colour of a piece in a drawing.
  const needsArmy = bare.chart?.kinds.length !== 0;
  const withArmy = needsArmy && army.trim() ? await show({ ...boardFields(fields), army, rule }) : undefined;
  const hasPieces = bare.chart?.cells?.some(({ given }) => given);
  const chart = withArmy?.chart ?? (hasPieces ? undefined : bare.chart);
  if (!chart) throw new EditRefused((withArmy ?? bare).error?.cause ?? ["the army is empty"]);
  if (!chart.cells) throw new EditRefused(["it is too large to draw"]);
  const condition = close.trim() ? await show({ board: chart.shape, close, n, m }) : undefined;
  const closed = condition?.chart?.cells.filter(({ mark }) => mark === "#").map(({ square }) => square);
  return { ...chart, sizes: bare.sizes, closed: new Set(closed) };
}

/** @param {State} fields */
export function readDrawing(fields) {
  if (latest.drawing && latest.key === keyOf(fields)) return latest.drawing;
  const drawing = fetchDrawing(fields);
  latest = { key: keyOf(fields), drawing };
  drawing.catch(() => latest.drawing === drawing && (latest.drawing = undefined));
  return drawing;
}

/**
 * The mark to write for a cell that should appear with this mark. The two differ if open and closed are swapped.
 * @param {string} mark
 * @param {State} fields
 */
const beforeInverting = (mark, { invert }) => (invert && { ".": "#", "#": "." }[mark]) || mark;

/**
 * Writes a chart as the fields of a board. Its pieces go into `given`, and not into the rows.
 * @param {Chart} chart
 * @param {State} fields
 * @returns {State}
 */
export function fieldsOfChart({ shape, cells, kinds, hexagonal }, fields) {
  const pieces = cells.flatMap(({ kind, square }) => (kind === undefined ? [] : [givenEntry(kinds, kind, square)]));
  const given = pieces.length ? appended(fields.given, ...pieces) : fields.given;
  const markOf = (/** @type {Cell} */ { mark, kind }) => (kind === undefined ? mark : beforeInverting(".", fields));
  const plain = { legend: "", cells: "", from: "", given };
  if (cells.every((cell) => markOf(cell) === ".")) return { ...plain, board: shape };
  const rows = [...Map.groupBy(cells, ({ y }) => y).values()].map((row) => row.map(markOf).join(""));
  const drawing = (rows.length > 1 ? "" : "rows:") + rows.join("/");
  if (hexagonal || shape.split("x").length > 2) return { ...plain, board: drawing, legend: `board=${shape}` };
  return { ...plain, board: (shape.match(/^\w+:/)?.[0] ?? "") + drawing };
}

/**
 * Gives one cell a mark, and perhaps a given piece. Changes as few fields as it can.
 * @param {State} fields
 * @param {string} square
 * @param {string} appearance The mark, as it is to be seen.
 * @param {string} [entry] The given piece.
 * @returns {Promise<Revision>}
 */
export async function painted(fields, square, appearance, entry) {
  const drawing = await readDrawing(fields);
  const cell = drawing.cells.find((cell) => cell.square === square);
  if (!cell) return { changes: {} };
  const others = renamed("given", fields.given, (other) => (placeOf(other) === placeOf(square) ? undefined : other));
  const given = entry ? appended(others, entry) : others;
  const mark = beforeInverting(appearance, fields);
  const conditioned = (/** @type {Cell} */ { square, mark }) =>
    drawing.closed.has(square) && mark !== "@" ? "#" : mark;
  // A pasted board's labels may name the squares differently from `given`, so such a board is always rewritten.
  const mayHaveLabels = fields.board.includes("\n") && /\d/.test(fields.board);
  if (cell.kind === undefined && conditioned(cell) === mark && !mayHaveLabels) return { changes: { given } };

  const breaksCondition = conditioned({ ...cell, mark }) !== mark;
  const cells = drawing.cells.map((other) => {
    if (other === cell) return { ...cell, mark, kind: undefined };
    return breaksCondition ? { ...other, mark: conditioned(other) } : other;
  });
  const changes = {
    ...fieldsOfChart({ ...drawing, cells }, { ...fields, given }),
    close: breaksCondition ? "" : fields.close,
  };
  if (cells.every(({ kind }) => kind === undefined)) {
    const closed = breaksCondition ? new Set() : drawing.closed;
    const fresh = Promise.resolve({ ...drawing, cells, closed, sizes: [] });
    latest = { key: keyOf({ ...fields, ...changes }), drawing: fresh };
  }
  const values = drawing.sizes.map((size) => `${size} = ${fields[size]}`).join(", ");
  const fixed = [
    values && `the board keeps its size for ${values}`,
    breaksCondition && `the cells where ${fields.close} are closed in its rows`,
  ];
  const lost = fixed.filter(Boolean).join(" and ");
  return { changes, notice: lost ? `Now that it is painted, ${lost}. Undo gives back what you typed.` : undefined };
}

/** The gesture that the notice is about. @type {object | undefined} */
let noticeGesture;

/**
 * Works out an edit, which may wait for a reply, and then makes it. If the user types another board meanwhile,
 * the edit is dropped. If another field changes, the edit is worked out again.
 * @param {(fields: State) => Promise<Revision>} revise
 * @param {object} gesture
 * @param {() => void} [made] Called once the edit is made.
 */
export function reviseBoard(revise, gesture, made) {
  const tell = (/** @type {Child[]} */ ...notice) => {
    noticeGesture = gesture;
    refill(byId("notice"), ...notice);
  };
  /** @returns {Promise<void>} */
  const attempt = async () => {
    const fields = { ...state };
    const { changes, notice } = await revise(fields);
    if (fields.board !== state.board) return;
    if (JSON.stringify(fields) !== JSON.stringify(state)) return attempt();
    edit(changes, gesture);
    if (notice !== undefined) tell(notice);
    made?.();
  };
  enqueue(() =>
    attempt().catch((error) => {
      if (!(error instanceof EditRefused)) throw error;
      tell("The board stays as it is: ", ...phraseText(error.reason), ".");
    }),
  );
}

watch(() => isUnderWay(noticeGesture) || byId("notice").replaceChildren());
