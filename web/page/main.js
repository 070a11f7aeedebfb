// Starts the page, and runs the buttons of its header.

import { startTabs } from "./answers.js";
import { startChips } from "./chips.js";
import { copy } from "./copying.js";
import { loadFigures } from "./diagram.js";
import { byId, field, html } from "./dom.js";
import { startEditor } from "./editor.js";
import { EXAMPLES } from "./examples.js";
import { startFooter } from "./footer.js";
import { startForm } from "./form.js";
import { startGallery } from "./gallery.js";
import { copyAsText } from "./maths.js";
import { startOptima } from "./optima.js";
import { startProblem } from "./problem.js";
import { startPuzzle } from "./puzzle.js";
import { startRiders } from "./riders.js";
import { startRookTheory } from "./rook-theory.js";
import { startSizes } from "./sizes.js";
import { canRedo, canUndo, change, enqueue, link, load, redo, state, undo, watch } from "./state.js";
import { startSummary } from "./summary.js";

const menu = field("examples");
for (const [label, group] of Object.entries(EXAMPLES)) {
  menu.append(html("optgroup", { label }, ...Object.keys(group).map((name) => html("option", {}, name))));
}
menu.addEventListener("change", () => load(Object.assign({}, ...Object.values(EXAMPLES))[menu.value]));
for (const event of ["input", "pointerdown"]) byId("main").addEventListener(event, () => (menu.value = ""));

byId("undo").addEventListener("click", () => enqueue(undo));
byId("redo").addEventListener("click", () => enqueue(redo));
// Text fields use the page's Undo too, because the browser's own does not know what painting writes in them.
addEventListener("keydown", (event) => {
  const action = { z: event.shiftKey ? redo : undo, y: redo }[event.key.toLowerCase()];
  if (!action || !(event.ctrlKey || event.metaKey) || event.altKey) return;
  event.preventDefault();
  enqueue(action);
});
addEventListener("copy", copyAsText);
byId("copy-link").addEventListener("click", () => copy(byId("copy-link"), link()));

for (const view of ["board", "riders"]) byId(`to-${view}`).addEventListener("click", () => change({ view }));
watch(() => {
  for (const view of ["board", "riders"]) {
    const isShown = (view === "riders") === (state.view === "riders");
    byId(`${view}-view`).hidden = !isShown;
    byId(`to-${view}`).setAttribute("aria-pressed", String(isShown));
  }
  field("undo").disabled = !canUndo();
  field("redo").disabled = !canRedo();
});

await loadFigures();
startForm();
startSizes();
startChips();
startEditor();
startTabs();
startGallery();
startOptima();
startPuzzle();
startRookTheory();
startFooter();
startSummary();
startProblem();
startRiders();
