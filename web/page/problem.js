// Has the server read the problem whenever it changes, and then sets the questions going.

import { answer, dropAnswers } from "./answers.js";
import { ask } from "./api.js";
import { refusalText, showCommand } from "./card.js";
import { byId, refill, saveSvg } from "./dom.js";
import { exhibited, showBoard, showPlacement } from "./editor.js";
import { showRefusal, showShape } from "./form.js";
import { PROBLEM, SWITCHES, state, watch } from "./state.js";

/** @import { Question } from "./api.js" */
/** @typedef {{fields: Question["fields"], kinds: string[]}} Problem */

/** Typing and painting pause this long before the problem is read. */
const PAUSE = 90;

let reading = new AbortController();
let key = "";
/** @type {Problem | undefined} */
let problem;

/** @returns {Question["fields"]} */
const stated = () => ({
  ...Object.fromEntries(PROBLEM.map((name) => [name, state[name].trim() && state[name]])),
  ...Object.fromEntries(SWITCHES.map((name) => [name, Boolean(state[name])])),
});

/**
 * Gives n its value only if the problem asks for one.
 * @param {Question["fields"]} fields
 * @param {AbortSignal} signal
 */
async function show(fields, signal) {
  const attempt = async (/** @type {Question["fields"]} */ own) => {
    const outcome = await ask({ command: "show", fields: { ...own, group: "" }, views: ["chart"] }, signal);
    return {
      ...outcome,
      fields: own,
      usesN: Boolean(own.n) || outcome.error?.field === "n",
      views: outcome.replies[0]?.views[0],
    };
  };
  const plain = await attempt({ ...fields, n: "" });
  return plain.usesN && fields.n ? attempt(fields) : plain;
}

/** @param {AbortSignal} signal */
async function read(signal) {
  const { fields, usesN, views, replies, warnings, error } = await show(stated(), signal);
  const refusal =
    error ?? (fields.army ? undefined : { sort: "input", cause: "the army is empty", mend: "choose a piece" });
  byId("n-row").hidden = !usesN;
  byId("description").textContent = refusal ? "" : [replies[0].answer.description, ...warnings].join(". ");
  showRefusal(refusal);
  // The board can still be painted while the army is being mended.
  const bare =
    error && error.field !== "board"
      ? await show(
          { ...fields, n: state.n, army: "", rule: "", given: error.field === "given" ? "" : fields.given },
          signal,
        )
      : undefined;
  const chart = (bare?.views ?? views)?.chart;
  showBoard(chart?.cells && chart);
  showShape(state.board.startsWith("staircase:") ? state.board : (chart?.shape ?? state.board));
  problem = refusal ? undefined : { fields, kinds: chart.kinds.map((/** @type {{name: string}} */ { name }) => name) };
  showCommand({ command: "count", fields });
  if (problem) answer(problem);
}

async function saveBoard() {
  const picture = exhibited()?.svg;
  if (picture) return saveSvg("placement", picture);
  const { replies, error } = await ask({
    command: "show",
    fields: { ...(problem?.fields ?? stated()), group: "" },
    views: ["svg"],
  });
  if (replies[0]?.views[0].svg) saveSvg("board", replies[0].views[0].svg);
  else refill(byId("caption"), refusalText(error ?? { sort: "limit", cause: "the board is too large to draw" }));
}

export function startProblem() {
  byId("save-board").addEventListener("click", saveBoard);
  byId("canvas").addEventListener("keydown", (event) => event.key === "Escape" && showPlacement(undefined));
  watch(() => {
    const fresh = state.view === "riders" ? "" : JSON.stringify(stated());
    if (fresh === key) return problem && answer(problem);
    [key, problem] = [fresh, undefined];
    dropAnswers();
    reading.abort();
    const { signal } = (reading = new AbortController());
    if (fresh) setTimeout(() => signal.aborted || read(signal), PAUSE);
  });
}
