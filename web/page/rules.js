// Reads the list of rules, as far as the page must to choose its questions.

/** @import { State } from "./state.js" */

/** @param {string} rule */
export const standard = (rule) => rule.toLowerCase().replace(/\s/g, "").replace("color", "colour");

/** The rules that are typed, in their standard spelling. @param {State} fields */
export const typedRules = ({ rule }) => rule.split(",").map(standard).filter(Boolean);

/** The rules in force. The word `min` in an army changes the default. @param {State} fields */
export function rulesOf(fields) {
  const typed = typedRules(fields);
  return typed.length ? typed : [/\bmin\b(?!\s*\()/i.test(fields.army) ? "cover" : "peace"];
}

/** Whether a rule needs every square to be reached, so that the empty board breaks it. @param {string} rule */
export const isCovering = (rule) => /^(maximal|(cover|guard)(=(?!\.\.|0).+)?)$/.test(rule);

/** Whether a rule is about the target squares. @param {string} rule */
export const usesTargets = (rule) => /^(cover|guard|irredundant)/.test(rule);
