// Whenever the problem changes, has it read, draws its board, and then asks for its answers.

import { answer, clearAnswers, dropAnswers } from "./answers.js";
import { ask, isPassing } from "./api.js";
import { byId, refill, saveSvg } from "./dom.js";
import { isSize, readDrawing } from "./drawing.js";
import { shownPlacement, showBoard, showPlacement } from "./editor.js";
import { LISTS, PROBLEM, QUOTAS, SIZES, SWITCHES } from "./fields.js";
import { showRefused } from "./footer.js";
import { showRefusal } from "./form.js";
import { phraseText, refusalText } from "./messages.js";
import { readingsOf, statedArmy } from "./readings.js";
import { rulesOf, usesTargets } from "./rules.js";
import { show } from "./show.js";
import { showShape } from "./sizes.js";
import { entriesIn, givenEntries } from "./squares.js";
import { state, watch } from "./state.js";
import { offerUsualRules } from "./usual.js";

/** @import { Question, Refusal } from "./api.js" */
/** @import { Chart } from "./diagram.js" */
/**
 * @typedef {object} Problem
 * @property {Question["fields"]} fields The fields for a question that ignores symmetry.
 * @property {Question["fields"]} classes The fields that ask for the placements up to symmetry.
 * @property {Question["fields"][string]} targets As they are typed. `fields` has them only if a rule uses them.
 * @property {Chart} chart
 * @property {Chart["kinds"]} kinds
 * @property {Chart["unknown"]} unknown
 * @property {import("./readings.js").Reading[]} readings
 * @property {Question["fields"]} bareSizes The fields n and m, as far as they are still needed once the
 *   army has plain numbers. A size that nothing uses is refused.
 */

/** The problem is read once typing or painting has paused for this many milliseconds. */
const PAUSE = 90;

let work = new AbortController();
/** The fields of the problem that was last read, as JSON. */
let key = "";
/** @type {Problem | undefined} */
let problem;

/** The library refuses `walls` on a board without closed cells, but the user may tick it before painting any. */
const mayHaveClosedCells = () =>
  !isSize(state.board) || state.board.includes("staircase") || state.invert || state.close.trim();

/** @returns {Question["fields"]} */
const stated = () => ({
  ...Object.fromEntries(PROBLEM.map((name) => [name, state[name].trim() && state[name]])),
  ...Object.fromEntries(LISTS.map((name) => [name, entriesIn(state[name]).length > 0 && entriesIn(state[name])])),
  ...Object.fromEntries(SWITCHES.map((name) => [name, Boolean(state[name])])),
  walls: Boolean(state.walls && mayHaveClosedCells()),
});

/**
 * Drops the fields that only choose the symmetries, which the library refuses in a question that ignores symmetry.
 * They are the group, and the targets if no rule covers them.
 * @param {Question["fields"]} fields
 */
const withoutSymmetry = (fields) => ({
  ...fields,
  group: "",
  targets: rulesOf(state).some(usesTargets) && fields.targets,
});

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
 * The chart of a refused problem, found by leaving out one field after another until the library accepts the rest.
 * So the board can still be painted while a field has a mistake.
 * @param {Question["fields"]} fields
 * @param {Refusal} refusal
 * @param {AbortSignal} signal
 * @returns {Promise<Chart | undefined>}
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
 * The refusal to show for a problem. The page has its own in two cases: a board without an army can be drawn, and
 * the mend for a size suggests a range, which the page does not take.
 * @param {Question["fields"]} fields
 * @param {Refusal | undefined} error
 * @returns {Refusal | undefined}
 */
function refusalFor({ army }, error) {
  if (error?.field && SIZES.includes(error.field))
    return { ...error, mend: ["type a whole number under ", { field: error.field }], excerpt: undefined };
  if (error || army) return error;
  return { sort: "input", field: "army", cause: ["the army is empty"], mend: ["choose a piece"] };
}

/**
 * @param {Question["fields"]} fields
 * @param {Chart} chart
 * @param {AbortSignal} signal
 * @returns {Promise<Problem>}
 */
async function problemOf(fields, chart, signal) {
  const { kinds, unknown } = chart;
  const bare = SIZES.some((size) => fields[size]) && (await show({ ...fields, army: statedArmy(kinds) }, signal));
  const { n, m } = bare && !bare.error ? bare.fields : fields;
  return {
    // The word `min` makes `cover` the default, which must still hold where a question writes the army anew.
    fields: { ...withoutSymmetry(fields), rule: fields.rule || (unknown === "min" && "cover") },
    classes: { ...fields, distinct: true },
    targets: fields.targets,
    chart,
    kinds,
    unknown,
    readings: readingsOf(kinds, Boolean(fields["opposite-bishops"])),
    bareSizes: { n, m },
  };
}

/** @param {AbortSignal} signal */
async function read(signal) {
  const { fields, sizes, chart, replies, warnings, error } = await show(stated(), signal);
  const refusal = refusalFor(fields, error);
  if (!error || error.sort === "input") for (const size of SIZES) showSize(size, sizes.includes(size), Boolean(error));
  const notes = warnings.flatMap((warning) => [". ", ...phraseText(warning)]);
  refill(byId("description"), ...(refusal ? [] : [replies[0].answer.description, ...notes]));
  byId("description").removeAttribute("aria-busy");
  showRefusal(refusal, refusal && isPassing(refusal) ? readSoon : undefined);
  showRefused(refusal && { command: "count", fields: withoutSymmetry(fields) });
  if (refusal) clearAnswers();
  const drawn = error ? await chartDespite(stated(), error, signal) : chart;
  // Painting changes the chart that it is given, and the problem's own must stay as it was read.
  showBoard(structuredClone(drawn));
  showShape(drawn?.shape ?? state.board);
  offerUsualRules(drawn);
  problem = chart && !refusal ? await problemOf(fields, chart, signal) : undefined;
  if (problem) answer(problem);
  // This fills the cache of the drawing before the first stroke needs it.
  void readDrawing(state);
}

/**
 * Shows the field of a size that the problem uses. A slip elsewhere may hide that it does, and so never hides the field.
 * @param {string} size
 * @param {boolean} isUsed
 * @param {boolean} hasSlip
 */
function showSize(size, isUsed, hasSlip) {
  if (isUsed || !hasSlip) byId(`${size}-row`).hidden = !isUsed;
}

function readSoon() {
  work.abort();
  const { signal } = (work = new AbortController());
  byId("description").setAttribute("aria-busy", "true");
  // The first problem follows no edit, so it need not wait for another.
  if (key) setTimeout(() => signal.aborted || read(signal), byId("canvas").firstChild ? PAUSE : 0);
}

/** Saves the board with its regions, clues and given pieces, and no solution. */
async function saveBlank() {
  const { fields } = await show(stated());
  const { replies, error } = await ask({ command: "show", fields: { ...fields, group: "" }, views: ["svg"] });
  if (replies[0]?.views[0].svg) saveSvg("board", replies[0].views[0].svg);
  else refill(byId("notice"), refusalText(error ?? { sort: "limit", cause: ["the board is too large to draw"] }));
}

export function startProblem() {
  byId("save-blank").addEventListener("click", saveBlank);
  byId("save-board").addEventListener("click", () => {
    const picture = shownPlacement()?.svg;
    return picture ? saveSvg("placement", picture) : saveBlank();
  });
  watch(() => {
    const fresh = state.view === "riders" ? "" : JSON.stringify(stated());
    if (fresh === key) return problem && answer(problem);
    [key, problem] = [fresh, undefined];
    dropAnswers();
    showRefused(undefined);
    if (shownPlacement()) showPlacement(undefined);
    readSoon();
  });
}
