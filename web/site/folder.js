// Writes a site into a folder that may hold other files. It replaces or removes only what an earlier build wrote.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** The file that lists what a build wrote, with a hash of each. */
const MANIFEST = "bezzel-site.json";

/** @typedef {Map<string, string | Uint8Array>} Files The contents of each file, by its path in the site. */

/** In the form of subresource integrity. @param {string | Uint8Array} contents */
const hash = (contents) => `sha256-${createHash("sha256").update(contents).digest("base64")}`;

/** @param {Files} files */
export const hashes = (files) => Object.fromEntries([...files].map(([name, contents]) => [name, hash(contents)]));

/**
 * Throws before it writes anything, if a file in the way is not as a build left it.
 * @param {string} folder
 * @param {Files} files
 */
export function writeSite(folder, files) {
  const manifest = join(folder, MANIFEST);
  const old = existsSync(manifest) ? JSON.parse(readFileSync(manifest, "utf8")) : {};
  const fresh = hashes(files);
  /** @param {string} name */
  const present = (name) => existsSync(join(folder, name)) && hash(readFileSync(join(folder, name)));
  const foreign = [...files.keys()].filter((name) => ![false, old[name], fresh[name]].includes(present(name)));
  if (foreign.length > 0) {
    throw new Error(`this would overwrite ${foreign.join(", ")} in ${folder}; move them, or name another folder`);
  }
  for (const name of Object.keys(old)) {
    if (!files.has(name) && present(name) === old[name]) rmSync(join(folder, name));
  }
  for (const [name, contents] of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  writeFileSync(manifest, JSON.stringify(fresh, null, 2) + "\n");
}
