// The tab that works a polynomial out by hand.

import { button, byId, html, saveSvg } from "./dom.js";
import { typeset } from "./maths.js";

/** @import { Card } from "./card.js" */
/** @import { Problem } from "./problem.js" */

/** Shows an SVG picture as an image, so that nothing in it can act on the page. @param {string} picture */
const image = (picture) =>
  html("img", { src: `data:image/svg+xml,${encodeURIComponent(picture)}`, alt: "The tree of the cell decomposition" });

/**
 * @param {Problem} problem
 * @param {Card} card
 */
export function decomposition({ fields }, card) {
  card.run(
    { command: "explain", fields, views: ["text", "svg"] },
    ([
      {
        views: [{ svg, text }, total],
      },
    ]) => {
      const enlarge = () => {
        byId("enlarged-picture").replaceChildren(image(svg));
        /** @type {HTMLDialogElement} */ (byId("enlarged")).showModal();
      };
      return [
        svg && button(image(svg), enlarge, { class: "paper", "aria-label": "Enlarge the tree" }),
        typeset(total.text),
        html("details", {}, html("summary", {}, "The steps in words"), html("pre", { tabindex: 0 }, text)),
        svg && button("Save the tree as SVG", () => saveSvg("decomposition", svg)),
      ];
    },
  );
}
