// The longer answers: placements, the polynomial and its decomposition.

import { ask } from "./api.js";
import { bars } from "./bars.js";
import { decomposition } from "./decomposition.js";
import { diagram } from "./diagram.js";
import { button, html, quiet, saveSvg } from "./dom.js";
import { showPlacement } from "./editor.js";
import { formula } from "./formula.js";
import { typeset } from "./maths.js";
import { change, state } from "./state.js";

/** @import { Card } from "./card.js" */
/** @import { Problem } from "./problem.js" */

/** How many placements the gallery shows. One more is asked for, to learn whether the list goes on. */
const GALLERY_SIZE = 12;
const MODES = { distinct: "Up to symmetry", all: "In order", random: "At random" };
const SAMPLED = "Each is drawn uniformly from all placements, so one may come twice.";

/**
 * The fields of a problem with the army's numbers removed. The value of n is kept only if the board or the
 * condition uses it, because the server refuses an n that nothing uses.
 * @param {Problem} problem
 */
export function anyNumber({ fields, kinds }) {
  const isInN = /^(?!rows:|fen:)[^/\n]*$/.test(state.board) && /n/.test(state.board.replace(/^([a-z]+:)+/, ""));
  const usesN = isInN || /(?<![a-z])n(?![a-z])/i.test(state.close);
  const army = kinds.map(({ plural }) => plural).join(" ");
  return { ...fields, army, n: usesN && fields.n };
}

/**
 * A sentence that says how much of the list the gallery holds.
 * @param {number} listed
 * @param {boolean} hasEnded
 * @param {boolean} isDistinct
 */
function extent(listed, hasEnded, isDistinct) {
  const qualifier = isDistinct ? ", up to symmetry" : "";
  if (listed > GALLERY_SIZE || !hasEnded) return `The first ${Math.min(listed, GALLERY_SIZE)}${qualifier}.`;
  if (listed === 0) return "No placement obeys the rules.";
  if (listed === 1) return isDistinct ? "One, up to symmetry." : "The only one.";
  return `All ${listed}${qualifier}.`;
}

/**
 * One class may hold several placements, so only the full list tells whether a puzzle has one solution.
 * @param {Problem["fields"]} fields
 * @param {HTMLElement} note
 * @param {AbortSignal} signal
 */
async function tellIfUnique(fields, note, signal) {
  const { replies, error } = await ask({ command: "list", fields: { ...fields, limit: "2" } }, signal);
  if (replies.length > 1) note.append(" Its images under symmetry are solutions too.");
  else if (!error) note.textContent = extent(1, true, false);
}

/**
 * @param {Problem} problem
 * @param {Card} card
 */
function placements({ fields, classes }, card) {
  const isRandom = state.gallery === "random";
  const isDistinct = state.gallery === "distinct";
  const which = isRandom ? { sample: String(GALLERY_SIZE), seed: state.seed } : { limit: String(GALLERY_SIZE + 1) };
  const modes = Object.entries(MODES).map(([gallery, label]) => {
    const choose = () => change({ gallery, seed: isRandom ? String(Number(state.seed) + 1 || 1) : state.seed });
    return button(label, choose, { "aria-pressed": String(gallery === state.gallery), "data-key": gallery });
  });
  const question = {
    command: "list",
    fields: { ...(isDistinct ? classes : fields), ...which },
    views: ["chart", "svg", "squares"],
  };
  void card.run(question, (replies, { error }) => {
    const choices = replies.slice(0, GALLERY_SIZE).map(({ answer, views: [{ chart, svg, squares }] }, index) => {
      if (!chart.cells) return html("code", {}, squares);
      const caption = `Placement ${index + 1}${answer.symmetry ? `, symmetry: ${answer.symmetry}` : ""}`;
      const choose = () => {
        showPlacement({ chart, svg, caption });
        choices.forEach((choice, other) => choice.setAttribute("aria-pressed", String(other === index)));
      };
      return button(diagram(chart, false).picture, choose, {
        "aria-label": `${caption}: ${squares || "no pieces"}`,
        title: caption,
      });
    });
    choices[0]?.click();
    const note = quiet(isRandom && replies.length ? SAMPLED : extent(replies.length, !error, isDistinct));
    if (isDistinct && replies.length === 1 && !error) void tellIfUnique(fields, note, card.work.signal);
    return [html("div", { class: "chips" }, ...modes), html("div", { class: "gallery" }, ...choices), note];
  });
}

/**
 * @param {Problem} problem
 * @param {Card} card
 */
function polynomial(problem, card) {
  void card.run({ command: "poly", fields: anyNumber(problem), views: ["text", "svg"] }, ([{ answer, views }]) => [
    typeset(views[0].text),
    quiet(
      `Any number of each kind: ${problem.kinds.map(({ name }, kind) => `${answer.variables[kind]} for each ${name}`).join(", ")}.`,
    ),
    answer.terms.length > 0 && bars(answer.terms),
    views[0].svg && button("Save the chart as SVG", () => saveSvg("polynomial", views[0].svg)),
  ]);
}

/** @type {Record<string, (problem: Problem, card: Card) => void>} */
export const TABS = { placements, polynomial, decomposition, formula };
