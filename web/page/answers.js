// Asks for the counts of a problem, its optima, and the answer of the open tab. A closed tab asks for nothing.

import { Card } from "./card.js";
import { check } from "./check.js";
import { decomposition } from "./decomposition.js";
import { ARROWS, byId, quiet } from "./dom.js";
import { showPlacement, shownPlacement } from "./editor.js";
import { touch } from "./footer.js";
import { showRefusal } from "./form.js";
import { formula } from "./formula.js";
import { gallery } from "./gallery.js";
import { heatMap } from "./heat-map.js";
import { number } from "./maths.js";
import { OPTIMA, askOptima } from "./optima.js";
import { polynomial } from "./polynomial.js";
import { askPuzzle, puzzle } from "./puzzle.js";
import { askRookTheory, rookTheory } from "./rook-theory.js";
import { change, state, watch } from "./state.js";

/** @import { Refusal, Reply } from "./api.js" */
/** @import { Problem } from "./problem.js" */

/** @type {Record<string, (problem: Problem, card: Card) => void>} */
const TABS = { placements: gallery, squares: heatMap, check, polynomial, decomposition, formula };
/** The tabs that have an answer while k has no value. */
const TABS_FOR_K = ["check", "polynomial"];

const [count, distinct, panel] = ["count", "distinct", "panel"].map((id) => new Card(id));
const CARDS = [count, distinct, ...OPTIMA, puzzle, panel, rookTheory];
// The foot of the page begins with the command of the count.
touch(count);

const openTab = () => (Object.hasOwn(TABS, state.tab) ? state.tab : "placements");

/** While the decomposition hides its answers, the other cards must not give them away. */
const isWorksheet = () => openTab() === "decomposition" && Boolean(state.worksheet);

export function dropAnswers() {
  for (const card of CARDS) card.drop();
}

/** For a problem that is refused. */
export function clearAnswers() {
  for (const card of CARDS) card.rest(quiet("–"));
}

/** Reading a problem leaves its symmetries out, so a mistake in them is first found by a count. @param {Refusal} [refusal] */
function placeGroupRefusal(refusal) {
  const isAboutGroup = refusal?.sort === "input" && refusal.field === "group";
  if (isAboutGroup) showRefusal(refusal);
  return isAboutGroup;
}

/** @param {Problem} problem */
export function answer(problem) {
  const total = (/** @type {Reply[]} */ [{ answer }]) => [number(answer.count)];
  // Each placement then counts as often as the product of the weights under it.
  byId("count-title").textContent = problem.fields.weights ? "Weighted count" : "Placements";
  byId("distinct-title").textContent = problem.fields.weights ? "Weighted classes" : "Up to symmetry";
  const lacksK = problem.unknown === "k";
  if (lacksK) {
    for (const card of [count, distinct]) card.rest(quiet("Give k a value to count"));
  } else {
    count.run({ command: "count", fields: problem.fields }, total);
    distinct.run({ command: "count", fields: problem.classes }, total, placeGroupRefusal);
  }
  if (isWorksheet() && shownPlacement()) showPlacement(undefined);
  askPuzzle(problem, isWorksheet());
  if (!lacksK || TABS_FOR_K.includes(openTab())) TABS[openTab()](problem, panel);
  else panel.rest(quiet("This needs a number in the place of k. The largest and the least k are above."));
  askRookTheory(problem, openTab() === "polynomial");
  askOptima(problem);
}

export function startTabs() {
  const names = Object.keys(TABS);
  const open = (/** @type {string} */ tab) => {
    change({ tab });
    touch(panel);
  };
  for (const [index, name] of names.entries()) {
    byId(`tab-${name}`).addEventListener("click", () => open(name));
    byId(`tab-${name}`).addEventListener("keydown", ({ key }) => {
      const next = names[(index + names.length + (ARROWS[key]?.[0] ?? 0)) % names.length];
      if (next !== name) open(next);
      byId(`tab-${next}`).focus();
    });
  }
  watch(() => {
    for (const name of names) {
      byId(`tab-${name}`).setAttribute("aria-selected", String(name === openTab()));
      byId(`tab-${name}`).tabIndex = name === openTab() ? 0 : -1;
    }
    panel.root.setAttribute("aria-labelledby", `tab-${openTab()}`);
    byId("tiles").hidden = isWorksheet();
    byId("gallery-modes").hidden = openTab() !== "placements";
  });
}
