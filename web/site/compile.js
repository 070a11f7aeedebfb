// Compiles the crate in `wasm` with Cargo.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { fileURLToPath } from "node:url";
import { INITIAL_BYTES, STACK_BYTES } from "./limits.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const FLAGS = [
  "-Ctarget-feature=+simd128",
  // The level "z" alone inlines too little, and costs a third of the speed. This is about as fast as "s", and 10% smaller.
  "-Cllvm-args=--inline-threshold=55",
  // The worker makes the memory, so that its maximum can suit the device.
  "-Clink-arg=--import-memory",
  `-Clink-arg=--initial-memory=${INITIAL_BYTES}`,
  // With the stack at the lowest addresses, its overflow is a trap, and overwrites no data.
  "-Clink-arg=--stack-first",
  `-Clink-arg=-zstack-size=${STACK_BYTES}`,
  "-Clink-arg=--compress-relocations",
  // Panic messages name source files, and a published file should not name the user.
  `--remap-path-prefix=${homedir()}=~`,
];

/** The bytes of the module. Cargo prints its own progress and errors. */
export function compile() {
  const what = ["--package", "bezzel-wasm", "--target", "wasm32-unknown-unknown", "--profile", "site"];
  const messages = execFileSync("cargo", ["build", "--locked", ...what, "--message-format=json-render-diagnostics"], {
    cwd: ROOT,
    env: { ...process.env, CARGO_ENCODED_RUSTFLAGS: FLAGS.join("\x1f") },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
  });
  const built = messages
    .trim()
    .split("\n")
    .flatMap((/** @type {string} */ line) => JSON.parse(line).filenames ?? []);
  return readFileSync(built.find((/** @type {string} */ file) => file.endsWith(".wasm")));
}
