// The tab that checks a position: whether the pieces that stand on the board obey the rules, with no others.

import { chooseGivenBrush } from "./brushes.js";
import { button, html, quiet } from "./dom.js";
import { showPlacement } from "./editor.js";
import { statedArmy } from "./readings.js";
import { isCovering, rulesOf } from "./rules.js";
import { state } from "./state.js";

/** @import { Chart } from "./diagram.js" */
/** @import { Child } from "./dom.js" */

/**
 * The squares that the rules need reached, and that are not. Only `guard` needs an occupied square attacked.
 * @param {Chart} chart
 * @param {string[]} unguarded
 */
function missed({ cells }, unguarded) {
  const covers = rulesOf(state).filter((rule) => isCovering(rule) && rule !== "maximal");
  if (covers.some((rule) => rule.startsWith("guard"))) return unguarded;
  const occupied = new Set(cells.filter(({ kind }) => kind !== undefined).map(({ square }) => square));
  return covers.length ? unguarded.filter((square) => !occupied.has(square)) : [];
}

/**
 * @param {{holds: boolean, breaches: {rule: string, reason: string}[], safe: number}} verdict
 * @returns {Child[]}
 */
const verdictText = ({ holds, breaches, safe }) => [
  html(
    "p",
    {},
    html("span", { class: `badge ${holds ? "good" : ""}` }, holds ? "The rules hold" : "The rules do not hold"),
  ),
  breaches.length > 0 &&
    html("ul", {}, ...breaches.map(({ rule, reason }) => html("li", {}, html("code", {}, rule), `: ${reason}`))),
  quiet(`${safe} ${safe === 1 ? "square is" : "squares are"} neither occupied nor attacked.`),
];

/**
 * @param {import("./problem.js").Problem} problem
 * @param {import("./card.js").Card} card
 */
export function check({ fields, chart, kinds, unknown, bareSizes }, card) {
  const offers = kinds.map((kind) =>
    button(`Place ${kind.plural}`, () => chooseGivenBrush(kind), { "data-key": kind.name }),
  );
  const brushes = html("div", { class: "chips" }, ...offers);
  if (!fields.given && !chart.cells?.some(({ given }) => given)) {
    showPlacement(undefined);
    return card.rest(quiet("Put pieces on the board by hand, and see whether they obey the rules."), brushes);
  }
  const known = unknown && { army: statedArmy(kinds), ...bareSizes, rule: rulesOf(state).join() };
  card.run({ command: "check", fields: { ...fields, ...known }, views: ["svg"] }, ([{ answer, views }]) => {
    if (chart.cells) {
      const ringed = missed(chart, answer.unguarded);
      const key = [
        answer.attacks.length && "A line marks an attack.",
        ringed.length && "A ring marks an unguarded square.",
      ];
      const caption = ["Your position.", ...key].filter(Boolean).join(" ");
      showPlacement({ chart, svg: views[0].svg, caption, ringed, attacks: answer.attacks });
    }
    return [...verdictText(answer), brushes];
  });
}
