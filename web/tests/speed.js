// `node tests/speed.js PROGRAM` times the site in SITE, in the browser BROWSER, beside a native release build of Bezzel.

import { execFileSync } from "node:child_process";
import { gzipSync } from "node:zlib";
import { BROWSER, SITE, launch } from "./harness.js";
import { startHost } from "./host.js";

const [program] = process.argv.slice(2);
const RUNS = 5;
const COUNTS = [
  { board: "14x14", army: "14 queens" },
  { board: "18x18", army: "kings" },
];

/** Prints the median of some milliseconds, and their range. */
function print(what, times) {
  const sorted = times.toSorted((a, b) => a - b).map((time) => time.toFixed(0));
  console.log(`${what}: ${sorted[sorted.length >> 1]} ms (${sorted[0]} to ${sorted.at(-1)})`);
}

function timeNatively({ board, army }) {
  const [start, env] = [performance.now(), { ...process.env, BEZZEL_SIMD: "portable" }];
  execFileSync(program, ["count", board, army, "--threads", "1"], { env });
  return performance.now() - start;
}

/** Runs in the page, and gives the time of one count. */
async function timeInPage(fields) {
  const { backend } = await import(new URL("backend.js", location.href));
  const start = performance.now();
  for await (const line of backend.send("count", fields)) if (line.error) throw new Error(line.error.cause);
  return performance.now() - start;
}

/** Runs in the page before its scripts, and notes when the count is shown, from the start of the navigation. */
function awaitFirstAnswer() {
  window.firstAnswer = new Promise((resolve) => {
    const look = () => document.querySelector("#count .number") && resolve(performance.now());
    new MutationObserver(look).observe(document, { childList: true, subtree: true });
  });
}

const host = await startHost(SITE);
const total = (size) => [...host.files.values()].reduce((sum, file) => sum + size(file), 0);
console.log(`${total((file) => file.length)} bytes, and ${total((file) => gzipSync(file).length)} by gzip`);
for (const fields of COUNTS) print(`native, ${fields.army}`, Array(RUNS).fill(fields).map(timeNatively));

const browser = await launch();
const times = {};
const record = (what, time) => (times[`${BROWSER}, ${what}`] ??= []).push(time);
for (let run = 0; run < RUNS; run++) {
  // In a new page, nothing is cached and none of the code is optimised yet.
  const page = await browser.newPage();
  await page.addInitScript(awaitFirstAnswer);
  await page.goto(host.address);
  record("first answer", await page.evaluate(() => window.firstAnswer));
  // The page's other questions end meanwhile.
  await page.waitForTimeout(3000);
  for (const fields of COUNTS) {
    for (const turn of ["first time", "second time"])
      record(`${fields.army}, ${turn}`, await page.evaluate(timeInPage, fields));
  }
  await page.close();
}
Object.entries(times).forEach(([what, own]) => print(what, own));
await browser.close();
host.stop();
