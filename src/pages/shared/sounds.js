// What there is to hear in a run, and when. It is a pure function of the schedule.

import { isMixed } from "./words.js";

/** @import { Beat, Schedule } from "../messages.js" */
/** @import { Tone, Word } from "./audio.js" */

/**
 * @typedef {object} Sound
 * @property {string} id It sounds once for as long as it stays in the list.
 * @property {number} at On the daemon's clock. Infinity while that is not known.
 * @property {number} until After this it would only mislead.
 * @property {Word[]} [words]
 * @property {Tone} [tone]
 *
 * @typedef {Pick<Schedule, "bomb" | "module" | "status" | "over" | "started_at" | "paused_at"
 *   | "checks_reported" | "outcome"> & { beats: Beat[], warnings?: Schedule["warnings"] }} Course
 * @typedef {"off" | "moves" | "places"} Voice
 */

/** @type {Voice[]} */
export const VOICES = ["off", "moves", "places"];
/** A log that is merely late has caught up by now. */
const STALL_MS = 1500;
const STALE_TONE_MS = 300;
const STALE_OUTCOME_MS = 1500;

/**
 * The first move once there is an answer, and each next one as soon as it is safe to change.
 * @param {Course | undefined} course
 * @param {Voice} voice
 * @returns {Sound[]}
 */
export function spokenSounds(course, voice) {
  if (!course || course.over || isMixed(course) || voice === "off") return [];
  const { bomb, module, status, beats, started_at, paused_at, checks_reported, outcome } = course;
  // After a run that nobody saw the end of, there may be nothing left to play.
  const isAwaited = status === "ready" && (outcome?.result ?? "struck") === "struck";
  if (!isAwaited && started_at === null) return [];
  const isLost = beats.some((it) => it.played && it.played !== it.move);

  /** @type {(before: Beat | undefined) => number} */
  const safeAt = (before) => {
    if (!before || before.checked) return -Infinity;
    return checks_reported || status !== "running" ? Infinity : (started_at ?? 0) + before.release_ms;
  };
  const sounds = beats.flatMap(({ round, move, position, checked, check_at }, index) => {
    const before = beats[index - 1];
    if (!move || isLost) return [];
    /** @type {Word[]} */
    const words = before?.move === move ? ["keep-holding"] : voice === "places" && position ? [move, position] : [move];
    const isPast = checked || beats.slice(round).some((it) => it.checked);
    const until = isPast ? -Infinity : checks_reported ? Infinity : (check_at ?? Infinity);
    return [
      {
        id: JSON.stringify([bomb, module, round, words, move, before && started_at]),
        at: safeAt(before),
        until,
        words,
      },
    ];
  });
  if (!checks_reported || paused_at === null || isLost) return sounds;
  return [...sounds, { id: `stall ${paused_at}`, at: paused_at + STALL_MS, until: Infinity, words: ["keep-holding"] }];
}

/**
 * The count-ins, the checks and the outcome.
 * @param {Course | undefined} course
 * @returns {Sound[]}
 */
export function toneSounds(course) {
  if (!course) return [];
  const { status, beats, started_at, checks_reported, outcome } = course;
  if (started_at === null) {
    const tone = outcome?.result === "solved" ? "solve" : outcome?.result === "struck" ? "strike" : undefined;
    return outcome && tone
      ? [{ id: `${tone} ${outcome.at}`, at: outcome.at, until: outcome.at + STALE_OUTCOME_MS, tone }]
      : [];
  }
  return beats.flatMap(({ round, white_ms, grey_ms, check_ms, checked }, index) => {
    const canBeTimed = status === "running" && (!checks_reported || (beats[index - 1]?.checked ?? true));
    /** @type {(name: string, tone: Tone, ms: number, isKnown: boolean) => Sound} */
    const sound = (name, tone, ms, isKnown) => {
      const at = isKnown ? started_at + ms : Infinity;
      return { id: `${name} ${round} ${started_at}`, at, until: at + STALE_TONE_MS, tone };
    };
    return [
      sound("white", "count", white_ms, canBeTimed && !checked),
      sound("grey", "count", grey_ms, canBeTimed && !checked),
      sound("check", "check", check_ms, checked || (canBeTimed && !checks_reported)),
    ];
  });
}
