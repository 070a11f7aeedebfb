// Keeps each build of the site in a cache of its own, so that the page opens with no network. A page opens on the newest
// build that is whole, and is *pinned* to it for as long as it is open, so builds never mix. The worker of an older build
// serves a newer one just as well, so this worker need not hurry to take over.

/** The hash of each file of this build. `files.js` fills them in. */
const HASHES = {};

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
/** All the sites of a host share its caches, so a name says which folder it belongs to. */
const PREFIX = `bezzel ${scope} `;
/** Empty entries in a build's cache: one says that it is whole, and one for each page says that it is pinned. */
const [WHOLE, PIN] = [`${scope}?whole`, `${scope}?pin=`];

/** Fails unless each file has its hash, so a build that is half uploaded is tried again at the next visit. */
async function keepBuild() {
  const name = PREFIX + crypto.randomUUID();
  const cache = await caches.open(name);
  const keep = async (/** @type {[string, string]} */ [file, integrity]) => {
    const response = await fetch(new URL(file, scope), { cache: "no-cache", integrity });
    // A copy forgets any redirection, which a browser would refuse in the reply to a navigation.
    await cache.put(new URL(file, scope), new Response(response.body, { headers: response.headers }));
  };
  try {
    await Promise.all(Object.entries(HASHES).map(keep));
    await cache.put(WHOLE, new Response());
  } catch (error) {
    await caches.delete(name);
    throw error;
  }
}

/** The names of the caches, oldest first. */
const builds = async () => (await caches.keys()).filter((name) => name.startsWith(PREFIX));

/** The newest build that has this entry. @param {string} entry */
async function buildWith(entry) {
  for (const cacheName of (await builds()).reverse()) if (await caches.match(entry, { cacheName })) return cacheName;
}

/**
 * Drops the pins of the pages that have closed, and each older build that has no pin left.
 * @param {string} current
 * @param {string} opening The pin of the page that is opening, which Firefox does not yet count as a client.
 */
async function deleteUnused(current, opening) {
  const names = await builds();
  for (const name of names.slice(0, names.indexOf(current) + 1)) {
    const cache = await caches.open(name);
    let isUsed = name === current;
    for (const pin of (await cache.keys()).filter(({ url }) => url.startsWith(PIN) && url !== opening)) {
      if (await worker.clients.get(decodeURIComponent(pin.url.slice(PIN.length)))) isUsed = true;
      else await cache.delete(pin);
    }
    if (!isUsed) await caches.delete(name);
  }
}

/** @type {(event: FetchEvent, file: string) => Promise<Response>} */
async function serve(event, file) {
  const isOpening = event.request.mode === "navigate";
  const pin = PIN + encodeURIComponent(isOpening ? event.resultingClientId : event.clientId);
  const cacheName = (!isOpening && (await buildWith(pin))) || (await buildWith(WHOLE));
  if (cacheName && isOpening) {
    // A disk that is full must not keep the page from opening.
    await (await caches.open(cacheName)).put(pin, new Response()).catch(() => {});
    event.waitUntil(deleteUnused(cacheName, pin));
  }
  const kept = cacheName && (await caches.match(new URL(file, scope), { cacheName, ignoreVary: true }));
  return kept || fetch(event.request);
}

worker.addEventListener("install", (event) => event.waitUntil(keepBuild()));
worker.addEventListener("fetch", (event) => {
  const { method, url, mode } = event.request;
  const file = url.split(/[?#]/)[0].slice(scope.length) || "index.html";
  // The folder may hold other pages, which are left to the network.
  const isOwn = method === "GET" && url.startsWith(scope) && (mode !== "navigate" || file === "index.html");
  if (isOwn) event.respondWith(serve(event, file));
});
