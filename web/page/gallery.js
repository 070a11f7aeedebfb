// The tab of placements: up to symmetry, in order, or at random.

import { ask } from "./api.js";
import { miniature } from "./diagram.js";
import { button, byId, html, quiet, refill } from "./dom.js";
import { revealPlacement, showPlacement, shownPlacement } from "./editor.js";
import { change, state, watch } from "./state.js";

/** @import { Reply } from "./api.js" */
/** @import { Card } from "./card.js" */
/** @import { Problem } from "./problem.js" */

/** How many placements the gallery shows at first. */
const FIRST_SIZE = 12;
const MODES = { distinct: "Up to symmetry", all: "In order", random: "At random" };
const SAMPLED = "Each is drawn uniformly from all placements, so one may come twice.";

/** The list that is shown, as JSON, and how many of its placements the user has asked for. */
let shown = { list: "", size: FIRST_SIZE };

/**
 * A sentence that says how much of the list the gallery holds.
 * @param {number} listed
 * @param {boolean} isWhole
 * @param {boolean} isDistinct
 */
function extent(listed, isWhole, isDistinct) {
  const qualifier = isDistinct ? ", up to symmetry" : "";
  if (!isWhole) return `The first ${listed}${qualifier}.`;
  if (listed === 0) return "No placement obeys the rules.";
  if (listed === 1) return isDistinct ? "One, up to symmetry." : "The only one.";
  return `All ${listed}${qualifier}.`;
}

/**
 * One class may hold several placements, so only the full list tells whether there is one solution.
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
 * A small diagram of each placement, which puts it on the large board. A symmetric one has its symmetry beneath it.
 * @param {Reply[]} replies
 * @param {boolean} showsFirst
 */
function miniatures(replies, showsFirst) {
  const placements = replies.map(({ answer, views: [{ chart, svg, squares }] }, index) => {
    const symmetry = answer.symmetry === "none" ? undefined : answer.symmetry;
    return {
      chart,
      svg,
      squares,
      symmetry,
      caption: `Placement ${index + 1}${symmetry ? `, symmetry: ${symmetry}` : ""}`,
    };
  });
  const choices = placements.map((placement, index) => {
    const { chart, squares, symmetry, caption } = placement;
    if (!chart?.cells) return html("code", { tabindex: 0 }, squares);
    const choose = () => {
      revealPlacement(placement);
      choices.forEach((choice, other) => choice.setAttribute("aria-pressed", String(other === index)));
    };
    const choice = miniature(chart, `${caption}: ${squares || "no pieces"}`, choose);
    if (symmetry) choice.append(html("span", { class: "symmetry" }, symmetry));
    return choice;
  });
  if (showsFirst && placements[0]?.chart?.cells) {
    showPlacement(placements[0]);
    choices[0].setAttribute("aria-pressed", "true");
  }
  return html("div", { class: "gallery" }, ...choices);
}

/**
 * @param {Problem} problem
 * @param {Card} card
 */
export function gallery(problem, card) {
  const [isRandom, isDistinct] = [state.gallery === "random", state.gallery === "distinct"];
  const fields = { ...(isDistinct ? problem.classes : problem.fields), seed: isRandom && state.seed };
  if (shown.list !== JSON.stringify(fields)) shown = { list: JSON.stringify(fields), size: FIRST_SIZE };
  const { size } = shown;
  // One more is listed than is shown, to learn whether the list goes on.
  const which = isRandom ? { sample: String(size) } : { limit: String(size + 1) };
  const showMore = () => {
    shown.size = 2 * size;
    gallery(problem, card);
  };
  const question = { command: "list", fields: { ...fields, ...which }, views: ["chart", "svg", "squares"] };
  card.run(question, (replies, { error }) => {
    const listed = replies.slice(0, size);
    const goesOn = isRandom ? replies.length > 0 : replies.length > size;
    const note = quiet(isRandom && goesOn ? SAMPLED : extent(listed.length, !goesOn && !error, isDistinct));
    if (isDistinct && replies.length === 1 && !error) void tellIfUnique(problem.fields, note, card.work.signal);
    const more = goesOn && !error && button("Show more", showMore, { "data-key": "more" });
    return [miniatures(listed, size === FIRST_SIZE || !shownPlacement()), note, more];
  });
}

/** The buttons stand outside the card, so they stay while it works. */
export function startGallery() {
  watch(() => {
    const modes = Object.entries(MODES).map(([mode, label]) =>
      button(label, () => change({ gallery: mode }), {
        "aria-pressed": String(mode === state.gallery),
        "data-key": mode,
      }),
    );
    const redraw = () => change({ seed: String(Number(state.seed) + 1 || 1) });
    const again = state.gallery === "random" && button("Draw again", redraw, { "data-key": "again" });
    refill(byId("gallery-modes"), ...modes, again);
  });
}
