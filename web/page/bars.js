// A polynomial's coefficients by the number of pieces, as bars.

import { html, svg } from "./dom.js";

const [WIDTH, HEIGHT, FOOT, HEAD] = [400, 170, 20, 16];

/** @param {{powers: number[], coefficient: string}[]} terms */
export function bars(terms) {
  /** @type {bigint[]} */
  const totals = [];
  for (const { powers, coefficient } of terms) {
    const pieces = powers.reduce((sum, power) => sum + power, 0);
    totals[pieces] = (totals[pieces] ?? 0n) + BigInt(coefficient);
  }
  const most = totals.reduce((a, b) => (a > b ? a : b), 1n);
  const step = WIDTH / Math.max(totals.length, 6);
  const every = Math.ceil(totals.length / 14);
  const hasRoom = String(most).length * 6 < step;
  const reading = html("figcaption", { class: "quiet" }, "Placements by their number of pieces");
  const columns = Array.from(totals, (total = 0n, pieces) => {
    const height = total ? Math.max(1.5, (Number((total * 10000n) / most) / 10000) * (HEIGHT - FOOT - HEAD)) : 0;
    const [x, top] = [(pieces + 0.5) * step, HEIGHT - FOOT - height];
    const text = `${pieces} ${pieces === 1 ? "piece" : "pieces"}: ${total}`;
    return svg(
      "g",
      { pointerenter: () => (reading.textContent = text), role: "img", "aria-label": text },
      svg("rect", { class: "lane", x: x - step / 2, width: step, height: HEIGHT }),
      svg("rect", { class: "bar", x: x - 0.38 * step, y: top, width: 0.76 * step, height, rx: Math.min(3, step / 4) }),
      hasRoom && svg("text", { x, y: top - 5 }, String(total)),
      pieces % every === 0 && svg("text", { x, y: HEIGHT - 5 }, String(pieces)),
    );
  });
  return html("figure", { class: "bars" }, svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}` }, ...columns), reading);
}
