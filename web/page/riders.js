// The riders view: positions and slopes to change, with the recording, the number of types and the spaces.

import { ask } from "./api.js";
import { Card } from "./card.js";
import { FORMAT_VIEWS, copyMenu } from "./copying.js";
import { ARROWS, button, byId, field, html, quiet, refill, saveSvg, svg } from "./dom.js";
import { number, typeset } from "./maths.js";
import { markField } from "./messages.js";
import { readPairs, withPair, withoutLast } from "./pairs.js";
import { REACH, plane } from "./plane.js";
import { edit, state, watch } from "./state.js";
import { onTyping } from "./typing.js";

/** @import { Reply } from "./api.js" */
/** @import { List } from "./pairs.js" */
/** @import { Pair } from "./plane.js" */

const [MOST_RIDERS, MOST_LINES, LONGEST_STEP] = [8, 8, 5];
/** A longer list that is typed is sent whole, but only this many of its pairs are drawn. */
const MOST_DRAWN = 100;
/** @type {List[]} */
const LISTS = ["lines", "points"];
const PRESETS = {
  Rook: "0,1 1,0",
  Semiqueen: "0,1 1,1 1,0",
  Queen: "0,1 1,1 1,0 1,-1",
  Nightrider: "1,2 2,1 2,-1 1,-2",
};

const STEPS_HINT =
  "write steps with spaces between them, as in `0,1 2,1`; the step `2,1` goes two right and one up, for the slope 1/2";

const [recording, types, spaces] = ["recording", "types", "spaces"].map((id) => new Card(id));
/** The rider whose regions are numbered. */
let chosen = 0;

/** The pairs to draw. There are none while the text has a mistake. @param {List} name */
const pairs = (name) => readPairs(name, state[name])?.slice(0, MOST_DRAWN) ?? [];

const steps = () => pairs("lines").filter(([x, y]) => x || y);

/** The rider as a piece, such as `line:0,1+line:1,0`. Steps that cannot be read are sent too, to be refused. */
function piece() {
  const words = state.lines
    .trim()
    .replace(/\s*,\s*/g, ",")
    .split(/\s+/);
  return (readPairs("lines", state.lines) ?? words).map((step) => `line:${step}`).join("+");
}

const record = () => ({ command: "types", fields: { piece: piece(), record: state.points || " " } });

/**
 * Lets the handles in a picture be dragged over whole numbers, or moved by the arrow keys.
 * @param {string} id
 * @param {List} name
 * @param {number} reach
 */
function movable(id, name, reach) {
  const picture = /** @type {SVGSVGElement} */ (/** @type {Element} */ (byId(id)));
  const handle = (/** @type {Event} */ { target }) =>
    Number(/** @type {Element} */ (target).closest("[data-key]")?.getAttribute("data-key") ?? NaN);
  const move = (/** @type {number} */ index, /** @type {number[]} */ to, /** @type {object} */ gesture) => {
    const [x, y] = to.map((place) => Math.max(-reach, Math.min(reach, Math.round(place))));
    if ((x || y || name === "points") && String([x, y]) !== String(pairs(name)[index]))
      edit({ [name]: withPair(name, state[name], index, [x, y]) }, gesture);
  };
  /** @type {{index: number} | undefined} */
  let drag;
  picture.addEventListener("pointerdown", (event) => {
    drag = handle(event) >= 0 ? { index: handle(event) } : undefined;
    if (drag) picture.setPointerCapture(event.pointerId);
  });
  picture.addEventListener("pointermove", ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM()?.inverse());
    if (drag) move(drag.index, [x, -y], drag);
  });
  picture.addEventListener("lostpointercapture", () => (drag = undefined));
  picture.addEventListener("keydown", (event) => {
    const [way, index] = [ARROWS[event.key], handle(event)];
    if (!way || !(index >= 0)) return;
    event.preventDefault();
    const [x, y] = pairs(name)[index];
    move(index, [x + way[0], y - way[1]], {});
  });
  return handle;
}

function drawDial() {
  const ticks = Array.from({ length: 2 * LONGEST_STEP + 1 }, (_, index) => index - LONGEST_STEP);
  const grid = svg("path", { class: "grid", d: ticks.flatMap((x) => ticks.map((y) => `M${x} ${y}h0`)).join("") });
  const lines = steps().map(([x, y]) =>
    svg("path", { class: "line chosen", d: `M${-9 * x} ${9 * y}L${9 * x} ${-9 * y}` }),
  );
  const handles = pairs("lines").map(([x, y], index) =>
    svg(
      "g",
      {
        class: "rider",
        transform: `translate(${x} ${-y})`,
        tabindex: 0,
        role: "button",
        "data-key": index,
        "aria-label": `The line with step ${x}, ${y}`,
      },
      svg("circle", { class: "halo", r: 0.55 }),
      svg("circle", { r: 0.34 }),
    ),
  );
  refill(byId("dial"), grid, ...lines, ...handles);
}

/**
 * Shows the recording as a triangular table. Row i says in which region of each earlier rider rider i stands.
 * @param {Reply[]} replies
 */
function recordingText([{ answer }]) {
  const disc = (/** @type {number} */ rider) => html("span", { class: `disc rider-${rider}` }, String(rider + 1));
  const riders = Array.from({ length: Math.min(answer.positions.length, MOST_RIDERS) - 1 }, (_, rider) => rider);
  const rows = riders.map((row) => {
    const entries = riders.map((column) =>
      html("td", {}, column <= row && String(answer.recording[(row * (row + 1)) / 2 + column])),
    );
    return html("tr", {}, html("th", { scope: "row" }, disc(row + 1)), ...entries);
  });
  const heads = html("tr", {}, html("td"), ...riders.map((rider) => html("th", { scope: "col" }, disc(rider))));
  return [
    html("span", { class: "number small" }, answer.recording.join(",") || "empty"),
    rows.length > 0 && html("table", {}, heads, ...rows),
    quiet("Each row has the regions of the earlier riders in which its rider stands."),
    answer.positions.length > MOST_RIDERS && quiet(`The table has only the first ${MOST_RIDERS} riders.`),
    html("h3", {}, "Its type, as a canonical recording"),
    html("p", { class: "maths" }, answer.canonical.join(",") || "empty"),
  ];
}

/** @param {Reply[]} replies */
function typesText([{ answer, views }]) {
  const status = answer.proved ? "proved" : "by random slopes, not proved";
  return [
    number(answer.types),
    html("span", { class: "quiet" }, `${status}; the bounds are ${answer.lower} and ${answer.upper}`),
    html("h3", {}, "Characteristic polynomial"),
    typeset(views[1].text),
    copyMenu(views[1]),
  ];
}

/**
 * Puts a refusal under the steps or the positions. The steps were sent as a piece, so the library's mend and its
 * excerpt are in a notation that this field does not take.
 * @param {import("./api.js").Refusal} [refusal]
 */
function placeRefusal(refusal) {
  const cause = state.lines.trim() ? refusal?.cause : ["there is no line"];
  const isAboutSteps = cause && (refusal?.field === "piece" || !state.lines.trim());
  const own = isAboutSteps ? { sort: "input", field: "piece", cause, mend: [STEPS_HINT] } : refusal;
  return markField(["piece", "record"], own);
}

/** @param {number} riders Zero if the positions cannot be read. */
function countTypes(riders) {
  byId("types-title").textContent = riders ? `Types of ${riders} such ${riders === 1 ? "rider" : "riders"}` : "Types";
  const question = { command: "types", fields: { piece: piece(), riders: String(riders) }, views: FORMAT_VIEWS };
  if (!state.lines.trim()) return types.rest();
  if (riders) return types.run(question, typesText, (refusal) => refusal?.field === "piece");
  types.rest(quiet("The positions do not say how many riders there are."));
}

/** @param {Reply[]} replies */
function spacesText([{ answer, views }]) {
  const picture = new DOMParser().parseFromString(views[0].svg, "image/svg+xml").documentElement;
  picture.setAttribute("width", "100%");
  picture.removeAttribute("height");
  picture.setAttribute("role", "img");
  picture.setAttribute("aria-label", `The ${answer.spaces} spaces between the lines`);
  return [
    number(String(answer.problem_spaces.length)),
    quiet("So many spaces exist in some drawings of this type, and not in others. Those of this drawing are orange."),
    picture,
    button("Save SVG", () => saveSvg("spaces", views[0].svg)),
  ];
}

/** Problem spaces take many linear programs, so they are found only on demand. */
function shadeSpaces() {
  if (!field("shade").checked) return spaces.rest();
  const fields = { ...record().fields, spaces: true, "problem-spaces": true };
  // The recording's card shows what is wrong with the steps or the positions.
  spaces.run({ command: "types", fields, views: ["svg"] }, spacesText, (refusal) => refusal?.sort === "input");
}

/**
 * Adds a step or a position: the first that suits, from a fixed list of candidates that are spread over the picture.
 * @param {List} name
 * @param {(pair: Pair) => boolean} suits
 */
function add(name, suits) {
  const coordinates = name === "lines" ? [1, 2, -1, -2, 3, -3, 0] : [-1, 6, -7, 8, 2, -5, 10, -10];
  const fresh = coordinates
    .flatMap((x, shift) =>
      coordinates.map((_, y) => /** @type {Pair} */ ([x, coordinates[(shift + y + 1) % coordinates.length]])),
    )
    .find((pair) => (pair[0] || pair[1]) && suits(pair));
  if (fresh) edit({ [name]: `${state[name].trim()} ${fresh}`.trim() });
}

export function startRiders() {
  const handle = movable("plane", "points", REACH - 1);
  movable("dial", "lines", LONGEST_STEP);
  const draw = () => refill(byId("plane"), ...plane(pairs("points"), steps(), chosen));
  byId("plane").addEventListener("focusin", (event) => {
    if (!(handle(event) >= 0) || handle(event) === chosen) return;
    chosen = handle(event);
    draw();
  });
  const isFree = (/** @type {Pair} */ [x, y]) => steps().every(([a, b]) => a * y !== b * x);
  byId("more-lines").addEventListener("click", () => add("lines", isFree));
  byId("more-points").addEventListener("click", () =>
    add("points", ([x, y]) => pairs("points").every(([a, b]) => isFree([x - a, y - b]))),
  );
  for (const name of LISTS) {
    byId(`fewer-${name}`).addEventListener("click", () => edit({ [name]: withoutLast(name, state[name]) }));
    onTyping(field(name), (gesture) => edit({ [name]: field(name).value }, gesture));
  }
  byId("save-riders").addEventListener("click", async () => {
    const picture = (await ask({ ...record(), views: ["svg"] })).replies[0]?.views[0].svg;
    if (picture) saveSvg("riders", picture);
  });
  byId("shade").addEventListener("change", shadeSpaces);
  watch(() => {
    if (state.view !== "riders") return [recording, types, spaces].forEach((card) => card.drop());
    const riders = readPairs("points", state.points)?.length ?? 0;
    chosen = Math.max(0, Math.min(chosen, riders - 1));
    draw();
    drawDial();
    for (const name of LISTS) {
      const length = readPairs(name, state[name])?.length ?? Infinity;
      if (field(name).value !== state[name]) field(name).value = state[name];
      field(`more-${name}`).disabled = length >= (name === "lines" ? MOST_LINES : MOST_RIDERS);
      field(`fewer-${name}`).disabled = pairs(name).length <= 1;
    }
    const presets = Object.entries(PRESETS).map(([name, lines]) =>
      button(name, () => edit({ lines }), { "aria-pressed": String(lines === state.lines), "data-key": name }),
    );
    refill(byId("presets"), ...presets);
    recording.run(record(), recordingText, placeRefusal);
    countTypes(riders);
    shadeSpaces();
  });
}
