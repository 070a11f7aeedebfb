// Buttons that copy text, and the row of them under a formula or a polynomial.

import { button, byId, field, html } from "./dom.js";

/** The views of a formula or a polynomial that can be copied, with their labels. */
const FORMATS = { text: "Text", latex: "LaTeX", sage: "SageMath", mathematica: "Mathematica", pari: "PARI/GP" };
export const FORMAT_VIEWS = Object.keys(FORMATS);
/** How many milliseconds a button says that it has copied. */
const CONFIRMATION = 1200;

/**
 * Copies a text, and has the button say so. A page that comes over plain HTTP may not use the clipboard, so there
 * the text is shown, selected.
 * @param {HTMLElement} control
 * @param {string} text
 */
export async function copy(control, text) {
  try {
    await navigator.clipboard.writeText(text);
    control.dataset.label ??= control.textContent;
    control.textContent = "Copied";
    setTimeout(() => (control.textContent = control.dataset.label ?? ""), CONFIRMATION);
  } catch {
    field("text-to-copy").value = text;
    /** @type {HTMLDialogElement} */ (byId("copy-by-hand")).showModal();
    field("text-to-copy").select();
  }
}

/**
 * @param {string} label
 * @param {string} text
 */
export function copyButton(label, text) {
  const control = button(label, () => copy(control, text), { "data-key": `copy ${label}` });
  return control;
}

/** @param {Record<string, string | undefined>} views */
export function copyMenu(views) {
  const buttons = Object.entries(FORMATS).map(([name, label]) => views[name] && copyButton(label, views[name]));
  const title = html("span", { class: "quiet", "aria-hidden": "true" }, "Copy as");
  return html("div", { class: "chips copies", role: "group", "aria-label": "Copy as" }, title, ...buttons);
}
