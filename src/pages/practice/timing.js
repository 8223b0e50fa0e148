// How each round went, in words.

import { capitalise, formatList } from "../shared/words.js";

/** @import { Beat } from "../messages.js" */
/** @import { Margin } from "./holds.js" */

/** @type {(ms: number) => string} */
const duration = (ms) => `${Math.round(Math.abs(ms))} ms`;

/** @type {(margin: Margin) => string} */
const heldButtons = ({ held }) => formatList(held.map(capitalise)) || "nothing";

/**
 * A row of the table. Its times are those of the button that was needed.
 * @type {(beat: Beat, margin: Margin) => (string | number)[]}
 */
export function timingRow({ round, move }, margin) {
  const { held, before, after } = margin;
  /** @type {(ms: number | undefined, inTime: string, not: string) => string} */
  const say = (ms, inTime, not) => (ms === undefined ? "" : `${duration(ms)} ${ms >= 0 ? inTime : not}`);
  const result =
    held[0] === move ? `Won by ${duration(Math.min(before ?? 0, after ?? Infinity))}` : `Held ${heldButtons(margin)}`;
  return [round, capitalise(move ?? "?"), say(before, "before", "late"), say(after, "after", "early"), result];
}

/** @type {(beat: Beat, margin: Margin) => string} */
export function whyLost({ round, move }, margin) {
  const { held, before, after } = margin;
  const needed = capitalise(move ?? "?");
  const seen = capitalise(held[0] ?? "");
  const countsAs = held.length > 1 ? `, which counts as ${seen}` : "";
  const lead = `Strike in round ${round}: you held ${heldButtons(margin)}${countsAs}, and needed ${needed}.`;
  if (before !== undefined && before < 0) {
    const late = move && held.includes(move) ? `${seen} came up` : `${needed} went down`;
    return `${lead} ${late} ${duration(before)} too late.`;
  }
  if (after !== undefined && after < 0) return `${lead} You left it ${duration(after)} too soon.`;
  return lead;
}
