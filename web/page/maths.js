// Typesets numbers and formulas, in such a way that a copy gives the command's plain text.

import { html } from "./dom.js";

/** A longer number is not grouped. */
const LONGEST = 400;
/** A longer formula or number may scroll, so it can take the focus. */
const LONGEST_UNSCROLLED = 60;

/** Shows a number in groups of three digits. A copy has no spaces between the groups. @param {string} digits */
export function number(digits) {
  const size = digits.length > 30 ? "tiny" : digits.length > 10 ? "small" : "";
  const groups = digits.length > 4 && digits.length <= LONGEST ? digits.split(/(?=(?:\d{3})+$)/) : [digits];
  const figures = html(
    "span",
    { class: `number ${size}`, tabindex: digits.length > LONGEST_UNSCROLLED && 0 },
    ...groups.map((group) => html("span", {}, group)),
  );
  return digits.length > 30
    ? html("span", {}, figures, html("span", { class: "quiet" }, ` (${digits.length} digits)`))
    : figures;
}

/** Each typeset sign, with the command's sign for it. A product is a dot before a digit, and else a thin space. */
const SIGNS = { "−": "-", "·": "*", "\u202f": "*", "\u00a0": " ", Σ: "Sum", "≥": ">=" };

/** Invisible text, such as the `^` of a power, that is still copied and read aloud. @param {string} text */
const invisible = (text) => html("span", { class: "unseen" }, text);

/**
 * @param {string} text
 * @returns {(Node | string)[]}
 */
const symbols = (text) =>
  [...text.matchAll(/\^(?:\d+|n)|Sum_\{.*?\}|mod|for|[a-z]\d*|[^a-zS^]+|./gs)].flatMap(([token]) => {
    if (/^\^./.test(token)) return html("sup", {}, invisible("^"), token.slice(1));
    if (token.startsWith("Sum_"))
      return ["Σ", html("sub", {}, invisible("_{"), ...symbols(token.slice(5, -1)), invisible("}"))];
    if (/^[a-z]\d*$/.test(token)) return html("var", {}, token[0], token.length > 1 && html("sub", {}, token.slice(1)));
    return token
      .replace(/\*(?=\d)/g, "·")
      .replaceAll("*", "\u202f")
      .replaceAll("-", "−")
      .replace(/([+−≥]) /g, "$1\u00a0");
  });

/** The command's text, with raised powers and letters in italics. @param {string} text */
export function typeset(text) {
  const block = html("p", { class: "maths", tabindex: text.length > LONGEST_UNSCROLLED && 0 });
  for (const symbol of symbols(text)) block.append(symbol);
  return block;
}

/** Copies typeset text as the command writes it, which any program can read. @param {ClipboardEvent} event */
export function copyAsText(event) {
  const selection = getSelection();
  if (![...document.querySelectorAll(".maths")].some((maths) => selection?.containsNode(maths, true))) return;
  const text = Object.entries(SIGNS).reduce((text, [sign, plain]) => text.replaceAll(sign, plain), String(selection));
  event.clipboardData?.setData("text/plain", text);
  event.preventDefault();
}
