// The tab that checks a position: whether the pieces that stand on the board obey the rules, with no others.

import { chooseGivenBrush } from "./brushes.js";
import { badge, button, html, quiet } from "./dom.js";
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

/** Whether some kind has more pieces on the board than the army allows. @param {Chart} chart */
const hasTooMany = ({ kinds, cells }) =>
  kinds.some(({ number }, index) => {
    const most = number?.split("..").at(-1) || Infinity;
    return cells.filter(({ kind }) => kind === index).length > Number(most);
  });

/**
 * @param {{holds: boolean, breaches: {rule: string, reason: string}[], safe: number}} verdict
 * @param {Chart} chart
 * @returns {Child[]}
 */
function verdictText({ holds, breaches, safe }, chart) {
  const onlyLacksPieces = breaches.every(({ rule }) => rule === "army") && chart.cells && !hasTooMany(chart);
  const [look, words] = holds
    ? ["good", "The rules hold"]
    : onlyLacksPieces
      ? ["neutral", "No rule is broken, but pieces are missing"]
      : ["", "The rules do not hold"];
  const items = breaches.map(({ rule, reason }) => html("li", {}, html("code", {}, rule), `: ${reason}`));
  return [
    html("p", {}, badge(words, look)),
    items.length > 0 && html("ul", {}, ...items),
    quiet(`${safe} ${safe === 1 ? "square is" : "squares are"} neither occupied nor attacked.`),
  ];
}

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
  const known = unknown && { army: statedArmy(kinds), ...bareSizes };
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
    return [...verdictText(answer, chart), brushes];
  });
}
