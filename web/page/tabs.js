// The longer answers: placements, the polynomial, its decomposition, and the formula.

import { bars } from "./bars.js";
import { diagram } from "./diagram.js";
import { button, byId, html, saveSvg } from "./dom.js";
import { showPlacement } from "./editor.js";
import { typeset } from "./maths.js";
import { change, remember, state } from "./state.js";

/** @import { Reply } from "./api.js" */
/** @import { Card } from "./card.js" */
/** @import { Problem } from "./problem.js" */

const GALLERY = 12;
const MODES = { distinct: "Up to symmetry", all: "In order", random: "At random" };

/** @param {string} text */
const quiet = (text) => html("p", { class: "quiet" }, text);

/**
 * The same kinds, in any number. The value of n stays if something else uses it.
 * @param {Problem} problem
 */
export function anyNumber({ fields, kinds }) {
  const isInN = /^(?!rows:|fen:)[^/\n]*$/.test(state.board) && /n/.test(state.board.replace(/^([a-z]+:)+/, ""));
  const usesN = isInN || /(?<![a-z])n(?![a-z])/i.test(state.close);
  const army = kinds.map((name) => (/^[a-z ]+[^s]$/.test(name) ? `${name}s` : name)).join(" ");
  return { ...fields, army, group: "", n: usesN && fields.n };
}

/**
 * @param {Problem} problem
 * @param {Card} card
 */
function placements({ fields }, card) {
  const isRandom = state.gallery === "random";
  const isDistinct = state.gallery === "distinct";
  const which = isRandom
    ? { sample: String(GALLERY), seed: state.seed }
    : { distinct: isDistinct, limit: String(GALLERY + 1) };
  const modes = Object.entries(MODES).map(([gallery, label]) => {
    const choose = () => change({ gallery, seed: isRandom ? String(Number(state.seed) + 1 || 1) : state.seed });
    return button(label, choose, { "aria-pressed": String(gallery === state.gallery), "data-key": gallery });
  });
  const question = {
    command: "list",
    fields: { ...fields, group: isDistinct && fields.group, ...which },
    views: ["chart", "svg", "squares"],
  };
  void card.run(question, (replies, { error }) => {
    const choices = replies.slice(0, GALLERY).map(({ answer, views: [{ chart, svg, squares }] }, index) => {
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
    const whole = replies.length === 1 ? "The only one." : `All ${replies.length}.`;
    const note = isRandom
      ? "Each is drawn uniformly."
      : replies.length > GALLERY || error
        ? `The first ${choices.length}.`
        : whole;
    return [
      html("div", { class: "chips" }, ...modes),
      html("div", { class: "gallery" }, ...choices),
      quiet(replies.length ? note : "No placement obeys the rules."),
    ];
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
      `Any number of each kind: ${problem.kinds.map((name, kind) => `${answer.variables[kind]} for each ${name}`).join(", ")}.`,
    ),
    answer.terms.length > 0 && bars(answer.terms),
    views[0].svg && button("Save the chart as SVG", () => saveSvg("polynomial", views[0].svg)),
  ]);
}

/** As an image, so that it cannot touch the page. @param {string} picture */
const image = (picture) =>
  html("img", { src: `data:image/svg+xml,${encodeURIComponent(picture)}`, alt: "The tree of the cell decomposition" });

/**
 * @param {Problem} problem
 * @param {Card} card
 */
function decomposition({ fields }, card) {
  void card.run(
    { command: "explain", fields: { ...fields, group: "" }, views: ["text", "svg"] },
    ([
      {
        views: [{ svg, text }, total],
      },
    ]) => {
      const enlarge = () => {
        byId("enlarged-picture").replaceChildren(image(svg));
        /** @type {HTMLDialogElement} */ (byId("enlarged")).showModal();
      };
      return [
        svg && button(image(svg), enlarge, { class: "paper", "aria-label": "Enlarge the tree" }),
        typeset(total.text),
        html("details", {}, html("summary", {}, "The steps in words"), html("pre", { tabindex: 0 }, text)),
        svg && button("Save the tree as SVG", () => saveSvg("decomposition", svg)),
      ];
    },
  );
}

/** @param {Reply} reply */
function formulaText({ answer, views }) {
  if (!answer.status) return [quiet(`The terms from n = ${answer.first}:`), typeset(answer.terms.join(", "))];
  const lines = /** @type {string} */ (views[0].text).split("\n");
  const part = (/** @type {string} */ title) =>
    lines.find((line) => line.startsWith(title))?.replace(/^[^:]*: /, "") ?? "";
  const facts = [
    `From n = ${answer.valid_from}`,
    answer.period && `period ${answer.period}`,
    answer.at_minus_one && `${answer.at_minus_one} at n = −1`,
  ];
  return [
    typeset(`a(n) = ${answer.expression}`),
    html(
      "p",
      { class: "quiet" },
      html("span", { class: `badge ${answer.status}` }, answer.status === "proved" ? "proved" : "fitted, not proved"),
      `${facts.filter(Boolean).join(", ")}.`,
    ),
    quiet(`${answer.status === "proved" ? "By " : "As evidence, "}${part(answer.status)}.`),
    html("h3", {}, "Generating function"),
    typeset(part("generating function")),
    html("h3", {}, "Recurrence"),
    typeset(part("recurrence")),
  ];
}

/**
 * @param {Problem} problem
 * @param {Card} card
 */
function formula({ fields }, card) {
  if (fields.n)
    return void card.run({ command: "formula", fields: { ...fields, n: "", group: "" }, views: ["text"] }, ([reply]) =>
      formulaText(reply),
    );
  const [, prefix = "", rows, columns] = state.board.match(/^([a-z]+:)?(\d+)(?:x(\d+))?$/) ?? [];
  const boards = !rows
    ? []
    : columns
      ? [
          [`${prefix}nxn`, rows],
          [`${prefix}${rows}xn`, columns],
        ]
      : [[`${prefix}n`, rows]];
  const offers = boards.map(([board, n]) =>
    button(`Use ${board}`, () => {
      remember();
      change({ board, n });
    }),
  );
  card.drop();
  card.say(quiet("A formula needs a board in n, such as nxn or 3xn."), html("div", { class: "chips" }, ...offers));
}

/** @type {Record<string, (problem: Problem, card: Card) => void>} */
export const TABS = { placements, polynomial, decomposition, formula };
