// Says which question a card has put, where that differs from the problem as it is stated.

import { button, html } from "./dom.js";
import { QUOTAS } from "./fields.js";
import { rulesOf, typedRules } from "./rules.js";
import { edit, state } from "./state.js";

/** The other fields that bind an answer, with a word for each. @type {Record<string, string>} */
const CONDITIONS = {
  given: "given pieces",
  regions: "regions",
  ...Object.fromEntries(QUOTAS.map((name) => [name, "limits"])),
  clue: "clues",
  targets: "targets",
  fixed: "symmetry",
  "opposite-bishops": "opposite bishops",
};

/**
 * The army, the rules and the further conditions. `peace` is only the default of a count, so a question that has left
 * it out says so, and offers to put it in.
 * @param {import("./api.js").Question["fields"]} fields
 */
export function asked(fields) {
  const rules = String(fields.rule || rulesOf(state)).split(",");
  const conditions = new Set(Object.entries(CONDITIONS).flatMap(([name, word]) => (fields[name] ? word : [])));
  const lacksPeace = !typedRules(state).length && rulesOf(state).includes("peace") && !rules.includes("peace");
  const parts = [
    fields.army,
    rules.filter((rule) => rule !== "any").join(", "),
    conditions.size > 0 && `with the ${[...conditions].join(", ")}`,
    (lacksPeace || rules.includes("any")) && "attacks allowed",
  ];
  const forbid = button("Forbid them", () => edit({ rule: "peace" }), { class: "link" });
  const words = html("span", { class: "asked" }, parts.filter(Boolean).join("; "));
  return html("p", { class: "quiet question" }, words, ...(lacksPeace ? [". ", forbid] : []));
}
