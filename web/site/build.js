// `npm run site -- FOLDER` makes the static site. With `--wasm FILE` it takes an earlier build's module, and runs no Cargo.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { compile } from "./compile.js";
import { siteFiles } from "./files.js";
import { writeSite } from "./folder.js";

/** npm runs a script in `web`, and says where the user was. @param {string} path */
const asTyped = (path) => resolve(process.env.INIT_CWD ?? ".", path);

try {
  const { values, positionals } = parseArgs({ options: { wasm: { type: "string" } }, allowPositionals: true });
  if (positionals.length !== 1) throw new Error("name one folder: npm run site -- FOLDER [--wasm FILE]");
  const folder = asTyped(positionals[0]);
  writeSite(folder, siteFiles(values.wasm ? readFileSync(asTyped(values.wasm)) : compile()));
  console.log(`The site is in ${folder}`);
} catch (error) {
  console.error(`error: ${/** @type {Error} */ (error).message}`);
  process.exitCode = 1;
}
