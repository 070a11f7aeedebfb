// The fields of a request that have a control on the page. The library declares them, in src/request/fields.rs.

/** The fields that limit where pieces stand, and how many. */
export const QUOTAS = ["per-row", "per-column", "per-diagonal", "per-line", "quota", "clue", "only"];
/** The fields that may be given more than once. Their controls take an entry on each line, or after each `;`. */
export const LISTS = ["quota", "clue"];
/** The numbers that other fields may use. */
export const SIZES = ["n", "m"];
/** The fields that say which cells the board has. */
export const BOARD = ["board", "legend", "cells", "from", "close", "invert"];
/** The texts that state a problem. */
export const PROBLEM = [
  "board",
  "army",
  ...SIZES,
  "rule",
  "given",
  "legend",
  "cells",
  "from",
  "close",
  "targets",
  "regions",
  "per-region",
  ...QUOTAS,
  "weights",
  "fixed",
  "group",
];
/** The check boxes that state a problem. */
export const SWITCHES = ["opposite-bishops", "invert", "walls", "no-blocking"];

/** The id of each field's control, which is also its name in a link. */
export const CONTROLS = new Map([
  ...[...PROBLEM, ...SWITCHES].map((name) => /** @type {const} */ ([name, name])),
  ["piece", "lines"],
  ["record", "points"],
]);

/** The fields that the server sets for every answer, from its own flags. */
export const SERVER_LIMITS = ["timeout", "memory", "threads"];
