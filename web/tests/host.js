// A poor web host for the static site: it serves under a path, lets nothing be cached, and has no type for WebAssembly.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";

const PATH = "/school/maths%20club/";
const TYPES = { html: "text/html", js: "text/javascript", css: "text/css", svg: "image/svg+xml" };

/** The contents of each file that a build wrote. */
export function readSite(folder) {
  const names = Object.keys(JSON.parse(readFileSync(join(folder, "bezzel-site.json"))));
  return new Map(names.map((name) => [name, readFileSync(join(folder, name))]));
}

/** A test may change the host's `files`. With none it drops connections. `strays` lists the requests for other files. */
export async function startHost(folder) {
  const host = { files: readSite(folder), strays: [] };
  const server = createServer(({ url, socket }, response) => {
    if (!host.files) return socket.destroy();
    const name = url.slice(PATH.length) || "index.html";
    const file = url.startsWith(PATH) && host.files.get(name);
    if (!file) host.strays.push(url);
    const type = TYPES[name.split(".").pop()] ?? "text/plain";
    response.writeHead(file ? 200 : 404, { "content-type": type, "cache-control": "no-store" }).end(file || "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  return Object.assign(host, { address: `http://127.0.0.1:${server.address().port}${PATH}`, stop });
}
