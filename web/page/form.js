// The fields that state a problem, and the refusals beside them.

import { refusalText } from "./card.js";
import { button, byId, field, refill } from "./dom.js";
import { PROBLEM, SWITCHES, change, remember, state, watch } from "./state.js";

/** @import { Refusal } from "./api.js" */

/** Each with the names of its sizes. @type {Record<string, string[]>} */
const SHAPES = {
  "": ["Rows", "Columns"],
  "torus:": ["Rows", "Columns"],
  "cylinder:": ["Rows", "Columns"],
  "staircase:": ["Steps"],
  "triangle:": ["Side"],
  "hexagon:": ["Side"],
  "box:": ["Rows", "Columns", "Layers"],
};
const PIECES = ["queens", "rooks", "bishops", "knights", "kings", "pawns", "amazons", "nightriders"];
const RULES = [
  ["peace", "No piece attacks another"],
  ["cover", "Every square is occupied or attacked"],
  ["guard", "Every square is attacked"],
  ["maximal", "Peace, and no piece can be added"],
  ["kind-peace", "No piece attacks its own kind"],
  ["colour-peace", "No piece attacks another colour"],
  ["attacks=1", "Each piece attacks exactly one"],
  ["any", "No rule"],
];
const SIZES = [0, 1, 2].map((axis) => field(`size-${axis}`));

export const rules = () => (state.rule || "peace").split(",").map((rule) => rule.trim());

/** @param {string} rule */
function toggleRule(rule) {
  const others = state.rule ? rules().filter((other) => other !== rule && other !== "any" && rule !== "any") : [];
  const list = rules().includes(rule) ? others : [...others, rule];
  change({ rule: list.join(",") || "any" });
}

function labelSizes() {
  const names = SHAPES[field("shape").value];
  SIZES.forEach((size, axis) => {
    const label = /** @type {HTMLElement} */ (size.parentElement);
    label.hidden = axis >= names.length;
    label.children[0].textContent = names[axis] ?? "";
  });
  return names.length;
}

function reshape() {
  const sizes = SIZES.slice(0, labelSizes()).map(({ value }) => value);
  if (sizes.includes("")) return;
  remember();
  change({
    board: field("shape").value.replace("box:", "") + sizes.join("x"),
    given: "",
    legend: "",
    regions: "",
    targets: "",
  });
}

/** Sets the menu and the sizes to a board such as `torus:5x5`. @param {string} spelling */
export function showShape(spelling) {
  const [, prefix = "", rest] = spelling.match(/^([a-z]+:)?([\dx]+)$/) ?? [];
  const sizes = rest?.split("x") ?? [];
  const shape = sizes.length > 2 ? "box:" : prefix;
  if (SHAPES[shape]?.length !== sizes.length || SIZES.some((size) => size === document.activeElement)) return;
  field("shape").value = shape;
  sizes.forEach((size, axis) => (SIZES[axis].value = size));
  labelSizes();
}

/**
 * Puts a refusal beside its field, and clears the others.
 * @param {Refusal | undefined} refusal
 */
export function showRefusal(refusal) {
  const culprit = refusal && (PROBLEM.includes(refusal.field ?? "") ? refusal.field : "army");
  for (const name of PROBLEM) {
    refill(byId(`${name}-refusal`), name === culprit && refusal && refusalText(refusal));
    field(name).setAttribute("aria-invalid", String(name === culprit));
    if (name === culprit) field(name).closest("details")?.setAttribute("open", "");
  }
}

export function startForm() {
  for (const name of PROBLEM) {
    const refusal = Object.assign(document.createElement("div"), { id: `${name}-refusal` });
    field(name).closest("label")?.after(refusal);
    field(name).setAttribute("aria-describedby", refusal.id);
    field(name).addEventListener("input", () => change({ [name]: field(name).value }));
  }
  // The legend that painting wrote belongs to the old board.
  field("board").addEventListener(
    "input",
    () => /^board=\S+$/.test(state.legend) && !state.board.includes("/") && change({ legend: "" }),
  );
  for (const name of SWITCHES)
    field(name).addEventListener("input", () => change({ [name]: field(name).checked ? "yes" : "" }));
  for (const control of [field("shape"), ...SIZES]) control.addEventListener("input", reshape);
  const named = (/** @type {string} */ piece) => new RegExp(`(\\S*[\\dnk]\\s+)?\\b${piece}?\\b`, "i");
  watch(() => {
    for (const name of PROBLEM) if (field(name).value !== state[name]) field(name).value = state[name];
    for (const name of SWITCHES) field(name).checked = Boolean(state[name]);
    if (["close", "targets", "regions", "group", ...SWITCHES].some((name) => state[name]))
      byId("more").setAttribute("open", "");
    const pieces = PIECES.map((piece) => {
      const isIn = named(piece).test(state.army);
      const toggle = () =>
        change({
          army: (isIn ? state.army.replace(named(piece), "") : `${state.army} ${piece}`).replace(/\s+/g, " ").trim(),
        });
      return button(piece, toggle, { "aria-pressed": String(isIn), "data-key": piece });
    });
    refill(byId("pieces"), ...pieces);
    const chips = RULES.map(([rule, title]) =>
      button(rule, () => toggleRule(rule), { title, "aria-pressed": String(rules().includes(rule)), "data-key": rule }),
    );
    refill(byId("rules"), ...chips);
  });
}
