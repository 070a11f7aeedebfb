// The most, the fewest and the polynomial must let some number in the army vary. Each way to do that is a *reading*.

/** @import { Kind } from "./diagram.js" */
/**
 * @typedef {object} Reading
 * @property {string} key Its name in a link.
 * @property {string} label
 * @property {string} army The army for `max` and `min`.
 * @property {string} polynomial The army for `poly`, where what varies has no number.
 */

/**
 * @param {Kind} kind
 * @param {string | null} number
 */
const entry = ({ name, plural }, number) => (number === null ? plural : `${number} ${number === "1" ? name : plural}`);

/** @param {Kind} kind */
export const isExact = ({ number }) => /^\d+$/.test(number ?? "");

/** The army with its numbers worked out. @param {Kind[]} kinds */
export const statedArmy = (kinds) => kinds.map((kind) => entry(kind, kind.number)).join(", ");

/**
 * The readings of an army, with the likeliest first. Ranges and kinds with no number already say what varies. Equal
 * numbers stay equal, as in peaceable armies. Otherwise the most numerous kind varies, as in 9 queens and 1 pawn.
 * @param {Kind[]} kinds
 * @param {boolean} hasOppositeBishops That rule limits the bishops, so they never rise above their number.
 * @returns {Reading[]}
 */
export function readingsOf(kinds, hasOppositeBishops) {
  const free = kinds.filter(({ letter }) => !(hasOppositeBishops && letter === "B"));
  /** @type {(varying: Kind[], number: string | null) => string} */
  const army = (varying, number) =>
    kinds.map((kind) => entry(kind, varying.includes(kind) ? number : kind.number)).join(", ");
  /** @type {(key: string, label: string, varying: Kind[]) => Reading} */
  const reading = (key, label, varying) => ({ key, label, army: army(varying, "k"), polynomial: army(varying, null) });
  const anyMix = kinds.map((kind) => entry(kind, free.includes(kind) ? null : `..${kind.number?.split("..").at(-1)}`));

  const any = { key: "any", label: "Any number of each kind", army: anyMix.join(", "), polynomial: anyMix.join(", ") };
  const stated = kinds.every(isExact) ? [] : [reading("stated", "The army as it stands", [])];
  const equal = free.length > 1 ? [reading("equal", "Equal numbers of each kind", free)] : [];
  const single = (kinds.length > 1 ? free.filter(isExact) : [])
    .toSorted((one, other) => Number(other.number) - Number(one.number))
    .map((kind) => reading(kind.plural, `The ${kind.plural} alone`, [kind]));
  const areEqual = free.every(({ number }) => number === free[0].number);
  const all = [...stated, ...(areEqual ? [...equal, ...single] : [...single, ...equal]), any];
  return all.filter((one, index) => all.findIndex(({ army }) => army === one.army) === index);
}
