// The large board, and painting on it by pointer and by keyboard.

import { currentBrush, isDragged, offerBrushes } from "./brushes.js";
import { MARKS, diagram } from "./diagram.js";
import { ARROWS, button, byId, quiet, refill } from "./dom.js";
import { reviseBoard } from "./drawing.js";

/** @import { Brush } from "./brushes.js" */
/** @import { Cell, Chart, Highlights } from "./diagram.js" */
/** @typedef {{chart?: Chart, caption: string, svg?: string} & Highlights} ShownPlacement */
/** @typedef {{brush: Brush, erases: boolean, visited: Set<number>}} Stroke */

/** A drag looks for a cell at every so many pixels along its way, which is less than the smallest cell. */
const DRAG_STEP = 4;

/** The last board that could be read. @type {Chart | undefined} */
let chart;
/** The placement that is shown on the board, if there is one. @type {ShownPlacement | undefined} */
let placement;
/** @type {Stroke | undefined} */
let stroke;
/** The cell that the keyboard is on. */
let cursor = 0;
/** Whether a stroke has changed the chart since it was drawn. */
let isDrawingDue = false;

export const shownPlacement = () => placement;

/** Begins a stroke. If the cell already has what the brush paints, the stroke erases. @param {number} index */
function begin(index) {
  const [brush, cell] = [currentBrush(), chart?.cells?.[index]];
  if (!chart || !cell) return;
  stroke = { brush, erases: brush.name !== MARKS["."] && brush.isOn(cell, chart), visited: new Set() };
  paint(index);
}

/** @param {number} index */
function paint(index) {
  const [own, cell] = [chart, chart?.cells?.[index]];
  if (!own || !cell || !stroke || stroke.visited.has(index)) return;
  const { brush, erases, visited } = stroke;
  visited.add(index);
  cursor = index;
  if (brush.isOn(cell, own) !== erases) return;
  const preview = () => {
    brush.preview(cell, own, erases);
    placement = undefined;
    // A fast drag paints many cells between two frames.
    if (!isDrawingDue) requestAnimationFrame(draw);
    isDrawingDue = true;
  };
  reviseBoard((fields) => brush.revise(fields, cell, erases), stroke, preview);
}

/** The nearest cell to the cursor in this direction. @param {[number, number]} way */
function neighbour([across, down]) {
  const cells = chart?.cells ?? [];
  const distance = (/** @type {Cell} */ { x, y }) => {
    const [dx, dy] = [x - cells[cursor].x, y - cells[cursor].y];
    if (across) return dy === 0 && dx * across > 0 ? Math.abs(dx) : Infinity;
    // The nearest row wins, and then the nearest cell in that row.
    return dy * down > 0 ? 1000 * Math.abs(dy) + Math.abs(dx) : Infinity;
  };
  return cells.reduce((best, cell, index) => (distance(cell) < distance(cells[best]) ? index : best), cursor);
}

/**
 * What a screen reader says of a cell.
 * @param {Chart} chart
 * @param {Cell} cell
 */
function describe({ kinds, regions }, { square, mark, kind, given, barred, region, clue, weight }) {
  const content = kind === undefined ? MARKS[mark] : `${given ? "given " : ""}${kinds[kind].name}`;
  const more = [
    barred && "no piece may stand here",
    region !== undefined && `region ${regions?.[region]}`,
    clue && `clue ${clue}`,
    weight && `weight ${weight}`,
  ];
  return [square, content, ...more].filter(Boolean).join(", ");
}

function draw() {
  isDrawingDue = false;
  const shown = placement?.chart ?? chart;
  const hide = button("Hide", () => showPlacement(undefined), { class: "link", "aria-label": "Hide the placement" });
  refill(byId("caption"), ...(placement ? [placement.caption, " ", hide] : []));
  byId("save-blank").hidden = !placement;
  if (!shown) return refill(byId("canvas"), quiet("The board will be drawn here once it can be read."));
  if (!shown.cells) return refill(byId("canvas"), quiet(`The board ${shown.shape} is too large to draw.`));
  const { picture, cells } = diagram(shown, true, placement);
  cursor = Math.max(0, Math.min(cursor, cells.length - 1));
  cells.forEach((element, index) => {
    element.setAttribute("role", "button");
    // The cell takes its name from its ground, and the letters and numbers that are drawn on it stay silent.
    const [ground, ...drawn] = element.children;
    ground.setAttribute("role", "img");
    ground.setAttribute("aria-label", describe(shown, shown.cells[index]));
    for (const part of drawn) part.setAttribute("aria-hidden", "true");
    element.setAttribute("tabindex", index === cursor ? "0" : "-1");
    element.dataset.index = String(index);
  });
  refill(byId("canvas"), picture);
}

/** @param {Chart | undefined} fresh If there is none, the last board stays, and is marked as such. */
export function showBoard(fresh) {
  [chart, placement] = [fresh ?? chart, undefined];
  byId("stale").hidden = !chart || Boolean(fresh);
  draw();
  if (fresh) offerBrushes(fresh);
}

/** @param {ShownPlacement | undefined} fresh */
export function showPlacement(fresh) {
  placement = fresh;
  draw();
}

/** Shows a placement that the user has asked for. On a phone the board may be out of sight. @param {ShownPlacement} fresh */
export function revealPlacement(fresh) {
  showPlacement(fresh);
  byId("canvas").scrollIntoView({ block: "nearest" });
}

/** @param {HTMLElement} canvas */
function paintByPointer(canvas) {
  const under = (/** @type {number} */ x, /** @type {number} */ y) => {
    const index = document.elementFromPoint(x, y)?.closest("#canvas .cell")?.getAttribute("data-index");
    return index ? [Number(index)] : [];
  };
  let last = { x: 0, y: 0 };
  canvas.addEventListener("pointerdown", ({ pointerType, pointerId, button, clientX: x, clientY: y }) => {
    last = { x, y };
    // A finger is captured by the cell that it touches, which painting replaces.
    if (pointerType === "touch" && isDragged()) canvas.setPointerCapture(pointerId);
    if ((pointerType !== "touch" || isDragged()) && button === 0) under(x, y).forEach(begin);
  });
  // A fast drag may cross several cells between two events, and may end outside the board.
  addEventListener("pointermove", ({ buttons, clientX: x, clientY: y }) => {
    if (!stroke || buttons !== 1) return;
    const steps = Math.ceil(Math.hypot(x - last.x, y - last.y) / DRAG_STEP);
    for (let step = 1; step <= steps; step++)
      under(last.x + ((x - last.x) * step) / steps, last.y + ((y - last.y) * step) / steps).forEach(paint);
    last = { x, y };
  });
  // A finger that moves scrolls the page, and then its pointer is cancelled.
  canvas.addEventListener("pointerup", ({ pointerType, clientX, clientY }) => {
    if (pointerType === "touch" && !isDragged()) under(clientX, clientY).forEach(begin);
  });
  addEventListener("pointerup", () => (stroke = undefined));
}

/** @param {HTMLElement} canvas */
function paintByKeyboard(canvas) {
  canvas.addEventListener(
    "focusin",
    ({ target }) => (cursor = Number(/** @type {SVGElement} */ (target).dataset.index ?? cursor)),
  );
  canvas.addEventListener("keydown", (event) => {
    const way = ARROWS[event.key];
    if (way) {
      const [from, to] = [cursor, neighbour(way)].map(
        (index) => /** @type {SVGElement} */ (canvas.querySelector(`[data-index="${index}"]`)),
      );
      cursor = Number(to.dataset.index);
      from.tabIndex = -1;
      to.tabIndex = 0;
      to.focus();
    } else if (event.key === " " || event.key === "Enter") {
      begin(cursor);
      stroke = undefined;
    } else if (event.key === "Escape") showPlacement(undefined);
    else return;
    event.preventDefault();
  });
}

export function startEditor() {
  paintByPointer(byId("canvas"));
  paintByKeyboard(byId("canvas"));
}
