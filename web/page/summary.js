// On a narrow screen the fields are far from the answers, so a bar at the top repeats the main answer of the view,
// and leads to its other parts.

import { byId } from "./dom.js";
import { state } from "./state.js";

const mainCard = () => byId(state.view === "riders" ? "recording" : "count");

function summarise() {
  const [card, view] = [mainCard(), mainCard().closest(".view")];
  const number = !card.hasAttribute("aria-busy") && card.querySelector(".number")?.textContent;
  const isRefused = view?.querySelector(':is([aria-invalid="true"], #problem-refusal .refusal)');
  const value = card.closest("[hidden]") ? "hidden" : number || (isRefused ? "see the message" : "…");
  const text = `${card.querySelector("h2")?.textContent}: ${value}`;
  if (byId("summary").textContent !== text) byId("summary").textContent = text;
}

export function startSummary() {
  new MutationObserver(summarise).observe(byId("main"), {
    childList: true,
    subtree: true,
    attributeFilter: ["hidden"],
  });
  for (const part of ["stage", "controls"])
    byId(`to-${part}`).addEventListener("click", () =>
      mainCard().closest(".view")?.querySelector(`.${part}`)?.scrollIntoView(),
    );
  byId("summary").addEventListener("click", () => {
    const message = mainCard().closest(".view")?.querySelector(".controls .refusal, #problem-refusal .refusal");
    (message ?? mainCard()).scrollIntoView({ block: "center" });
  });
}
