// Where a run stands at a given time.

import { keyOf } from "../roshambo.js";

/** @import { Cue, ModuleName, Schedule } from "../messages.js" */

/**
 * Only the active module has a cue.
 * @param {ModuleName | undefined} name
 * @param {Cue | null} cue The daemon's latest.
 * @returns {Cue | null}
 */
export function cueFor(name, cue) {
  return name && cue && keyOf(cue) === keyOf(name) ? cue : null;
}

/**
 * @param {Schedule} schedule
 * @param {number} now On the daemon's clock.
 * @returns {number | null} Milliseconds since the starting press, if a fanfare is under way. It never passes a check
 *   that is still to be reported, and never lags behind one that was.
 */
export function elapsedMs({ started_at, paused_at, checks_reported, beats }, now) {
  if (started_at === null) return null;
  const checked = beats.filter((it) => it.checked).at(-1);
  const awaited = checks_reported ? beats[checked?.round ?? 0] : undefined;
  const elapsed = Math.max((paused_at ?? now) - started_at, checked?.check_ms ?? -Infinity);
  return Math.min(elapsed, (awaited?.check_ms ?? Infinity) - 1);
}

/**
 * The round that is known to be lost: in this run, or in the last until it can be tried again.
 * @param {Schedule} schedule
 * @param {Cue | null} cue
 * @returns {number | null}
 */
export function lostRound({ status, over, outcome, rounds_won }, cue) {
  if (cue?.reason === "lost_check") return cue.round;
  if (outcome?.result !== "struck" || (status !== "struck" && !over)) return null;
  // The daemon may have told the round from the time. It is sure only if all before it were won.
  return outcome.round === rounds_won + 1 ? outcome.round : null;
}

/**
 * Calls `draw` on request, and then on every frame for as long as it returns true.
 * @param {() => boolean} draw
 * @returns {() => void}
 */
export function animator(draw) {
  let frame = 0;
  return function redraw() {
    cancelAnimationFrame(frame);
    if (draw()) frame = requestAnimationFrame(redraw);
  };
}
