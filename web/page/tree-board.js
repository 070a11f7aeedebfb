// One board of the decomposition. Each cell where a piece may stand is a button, and the arrow keys move among them.

import { figure } from "./diagram.js";
import { ARROWS, button, html, svg } from "./dom.js";

/** @import { Kind } from "./diagram.js" */
/** @import { Board, Explanation, Key, Placed } from "./tree.js" */
/** @typedef {{element: HTMLElement, x: number, y: number}} Stop A button, at x half cells and y rows. */

/** Cells up to so many half cells from the left are in view on any screen, at any depth of the tree. */
const LAST_X_IN_VIEW = 6;

/**
 * Gives a cell the colour of its key, and the letter that tells the colours apart.
 * @param {HTMLElement} element
 * @param {Key} key
 */
export function painted(element, { mark, colour, kinds }) {
  element.classList.add("spot");
  element.style.background = colour;
  if (kinds.length && mark !== ".") element.append(mark);
  return element;
}

/**
 * The nearest button in a direction, preferring one in the same row or column. So every button can be reached.
 * @param {Stop[]} stops
 * @param {Stop} from
 * @param {[number, number]} direction
 */
function next(stops, from, [right, down]) {
  const ahead = (/** @type {Stop} */ { x, y }) => ((x - from.x) / 2) * right + (y - from.y) * down;
  const aside = (/** @type {Stop} */ { x, y }) => Math.abs(((x - from.x) / 2) * down + (y - from.y) * right);
  return stops.filter((stop) => ahead(stop) > 0).sort((a, b) => aside(a) - aside(b) || ahead(a) - ahead(b))[0];
}

/** Makes the buttons one stop of the Tab key. @param {Stop[]} stops @param {Stop | undefined} first */
function linkByArrows(stops, first) {
  const enter = (/** @type {Stop | undefined} */ current) =>
    stops.forEach((stop) => (stop.element.tabIndex = stop === current ? 0 : -1));
  enter(first);
  for (const stop of stops) {
    stop.element.addEventListener("focus", () => enter(stop));
    stop.element.addEventListener("keydown", (event) => {
      const direction = ARROWS[event.key];
      if (!direction) return;
      event.preventDefault();
      next(stops, stop, direction)?.element.focus();
    });
  }
}

/**
 * @param {Explanation} explanation
 * @param {Board} board
 * @param {Placed[]} placed The pieces to show on it.
 * @param {Kind[]} kinds
 * @param {((square: string) => void) | undefined} choose Without this, the board has no buttons.
 */
export function treeBoard({ layout, legend, hexagonal }, board, placed, kinds, choose) {
  const keys = new Map(legend.map((key) => [key.mark, key]));
  const grid = html("div", { class: "spots" });
  // Each column of the grid is half a cell wide, and the first two are for the ranks.
  const put = (/** @type {HTMLElement} */ element, /** @type {number} */ x, /** @type {number} */ y) => {
    element.style.gridArea = `${y + 1} / ${x + 3} / auto / span 2`;
    grid.append(element);
  };
  const name = (/** @type {string} */ text) => html("span", { class: "coordinate", "aria-hidden": "true" }, text);
  /** @type {Stop[]} */
  const stops = [];
  for (const [y, row] of layout.entries()) {
    const marks = board.rows[y].split(" ");
    if (row.length) put(name(String(row[0].rank)), row[0].x - 2, y);
    for (const [place, { square, file, x }] of row.entries()) {
      const key = /** @type {Key} */ (keys.get(marks[place]));
      const kind = placed.find(({ cell }) => cell === square)?.kind;
      if (kind !== undefined) {
        const piece = svg("svg", { viewBox: "-50 -50 100 100" }, figure(kinds, kind));
        const words = `${kinds[kind].name} on ${square}`;
        put(html("span", { class: "spot placed", role: "img", "aria-label": words }, piece), x, y);
      } else if (choose && key.kinds.length) {
        const element = button(null, () => choose(square), {
          "aria-label": `${square}, ${key.meaning}`,
          "aria-pressed": String(square === board.cell),
          "data-key": `${board.route}:${square}`,
          title: `Split on ${square}`,
        });
        stops.push({ element, x, y });
        put(painted(element, key), x, y);
      } else put(painted(html("span", { "aria-hidden": "true" }), key), x, y);
      // Files lean left, so on hexagonal cells each name lies half a cell to the right.
      if (y === layout.length - 1) put(name(file), x + Number(hexagonal), y + 1);
    }
  }
  linkByArrows(stops, stops.find(({ element }) => element.getAttribute("aria-pressed") === "true") ?? stops[0]);
  // A board may be wider than the page. One with no buttons takes the focus itself, so that keys can scroll it.
  const tabindex = !stops.length && layout.some((row) => row.some(({ x }) => x > LAST_X_IN_VIEW)) && 0;
  return html("div", { class: "tree-board", role: "group", "aria-label": `Board ${board.name}`, tabindex }, grid);
}
