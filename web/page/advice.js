// Says when the command line would do better than the page, and shows that command.

import { commandLine, isOutOfMemory } from "./api.js";
import { backend } from "./backend.js";
import { copyButton } from "./copying.js";
import { byId, html, refill } from "./dom.js";

/** @import { Refusal } from "./api.js" */
/** @import { Card } from "./card.js" */

/** The commands that may call the SAT solver. */
const SEARCHES = ["max", "min", "coverage", "list", "compose"];

/** Each card that the command line would serve better, with the reason. @type {Map<Card, string>} */
const reasons = new Map();

/**
 * @param {string} command
 * @param {"slow" | Refusal | undefined} trouble
 */
function reasonFor(command, trouble) {
  const speed = `runs on every core${SEARCHES.includes(command) ? ", and has a SAT solver" : ""}`;
  if (trouble === "slow") return backend.isInBrowser ? `A browser works on one thread. The command line ${speed}:` : "";
  if (trouble?.sort !== "budget") return "";
  if (isOutOfMemory(trouble)) return "The page has little memory. The command line can use all that is free:";
  return `The command line has no time limit${backend.isInBrowser ? `, ${speed}` : ""}:`;
}

/**
 * Notes how a card's question is faring, and shows the advice for the first card that needs any.
 * @param {Card} card
 * @param {"slow" | Refusal | undefined} trouble
 */
export function advise(card, trouble) {
  const reason = card.task && reasonFor(card.task.question.command, trouble);
  if (reason) reasons.set(card, reason);
  else if (!reasons.delete(card)) return;
  const [first, text] = [...reasons][0] ?? [];
  const box = byId("advice");
  box.hidden = !first;
  if (!first?.task) return;
  const command = commandLine(first.task.question);
  refill(box, html("p", {}, text), html("code", {}, command), copyButton("Copy", command));
  // The advice stands below the answer that it is about.
  const answer = first.root.closest(".answers > *");
  if (answer?.nextElementSibling !== box) answer?.after(box);
}
