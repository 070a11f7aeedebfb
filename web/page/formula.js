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

/** The ways to write a formula that has a period, by the field that asks for each. */
const FORMS = { "": "Closed form", residues: "By classes of n", coefficients: "By powers of n" };
/** A formula with a longer period is offered only in its closed form. */
const LONGEST_PERIOD = 1000;
/** The form that was chosen, and the problem that it was chosen for. */
let chosen = { form: "", problem: "" };

/**
 * The lines that give a(n), in the form that was asked for.
 * @param {Reply["answer"]} answer
 * @returns {string[]}
 */
function closedLines({ expression, valid_from: from, period, residues_text: residues, coefficients }) {
  if (residues)
    return residues.map(
      (/** @type {string} */ text, /** @type {number} */ residue) =>
        `a(n) = ${text} for n mod ${period} = ${residue}, n ≥ ${from}`,
    );
  if (!coefficients) return [`a(n) = ${expression} for n ≥ ${from}`];
  const lines = coefficients.map(
    (/** @type {{ text: string }} */ { text }, /** @type {number} */ power) => `c${power} = ${text}`,
  );
  const terms = lines.map(
    (/** @type {string} */ _, /** @type {number} */ power) => `c${power}${["", "*n"][power] ?? `*n^${power}`}`,
  );
  return [`a(n) = ${terms.toReversed().join(" + ")} for n ≥ ${from}`, ...lines.toReversed()];
}

/** @param {{ factor: number, denominator: number, diagram?: string }} found */
const denominator = ({ factor, denominator, diagram }) => [
  quiet(
    `The period has the factor ${factor}. Attacks and edges pin these pieces in place, ` +
      `and they stand on whole cells only in steps of ${denominator} in n.`,
  ),
  diagram && html("pre", {}, diagram),
];

/**
 * Every line of a fitted formula is marked as a conjecture, because a user may copy that line alone.
 * @param {Reply} reply
 * @param {Node} forms The buttons that choose how a formula with a period is written.
 */
function formulaText({ answer, views }, forms) {
  if (!answer.status)
    return [
      quiet(`The counts from n = ${answer.first}:`),
      typeset(answer.terms.join(", ")),
      copyMenu({ text: answer.terms.join(", ") }),
    ];
  const { conjectured, checked, growth } = answer;
  const range = conjectured && `n = ${checked.from} to ${checked.to}`;
  const claim = (/** @type {string} */ text) => {
    const line = typeset(text);
    if (conjectured) line.append(" ", html("small", {}, `(conjecture, checked for ${range})`));
    return line;
  };
  const status = conjectured
    ? `Fitted, not proved. It was checked against the counts for ${range}, and may be wrong past them.`
    : `${answer.reason[0].toUpperCase()}${answer.reason.slice(1)}.`;
  const verdict = html(
    "p",
    { class: "quiet" },
    conjectured ? badge("conjecture") : badge("proved", "good"),
    ` ${status}`,
  );
  const recurrence = claim(`${answer.recurrence_text} for n ≥ ${answer.recurrence_from}`);
  if (answer.polynomial_recurrence) {
    const initial = answer.initial_terms.map(
      (/** @type {string} */ term, /** @type {number} */ index) => `a(${answer.first + index}) = ${term}`,
    );
    return [verdict, recurrence, typeset(initial.join(", ")), copyMenu(views[0])];
  }
  const lines = closedLines(answer);
  const types = answer.counts_types
    ? ` At n = −1 it gives ${answer.at_minus_one}, the number of combinatorial types.`
    : "";
  return [
    verdict,
    answer.period > 1 && answer.period <= LONGEST_PERIOD && answer.closed_form && forms,
    ...lines.map(claim),
    ...notationOf(answer.residues ? "" : lines.join().replace(/^a\(n\) = /, "")).map(quiet),
    answer.period && quiet(`${conjectured ? "The conjecture" : "The formula"} has period ${answer.period}.${types}`),
    ...(answer.denominators ?? []).flatMap(denominator),
    html("h3", {}, "Generating function"),
    claim(answer.generating_function_text),
    html("h3", {}, "Recurrence"),
    recurrence,
    ...(growth ? [html("h3", {}, "Growth"), quiet(`${answer.growth_text}${conjectured ? " (conjecture)" : "."}`)] : []),
    copyMenu(views[0]),
  ];
}

/**
 * Asks for the formula. If the problem has no n, offers boards in n that have the same shape.
 * @param {import("./problem.js").Problem} problem
 * @param {import("./card.js").Card} card
 */
export function formula(problem, card) {
  const { fields } = problem;
  const key = JSON.stringify({ ...fields, n: "" });
  const form = chosen.problem === key ? chosen.form : "";
  const question = {
    command: "formula",
    fields: { ...fields, n: "", ...(form && { [form]: true }) },
    views: FORMAT_VIEWS,
  };
  const choice = (/** @type {[string, string]} */ [own, label]) => {
    const choose = () => {
      chosen = { form: own, problem: key };
      formula(problem, card);
    };
    return button(label, choose, { "aria-pressed": String(own === form), "data-key": `form-${own}` });
  };
  const forms = () => html("div", { class: "chips" }, ...Object.entries(FORMS).map(choice));
  if (fields.regions || fields.weights)
    return card.rest(quiet("A grid of regions or of weights has one size, so it has no formula in n."));
  const subject = fields.m && quiet(`For m = ${fields.m}:`);
  if (fields.n) return card.run(question, ([reply]) => [subject, ...formulaText(reply, forms())]);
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
