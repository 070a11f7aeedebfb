// The foot of the page. It shows the command line of one answer: the last that the user touched, of those in view.
// It also has the button that cancels all work.

import { commandLine } from "./api.js";
import { copy } from "./copying.js";
import { byId, field } from "./dom.js";

/** @import { Question } from "./api.js" */
/** @import { Card } from "./card.js" */

/** Every card, with the most recently touched first. @type {Card[]} */
let cards = [];
/** The question that a refused problem would ask. @type {Question | undefined} */
let refused;

/** @param {Card["phase"][]} phases */
const cardsIn = (...phases) => cards.filter(({ phase }) => phases.includes(phase));

export function showFooter() {
  const card = cards.find(({ root, task }) => task && !root.closest("[hidden]"));
  const question = card?.task?.question ?? refused;
  byId("command").textContent = question ? commandLine(question) : "";
  field("copy-command").disabled = !question;
  for (const other of cards) other.root.classList.toggle("commanded", other === card);
  const isWorking = cardsIn("working").length > 0;
  byId("all-work").hidden = !isWorking && !cardsIn("cancelled").length;
  byId("all-work").textContent = isWorking ? "Cancel all" : "Run all again";
}

/** @param {Card} card */
export function addCard(card) {
  cards.push(card);
}

/** @param {Card} card */
export function touch(card) {
  cards = [card, ...cards.filter((other) => other !== card)];
  showFooter();
}

/** @param {Question | undefined} question */
export function showRefused(question) {
  refused = question;
  showFooter();
}

export function startFooter() {
  byId("copy-command").addEventListener("click", () => copy(byId("copy-command"), byId("command").textContent));
  byId("all-work").addEventListener("click", () => {
    if (cardsIn("working").length) cardsIn("asking", "working").forEach((card) => card.cancel());
    else cardsIn("cancelled").forEach((card) => card.repeat());
  });
}
