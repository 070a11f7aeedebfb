// The usual rules of a puzzle on a square board with as many regions as rows.

import { button, byId, refill } from "./dom.js";
import { edit, state } from "./state.js";

/** @import { State } from "./state.js" */

/** Below this side, two pieces cannot stand in each row and column with none touching. */
const LEAST_SIDE_FOR_TWO = 8;

/** @param {string} number */
const each = (number) => ({ "per-row": number, "per-column": number, "per-region": number });

/**
 * Each rule's label and fields.
 * @param {number} side
 * @returns {[string, State][]}
 */
const usualRules = (side) => [
  ["One in each row, column and region, none touching", { army: `${side} rook+king`, rule: "", ...each("") }],
  ["Two in each, as in Star Battle", { army: `${2 * side} kings`, rule: "", ...each("2") }],
];

/** @type {(rule: State, fields: State) => boolean} */
const isInForce = (rule, fields) => Object.entries(rule).every(([name, value]) => fields[name] === value);

/**
 * If a usual rule is in force for some side, its fields for a board of this size.
 * @param {State} fields
 * @param {string} size
 * @returns {State}
 */
export function usualRuleFor(fields, size) {
  const [pieces, side] = [parseInt(fields.army), parseInt(size)];
  const index = [pieces, pieces / 2].findIndex((old, index) => isInForce(usualRules(old)[index][1], fields));
  return index >= 0 && size === `${side}x${side}` ? usualRules(side)[index][1] : {};
}

/** The regions are all that this needs, so the problem may be refused. @param {import("./diagram.js").Chart} [chart] */
export function offerUsualRules(chart) {
  const side = chart?.regions?.length ?? 0;
  byId("usual").hidden = chart?.shape !== `${side}x${side}` || side < 2;
  const offers = usualRules(side)
    .slice(0, side < LEAST_SIDE_FOR_TWO ? 1 : 2)
    .map(([label, rule]) =>
      button(label, () => edit(rule), { "aria-pressed": String(isInForce(rule, state)), "data-key": label }),
    );
  refill(byId("usual-rules"), ...offers);
}
