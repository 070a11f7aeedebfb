// Keeps every file of one build, and serves only those, so that the site opens with no network and builds never mix.

/** The build's name, and the hash of each of its files. `files.js` fills them in. */
const BUILD = { name: "", hashes: {} };

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
/** All the sites of a host share its caches, so a name says which folder it belongs to. */
const PREFIX = `bezzel ${scope} `;
const CACHE = PREFIX + BUILD.name;

/** Fails unless each file has its hash, so a build that is half uploaded is tried again at the next visit. */
async function keepFiles() {
  const cache = await caches.open(CACHE);
  const keep = async (/** @type {[string, string]} */ [name, integrity]) => {
    const response = await fetch(new URL(name, scope), { cache: "no-cache", integrity });
    // A copy forgets any redirection, which a browser would refuse in the reply to a navigation.
    await cache.put(new URL(name, scope), new Response(response.body, { headers: response.headers }));
  };
  await Promise.all(Object.entries(BUILD.hashes).map(keep));
}

async function deleteOtherBuilds() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
}

/** @type {Client | undefined} The page that has asked for this build, and is told when to reload. */
let asker;

/** Takes over from the old build, unless another open page may still need its files. */
async function activateIfAlone() {
  const pages = (await worker.clients.matchAll({ includeUncontrolled: true })).filter(({ url }) => isPage(url));
  if (pages.length !== 1) return;
  asker = pages[0];
  await worker.skipWaiting();
}

/** The name of the build's file at an address, if there is one. @param {string} address */
function fileAt(address) {
  const path = address.split(/[?#]/)[0];
  const name = path.slice(scope.length) || "index.html";
  return path.startsWith(scope) && Object.hasOwn(BUILD.hashes, name) ? name : undefined;
}

/** @param {string} address */
const isPage = (address) => fileAt(address) === "index.html";

worker.addEventListener("install", (event) => event.waitUntil(keepFiles()));
worker.addEventListener("message", (event) => event.data === "activate" && event.waitUntil(activateIfAlone()));
worker.addEventListener("activate", (event) =>
  event.waitUntil(deleteOtherBuilds().then(() => asker?.postMessage("activated"))),
);
worker.addEventListener("fetch", (event) => {
  const name = event.request.method === "GET" && fileAt(event.request.url);
  if (!name) return;
  const kept = caches.match(new URL(name, scope), { cacheName: CACHE, ignoreVary: true });
  event.respondWith(kept.then((response) => response ?? fetch(event.request)));
});
