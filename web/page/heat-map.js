// The tab of the counts by square: a heat map, with the squares that are forced or impossible.

import { diagram } from "./diagram.js";
import { button, html, quiet, saveSvg, svg } from "./dom.js";

/** @import { Chart } from "./diagram.js" */

/** A square shows its number if none has more digits than this, and otherwise its share of the placements. */
const MOST_DIGITS = 5;
/** A board with more squares shows no numbers. */
const MOST_NUMBERED = 16 * 16;

/**
 * A part of a positive whole, to the nearest thousandth.
 * @param {bigint} part
 * @param {bigint} whole
 */
const perMille = (part, whole) => Number(((2000n * part) / whole + 1n) / 2n);

/**
 * The board, on which a square is the darker, the more placements use it, with a line that gives the scale.
 * @param {Chart} chart
 * @param {bigint[]} numbers One for each cell.
 * @param {bigint} count
 */
function shaded(chart, numbers, count) {
  const { picture, cells } = diagram(chart, true);
  const isFree = chart.cells.map(({ kind, mark }) => kind === undefined && !"#@".includes(mark));
  const used = numbers.filter((number, index) => isFree[index] && number > 0n).sort((a, b) => (a < b ? -1 : 1));
  const [least, most] = [used[0] ?? count, used.at(-1) ?? count];
  const isExact = String(most).length <= MOST_DIGITS;
  const label = (/** @type {bigint} */ number) => (isExact ? `${number}` : (perMille(number, count) / 10).toFixed(1));
  for (const [index, cell] of cells.entries()) {
    if (!isFree[index]) continue;
    const number = numbers[index];
    const heat = least === most ? 500 : perMille(number - least, most - least);
    const ground = /** @type {SVGElement} */ (cell.firstChild);
    ground.style.setProperty("--ground", number ? `color-mix(in srgb, #e8702f ${heat / 10}%, #fff1d0)` : "#fff");
    cell.append(svg("title", {}, `${chart.cells[index].square}: ${number}`));
    if (cells.length <= MOST_NUMBERED) cell.append(svg("text", { class: "heat", y: 11 }, label(number)));
  }
  const range = least === most ? label(most) : `${label(least)} to ${label(most)}`;
  const scale = isExact
    ? `A square is used by ${range} of the ${count} placements, or by none.`
    : `A square is used by about ${range} per cent of the placements, or by none.`;
  picture.setAttribute("role", "img");
  picture.setAttribute("aria-label", "Heat map");
  return [html("div", { class: "heat-map" }, picture), used.length > 0 && quiet(scale)];
}

/**
 * @param {import("./problem.js").Problem} problem
 * @param {import("./card.js").Card} card
 */
export function heatMap({ fields, chart }, card) {
  if (!chart.cells) return card.rest(quiet("The board is too large to draw."));
  const question = { command: "count", fields: { ...fields, "by-square": true }, views: ["svg"] };
  card.run(question, ([{ answer, views }]) => {
    if (answer.count === "0") return [quiet("No placement obeys the rules.")];
    const named = (/** @type {string} */ title, /** @type {string[]} */ squares) =>
      html("p", { class: "squares" }, `${title}: ${squares.join(", ") || "none"}`);
    return [
      ...shaded(chart, answer.by_square.flat().map(BigInt), BigInt(answer.count)),
      named("Forced", answer.forced),
      named("Impossible", answer.impossible),
      views[0].svg && button("Save the heat map as SVG", () => saveSvg("heat-map", views[0].svg)),
    ];
  });
}
