// Every request that the page may send. visit.js reports any other as a fault, in every test, and
// requests.test.js checks that the server accepts all of these.

import { BOARD, PROBLEM, SIZES, SWITCHES } from "../page/fields.js";

const ON_A_BOARD = [...PROBLEM, ...SWITCHES].filter((name) => name !== "group");
const UP_TO_SYMMETRY = [...ON_A_BOARD, "group", "distinct"];

/** Each command, with the fields that may go with it. */
export const REQUESTS = {
  show: [...ON_A_BOARD, "views"],
  count: [...UP_TO_SYMMETRY, "by-square", "views"],
  list: [...UP_TO_SYMMETRY, "limit", "sample", "seed", "views"],
  max: [...ON_A_BOARD, "no-count", "views"],
  min: [...ON_A_BOARD, "no-count", "views"],
  coverage: [...ON_A_BOARD.filter((name) => name !== "weights"), "occupied", "least", "safe", "no-count", "views"],
  check: [...ON_A_BOARD, "views"],
  compose: [...ON_A_BOARD.filter((name) => name !== "weights"), "seed", "fewest", "views"],
  rooks: [...BOARD, ...SIZES, "q"],
  poly: [...ON_A_BOARD, "views"],
  explain: [...ON_A_BOARD, "cell", "worksheet", "views"],
  formula: [
    ...ON_A_BOARD.filter((name) => !["n", "regions", "per-region", "weights"].includes(name)),
    ...["residues", "coefficients", "views"],
  ],
  types: ["piece", "record", "riders", "spaces", "problem-spaces", "views"],
};

export const PAIRS = Object.entries(REQUESTS).flatMap(([command, names]) => names.map((name) => `${command} ${name}`));
