// Sets numbers and formulas for reading.

import { html } from "./dom.js";

const LONGEST = 400;

/** In groups of three, which copy as plain digits. @param {string} digits */
export function number(digits) {
  const size = digits.length > 30 ? "tiny" : digits.length > 10 ? "small" : "";
  const groups = digits.length > 4 && digits.length <= LONGEST ? digits.split(/(?=(?:\d{3})+$)/) : [digits];
  const figures = html("span", { class: `number ${size}` }, ...groups.map((group) => html("span", {}, group)));
  return digits.length > 30
    ? html("span", {}, figures, html("span", { class: "quiet" }, `${digits.length} digits`))
    : figures;
}

/** The command's text, with raised powers and letters in italics. @param {string} text */
export function typeset(text) {
  const block = html("p", { class: "maths", tabindex: text.length > LONGEST && 0 });
  for (const [token] of text.matchAll(/\^(?:\d+|n)|Sum_\{.*?\}|mod|[a-z]\d*|[^a-zS^]+|./gs)) {
    if (token.startsWith("^")) block.append(html("sup", {}, token.slice(1)));
    else if (token.startsWith("Sum_")) block.append("Σ", html("sub", {}, ...typeset(token.slice(5, -1)).childNodes));
    else if (/^[a-z]\d*$/.test(token))
      block.append(html("var", {}, token[0], token.length > 1 && html("sub", {}, token.slice(1))));
    else
      block.append(
        token
          .replaceAll("*", "\u202f")
          .replaceAll("-", "−")
          .replace(/([+−]) /g, "$1\u00a0"),
      );
  }
  return block;
}
