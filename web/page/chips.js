// The chips that switch a piece or a rule on and off in the text of its field.

import { entriesOf, including, without } from "./army.js";
import { button, byId, refill } from "./dom.js";
import { rulesOf, standard } from "./rules.js";
import { edit, state, watch } from "./state.js";

const PIECES = [
  "queens",
  "rooks",
  "bishops",
  "knights",
  "kings",
  "pawns",
  "amazons",
  "nightriders",
  "grasshoppers",
  "blockers",
];
const RULES = [
  ["peace", "No piece attacks another"],
  ["cover", "Every square is occupied or attacked"],
  ["guard", "Every square is attacked"],
  ["maximal", "Peace, and no piece can be added"],
  ["kind-peace", "No piece attacks its own kind"],
  ["colour-peace", "No piece attacks another colour"],
  ["attacks=1", "Each piece attacks exactly one"],
  ["pairs=1", "Exactly one pair of pieces has an attack"],
  ["cover=1", "Each square is occupied or attacked exactly once"],
  ["guard=1", "Each square is attacked exactly once"],
  ["connected", "Attacks join all the pieces"],
  ["irredundant", "Each piece has a square to itself"],
  ["minimal", "Without any one piece, the other rules fail"],
  ["saturated", "With any one more piece, the other rules fail"],
  ["any", "No rule"],
];

/** The texts before and after each chip's last press. @type {Map<string, {before: string, after: string}>} */
const presses = new Map();

/**
 * Sets a field to its toggled text. A second press of the same chip restores exactly the text that the first
 * press changed.
 * @param {"army" | "rule"} name
 * @param {string} chip
 * @param {string} toggled
 */
function press(name, chip, toggled) {
  const [last, before] = [presses.get(chip), state[name]];
  const after = last?.after === before ? last.before : toggled;
  presses.set(chip, { before, after });
  edit({ [name]: after });
}

/** A piece that was switched off comes back with its numbers and colours. @param {string} piece */
function togglePiece(piece) {
  if (entriesOf(state.army, piece).length) return without(state.army, piece);
  const former = entriesOf(presses.get(piece)?.before ?? "", piece);
  return (former.length ? former : [piece]).reduce(including, state.army);
}

/** A chip such as `attacks=1` stands for that rule with any range. @param {string} rule */
const stem = (rule) => standard(rule).replace(/=.*/, "=");

/** @param {string} rule */
const isInForce = (rule) => rulesOf(state).map(stem).includes(stem(rule));

/** An empty field means `peace`, so switching off a lone `peace` must write `any`. @param {string} rule */
function toggleRule(rule) {
  const others = state.rule.split(",").filter((other) => ![stem(rule), "any", ""].includes(stem(other)));
  if (isInForce(rule)) return others.join(",").trim() || (rule === "peace" ? "any" : "");
  return rule === "any" ? rule : [...others, rule].join(",").trim();
}

export function startChips() {
  watch(() => {
    const pieces = PIECES.map((piece) =>
      button(piece, () => press("army", piece, togglePiece(piece)), {
        "aria-pressed": String(entriesOf(state.army, piece).length > 0),
        "data-key": piece,
      }),
    );
    refill(byId("pieces"), ...pieces);
    const chips = RULES.map(([rule, title]) =>
      button(rule, () => press("rule", rule, toggleRule(rule)), {
        title,
        "aria-pressed": String(isInForce(rule)),
        "data-key": rule,
      }),
    );
    refill(byId("rules"), ...chips);
  });
}
