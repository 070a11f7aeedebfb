// Sends questions to the back end and reads its replies. Also writes a question as a command line.

import { backend } from "./backend.js";

/** @typedef {{command: string, fields: Record<string, string | string[] | boolean | undefined>, views?: string[]}} Question */
/** @typedef {{answer: any, views: Record<string, any>[]}} Reply */
/** @typedef {{field: string, value?: string | null}} Mention An option that a message names, perhaps with a value. */
/** @typedef {(string | Mention)[]} Phrase */
/**
 * Why a question got no answer.
 * @typedef {object} Refusal
 * @property {string} sort
 * @property {Phrase} cause
 * @property {Phrase} [mend]
 * @property {string} [field] The field at fault.
 * @property {string[]} [excerpt] The user's text before, at and after the fault.
 * @property {number} [line] The line of the field that the excerpt is from, counted from 1.
 */
/** @typedef {{replies: Reply[], warnings: Phrase[], error?: Refusal}} Outcome */
/** @typedef {(share: number, headline: string) => void} Listener */

const OPERANDS = ["board", "army", "piece"];

/** The fields that have a value. Empty ones are not sent. @param {Question} question */
const stated = ({ fields }) => Object.entries(fields).filter(([, value]) => value);

/**
 * Reads an `error` line. An error of the server's own, such as being busy, has only a sort and a cause.
 * @param {any} error
 * @returns {Refusal}
 */
const refusalOf = ({ sort, cause, parts, field, excerpt, line }) => ({
  sort,
  cause: parts?.cause ?? [cause],
  mend: parts?.mend ?? undefined,
  field: field ?? undefined,
  excerpt: excerpt ?? undefined,
  line: line ?? undefined,
});

/** @param {Refusal} refusal */
export const isOutOfMemory = ({ sort, mend = [] }) =>
  sort === "budget" && mend.some((part) => typeof part !== "string" && part.field === "memory");

/** Whether the same question may succeed another time. @param {Refusal} refusal */
export const isPassing = (refusal) =>
  ["busy", "budget", "fault", "lost"].includes(refusal.sort) && !isOutOfMemory(refusal);

/**
 * Sends a question, and collects the lines of its reply. Aborting ends the work. The promise then never settles, so
 * no caller can show an answer to an old question.
 * @param {Question} question
 * @param {AbortSignal} [signal]
 * @param {Listener} [listen]
 * @param {boolean} [isUnhurried] Whether the browser should set no time limit.
 * @returns {Promise<Outcome>}
 */
export async function ask(question, signal, listen, isUnhurried) {
  const cause = backend.isInBrowser ? "the browser could not start the work" : "the server has stopped answering";
  /** @type {Outcome} */
  const outcome = { replies: [], warnings: [], error: { sort: "lost", cause: [cause] } };
  try {
    const fields = { ...Object.fromEntries(stated(question)), views: question.views };
    for await (const event of backend.send(question.command, fields, signal, isUnhurried)) {
      if ("answer" in event) outcome.replies.push(event);
      else if ("progress" in event) listen?.(event.progress, event.headline);
      else if ("warning" in event) outcome.warnings.push(event.parts);
      else if ("error" in event) outcome.error = refusalOf(event.error);
      else if ("done" in event) outcome.error = undefined;
    }
  } catch {
    // The outcome keeps its first error, which says that the work is lost.
  }
  return signal?.aborted ? new Promise(() => {}) : outcome;
}

/** Quotes a word for a POSIX shell, if it needs that. @param {string} word */
const quote = (word) => (/^[\w.,:/+=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/**
 * A field as the command line writes it.
 * @param {string} name
 * @param {string | true} value
 */
export const flag = (name, value) =>
  value === true ? `--${name}` : `--${name}${value.startsWith("-") ? "=" : " "}${quote(value)}`;

/** @param {Question} question */
export function commandLine(question) {
  /** @type {[string[], string[]]} */
  const [operands, flags] = [[], []];
  for (const [name, value] of stated(question)) {
    const text = String(value);
    if (name === "army") operands.push(...text.trim().split(/\s+/).map(quote));
    else if (OPERANDS.includes(name)) operands.push(quote(text));
    else flags.push(...[value].flat().map((one) => flag(name, one === true || String(one))));
  }
  const isLikeFlag = operands.some((word) => /^'?-/.test(word));
  return ["bezzel", question.command, ...(isLikeFlag ? [...flags, "--", ...operands] : [...operands, ...flags])].join(
    " ",
  );
}
