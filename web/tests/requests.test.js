// The page's requests and labels agree with the library's declaration of commands and fields.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { after, test } from "node:test";
import { CONTROLS, PROBLEM, SERVER_LIMITS, SWITCHES } from "../page/fields.js";
import { serve } from "./harness.js";
import { PAIRS, REQUESTS } from "./requests.js";
import { sentPairs } from "./spy.js";
import { says, settles, visit } from "./visit.js";

const { address, stop } = await serve();
after(stop);

const FLAGS = [
  ...SWITCHES,
  "distinct",
  "no-count",
  "occupied",
  "least",
  "safe",
  "worksheet",
  "residues",
  "coefficients",
  "spaces",
  "problem-spaces",
  "by-square",
  "fewest",
  "q",
];

/** A value of the field's own kind, so that only the field itself can be refused. */
function valueOf(name) {
  return name === "views" ? ["svg"] : FLAGS.includes(name) || "1";
}

/** Sends one field alone, and gives the status and the last line. No request is whole, so no work is done. */
async function send(command, name) {
  const body = JSON.stringify({ [name]: valueOf(name) });
  const headers = { "content-type": "application/json" };
  const response = await fetch(`${address}api/${command}`, { method: "POST", headers, body });
  return { status: response.status, ...JSON.parse((await response.text()).trim().split("\n").at(-1)) };
}

/**
 * An unknown name is refused at once. A field that its command does not take gets an error whose cause names that
 * option and no other. Any other error, such as a missing board, comes after those checks.
 */
async function isAccepted(command, name) {
  const { status, error } = await send(command, name);
  const named = error?.parts?.cause.flatMap((part) => part.field ?? []);
  return status === 200 && String(named) !== name;
}

test("an unknown command, an unknown field and a field of another command are noticed", async () => {
  assert.equal(await isAccepted("tally", "board"), false);
  assert.equal(await isAccepted("count", "chessboard"), false);
  assert.equal(await isAccepted("show", "limit"), false);
  assert.equal(await isAccepted("types", "walls"), false);
  assert.equal(await isAccepted("explain", "distinct"), false);
});

test("the server accepts every field that the page may send, with its command", async () => {
  for (const pair of PAIRS) assert.ok(await isAccepted(...pair.split(" ")), pair);
});

test("the page's code names no other command", () => {
  const folder = new URL("../page/", import.meta.url);
  const code = readdirSync(folder).map((name) => readFileSync(new URL(name, folder), "utf8"));
  const commands = [...code.join("").matchAll(/command: "(.*?)"/g)].map(([, command]) => command);
  assert.deepEqual(new Set(commands), new Set(Object.keys(REQUESTS)));
});

test("the limits that the page leaves to the server are fields that a request may not set", async () => {
  for (const name of SERVER_LIMITS) {
    const { status, error } = await send("count", name);
    assert.deepEqual([status, error.field], [400, name]);
  }
});

visit("every field that the page labels exists, and every control of the form is such a field", {}, async (page) => {
  for (const [name, id] of CONTROLS) {
    assert.ok(await isAccepted(REQUESTS.types.includes(name) ? "types" : "count", name), name);
    assert.ok(await page.locator(`#${id}`).evaluate((control) => control.labels[0].textContent.trim()), name);
  }
  const controls = page.locator(".controls :is(input, textarea):not(.sizes *)");
  assert.deepEqual(new Set(await controls.evaluateAll((all) => all.map(({ id }) => id))), new Set(CONTROLS.values()));
});

/** Two problems that between them use every control. */
const PAIRED = {
  board: "(1,1),(2,2)",
  cells: "x,y",
  from: "1",
  army: "2 rooks",
  rule: "peace",
  given: "Ra1",
  close: "row = n",
};
const FULL = {
  board: "###/###/##o",
  legend: "o=open",
  army: "2 bishops",
  n: "4",
  m: "3",
  rule: "cover",
  given: "Bb2",
  close: "row + col = n - 2",
  targets: "b3",
  regions: "AAA/BBB/BBB",
  "per-region": "1",
  "per-row": "..m",
  "per-column": "..3",
  "per-diagonal": "..3",
  "per-line": "..3",
  quota: "a1: ..1",
  clue: "a1: ..2",
  only: "row < 4",
  weights: "1,1,1/1,1,1/1,1,1",
  fixed: "identity",
  "no-blocking": "yes",
  group: "rotations",
  "opposite-bishops": "yes",
  invert: "yes",
  walls: "yes",
};

visit("the list of requests has nothing that the page does not send", { view: "riders" }, async (page) => {
  const asks = (pair) => settles(async () => (await sentPairs(page)).includes(pair), true);
  await page.click("#presets [data-key=Rook]");
  await page.click("#save-riders");
  await page.check("#shade");
  await asks("types problem-spaces");
  assert.deepEqual(new Set(Object.keys({ ...FULL, ...PAIRED })), new Set([...PROBLEM, ...SWITCHES]));
  const load = (problem) => page.evaluate((hash) => (location.hash = hash), String(new URLSearchParams(problem)));
  await load({ ...FULL, regions: "", "per-region": "", weights: "", tab: "formula" });
  await asks("formula invert");
  await load({ board: "nxn", army: "3 queens", tab: "formula" });
  for (const form of ["residues", "coefficients"]) {
    await page.click(`#panel:not([aria-busy]) [data-key=form-${form}]`);
    await asks(`formula ${form}`);
  }
  const rooks = { army: "rooks", tab: "polynomial" };
  await load({ ...rooks, board: "o./..", legend: "o=open", invert: "yes", close: "row = n + m", q: "1" });
  await asks("rooks q");
  await load({ ...rooks, board: PAIRED.board, cells: "x,y", from: "1" });
  await asks("rooks cells");
  await load({ board: "3x3", army: "3 rooks", tab: "squares" });
  await asks("count by-square");
  for (const control of ["#compose", "#puzzle [data-key=another]", "#puzzle [data-key=fewest]"])
    await page.click(control);
  await says(page, "#puzzle .badge", "2 clues, proved the fewest");
  const tabs = { check: "check", polynomial: "poly", decomposition: "explain" };
  for (const [problem, own] of [
    [FULL, "invert"],
    [PAIRED, "cells"],
  ]) {
    await load(problem);
    await asks(`list ${own}`);
    await asks("list group");
    await page.click("#compose");
    await page.click("#panel [data-key=random]");
    await asks("list sample");
    for (const [tab, command] of Object.entries(tabs)) {
      await page.click(`#tab-${tab}`);
      await asks(`${command} ${own}`);
    }
  }
  await page.click("#tab-formula");
  await asks("formula cells");
  await page.click("#tab-decomposition");
  await page.click("#panel:not([aria-busy]) button.spot");
  await asks("explain cell");
  for (const sort of ["occupied", "least", "safe"]) await page.selectOption("#coverage-sort", sort);
  await page.click("#panel [data-key=worksheet]");
  await settles(async () => {
    const sent = await sentPairs(page);
    return PAIRS.filter((pair) => !sent.includes(pair));
  }, []);
});
