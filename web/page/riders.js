// The riders view: positions and slopes to change, with the recording and the number of types.

import { ask } from "./api.js";
import { Card, showCommand } from "./card.js";
import { ARROWS, button, byId, field, html, refill, saveSvg, svg } from "./dom.js";
import { number, typeset } from "./maths.js";
import { REACH, plane } from "./plane.js";
import { change, state, watch } from "./state.js";

/** @import { Reply } from "./api.js" */
/** @import { Pair } from "./plane.js" */

const [MOST_RIDERS, MOST_LINES, LONGEST_STEP] = [8, 8, 5];
const PRESETS = {
  Rook: "0,1 1,0",
  Semiqueen: "0,1 1,1 1,0",
  Queen: "0,1 1,1 1,0 1,-1",
  Nightrider: "1,2 2,1 2,-1 1,-2",
};

const [recording, types] = ["recording", "types"].map((id) => new Card(id));
let chosen = 0;

/**
 * The pairs in a text. The server says what is wrong with the rest.
 * @param {string} text
 * @returns {Pair[]}
 */
const pairs = (text) =>
  [...text.matchAll(/(-?\d{1,10})\s*,\s*(-?\d{1,10})/g)].slice(0, 100).map(([, x, y]) => [Number(x), Number(y)]);

const steps = () => pairs(state.lines).filter(([x, y]) => x || y);
const piece = () =>
  state.lines
    .trim()
    .replace(/\s*,\s*/g, ",")
    .split(/\s+/)
    .map((step) => `line:${step}`)
    .join("+");
const record = () => ({ command: "types", fields: { piece: piece(), record: state.points || " " } });

/**
 * Lets the handles in a picture be dragged over whole numbers, or moved by the arrow keys.
 * @param {string} id
 * @param {"points" | "lines"} name
 * @param {number} reach
 */
function movable(id, name, reach) {
  const picture = /** @type {SVGSVGElement} */ (/** @type {Element} */ (byId(id)));
  const list = () => (name === "lines" ? steps() : pairs(state.points));
  const handle = (/** @type {Event} */ { target }) =>
    Number(/** @type {Element} */ (target).closest("[data-key]")?.getAttribute("data-key") ?? NaN);
  const move = (/** @type {number} */ index, /** @type {number[]} */ to) => {
    const [x, y] = to.map((place) => Math.max(-reach, Math.min(reach, Math.round(place))));
    const text = list().with(index, [x, y]).join(" ");
    if ((x || y || name === "points") && text !== state[name]) change({ [name]: text });
  };
  let held = NaN;
  picture.addEventListener("pointerdown", (event) => {
    held = handle(event);
    if (held >= 0) picture.setPointerCapture(event.pointerId);
  });
  picture.addEventListener("pointermove", ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM()?.inverse());
    if (held >= 0) move(held, [x, -y]);
  });
  picture.addEventListener("lostpointercapture", () => (held = NaN));
  picture.addEventListener("keydown", (event) => {
    const [way, index] = [ARROWS[event.key], handle(event)];
    if (!way || !(index >= 0)) return;
    event.preventDefault();
    move(index, [list()[index][0] + way[0], list()[index][1] - way[1]]);
  });
  return handle;
}

function drawDial() {
  const ticks = Array.from({ length: 2 * LONGEST_STEP + 1 }, (_, index) => index - LONGEST_STEP);
  const grid = svg("path", { class: "grid", d: ticks.flatMap((x) => ticks.map((y) => `M${x} ${y}h0`)).join("") });
  const lines = steps().map(([x, y]) =>
    svg("path", { class: "line chosen", d: `M${-9 * x} ${9 * y}L${9 * x} ${-9 * y}` }),
  );
  const handles = steps().map(([x, y], index) =>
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

/** A triangle: in the row of rider i, the region of each earlier rider in which it stands. @param {Reply[]} replies */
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
    html("p", { class: "quiet" }, "Each row has the regions of the earlier riders in which its rider stands."),
    html("h3", {}, "Its type, as a canonical recording"),
    html("p", { class: "maths" }, answer.canonical.join(",") || "empty"),
  ];
}

/** @param {Reply[]} replies */
function typesText([{ answer, views }]) {
  return [
    number(answer.types),
    html("span", { class: "quiet" }, `proved; the bounds are ${answer.lower} and ${answer.upper}`),
    html("h3", {}, "Characteristic polynomial"),
    typeset(views[0].text.match(/characteristic +(.*)/)?.[1] ?? ""),
  ];
}

/**
 * Adds the first of these pairs that suits.
 * @param {"points" | "lines"} name
 * @param {(pair: Pair) => boolean} suits
 */
function add(name, suits) {
  const sides = name === "lines" ? [1, 2, -1, -2, 3, -3, 0] : [-1, 6, -7, 8, 2, -5, 10, -10];
  const fresh = sides
    .flatMap((x, turn) => sides.map((_, y) => /** @type {Pair} */ ([x, sides[(turn + y + 1) % sides.length]])))
    .find((pair) => (pair[0] || pair[1]) && suits(pair));
  if (fresh) change({ [name]: [...pairs(state[name]), fresh].join(" ") });
}

export function startRiders() {
  const handle = movable("plane", "points", REACH - 1);
  movable("dial", "lines", LONGEST_STEP);
  const draw = () => refill(byId("plane"), ...plane(pairs(state.points), steps(), chosen));
  byId("plane").addEventListener("focusin", (event) => {
    if (!(handle(event) >= 0) || handle(event) === chosen) return;
    chosen = handle(event);
    draw();
  });
  const isFree = (/** @type {Pair} */ [x, y]) => steps().every(([a, b]) => a * y !== b * x);
  byId("more-lines").addEventListener("click", () => add("lines", isFree));
  byId("more-points").addEventListener("click", () =>
    add("points", ([x, y]) => pairs(state.points).every(([a, b]) => isFree([x - a, y - b]))),
  );
  for (const name of ["lines", "points"]) {
    byId(`fewer-${name}`).addEventListener("click", () =>
      change({ [name]: pairs(state[name]).slice(0, -1).join(" ") }),
    );
    field(name).addEventListener("input", () => change({ [name]: field(name).value }));
  }
  byId("save-riders").addEventListener("click", async () => {
    const picture = (await ask({ ...record(), views: ["svg"] })).replies[0]?.views[0].svg;
    if (picture) saveSvg("riders", picture);
  });
  watch(() => {
    if (state.view !== "riders") return [recording, types].forEach((card) => card.drop());
    const riders = pairs(state.points).length;
    chosen = Math.max(0, Math.min(chosen, riders - 1));
    draw();
    drawDial();
    for (const [name, most] of Object.entries({ points: MOST_RIDERS, lines: MOST_LINES })) {
      if (field(name).value !== state[name]) field(name).value = state[name];
      field(`more-${name}`).disabled = pairs(state[name]).length >= most;
      field(`fewer-${name}`).disabled = pairs(state[name]).length <= 1;
    }
    const presets = Object.entries(PRESETS).map(([name, lines]) =>
      button(name, () => change({ lines }), { "aria-pressed": String(lines === state.lines), "data-key": name }),
    );
    refill(byId("presets"), ...presets);
    byId("types-title").textContent = `Types of ${riders} such ${riders === 1 ? "rider" : "riders"}`;
    showCommand(record());
    void recording.run(record(), recordingText).then((refusal) => {
      for (const [name, own] of [
        ["lines", "piece"],
        ["points", "record"],
      ]) {
        const isOwn = refusal?.field === own;
        field(name).setAttribute("aria-invalid", String(isOwn));
        refill(byId(`${name}-refusal`), isOwn && recording.result.querySelector(".refusal"));
      }
    });
    void types.run(
      { command: "types", fields: { piece: piece(), riders: String(riders) }, views: ["text"] },
      typesText,
    );
  });
}
