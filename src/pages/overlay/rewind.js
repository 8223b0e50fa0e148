// Rebuilds an earlier scene from the present one and the daemon's history. What cannot be told is left out.

import { warningOf } from "../shared/words.js";

/** @import { ModuleOutcome, Outcome, PastBomb, Schedule, Tally } from "../messages.js" */
/** @import { Scene } from "./delay.js" */

/** How long the module ignores presses after a strike. */
const LOCKOUT_MS = 3026;
/** A run that has ended no longer says when it started. Unless it was paused, that was within this time. */
const LONGEST_RUN_MS = 15_000;
/** The history has only this many of each bomb's outcomes. */
const KEPT_OUTCOMES = 32;

/** @type {(bombs: PastBomb[]) => ModuleOutcome[]} */
const allOutcomes = (bombs) => bombs.flatMap((bomb) => bomb.outcomes);

/** @type {(bombs: PastBomb[], at: number) => boolean} */
function reachesBackTo(bombs, at) {
  return bombs.every(({ outcomes }) => outcomes.length < KEPT_OUTCOMES || outcomes.some((kept) => kept.at <= at));
}

/**
 * The history also has outcomes from before the daemon started. They are its oldest, and were never in the tally.
 * @type {(tally: Tally, bombs: PastBomb[], at: number) => Tally}
 */
function tallyAt({ solves, strikes }, bombs, at) {
  const later = allOutcomes(bombs).filter((outcome) => outcome.at > at);
  const laterSolves = later.filter((outcome) => outcome.result === "solved").length;
  const laterStrikes = later.length - laterSolves;
  return { solves: Math.max(0, solves - laterSolves), strikes: Math.max(0, strikes - laterStrikes) };
}

/**
 * Bombs can share a name, and a schedule is that of the latest.
 * @type {(schedule: Schedule, bombs: PastBomb[]) => PastBomb | undefined}
 */
const bombOf = (schedule, bombs) => bombs.filter(({ bomb }) => bomb === schedule.bomb).at(-1);

/**
 * The solves and strikes of the schedule's own module, oldest first.
 * @type {(schedule: Schedule, bombs: PastBomb[]) => ModuleOutcome[]}
 */
function ownOutcomes(schedule, bombs) {
  return bombOf(schedule, bombs)?.outcomes.filter(({ module }) => module === schedule.module) ?? [];
}

/**
 * Whether the player may still have been at an earlier bomb, or at another module.
 * @type {(schedule: Schedule, bombs: PastBomb[], at: number) => boolean}
 */
function wasElsewhere(schedule, bombs, at) {
  const bomb = bombOf(schedule, bombs);
  if (bomb && bomb.number > 1 && bomb.began_at > at) return true;
  const own = ownOutcomes(schedule, bombs);
  return allOutcomes(bombs).some((outcome) => outcome.at > at && !own.includes(outcome));
}

/** @type {(schedule: Schedule) => Schedule} */
function unplayed(schedule) {
  return {
    ...schedule,
    status: schedule.missing.length > 0 ? "incomplete" : "ready",
    over: false,
    playable: !warningOf(schedule, "mixed_bomb"),
    rounds_won: 0,
    started_at: null,
    paused_at: null,
    outcome: null,
    warnings: [],
    beats: /** @type {Schedule["beats"]} */ (schedule.beats.map((beat) => ({ ...beat, checked: false, played: null }))),
  };
}

/**
 * The history does not say which rounds were won, so none is marked.
 * @type {(schedule: Schedule, strike: Outcome) => Schedule}
 */
function lockedOut(schedule, strike) {
  return { ...unplayed(schedule), status: "struck", playable: schedule.playable, outcome: { ...strike, round: null } };
}

/**
 * Undoes the checks and the pause that came after `at`, in a run that is still under way.
 * @type {(schedule: Schedule, at: number) => Schedule | undefined}
 */
function runAt(schedule, at) {
  const wasPaused = schedule.paused_at !== null && schedule.paused_at <= at;
  // A pause that has ended has no timestamp, so the footage may be in it.
  if (schedule.paused_ms > 0 && !wasPaused) return undefined;
  const past = structuredClone(schedule);
  const laterChecks = past.beats.filter((beat) => beat.checked && (beat.check_at ?? 0) > at);
  for (const beat of laterChecks) {
    beat.checked = false;
    beat.played = null;
  }
  if (laterChecks.length > 0) {
    past.rounds_won = Math.min(past.rounds_won, past.beats.filter((beat) => beat.played).length);
  }
  return wasPaused ? past : { ...past, status: "running", paused_at: null };
}

/** @type {(schedule: Schedule, bombs: PastBomb[], at: number) => Schedule | undefined} */
function scheduleAt(schedule, bombs, at) {
  if (wasElsewhere(schedule, bombs, at)) return undefined;
  if (schedule.started_at !== null && schedule.started_at <= at) return runAt(schedule, at);

  // Only the schedule tells of a run that was stopped, or whose end nobody reported.
  const outcomes = [...ownOutcomes(schedule, bombs), ...(schedule.outcome ? [schedule.outcome] : [])];
  const last = outcomes.filter((outcome) => outcome.at <= at).at(-1);
  const next = outcomes.find((outcome) => outcome.at > at);
  const isLastRun = !next && schedule.started_at === null;
  if (isLastRun && schedule.status === "solved") return schedule;
  if (isLastRun && schedule.status === "struck" && !schedule.over) return schedule;
  if (last?.result === "struck" && at < last.at + LOCKOUT_MS) return lockedOut(schedule, last);
  if (next && at >= next.at - LONGEST_RUN_MS) return undefined;
  if (!isLastRun) return unplayed(schedule);
  // Neither the end of a bomb nor its going dormant has a timestamp, so the footage may be on either side of it.
  return schedule.over || warningOf(schedule, "dormant") ? undefined : schedule;
}

/**
 * @param {Scene} scene The present one.
 * @param {PastBomb[]} bombs
 * @param {number} at
 * @returns {Scene}
 */
export function sceneAt({ schedule, cue, tally }, bombs, at) {
  if (!reachesBackTo(bombs, at)) return { cue: null };
  const past = schedule && scheduleAt(schedule, bombs, at);
  // A cue has no timestamp. Any cue may be ahead of the footage, except that of a module that was never played.
  const isUnplayed = past && cue?.action === "press" && !schedule.outcome;
  return { schedule: past, cue: isUnplayed ? cue : null, tally: tally && tallyAt(tally, bombs, at) };
}

/**
 * The times at which `sceneAt` may change.
 * @type {(scene: Scene, bombs: PastBomb[]) => number[]}
 */
export function momentsOf({ schedule }, bombs) {
  const ends = allOutcomes(bombs).map((outcome) => outcome.at);
  if (schedule?.outcome) ends.push(schedule.outcome.at);
  const moments = [
    ...ends.flatMap((at) => [at - LONGEST_RUN_MS, at, at + LOCKOUT_MS]),
    ...bombs.map((bomb) => bomb.began_at),
    ...(schedule?.beats ?? []).map((beat) => (beat.checked ? beat.check_at : null)),
    schedule?.started_at,
    schedule?.paused_at,
  ];
  return moments.filter((at) => typeof at === "number");
}
