// A Web Worker that answers one request after another. It imports nothing, so that it can start with no network.

/** @import {Job, Report, Setup} from "./pool.js" */

/** How long a worker runs, at least, between two turns of its event loop. */
const PAUSE_PERIOD_MS = 50;

/** Promise integration, by which WebAssembly can wait for a promise. Not every browser has it. */
const { Suspending, promising } = /** @type {any} */ (WebAssembly);

/** @param {Report} message */
const report = (message) => postMessage(message);

/** @type {WebAssembly.Memory} */
let memory;
/** @type {(job: Job) => Promise<void>} */
let answer;
/** The part of the request that the module has not read. */
let unread = new Uint8Array();
/** @type {(text: string) => void} */
let hear;
/** @type {string | undefined} */
let panic;
let lastPause = 0;

/** @type {(start: number, length: number) => Uint8Array} */
const bytesAt = (start, length) => new Uint8Array(memory.buffer, start >>> 0, length);
/** @type {(start: number, length: number) => string} */
const textAt = (start, length) => new TextDecoder().decode(bytesAt(start, length));

/**
 * Chromium lets a terminated worker run for two more seconds, unless it returns to its event loop. So where the module
 * can wait, it does that when it sends a line, and lines of progress come five times a second.
 * @type {(start: number, length: number) => Promise<void> | undefined}
 */
function send(start, length) {
  hear(textAt(start, length));
  if (!Suspending || performance.now() - lastPause < PAUSE_PERIOD_MS) return;
  lastPause = performance.now();
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resume) => (port1.onmessage = () => resume(port1.close())));
}

/** @param {Setup} setup */
async function start({ module, pages, tableBytes, seconds }) {
  memory = new WebAssembly.Memory(pages);
  /** @type {Record<string, (start: number, length: number) => unknown>} */
  const bezzel = {
    now: () => performance.now(),
    receive(start, length) {
      bytesAt(start, length).set(unread.subarray(0, length));
      unread = unread.subarray(length);
    },
    send: Suspending ? new Suspending(send) : send,
    report_panic: (start, length) => (panic = textAt(start, length)),
  };
  const { exports } = await WebAssembly.instantiate(module, { env: { memory }, bezzel });
  /** @type {(name: string, ...numbers: number[]) => Promise<void>} */
  const call = async (name, ...numbers) => (promising?.(exports[name]) ?? exports[name])(...numbers);

  /** @type {object[]} */
  const errors = [];
  hear = (line) => errors.push(JSON.parse(line));
  await call("prepare", seconds, tableBytes);
  hear = (line) => report({ line, heldBytes: memory.buffer.byteLength });
  answer = async ({ command, body, seconds }) => {
    const encoder = new TextEncoder();
    unread = encoder.encode(command + body);
    const commandLength = encoder.encode(command).length;
    lastPause = performance.now();
    await call("answer", commandLength, unread.length - commandLength, seconds, tableBytes);
  };
  report({ ready: { outOfTime: errors[0], outOfMemory: errors[1] } });
}

/**
 * Without a panic, safe Rust traps only when an allocation fails or its stack overflows. The browser's own stack and
 * memory end in a `RangeError`, or in Firefox an `InternalError`.
 * @param {Error} error
 */
function fail(error) {
  const isOutOfMemory = panic === undefined && ["RuntimeError", "RangeError", "InternalError"].includes(error.name);
  report({ failure: { isOutOfMemory, cause: panic ?? String(error) } });
}

// The next job may come while the module waits in its last `send`.
let work = Promise.resolve();
onmessage = ({ data }) => (work = work.then(() => ("module" in data ? start(data) : answer(data))).catch(fail));
