// Adds a piece to the text of an army, or takes one out, and leaves the rest as it was typed.

/** A word runs on over the comma of a move, as in `leaper:1,3`, and over a `+`. */
const WORD = String.raw`(?:\s*\+\s*|(?<=[:(]\s*-?\d+)\s*,\s*|[^\s,])+`;
const ARITHMETIC = String.raw`(?:[\d.+\-*/^()]|[nk](?![a-z]))`;
/** One entry of an army. The groups are the separator before it, its number and colour, and its piece. */
const ENTRY = new RegExp(
  String.raw`([\s,]*)((?:(?:${ARITHMETIC}+|[Mm](?:ax|in|AX|IN)|[Ww](?:hite|HITE)|[Bb](?:lack|LACK))\s+|${ARITHMETIC}+(?=[a-z]))*)(${WORD})`,
  "g",
);

/** @type {Record<string, string | undefined>} */
const LETTERS = { kings: "K", queens: "Q", rooks: "R", bishops: "B", knights: "N", pawns: "P" };
const OFFICERS = "KQRRBBNN";

/** If a word lists pieces by their capitals, as `2R3B` and `KQRR` do, these capitals. @param {string} word */
const capitals = (word) => (/^officers$/i.test(word) ? OFFICERS : word.match(/^(?:[\d.+\-*/^()nk]*[KQRBNP])+$/)?.[0]);

/**
 * What is left of a word once this piece is taken out of it.
 * @param {string} word
 * @param {string} piece In the plural.
 */
function remainder(word, piece) {
  const [letters, letter] = [capitals(word), LETTERS[piece]];
  if (!letter || !letters?.includes(letter)) return new RegExp(`^${piece}?$`, "i").test(word) ? "" : word;
  return letters.replace(new RegExp(`[^A-Z]*${letter}`, "g"), "").replace(/^[A-Z]$/, "1$&");
}

/**
 * The entries of an army for this piece, in any colour. From a word of capitals such as `2R3B`, only the piece's
 * own part is given. A compound such as `rook+king` is another piece.
 * @param {string} army
 * @param {string} piece
 */
export function entriesOf(army, piece) {
  return [...army.matchAll(ENTRY)].flatMap(([, , number, word]) => {
    const [rest, letter] = [remainder(word, piece), LETTERS[piece]];
    if (rest === word) return [];
    if (!rest) return [number + word];
    const own = capitals(word)?.match(new RegExp(`[^A-Z]*${letter}`, "g")) ?? [];
    return [number + (own[0] === letter ? `${own.length}${letter}` : own.join(""))];
  });
}

/**
 * The army without its entries for this piece.
 * @param {string} army
 * @param {string} piece
 */
export function without(army, piece) {
  const rest = army.replace(ENTRY, (_, separator, number, word) => {
    const left = remainder(word, piece);
    return left && separator + number + left;
  });
  return rest.replace(/^[\s,]+/, "");
}

/**
 * The army with one more entry. The library refuses capitals beside a name that has no number, so a comma goes
 * between them.
 * @param {string} army
 * @param {string} entry
 */
export function including(army, entry) {
  if (!army.trim()) return entry;
  const needsComma = [army, entry].some((text) => capitals(text.trim().split(/\s+/).at(-1) ?? ""));
  return `${army.trimEnd()}${needsComma && !army.trimEnd().endsWith(",") ? "," : ""} ${entry}`;
}
