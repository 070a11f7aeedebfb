// The menu of examples.

/** @type {Record<string, Record<string, import("./state.js").State>>} */
export const EXAMPLES = {
  Queens: {
    "The eight queens": {},
    "Completing a position": { given: "Qb4,Qd5" },
    "Where the queens stand": { tab: "squares" },
    "Five queens cover the board": { army: "5 queens", rule: "cover" },
    "Queens on a torus": { board: "torus:7x7", army: "7 queens", gallery: "all" },
    "Peaceable armies": { board: "5x5", army: "4 white queens 4 black queens", rule: "colour-peace" },
    "A formula for three queens": { board: "nxn", army: "3 queens", tab: "formula" },
  },
  "Rooks and bishops": {
    "Rooks and bishops on 2×3": { board: "2x3", army: "rooks bishops", tab: "polynomial" },
    "Cell decomposition": { board: "..#/...", army: "rooks bishops", tab: "decomposition" },
    Satins: { board: "4x4", army: "4 rooks" },
    Derangements: { board: "nxn", army: "n rooks", n: "6", close: "row = col", gallery: "random" },
    "Stirling numbers": { board: "staircase:6", army: "rooks", tab: "polynomial" },
    "A Ferrers board": { board: "ferrers:1,2,2,4", army: "rooks", tab: "polynomial", q: "1" },
    "Rooks among walls": { board: "....../.@..@./....../..@.../....@./@.....", army: "9 rooks" },
  },
  Puzzles: {
    "The eight officers": { army: "officers", "opposite-bishops": "yes" },
    "One in each region": { board: "6x6", army: "6 rook+king", regions: "DDBFFF/DEBFFF/EEBFFF/BBBFFF/BBBAAA/BCCCCC" },
    "Light up, with clues": {
      board: "..@../...../@.@.@/...../..@..",
      army: "rooks",
      rule: "peace,cover",
      clue: "c5: 3; c3: 4; a3: 3",
    },
    "No three in a line": { board: "5x5", army: "10 blockers", "per-line": "..2" },
    "An assignment problem": { board: "3x3", army: "3 rooks", weights: "4,1,3/2,0,5/3,2,2" },
    "Check your own eight queens": { given: "Qa1,Qb3,Qd4", tab: "check" },
  },
  "Other boards and pieces": {
    "Rooks on a hexagon": { board: "hexagon:4", army: "7 rooks" },
    "Queens in a cube": { board: "3x3x3", army: "4 queens" },
    "All kings": { board: "12x12", army: "kings", gallery: "random" },
    "Kings on a strip": { board: "3xn", army: "kings", tab: "formula" },
    Amazons: { board: "10x10", army: "10 amazons" },
    "Kings on a Möbius strip": { board: "mobius:3x8", army: "6 kings" },
  },
  Riders: {
    "Three queens": { view: "riders" },
    "Four nightriders": { view: "riders", lines: "1,2 2,1 2,-1 1,-2", points: "-5,-2 1,5 6,-3 -1,-6" },
  },
};
