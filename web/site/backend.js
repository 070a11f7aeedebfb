// Where questions go on the static site: to WebAssembly, in Web Workers. It replaces the page's file of this name.

import { SECONDS, memoryPages, tableBytes } from "./limits.js";
import { Pool, fault, isLast } from "./pool.js";

/** @param {string} name */
async function download(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`${name} is missing (status ${response.status})`);
  return response;
}

/** Both files get their types here, whatever the host says, and both stay in memory for the workers that start later. */
async function load() {
  const wasm = { headers: { "content-type": "application/wasm" } };
  const [module, source] = await Promise.all([
    download("bezzel.wasm").then(({ body }) => WebAssembly.compileStreaming(new Response(body, wasm))),
    download("worker.js").then((response) => response.text()),
  ]);
  const script = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const tables = tableBytes(/** @type {{deviceMemory?: number}} */ (navigator).deviceMemory);
  return new Pool(script, { module, pages: memoryPages(tables), tableBytes: tables, seconds: SECONDS });
}

/** @type {Promise<Pool> | undefined} */
let loading;

/** After a failure, the next call downloads again. */
function loaded() {
  loading ??= load().catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

// The service worker comes last, so that it finds the files in the browser's cache. Plain http has none, and a browser
// may refuse one. Only a reload with no network needs it, and a question reports a failed download.
loaded()
  .then(() => navigator.serviceWorker?.register(new URL("service-worker.js", import.meta.url)))
  .catch(() => {});

/** @type {import("../page/backend.js").Backend} */
export const backend = {
  isInBrowser: true,

  async *send(command, fields, signal, isUnhurried) {
    /** @type {object[]} */
    const lines = [];
    let wake = () => {};
    /** @param {object} line */
    const hear = (line) => {
      lines.push(line);
      wake();
    };
    const question = { command, body: JSON.stringify(fields), seconds: isUnhurried ? Infinity : SECONDS, hear };
    const asked = loaded().then((pool) => {
      if (!signal?.aborted) pool.ask(question);
      return pool;
    });
    asked.catch((error) => hear(fault(String(error))));
    const cancel = () => {
      asked.then((pool) => pool.cancel(question)).catch(() => {});
      wake();
    };
    signal?.addEventListener("abort", cancel);
    try {
      for (;;) {
        signal?.throwIfAborted();
        const line = lines.shift();
        if (!line) await new Promise((resolve) => (wake = () => resolve(null)));
        else {
          yield line;
          if (isLast(line)) return;
        }
      }
    } finally {
      signal?.removeEventListener("abort", cancel);
      cancel();
    }
  },
};
