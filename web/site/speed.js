// `node site/speed.js FOLDER PROGRAM` times a site in Chromium and Firefox, beside a native release build of Bezzel.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { BROWSERS, newPage } from "./browsers.js";

const [folder, program] = process.argv.slice(2);
const RUNS = 5;
const COUNTS = [
  { board: "14x14", army: "14 queens" },
  { board: "18x18", army: "kings" },
];
const TYPES = { html: "text/html", js: "text/javascript", css: "text/css", svg: "image/svg+xml" };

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

/** Runs in the page. It gives the times of the question and of its last line, since the navigation began. */
async function count(fields) {
  const { backend } = await import(new URL("backend.js", location.href));
  const start = performance.now();
  for await (const line of backend.send("count", fields)) if (line.error) throw new Error(line.error.cause);
  return [start, performance.now()];
}

const server = createServer(({ url }, response) => {
  const file = join(folder, url === "/" ? "index.html" : url);
  if (!existsSync(file)) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": TYPES[file.split(".").pop()] ?? "application/wasm" });
  response.end(readFileSync(file));
});
await once(server.listen(0, "127.0.0.1"), "listening");

const files = Object.keys(JSON.parse(readFileSync(join(folder, "bezzel-site.json"))));
const sizes = (size) => files.reduce((sum, name) => sum + size(readFileSync(join(folder, name))), 0);
console.log(`${sizes((file) => file.length)} bytes, and ${sizes((file) => gzipSync(file).length)} by gzip`);
for (const fields of COUNTS) print(`native, ${fields.army}`, Array(RUNS).fill(fields).map(timeNatively));

for (const [name, launch] of Object.entries(BROWSERS)) {
  const browser = await launch();
  const times = {};
  const record = (what, time) => (times[`${name}, ${what}`] ??= []).push(time);
  for (let run = 0; run < RUNS; run++) {
    // In a new page, none of the code is optimised yet.
    const page = await newPage(browser);
    const eightQueens = `(${count})({ board: "8x8", army: "8 queens" })`;
    await page.addInitScript(`addEventListener("DOMContentLoaded", () => (window.first = ${eightQueens}))`);
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    record("first answer", (await page.evaluate(() => window.first))[1]);
    // The page's own questions end meanwhile.
    await page.waitForTimeout(3000);
    for (const fields of COUNTS) {
      for (const turn of ["first time", "second time"]) {
        const [start, end] = await page.evaluate(count, fields);
        record(`${fields.army}, ${turn}`, end - start);
      }
    }
    await page.close();
  }
  Object.entries(times).forEach(([what, own]) => print(what, own));
  await browser.close();
}
server.close();
