// Draws a board from the `chart` view, and highlights the cells that a piece attacks.

import { button, svg } from "./dom.js";

/**
 * @typedef {object} Cell
 * @property {string} square
 * @property {number} x In half cells from the left.
 * @property {number} y In rows from the top.
 * @property {number} shade
 * @property {string} mark
 * @property {number} [region]
 * @property {boolean} [target]
 * @property {boolean} [barred] Whether it is left out of the only cells on which pieces may stand.
 * @property {string} [clue]
 * @property {string} [weight]
 * @property {number} [kind] The index, in the chart's kinds, of the piece that stands here.
 * @property {boolean} [given]
 * @property {string[]} [attacks]
 */
/** @typedef {{name: string, plural: string, letter: string | null, side: string | null, number: string | null}} Kind */
/** @typedef {{shape: string, hexagonal: boolean, kinds: Kind[], cells: Cell[], regions?: string[], unknown?: string}} Chart */
/** @typedef {{ringed?: string[], attacks?: string[][]}} Highlights Squares to ring, and pairs of squares to join. */

/** The width of a cell. */
const SIDE = 100;
/** How far a hexagon's top corner, and the two corners beside it, lie above its centre. */
const [TIP, SHOULDER] = [SIDE / Math.sqrt(3), SIDE / Math.sqrt(12)];
const HEXAGON = `M0 ${-TIP}L50 ${-SHOULDER}V${SHOULDER}L0 ${TIP}L-50 ${SHOULDER}V${-SHOULDER}Z`;
const SQUARE = "M-50 -50H50V50H-50Z";
/** The corners of a cell, clockwise, each with the step to the neighbour across the edge that follows. */
const EDGES = {
  square: [
    [-50, -50, 0, -1],
    [50, -50, 2, 0],
    [50, 50, 0, 1],
    [-50, 50, -2, 0],
  ],
  hexagon: [
    [0, -TIP, 1, -1],
    [50, -SHOULDER, 2, 0],
    [50, SHOULDER, 1, 1],
    [0, TIP, -1, 1],
    [-50, SHOULDER, -2, 0],
    [-50, -SHOULDER, -1, -1],
  ],
};
/** Steps of this many degrees round the colour wheel never repeat a hue, and spread any number of hues evenly. */
const GOLDEN_ANGLE = 137.508;

/** @type {Record<string, string>} */
export const MARKS = {
  ".": "open",
  "#": "closed",
  "@": "wall",
  k: "kings only",
  q: "queens only",
  r: "rooks only",
  b: "bishops only",
  n: "knights only",
};

/** Fetches the outlines of the pieces that the library draws, so that the page and a saved picture look alike. */
export async function loadFigures() {
  const picture = new DOMParser().parseFromString(await (await fetch("figures.svg")).text(), "image/svg+xml");
  document.body.append(svg("svg", { class: "figures", "aria-hidden": "true" }, picture.querySelector("defs")));
}

/**
 * The letters on a piece that has no figure: `Am` for an amazon, and `R+K` for `rook+king`. They are never digits,
 * which would read as a clue.
 * @param {Kind} kind
 */
function initials({ name, side }) {
  const parts = name.slice(side ? side.length + 1 : 0).split("+");
  const capitals = parts.map((part) => (part.startsWith("knight") ? "N" : part[0].toUpperCase()));
  return parts.length === 2
    ? capitals.join("+")
    : parts.length > 2
      ? `${capitals[0]}+`
      : capitals[0] + (parts[0][1] ?? "");
}

/**
 * Draws a piece around the origin: a chess piece by its outline, and any other as a disc with its initials. A colour
 * other than white and black tints the disc.
 * @param {Kind[]} kinds
 * @param {number} index
 */
export function figure(kinds, index) {
  const { letter, side } = kinds[index];
  const outline = svg("use", { class: "figure", href: `#${side === "white" ? "white" : ""}${letter}`, x: -50, y: -50 });
  if (letter && [null, "white", "black"].includes(side)) return outline;
  const disc = (/** @type {number} */ r) => svg("circle", { r });
  if (letter) return svg("g", { class: `token ${side}` }, disc(46), outline);
  if (kinds[index].name.endsWith("blocker")) return svg("g", { class: `token ${side ?? ""}` }, disc(24));
  const own = initials(kinds[index]);
  const twins = kinds
    .slice(0, index)
    .filter((other) => !other.letter && other.side === side && initials(other) === own);
  const text = own + "′".repeat(twins.length);
  return svg(
    "g",
    { class: `token ${side ?? ""}` },
    disc(36),
    svg("text", { y: 10, "font-size": text.length > 2 ? 26 : 32 }, text),
  );
}

/**
 * The colour of a region goes by the rank of its name, so painting one region does not recolour the others.
 * @param {string[]} names
 * @param {string} name
 */
export function regionColour(names, name) {
  const rank = new Set(names.filter((other) => other < name)).size;
  return `oklch(${[0.88, 0.79, 0.84][rank % 3]} ${[0.07, 0.1][rank % 2]} ${(25 + rank * GOLDEN_ANGLE) % 360})`;
}

/** The cross on a closed cell, or the faint piece on a cell for one kind. @param {string} mark */
export function sign(mark) {
  if (mark === "#") return svg("path", { class: "cross", d: "M-13 -13L13 13M13 -13L-13 13" });
  return (
    /[a-z]/.test(mark) && svg("use", { class: "figure only", href: `#white${mark.toUpperCase()}`, x: -50, y: -50 })
  );
}

/**
 * @param {Chart} chart
 * @param {Cell} cell
 */
const centre = ({ hexagonal }, { x, y }) => [(x * SIDE) / 2, y * (hexagonal ? TIP + SHOULDER : SIDE)];

/** A cell's clue and weight, and the name of its region. @param {Cell} cell @param {string | undefined} region */
function notes({ kind, mark, clue, weight }, region) {
  const isLarge = kind === undefined && clue !== undefined && clue.length < 3;
  const fitted = (/** @type {string} */ text) => ({
    textLength: text.length > 5 && 84,
    lengthAdjust: "spacingAndGlyphs",
  });
  return [
    region && svg("text", { class: "note", x: -31, y: -19 }, [...region].slice(0, 2).join("")),
    clue && svg("text", isLarge ? { class: "clue", y: 20 } : { class: "note clue", x: 20, y: -19 }, clue),
    weight &&
      !"#@".includes(mark) &&
      svg("text", { class: "note weight", x: weight.length < 3 && 30, y: 42, ...fitted(weight) }, weight),
  ];
}

/**
 * @param {Chart} chart
 * @param {Cell} cell
 * @param {boolean} namesRegion
 */
function drawCell(chart, cell, namesRegion) {
  const outline = chart.hexagonal ? HEXAGON : SQUARE;
  const isShut = "#@".includes(cell.mark);
  const region = cell.region === undefined ? undefined : chart.regions?.[cell.region];
  const ground = svg("path", { class: "ground", d: outline });
  if (region && !isShut) ground.style.setProperty("--ground", regionColour(chart.regions ?? [], region));
  const look = `cell shade-${cell.shade} ${isShut ? MARKS[cell.mark] : ""} ${region ? "in-region" : ""}`;
  return svg(
    "g",
    { class: look, transform: `translate(${centre(chart, cell)})`, "data-key": cell.square },
    ground,
    cell.barred && !isShut && svg("path", { class: "barred", d: "M-40 40L40 -40M-40 0L0 -40M0 40L40 0" }),
    cell.target && svg("circle", { class: "target", r: 40 }),
    cell.given && svg("path", { class: "given", d: outline, transform: "scale(.9)" }),
    cell.kind === undefined ? !(cell.clue && isShut) && sign(cell.mark) : figure(chart.kinds, cell.kind),
    ...notes(cell, namesRegion ? region : undefined),
    svg("circle", { class: "attack", r: cell.kind === undefined ? 13 : 44 }),
    svg("path", { class: "cursor", d: outline, transform: "scale(.94)" }),
  );
}

/** A thick line along each edge between a region and anything else. @param {Chart} chart */
function borders(chart) {
  const regions = new Map(chart.cells.map(({ x, y, region }) => [String([x, y]), region]));
  const corners = chart.hexagonal ? EDGES.hexagon : EDGES.square;
  const edges = chart.cells.flatMap((cell) => {
    const [x, y] = centre(chart, cell);
    return corners.flatMap(([fromX, fromY, across, down], index) => {
      if (cell.region === undefined || regions.get(String([cell.x + across, cell.y + down])) === cell.region) return [];
      const [toX, toY] = corners[(index + 1) % corners.length];
      return `M${x + fromX} ${y + fromY}L${x + toX} ${y + toY}`;
    });
  });
  return svg("path", { class: "borders", d: edges.join("") });
}

/**
 * @param {Chart} chart
 * @param {Highlights} highlights
 */
function overlay(chart, { ringed = [], attacks = [] }) {
  const centres = new Map(chart.cells.map((cell) => [cell.square, centre(chart, cell)]));
  return [
    ...attacks.map(([from, to]) => svg("path", { class: "strike", d: `M${centres.get(from)}L${centres.get(to)}` })),
    ...ringed.map((square) => svg("circle", { class: "ring", r: 43, transform: `translate(${centres.get(square)})` })),
  ];
}

/** The names of the files and ranks of a flat board. @param {Chart} chart */
function labels({ cells, hexagonal }) {
  const bottom = cells.at(-1)?.y ?? 0;
  if (hexagonal || cells.length > 30 * 30 || cells[0]?.square.startsWith("(")) return [];
  const files = cells.filter(({ y }) => y === bottom);
  const ranks = cells.filter(({ x }) => x === 0);
  const size = 8 + 2 * Math.max(files.length, ranks.length);
  const label = (/** @type {number} */ x, /** @type {number} */ y, /** @type {string} */ text) =>
    svg("text", { class: "label", x, y, "font-size": size, "aria-hidden": "true" }, text);
  return [
    ...files.map(({ x, square }) => label((x * SIDE) / 2, bottom * SIDE + 56 + size, square.replace(/\d+/, ""))),
    ...ranks.map(({ y, square }) => label(-56 - 0.65 * size, y * SIDE + 0.35 * size, square.replace(/\D+/, ""))),
  ];
}

/**
 * @param {Chart} chart
 * @param {boolean} hasLabels Whether to name the files, the ranks and the regions.
 * @param {Highlights} [highlights]
 */
export function diagram(chart, hasLabels, highlights = {}) {
  const cells = chart.cells.map((cell) => drawCell(chart, cell, hasLabels));
  const names = hasLabels ? labels(chart) : [];
  const margin =
    (chart.hexagonal ? TIP + (hasLabels ? 24 : 0) : SIDE / 2) +
    (names.length ? 8 + 1.4 * Number(names[0].getAttribute("font-size")) : 0);
  const width = (Math.max(0, ...chart.cells.map(({ x }) => x)) * SIDE) / 2;
  const height = Math.max(0, ...chart.cells.map(({ y }) => y)) * (chart.hexagonal ? TIP + SHOULDER : SIDE);
  const box = [-margin, -margin, width + 2 * margin, height + 2 * margin];
  const picture = svg(
    "svg",
    { class: "diagram", viewBox: box.join(" "), width: box[2] * 1.2, height: box[3] * 1.2 },
    ...cells,
    chart.regions && borders(chart),
    ...overlay(chart, highlights),
    ...names,
  );
  const highlight = (/** @type {Event} */ event) => {
    const source =
      event.type === "pointerleave" || event.type === "focusout"
        ? -1
        : cells.findIndex((cell) => cell.contains(/** @type {Node} */ (event.target)));
    const attacked = new Set(chart.cells[source]?.attacks);
    cells.forEach((cell, index) => cell.classList.toggle("attacked", attacked.has(chart.cells[index].square)));
  };
  for (const event of ["pointerover", "pointerleave", "focusin", "focusout"])
    picture.addEventListener(event, highlight);
  return { picture, cells };
}

/**
 * A small diagram that is a button.
 * @param {Chart} chart
 * @param {string} label
 * @param {() => void} click
 * @param {Highlights} [highlights]
 */
export function miniature(chart, label, click, highlights) {
  const { picture } = diagram(chart, false, highlights);
  picture.setAttribute("role", "img");
  picture.setAttribute("aria-label", label);
  return button(picture, click, { class: "miniature", "data-key": label });
}
