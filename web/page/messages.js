// Shows errors and warnings in the page's own terms. A message comes as a list of texts and of the
// options that it names, so nothing here depends on its wording.

import { flag } from "./api.js";
import { backend } from "./backend.js";
import { button, byId, field, html, refill } from "./dom.js";
import { CONTROLS, SERVER_LIMITS } from "./fields.js";

/** @import { Mention, Phrase, Refusal } from "./api.js" */
/** @import { Child } from "./dom.js" */

/** An excerpt shows this many characters on each side of the fault. */
const CONTEXT = 24;

/** @param {string} text */
const code = (text) => html("code", {}, text);

/** Sets what stands between backticks as code. @param {string} text */
const withCode = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? code(part) : part));

/** Opens the section that holds a control, if it is folded away. @param {HTMLElement} control */
export const unfold = (control) => control.closest("details")?.setAttribute("open", "");

/** A control's label, as a link that moves the focus to the control. @param {HTMLInputElement} control */
function linkTo(control) {
  const focus = () => {
    unfold(control);
    control.focus();
  };
  return button(`“${control.labels?.[0].querySelector("span")?.textContent.trim()}”`, focus, { class: "link" });
}

/**
 * Says where the user can set an option: in a control, on starting the server, or only on the command line.
 * @param {Mention} mention
 * @returns {Child[]}
 */
function option({ field: name, value }) {
  const id = CONTROLS.get(name);
  if (id) return value ? [code(value), " under ", linkTo(field(id))] : [linkTo(field(id))];
  const words = flag(name, value || true);
  return SERVER_LIMITS.includes(name) && !backend.isInBrowser
    ? [code(`bezzel serve ${words}`)]
    : [code(words), " (on the command line)"];
}

/**
 * @param {Phrase} phrase
 * @returns {Child[]}
 */
export const phraseText = (phrase) =>
  phrase.flatMap((part) => (typeof part === "string" ? withCode(part) : option(part)));

/** The user's own text around the fault, with the fault underlined. @param {Refusal} refusal */
function excerptText({ excerpt: [before, fault, after] = ["", "", ""], line = 1 }) {
  if (!(before || fault || after)) return undefined;
  // Where something is missing, the fault is empty, and a space is underlined in its place.
  const text = html("code", {}, before.slice(-CONTEXT), html("mark", {}, fault || "\u00a0"), after.slice(0, CONTEXT));
  return html("span", { class: "excerpt" }, line > 1 && `line ${line}: `, text);
}

/** @param {Refusal} refusal */
export const refusalText = (refusal) =>
  html(
    "p",
    { class: "refusal", role: "alert" },
    html("strong", {}, ...phraseText(refusal.cause)),
    excerptText(refusal),
    refusal.mend && html("span", { class: "mend" }, ...phraseText(refusal.mend)),
  );

/**
 * Marks the control of the field at fault, puts the refusal under it, and clears the other controls.
 * @param {string[]} names The fields of one view.
 * @param {Refusal | undefined} refusal
 * @returns {boolean} Whether one of these fields is at fault.
 */
export function markField(names, refusal) {
  for (const name of names) {
    const [id, isAtFault] = [CONTROLS.get(name) ?? name, name === refusal?.field];
    refill(byId(`${id}-refusal`), isAtFault && refusal && refusalText(refusal));
    field(id).setAttribute("aria-invalid", String(isAtFault));
    if (isAtFault) unfold(field(id));
  }
  return names.some((name) => name === refusal?.field);
}
