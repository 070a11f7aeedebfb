// What a page has answered, in terms that do not depend on its wording.

/** Waits until every answer in view has come, and reads them. */
export async function observe(page) {
  await page.waitForFunction(() => {
    const view = document.querySelector(".view:not([hidden])");
    const results = [...(view?.querySelectorAll(".result") ?? [])];
    const isWorking = view?.querySelector(".working, [aria-busy]");
    return !isWorking && results.some((result) => result.querySelector(".number"));
  });
  return page.evaluate(() => {
    const all = (selector) => [...document.querySelectorAll(`.view:not([hidden]) ${selector}`)];
    const symbols = (element) => element.textContent.split("for n")[0].replace(/[\s^*·]/g, "");
    const seen = {
      numbers: ["#count", "#distinct", "#most", "#fewest", "#types", "#recording"]
        .flatMap(all)
        .map((card) => card.querySelector(".number")?.textContent ?? null),
      cells: all("#canvas .ground")
        .map((cell) => cell.getAttribute("aria-label").split(", region")[0])
        .filter((label) => /, (closed|wall|given|.* only)/.test(label)),
      placements: all(".gallery svg")
        .slice(0, 2)
        .map((choice) => choice.getAttribute("aria-label").split(": ").at(-1)),
      maths: all(":is(#panel .result, #types .result, .tree-answer) > .maths").slice(0, 1).map(symbols),
      // Release 0.1 showed a tree as a button of this name.
      trees: all(".tree").map(() => "Enlarge the tree"),
    };
    const lists = Object.entries(seen).filter(([, list]) => list.length);
    return Object.fromEntries(lists.map(([name, list]) => [name, list.map(String).join("; ")]));
  });
}
