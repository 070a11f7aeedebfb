// Asks how a problem is read.

import { ask } from "./api.js";
import { SIZES } from "./fields.js";

/** @import { Question, Refusal } from "./api.js" */

/** Matches a board whose rows have only the marks that the brushes write. */
const PAINTED = /^([a-z]+:)*[.#@kqrbn/]+$/;

/**
 * The legend that makes the library accept a painted board, if it needs one.
 *
 * A `q` is a cell for queens alone. In an army of queens that restricts nothing, so the library suspects that a piece
 * was meant, and its mend suggests the one legend `q=queen`. A brush always means the cell, which is `q=q`.
 * @param {Question["fields"]} fields
 * @param {Refusal | undefined} refusal
 */
function legendForPaint({ board, legend }, refusal) {
  const [mention, ...others] = refusal?.mend?.filter((part) => typeof part !== "string") ?? [];
  if (refusal?.field !== "board" || mention?.field !== "legend" || others.length) return undefined;
  const mark = mention.value?.split("=")[0];
  return mark && PAINTED.test(String(board)) ? [legend, `${mark}=${mark}`].filter(Boolean).join(",") : undefined;
}

/**
 * Asks for the chart of a problem. A size that nothing uses is refused, so the first attempt leaves n and m out, and
 * each is sent only after an attempt is refused for lack of it. The result has the fields of the last attempt, and
 * the sizes that are used.
 * @param {Question["fields"]} fields
 * @param {AbortSignal} [signal]
 */
export async function show(fields, signal) {
  /** @type {Question["fields"]} */
  const own = { ...fields, n: "", m: "" };
  /** @type {string[]} */
  const sizes = [];
  for (;;) {
    const outcome = await ask({ command: "show", fields: { ...own, group: "" }, views: ["chart"] }, signal);
    const lacking = SIZES.find((name) => name === outcome.error?.field && !sizes.includes(name));
    const legend = own.legend === fields.legend && legendForPaint(fields, outcome.error);
    if (lacking) sizes.push(lacking);
    if (lacking && fields[lacking]) own[lacking] = fields[lacking];
    else if (legend) own.legend = legend;
    else {
      /** A board that is too large to draw has no cells. @type {import("./diagram.js").Chart | undefined} */
      const chart = outcome.replies[0]?.views[0].chart;
      return { ...outcome, fields: own, sizes, chart };
    }
  }
}
