// The files of the static site: the page's own, the browser's back end, and those that are made from them.

import { readFileSync, readdirSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { hashes } from "./folder.js";
import { memoryPages } from "./limits.js";

const PAGE = fileURLToPath(new URL("../page", import.meta.url));
/** The files of this folder that run in the browser. */
const BACKEND = ["backend.js", "limits.js", "pool.js", "worker.js"];

/** The server's policy, with leave for WebAssembly and its workers. Only a header can set `frame-ancestors`. */
const POLICY =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; img-src 'self' data:; " +
  "object-src 'none'; base-uri 'none'; form-action 'none'";

/** @param {string} name */
const own = (name) => readFileSync(new URL(name, import.meta.url), "utf8");

/** Has the module draw `figures.svg`. @param {Uint8Array<ArrayBuffer>} wasm */
function figures(wasm) {
  const memory = new WebAssembly.Memory(memoryPages(0));
  let picture = "";
  /** @type {(start: number, length: number) => void} */
  const send = (start, length) => (picture = new TextDecoder().decode(new Uint8Array(memory.buffer, start, length)));
  const bezzel = { send, now: () => performance.now(), receive() {}, report_panic() {} };
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(wasm), { env: { memory }, bezzel });
  /** @type {Function} */ (exports.figures)();
  return picture;
}

/**
 * Adds the policy, which covers only what follows it, and has the module download while the page's scripts do.
 * @param {string} html
 */
function withHead(html) {
  const charset = /<meta charset[^>]*>/;
  if (!charset.test(html)) throw new Error("index.html names no charset, after which its policy would go");
  const policy = `<meta http-equiv="Content-Security-Policy" content="${POLICY}" />`;
  return html.replace(charset, `$&\n    ${policy}\n    <script type="module" src="backend.js"></script>`);
}

/** @param {Uint8Array<ArrayBuffer>} wasm */
export function siteFiles(wasm) {
  /** @type {import("./folder.js").Files} */
  const files = new Map();
  for (const name of readdirSync(PAGE, { recursive: true, encoding: "utf8" }).sort()) {
    const path = join(PAGE, name);
    // Some hosts hide a file whose name begins with a dot.
    if (statSync(path).isFile() && !name.startsWith(".")) files.set(name.replaceAll(sep, "/"), readFileSync(path));
  }
  for (const name of [...BACKEND, "service-worker.js"]) {
    if (name !== "backend.js" && files.has(name)) throw new Error(`web/page and web/site both have ${name}`);
  }
  for (const name of BACKEND) files.set(name, own(name));
  files.set("index.html", withHead(String(files.get("index.html"))));
  files.set("bezzel.wasm", wasm).set("figures.svg", figures(wasm));
  const filled = `const HASHES = ${JSON.stringify(hashes(files), null, 2)};`;
  return files.set(
    "service-worker.js",
    own("service-worker.js").replace("const HASHES = {};", () => filled),
  );
}
