// Shows the formula for a board in n, and says whether it is proved or only a conjecture.

import { FORMAT_VIEWS, copyMenu } from "./copying.js";
import { badge, button, html, quiet } from "./dom.js";
import { typeset } from "./maths.js";
import { edit, state } from "./state.js";

/** @import { Reply } from "./api.js" */

/** A sentence for each uncommon sign in a closed form. @param {string} expression */
function notationOf(expression) {
  const [list, entries, period] = expression.replaceAll("-", "−").match(/\[([^[\]]*)\]\[n mod (\d+)\]/) ?? [];
  const [first, second] = entries?.split(", ") ?? [];
  const whole = Number(period) > 6 ? `A list before [n mod ${period}]` : list;
  const sentences = [
    list &&
      `${whole} stands for one entry of the list, picked by the remainder of n on division by ${period}: ` +
        `it is ${first} if the remainder is 0, ${second} if it is 1, and so on.`,
    expression.includes("Sum_") && "Σ sums over the complex roots r of the equation beneath it.",
    expression.startsWith("[x^n]") && "The bracket in front takes the coefficient of that power of x in the series.",
  ];
  return sentences.filter((sentence) => typeof sentence === "string");
}

/**
 * Every line of a fitted formula is marked as a conjecture, because a user may copy that line alone.
 * @param {Reply} reply
 */
function formulaText({ answer, views }) {
  if (!answer.status)
    return [
      quiet(`The counts from n = ${answer.first}:`),
      typeset(answer.terms.join(", ")),
      copyMenu({ text: answer.terms.join(", ") }),
    ];
  const { conjectured, checked } = answer;
  const range = conjectured && `n = ${checked.from} to ${checked.to}`;
  const claim = (/** @type {string} */ text) => {
    const line = typeset(text);
    if (conjectured) line.append(" ", html("small", {}, `(conjecture, checked for ${range})`));
    return line;
  };
  const status = conjectured
    ? `Fitted, not proved. It was checked against the counts for ${range}, and may be wrong past them.`
    : `${answer.reason[0].toUpperCase()}${answer.reason.slice(1)}.`;
  const verdict = conjectured ? badge("conjecture") : badge("proved", "good");
  const subject = conjectured ? "The conjecture" : "The formula";
  return [
    html("p", { class: "quiet" }, verdict, ` ${status}`),
    claim(`a(n) = ${answer.expression} for n ≥ ${answer.valid_from}`),
    ...notationOf(answer.expression).map(quiet),
    answer.period && quiet(`${subject} has period ${answer.period}, and gives ${answer.at_minus_one} at n = −1.`),
    html("h3", {}, "Generating function"),
    claim(answer.generating_function_text),
    html("h3", {}, "Recurrence"),
    claim(`${answer.recurrence_text} for n ≥ ${answer.recurrence_from}`),
    copyMenu(views[0]),
  ];
}

/**
 * Asks for the formula. If the problem has no n, offers boards in n that have the same shape.
 * @param {import("./problem.js").Problem} problem
 * @param {import("./card.js").Card} card
 */
export function formula({ fields }, card) {
  const question = { command: "formula", fields: { ...fields, n: "" }, views: FORMAT_VIEWS };
  if (fields.regions || fields.weights)
    return card.rest(quiet("A grid of regions or of weights has one size, so it has no formula in n."));
  const subject = fields.m && quiet(`For m = ${fields.m}:`);
  if (fields.n) return card.run(question, ([reply]) => [subject, ...formulaText(reply)]);
  const [, prefix = "", rows, columns] =
    state.board.match(/^((?:torus|cylinder|mobius|klein|staircase|triangle|hexagon):)?(\d+)(?:x(\d+))?$/) ?? [];
  const boards = !rows
    ? []
    : columns
      ? [
          [`${prefix}nxn`, rows],
          [`${prefix}${rows}xn`, columns],
        ]
      : [[`${prefix}n`, rows]];
  const offers = boards.map(([board, n]) => button(`Use ${board}`, () => edit({ board, n })));
  card.rest(quiet("A formula needs a board in n, such as nxn or 3xn."), html("div", { class: "chips" }, ...offers));
}
