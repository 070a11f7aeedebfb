// The fields that state a problem, and the refusals beside them.

import { button, byId, field, refill } from "./dom.js";
import { isSize } from "./drawing.js";
import { PROBLEM, SWITCHES } from "./fields.js";
import { markField, refusalText, unfold } from "./messages.js";
import { afterPaste } from "./pasting.js";
import { edit, state, watch } from "./state.js";
import { onTyping } from "./typing.js";

/** @import { Refusal } from "./api.js" */

const FIELDS = [...PROBLEM, ...SWITCHES];

/**
 * Puts a refusal beside the field at fault, and clears any earlier one. If it blames no field of the form, as when
 * time runs out, it goes under the board.
 * @param {Refusal | undefined} refusal
 * @param {() => void} [retry]
 */
export function showRefusal(refusal, retry) {
  const isBesideField = markField(FIELDS, refusal);
  refill(
    byId("problem-refusal"),
    refusal && !isBesideField && refusalText(refusal),
    retry && button("Try again", retry),
  );
}

/**
 * The changes that typing in a field makes. A painted hexagon or box keeps its size in the legend, so typing a size
 * as the board also clears that legend.
 * @param {string} name
 * @returns {import("./state.js").State}
 */
function typed(name) {
  const { value } = field(name);
  const isReplaced = name === "board" && isSize(value) && /^board=[\w:]+$/.test(state.legend);
  return isReplaced ? { board: value, legend: "" } : { [name]: value };
}

export function startForm() {
  for (const name of FIELDS) {
    const refusal = Object.assign(document.createElement("div"), { id: `${name}-refusal` });
    field(name).closest("label")?.after(refusal);
    field(name).setAttribute("aria-describedby", refusal.id);
  }
  for (const name of PROBLEM) {
    onTyping(field(name), (gesture, isPaste) => {
      edit(typed(name), gesture);
      if (isPaste) afterPaste(name, gesture);
    });
  }
  for (const name of SWITCHES)
    field(name).addEventListener("input", () => edit({ [name]: field(name).checked ? "yes" : "" }));
  watch(() => {
    for (const name of PROBLEM) if (field(name).value !== state[name]) field(name).value = state[name];
    for (const name of SWITCHES) field(name).checked = Boolean(state[name]);
    for (const name of FIELDS) if (state[name] && name !== "legend") unfold(field(name));
  });
}
