// Whenever the problem changes, asks the server to read it, draws its board, and then asks for its answers.

import { answer, dropAnswers } from "./answers.js";
import { ask } from "./api.js";
import { rules } from "./chips.js";
import { byId, refill, saveSvg } from "./dom.js";
import { isSize, readDrawing } from "./drawing.js";
import { shownPlacement, showBoard, showPlacement } from "./editor.js";
import { PROBLEM, SWITCHES, QUOTAS } from "./fields.js";
import { showRefused } from "./footer.js";
import { showRefusal } from "./form.js";
import { phraseText, refusalText } from "./messages.js";
import { show } from "./show.js";
import { showShape } from "./sizes.js";
import { givenEntries } from "./squares.js";
import { state, watch } from "./state.js";

/** @import { Question, Refusal } from "./api.js" */
/**
 * @typedef {object} Problem
 * @property {Question["fields"]} fields The fields for a question that ignores symmetry.
 * @property {Question["fields"]} classes The fields that ask for the placements up to symmetry.
 * @property {import("./diagram.js").Kind[]} kinds
 */

/** The problem is read once typing or painting has paused for this many milliseconds. */
const PAUSE = 90;

let reading = new AbortController();
/** The fields of the problem that was last read, as JSON. */
let key = "";
/** @type {Problem | undefined} */
let problem;

/** The server refuses `walls` on a board without closed cells, but the user may tick it before painting any. */
const mayHaveClosedCells = () =>
  !isSize(state.board) || state.board.includes("staircase") || state.invert || state.close.trim();

/** @returns {Question["fields"]} */
const stated = () => ({
  ...Object.fromEntries(PROBLEM.map((name) => [name, state[name].trim() && state[name]])),
  ...Object.fromEntries(SWITCHES.map((name) => [name, Boolean(state[name])])),
  walls: Boolean(state.walls && mayHaveClosedCells()),
});

/**
 * Drops the fields that only choose the symmetries, which the server refuses in a question that ignores symmetry.
 * They are the group, and the targets if no rule covers them.
 * @param {Question["fields"]} fields
 */
function withoutSymmetry(fields) {
  const covers =
    rules().some((rule) => /^(cover|guard|irredundant)/.test(rule)) ||
    (!state.rule.trim() && /\bmin\b/i.test(state.army));
  return { ...fields, group: "", targets: covers && fields.targets };
}

/** The fields that a board can be drawn without. Those that change the picture least come first. */
const OPTIONAL_FIELDS = [
  "opposite-bishops",
  "fixed",
  "weights",
  ...QUOTAS,
  "per-region",
  "targets",
  "rule",
  "regions",
  "army",
  "given",
  "close",
  "walls",
  "legend",
];

/**
 * The chart of a refused problem, found by leaving out one field after another until the server accepts the rest.
 * So the board can still be painted while a field has a mistake.
 * @param {Question["fields"]} fields
 * @param {Refusal} refusal
 * @param {AbortSignal} signal
 * @returns {Promise<import("./diagram.js").Chart | undefined>}
 */
async function chartDespite(fields, { sort, field = "", excerpt }, signal) {
  const name = [field, ...OPTIONAL_FIELDS].find((name) => OPTIONAL_FIELDS.includes(name) && fields[name]);
  if (!name || field === "board" || !["input", "limit"].includes(sort)) return undefined;
  const valid = name === "given" ? givenEntries(String(fields.given)).filter((entry) => entry !== excerpt?.[1]) : [];
  const rest = { ...fields, [name]: valid.join() === fields[name] ? "" : valid.join() };
  const { chart, error } = await show(rest, signal);
  return error ? chartDespite(rest, error, signal) : chart;
}

/**
 * The refusal to show for a problem. The page has its own for two empty fields: the server draws a board without
 * an army, and its mend for n suggests a range, which the page does not take.
 * @param {Question["fields"]} fields
 * @param {Refusal | undefined} error
 * @returns {Refusal | undefined}
 */
function refusalFor({ army, n }, error) {
  if (error?.field === "n" && !n) return { ...error, mend: ["type one under ", { field: "n" }], excerpt: undefined };
  if (error || army) return error;
  return { sort: "input", field: "army", cause: ["the army is empty"], mend: ["choose a piece"] };
}

/** @param {AbortSignal} signal */
async function read(signal) {
  // This fills the cache of the drawing before the first stroke needs it.
  void readDrawing(state);
  const { fields, usesN, chart, replies, warnings, error } = await show(stated(), signal);
  const refusal = refusalFor(fields, error);
  byId("n-row").hidden = !usesN;
  const notes = warnings.flatMap((warning) => [". ", ...phraseText(warning)]);
  refill(byId("description"), ...(refusal ? [] : [replies[0].answer.description, ...notes]));
  byId("description").removeAttribute("aria-busy");
  showRefusal(refusal);
  showRefused(refusal && { command: "count", fields: withoutSymmetry(fields) });
  const drawn = error ? await chartDespite(stated(), error, signal) : chart;
  showBoard(drawn?.cells && drawn);
  showShape(drawn?.shape ?? state.board);
  const kinds = chart?.kinds ?? [];
  problem = refusal ? undefined : { fields: withoutSymmetry(fields), classes: { ...fields, distinct: true }, kinds };
  if (problem) answer(problem);
}

async function saveBoard() {
  const picture = shownPlacement()?.svg;
  if (picture) return saveSvg("placement", picture);
  const { fields } = await show(stated());
  const { replies, error } = await ask({ command: "show", fields: { ...fields, group: "" }, views: ["svg"] });
  if (replies[0]?.views[0].svg) saveSvg("board", replies[0].views[0].svg);
  else refill(byId("caption"), refusalText(error ?? { sort: "limit", cause: ["the board is too large to draw"] }));
}

export function startProblem() {
  byId("save-board").addEventListener("click", saveBoard);
  byId("canvas").addEventListener("keydown", (event) => event.key === "Escape" && showPlacement(undefined));
  watch(() => {
    const fresh = state.view === "riders" ? "" : JSON.stringify(stated());
    if (fresh === key) return problem && answer(problem);
    [key, problem] = [fresh, undefined];
    dropAnswers();
    showRefused(undefined);
    if (shownPlacement()) showPlacement(undefined);
    byId("description").setAttribute("aria-busy", "true");
    reading.abort();
    const { signal } = (reading = new AbortController());
    if (fresh) setTimeout(() => signal.aborted || read(signal), PAUSE);
  });
}
