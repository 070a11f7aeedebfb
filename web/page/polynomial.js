// The tab of the chess polynomial.

import { bars } from "./bars.js";
import { FORMAT_VIEWS, copyMenu } from "./copying.js";
import { button, quiet, saveSvg } from "./dom.js";
import { typeset } from "./maths.js";
import { chosenReading } from "./optima.js";
import { isExact } from "./readings.js";

/** @import { Kind } from "./diagram.js" */

/**
 * Says where the count of the army, as it is stated, stands in the polynomial.
 * @param {Kind[]} kinds
 * @param {string[]} variables
 */
function ownTerm(kinds, variables) {
  if (!kinds.every(isExact)) return undefined;
  const powers = kinds.map(({ number }, kind) => (number === "1" ? variables[kind] : `${variables[kind]}^${number}`));
  const note = quiet("Your army’s placements are the coefficient of ");
  note.append(...typeset(powers.join("*")).childNodes, ".");
  return note;
}

/**
 * @param {import("./problem.js").Problem} problem
 * @param {import("./card.js").Card} card
 */
export function polynomial(problem, card) {
  const { fields, kinds, bareSizes } = problem;
  const army = chosenReading(problem).polynomial;
  const own = { ...fields, army, ...bareSizes };
  card.run({ command: "poly", fields: own, views: [...FORMAT_VIEWS, "svg"] }, ([{ answer, views }]) => {
    const legend = kinds.map(({ plural }, kind) => `${answer.variables[kind]} counts the ${plural}`).join(", ");
    return [
      typeset(views[0].text),
      copyMenu(views[0]),
      quiet(`For the army “${army}”, where a kind with no number may have any. The power of ${legend}.`),
      fields.weights
        ? quiet("Each placement counts as often as the product of its weights.")
        : ownTerm(kinds, answer.variables),
      answer.terms.length > 0 && bars(answer.terms),
      views[0].svg && button("Save the chart as SVG", () => saveSvg("polynomial", views[0].svg)),
    ];
  });
}
