// The static site, against the native program. harness.js says how to name the site, the program and the browser.

import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { siteFiles } from "../site/files.js";
import { writeSite } from "../site/folder.js";
import { SITE, launch, serve } from "./harness.js";
import { readSite, startHost } from "./host.js";

const skip = !SITE && "SITE names no folder";

const on = (board, army, more = {}) => ({ board, army, ...more });
const QUEENS = ["count", on("8x8", "8 queens")];
const NINETY_TWO = [{ answer: { count: "92" }, views: [] }, { done: true }];
const ENDLESS = ["count", on("24x24", "24 queens")];

/** Every command and engine, numbers past 32 and 64 bits, the orders that links pin, and refusals. */
const REQUESTS = [
  ...["reference", "sweep", "ranked", "frontier", "rows", "search", "bound"].map((engine) => [
    "count",
    on("5x6", "4 queens", { engine }),
  ]),
  ...["sweep", "ranked", "frontier"].map((engine) => ["poly", on("12x12", "kings", { engine })]),
  ["poly", on("30x30", "bishops", { engine: "lines" })],
  ["count", on("12x12", "12 queens", { distinct: true })],
  ["count", on("torus:8x8", "knights")],
  ["count", on("2x40", "3 queens", { engine: "rows" })],
  ["count", on("60000x60000", "3 queens")],
  ["count", on("1000x1000", "4 knights")],
  ["count", on("nxn", "n rook+king", { n: "18..20" })],
  ["count", on("hexagon:3", "kings", { rule: "cover" })],
  ["count", on("4x4", "4 rooks", { weights: "1000000000000 2 3 4/5 6 7 8/1 2 3 4/5 6 7 99999999999" })],
  ["count", on("8x8", "4294967297 kings")],
  ["poly", on("5x5", "rooks bishops")],
  ["symmetry", on("7x7", "7 queens")],
  ["max", on("10x10", "knights", { views: ["text", "chart"] })],
  ["max", on("6x6", "k white queens k black queens")],
  ["min", on("8x8", "queens")],
  ["min", on("9x9", "knights", { "no-count": true })],
  ["coverage", on("6x6", "2 queens")],
  ["list", on("8x8", "8 queens", { distinct: true, views: ["svg", "squares"] })],
  ["list", on("40x40", "40 queens", { limit: 2 })],
  ["list", on("6x6", "3 queens", { rule: "cover", limit: 12 })],
  ...[
    on("10x10", "10 queens"),
    on("10x10", "kings"),
    on("12x12", "14 bishops"),
    on("6x6", "3 rooks 4 knights", { distinct: true }),
    on("5x5", "kings", { rule: "cover" }),
  ].map((problem) => ["list", { ...problem, sample: 6, seed: "12345678901" }]),
  ["check", { board: "Q3/4/1Q2/3Q" }],
  ["explain", on("2x3", "rooks bishops", { views: ["text", "svg"] })],
  ["formula", on("nxn", "3 queens", { views: ["text"] })],
  ["formula", on("3xn", "kings")],
  ["formula", on("nxn", "2 knights", { n: "5000000000" })],
  ["types", { piece: "queen", riders: 4 }],
  ["types", { piece: "queen", record: "0,0 1,2 1000000000,7", views: ["svg"] }],
  ["export", on("3x3", "3 queens")],
  ["show", on("..#/.../@..", "2 knights", { views: ["chart"] })],
  ["pieces", {}],
  ["count", on("8x8", "8 queenz ♛")],
  ["count", on("8x8", "8 queens", { memory: "8G" })],
  ["count", on("2000x2000", "kings")],
  ["count", on("50x50", "kings")],
  ["nonsense", {}],
];

/** The replies of `bezzel serve` under a browser's limits, without their progress. */
async function nativeReplies() {
  const { address, stop } = await serve(["--threads", "1", "--memory", "512M"], { BEZZEL_SIMD: "portable" });
  try {
    const replies = [];
    for (const [command, fields] of REQUESTS) {
      const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(fields) };
      const lines = (await (await fetch(`${address}api/${command}`, request)).text()).trim().split("\n");
      replies.push(lines.map((line) => JSON.parse(line)).filter((line) => !("progress" in line)));
    }
    return replies;
  } finally {
    stop();
  }
}

/** Runs in the page before its scripts. It fixes the device's memory, lists the workers, and can change their messages. */
function instrument(changes) {
  Object.defineProperty(navigator, "deviceMemory", { value: 4 });
  if (changes.hasNoServiceWorker) delete Navigator.prototype.serviceWorker;
  Object.assign(window, { changes, workers: new Set(), violations: [] });
  addEventListener("securitypolicyviolation", ({ blockedURI }) => window.violations.push(blockedURI));
  window.Worker = class extends Worker {
    postMessage(message) {
      window.workers.add(Object.assign(this, { body: message.body }));
      super.postMessage({ ...message, ...window.changes["module" in message ? "setup" : "job"] });
    }
    terminate() {
      window.workers.delete(this);
      super.terminate();
    }
  };
}

/** The lines of a reply, without its progress. */
const ask = (page, request) =>
  page.evaluate(async ([command, fields]) => {
    const { backend } = await import(new URL("backend.js", location.href));
    const lines = [];
    for await (const line of backend.send(command, fields)) if (!("progress" in line)) lines.push(line);
    return lines;
  }, request);

/** How many workers that are alive have had this request last. */
const workersOn = (page, [, fields]) =>
  page.evaluate((body) => [...window.workers].filter((worker) => worker.body === body).length, JSON.stringify(fields));

/** Asks until the page says yes, for at most a minute. */
async function until(page, condition) {
  for (let tries = 0; !(await page.evaluate(condition).catch(() => false)); tries++) {
    assert.ok(tries < 600, `never true: ${condition}`);
    await new Promise((resume) => setTimeout(resume, 100));
  }
}

function assertBudgetError([{ error }], field) {
  assert.equal(error.sort, "budget");
  assert.deepEqual(error.parts.mend[1], { field, value: null });
}

test("the site is under 2 MB compressed", { skip }, () => {
  const bytes = [...readSite(SITE).values()].reduce((sum, file) => sum + gzipSync(file).length, 0);
  assert.ok(bytes < 2_000_000, `${bytes} bytes`);
});

test("a build replaces and removes only what an earlier build wrote", (context) => {
  const folder = mkdtempSync(join(tmpdir(), "bezzel-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const build = (files) => writeSite(folder, new Map(Object.entries(files)));
  writeFileSync(join(folder, "notes.txt"), "mine");
  build({ "index.html": "1", "old.js": "1", "edited.js": "1" });
  writeFileSync(join(folder, "edited.js"), "mine");
  build({ "index.html": "2" });
  assert.deepEqual(readdirSync(folder).sort(), ["bezzel-site.json", "edited.js", "index.html", "notes.txt"]);
  assert.throws(() => build({ "new.js": "3", "notes.txt": "3" }), /would overwrite notes\.txt/);
  assert.equal(readFileSync(join(folder, "notes.txt"), "utf8"), "mine");
  assert.ok(!existsSync(join(folder, "new.js")));
});

describe("the site in a browser", { skip, timeout: 300_000 }, () => {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser.close());

  /** Each test has a host of its own, and so its own service worker and caches. */
  async function open(context, changes = {}) {
    const [page, host] = [await browser.newPage(), await startHost(SITE)];
    context.after(() => page.close().finally(host.stop));
    await page.addInitScript(instrument, changes);
    await page.goto(host.address);
    return { host, page };
  }

  test("gives the native program's lines, and asks for nothing outside its folder", async (context) => {
    const { host, page } = await open(context);
    const replies = await nativeReplies();
    for (const [index, request] of REQUESTS.entries()) {
      assert.deepEqual([request, await ask(page, request)], [request, replies[index]]);
    }
    assert.deepEqual([host.strays, await page.evaluate(() => window.violations)], [[], []]);
    const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
    assert.deepEqual(
      fetched.filter((address) => !address.startsWith(host.address) && !address.startsWith("blob:")),
      [],
    );
  });

  test("has a policy that bars another site", async (context) => {
    const { page } = await open(context);
    const other = await startHost(SITE);
    context.after(other.stop);
    await page.evaluate((address) => fetch(`${address}x`, { mode: "no-cors" }).catch(() => {}), other.address);
    assert.deepEqual(other.strays, []);
  });

  test("tells progress, answers beside long work, and ends that work when it is cancelled", async (context) => {
    const { page } = await open(context);
    const shares = await page.evaluate(async ([command, fields]) => {
      const { backend } = await import(new URL("backend.js", location.href));
      window.controller = new AbortController();
      const replies = [false, true].map((isUnhurried) =>
        backend.send(command, fields, window.controller.signal, isUnhurried),
      );
      const firsts = await Promise.all(replies.map((reply) => reply.next()));
      const drain = async (reply) => {
        for await (const line of reply) if (!("progress" in line)) return line;
      };
      window.endings = Promise.all(replies.map((reply) => drain(reply).catch((error) => error.name)));
      return firsts.map(({ value }) => value.progress);
    }, ENDLESS);
    assert.ok(shares.every((share) => share >= 0 && share < 1));
    assert.deepEqual(await ask(page, QUEENS), NINETY_TWO);
    assert.equal(await workersOn(page, ENDLESS), 2);
    const endings = await page.evaluate(() => window.controller.abort() ?? window.endings);
    assert.deepEqual(endings, ["AbortError", "AbortError"]);
    assert.equal(await workersOn(page, ENDLESS), 0);
    assert.deepEqual(await ask(page, QUEENS), NINETY_TWO);
  });

  test("stops at its time limit, even if the work takes no notice", async (context) => {
    const { page } = await open(context, { job: { seconds: 0.3 } });
    assertBudgetError(await ask(page, ENDLESS), "timeout");
    await page.evaluate(() => {
      const wait = setTimeout;
      window.changes = { job: { seconds: Infinity } };
      window.setTimeout = (action, time) => wait(action, Math.min(time, 300));
      window.restore = () => (window.setTimeout = wait);
    });
    assertBudgetError(await ask(page, ENDLESS), "timeout");
    await page.evaluate(() => void window.restore());
    assert.deepEqual(await ask(page, QUEENS), NINETY_TWO);
  });

  test("says that memory has run out when an allocation fails, and goes on", async (context) => {
    const { page } = await open(context, { setup: { pages: { initial: 160, maximum: 320 } } });
    for (const request of [on("900x900", "kings"), on("28x28", "kings")]) {
      assertBudgetError(await ask(page, ["count", request]), "memory");
      assert.deepEqual(await ask(page, QUEENS), NINETY_TWO);
    }
  });

  test("reports a panic as a fault, and goes on", async (context) => {
    const { page } = await open(context, { setup: { seconds: -1 } });
    const [{ error }] = await ask(page, QUEENS);
    assert.equal(error.sort, "fault");
    assert.match(error.cause, /panicked/);
    await page.evaluate(() => (window.changes = {}));
    await ask(page, QUEENS);
    assert.deepEqual(await ask(page, QUEENS), NINETY_TWO);
  });

  test("ends a worker that has grown", async (context) => {
    const { page } = await open(context);
    const large = ["list", on("500x500", "3 kings", { limit: 1 })];
    assert.deepEqual((await ask(page, large)).at(-1), { done: true });
    assert.equal(await workersOn(page, large), 0);
  });

  test("starts new workers with no network and no service worker", async (context) => {
    const { host, page } = await open(context, { hasNoServiceWorker: true });
    await ask(page, QUEENS);
    host.files = undefined;
    const replies = await Promise.all(Array.from({ length: 8 }, () => ask(page, QUEENS)));
    assert.deepEqual(replies, Array(8).fill(NINETY_TWO));
  });

  test("reloads with no network, and moves to a new build only when it has all of it", async (context) => {
    const { host, page } = await open(context);
    const old = host.files.get("bezzel.wasm");
    const wasmBytes = () => page.evaluate(async () => (await (await fetch("bezzel.wasm")).arrayBuffer()).byteLength);
    const reloadOffline = async () => {
      host.files = undefined;
      await page.reload();
      assert.deepEqual(await ask(page, QUEENS), NINETY_TWO);
    };
    /** Whether a new service worker has been installed. */
    const update = async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      while (installing?.state === "installing") await new Promise((changed) => (installing.onstatechange = changed));
      return installing?.state !== "redundant";
    };
    await until(page, async () => (await navigator.serviceWorker.ready).active.state === "activated");
    await page.evaluate(() => caches.open("another site's").then(() => {}));
    await reloadOffline();

    // An empty custom section makes another module that works alike.
    const wasm = Buffer.concat([old, Buffer.from([0, 1, 0])]);
    host.files = siteFiles(wasm).set("bezzel.wasm", old);
    await until(page, `(${update})().then((isInstalled) => !isInstalled)`);
    await reloadOffline();
    assert.equal(await wasmBytes(), old.length);

    host.files = siteFiles(wasm);
    await until(page, update);
    await until(page, async () => {
      const wholes = (await caches.keys()).map((cacheName) => caches.match("./?whole", { cacheName }));
      return (await Promise.all(wholes)).filter(Boolean).length === 2;
    });
    assert.equal(await wasmBytes(), old.length);
    await reloadOffline();
    assert.equal(await wasmBytes(), wasm.length);
    await reloadOffline();
    await until(page, async () => (await caches.keys()).length === 2 && (await caches.has("another site's")));
  });
});
