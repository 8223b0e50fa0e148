// The tones of a run, and when each is due. They are a pure function of the schedule.

/** @import { Schedule } from "../messages.js" */
/** @import { Tone } from "./audio.js" */

/**
 * @typedef {object} Sound
 * @property {string} id It plays once for as long as it stays in the list.
 * @property {number} at On the daemon's clock. Infinity while that is not known.
 * @property {number} until After this it would only mislead.
 * @property {Tone} tone
 */

const STALE_TONE_MS = 300;
const STALE_OUTCOME_MS = 1500;

/**
 * The count-ins, the checks and the outcome.
 * @param {Schedule | undefined} schedule
 * @returns {Sound[]}
 */
export function soundsOf(schedule) {
  if (!schedule) return [];
  const { status, beats, started_at, checks_reported, outcome } = schedule;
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
