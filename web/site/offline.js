// Has the service worker keep the site's files, and moves to a new build once all of it has been kept.

/**
 * Plain http has no service workers, and a browser may refuse them. The page then works until it is closed.
 * @param {Promise<unknown>} loaded The service worker waits for this, so that it finds the files in the browser's cache.
 */
export async function keepOffline(loaded) {
  try {
    const workers = navigator.serviceWorker;
    const waiting = workers.controller && (await workers.getRegistration())?.waiting;
    if (waiting) {
      // The page has only just opened and its address holds the problem, so a reload loses nothing.
      workers.addEventListener("message", ({ data }) => data === "activated" && location.reload());
      workers.startMessages();
      waiting.postMessage("activate");
    }
    await loaded;
    await workers.register(new URL("service-worker.js", import.meta.url));
  } catch {
    // Only a reload with no network needs the service worker.
  }
}
