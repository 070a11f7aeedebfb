// The brushes above the board. Only the user changes the brush: it stays chosen even if the army loses its piece.

import { MARKS, figure, regionColour, sign } from "./diagram.js";
import { button, byId, html, refill, svg } from "./dom.js";
import { painted } from "./drawing.js";
import { freshName, withRegion } from "./regions.js";
import { givenEntry, withClue } from "./squares.js";
import { state } from "./state.js";

/** @import { Cell, Chart, Kind } from "./diagram.js" */
/** @import { Child } from "./dom.js" */
/**
 * @typedef {object} Brush
 * @property {string} name
 * @property {() => SVGElement} icon
 * @property {"region" | "clue"} [palette] The palette from which its value is chosen.
 * @property {string} [value]
 * @property {(cell: Cell, chart: Chart) => boolean} isOn Whether a cell has what the brush paints.
 * @property {(fields: import("./state.js").State, cell: Cell, erases: boolean) => Promise<import("./drawing.js").Revision>} revise
 * @property {(cell: Cell, chart: Chart, erases: boolean) => void} preview Changes the chart until a fresh one comes.
 */

const CLUES = ["0", "1", "2", "3", "4", "5", "6", "7", "8"];

/** The army's kinds and the names of the regions, as they were last read. */
let known = { kinds: /** @type {Kind[]} */ ([]), regions: /** @type {string[]} */ ([]) };
let brush = markBrush("#");

export const currentBrush = () => brush;
/** Regions have many cells, so a finger paints them by dragging. With any other brush it taps, and a drag scrolls. */
export const isDragged = () => brush.palette === "region";

/**
 * @param {string} look
 * @param {Child} [content]
 * @param {string} [colour]
 */
function icon(look, content, colour) {
  const ground = svg("rect", { class: "ground", x: -50, y: -50, width: 100, height: 100, rx: 16 });
  if (colour) ground.style.setProperty("--ground", colour);
  return svg(
    "svg",
    { viewBox: "-50 -50 100 100", class: `cell shade-1 ${look}`, "aria-hidden": "true" },
    ground,
    content,
  );
}

/**
 * @param {string} own
 * @returns {Brush}
 */
function markBrush(own) {
  const markFor = (/** @type {boolean} */ erases) => (erases ? "." : state.walls && own === "#" ? "@" : own);
  return {
    name: MARKS[own],
    icon: () => icon("#@".includes(own) ? MARKS[own] : "", sign(own)),
    isOn: ({ mark, kind }) => kind === undefined && mark === markFor(false),
    revise: (fields, { square }, erases) => painted(fields, square, markFor(erases)),
    preview: (cell, _, erases) => Object.assign(cell, { mark: markFor(erases), kind: undefined, given: false }),
  };
}

/**
 * @param {Kind[]} kinds
 * @param {number} index
 * @returns {Brush}
 */
function givenBrush(kinds, index) {
  const indexIn = (/** @type {Chart} */ chart) => chart.kinds.findIndex(({ name }) => name === kinds[index].name);
  return {
    name: `given ${kinds[index].name}`,
    icon: () => icon("", figure(kinds, index)),
    isOn: ({ kind }, chart) => kind === indexIn(chart),
    revise: (fields, { square }, erases) =>
      painted(fields, square, ".", erases ? undefined : givenEntry(kinds, index, square)),
    preview: (cell, chart, erases) => {
      const kind = erases || indexIn(chart) < 0 ? undefined : indexIn(chart);
      Object.assign(cell, { mark: ".", kind, given: kind !== undefined, attacks: [] });
    },
  };
}

/**
 * @param {string} value
 * @returns {Brush}
 */
const regionBrush = (value) => ({
  name: "region",
  palette: "region",
  value,
  icon: () => icon("", svg("text", { class: "clue", y: 20 }, value), regionColour([...known.regions, value], value)),
  isOn: ({ region }, { regions }) => region !== undefined && regions?.[region] === value,
  revise: (fields, { square }, erases) => withRegion(fields, square, erases ? undefined : value),
  preview: (cell, chart, erases) => {
    chart.regions = [...new Set([...(chart.regions ?? []), value])];
    cell.region = erases ? undefined : chart.regions.indexOf(value);
  },
});

/**
 * @param {string} value
 * @returns {Brush}
 */
const clueBrush = (value) => ({
  name: "clue",
  palette: "clue",
  value,
  icon: () => icon("", svg("text", { class: "clue", y: 20 }, value)),
  isOn: ({ clue }) => clue === value,
  revise: async ({ clue }, { square }, erases) => ({
    changes: { clue: withClue(clue, square, erases ? undefined : value) },
  }),
  preview: (cell, _, erases) => (cell.clue = erases ? undefined : value),
});

/** @param {Brush} fresh */
function choose(fresh) {
  brush = fresh;
  draw();
}

/** @param {Kind} kind */
export const chooseGivenBrush = ({ name }) =>
  choose(
    givenBrush(
      known.kinds,
      known.kinds.findIndex((kind) => kind.name === name),
    ),
  );

/** The values of the chosen brush: the regions with a new one, or the numbers of a clue. */
function palette() {
  if (!brush.palette) return [];
  const names = [...new Set([...known.regions, brush.value ?? ""])].sort();
  const values = brush.palette === "clue" ? CLUES.map(clueBrush) : names.map(regionBrush);
  const swatches = values.map((own) =>
    button(own.icon(), () => choose(own), {
      "aria-label": `${own.name} ${own.value}`,
      "aria-pressed": String(own.value === brush.value),
      "data-key": own.value,
    }),
  );
  if (brush.palette === "clue") return [...swatches, html("span", { class: "quiet" }, "attackers")];
  return [
    button("New region", () => choose(regionBrush(freshName(known.regions))), { "data-key": "new" }),
    ...swatches,
  ];
}

function draw() {
  const { kinds, regions } = known;
  const marks = kinds.flatMap(({ letter, side }) => (letter && letter !== "P" && !side ? [letter.toLowerCase()] : []));
  const offered = [
    ...[".", "#", "@"].map(markBrush),
    ...kinds.map((_, index) => givenBrush(kinds, index)),
    brush.palette === "region" ? brush : regionBrush(freshName(regions)),
    brush.palette === "clue" ? brush : clueBrush("1"),
    ...marks.map(markBrush),
  ];
  brush = offered.find(({ name }) => name === brush.name) ?? brush;
  const buttons = [...new Set([...offered, brush])].map((own) =>
    button(html("span", {}, own.icon(), own.name), () => choose(own), {
      "aria-pressed": String(own === brush),
      "data-key": own.name,
    }),
  );
  refill(byId("brushes"), ...buttons);
  refill(byId("palette"), ...palette());
  byId("palette").hidden = !brush.palette;
  byId("canvas").classList.toggle("dragged", isDragged());
}

/** A chart with no kinds was drawn without the army, which has a slip, so the old kinds stay. @param {Chart} chart */
export function offerBrushes({ kinds, regions = [] }) {
  known = { kinds: kinds.length ? kinds : known.kinds, regions };
  draw();
}
