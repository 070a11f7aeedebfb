// Starts the page, and keeps its head and foot.

import { startTabs } from "./answers.js";
import { loadFigures } from "./diagram.js";
import { byId, field, html } from "./dom.js";
import { startEditor } from "./editor.js";
import { EXAMPLES } from "./examples.js";
import { startForm } from "./form.js";
import { startProblem } from "./problem.js";
import { startRiders } from "./riders.js";
import { canUndo, change, load, state, undo, watch } from "./state.js";

/**
 * @param {string} id
 * @param {() => string} text
 */
function copies(id, text) {
  const label = byId(id).textContent;
  byId(id).addEventListener("click", async () => {
    byId(id).textContent = await navigator.clipboard.writeText(text()).then(
      () => "Copied",
      () => "Not allowed",
    );
    setTimeout(() => (byId(id).textContent = label), 1200);
  });
}

const menu = field("examples");
for (const [label, group] of Object.entries(EXAMPLES)) {
  menu.append(html("optgroup", { label }, ...Object.keys(group).map((name) => html("option", {}, name))));
}
menu.addEventListener("change", () => load(Object.assign({}, ...Object.values(EXAMPLES))[menu.value]));
for (const event of ["input", "pointerdown"]) byId("main").addEventListener(event, () => (menu.value = ""));

byId("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});
byId("undo").addEventListener("click", undo);
addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
  const isTyping = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
  if (key === "z" && (ctrlKey || metaKey) && !isTyping) undo();
});
copies("copy-command", () => byId("command").textContent ?? "");
copies("copy-link", () => location.href);

for (const view of ["board", "riders"]) byId(`to-${view}`).addEventListener("click", () => change({ view }));
watch(() => {
  for (const view of ["board", "riders"]) {
    const isShown = (view === "riders") === (state.view === "riders");
    byId(`${view}-view`).hidden = !isShown;
    byId(`to-${view}`).setAttribute("aria-pressed", String(isShown));
  }
  field("undo").disabled = !canUndo();
});

await loadFigures();
startForm();
startEditor();
startTabs();
startProblem();
startRiders();
