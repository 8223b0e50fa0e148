// Holds each state back, to match footage that is delayed.

import { warningOf } from "../shared/words.js";

/** @import { Cue, Schedule, Tally } from "../messages.js" */
/** @typedef {{ schedule?: Schedule, cue: Cue | null, tally?: Tally }} Scene */

/**
 * Rewinds a schedule to the time `at`, by undoing whatever has a later timestamp.
 * @type {(schedule: Schedule, at: number) => Schedule | undefined}
 */
function scheduleAt(schedule, at) {
  const past = structuredClone(schedule);
  const laterChecks = past.beats.filter((beat) => beat.checked && (beat.check_at ?? 0) > at);
  for (const beat of laterChecks) {
    beat.checked = false;
    beat.played = null;
  }
  if (laterChecks.length > 0) {
    past.rounds_won = Math.min(past.rounds_won, past.beats.filter((beat) => beat.played).length);
  }
  if (past.status === "paused" && (past.paused_at ?? 0) > at) {
    past.status = "running";
    past.paused_at = null;
  }
  const lastRunAt = past.started_at ?? past.outcome?.at ?? 0;
  if (lastRunAt <= at) {
    // The end of a bomb has no timestamp, so the footage may be on either side of it, and nothing is shown.
    return past.over ? undefined : past;
  }
  // The footage has not reached the run yet, so the module is shown as unplayed.
  return {
    ...past,
    status: past.missing.length > 0 ? "incomplete" : "ready",
    over: false,
    playable: !warningOf(past, "mixed_bomb"),
    rounds_won: 0,
    started_at: null,
    paused_at: null,
    outcome: null,
    warnings: [],
  };
}

/**
 * The parts of a scene that were certainly true already at the time `at`.
 * @type {(scene: Scene, at: number) => Scene}
 */
function sceneAt({ schedule, cue, tally }, at) {
  // A cue has no timestamp. Any cue may be ahead of the footage, except that of a module that was never played.
  const isUnplayed = cue?.action === "press" && !schedule?.outcome;
  const isTallyAhead = (schedule?.outcome?.at ?? 0) > at;
  return {
    schedule: schedule && scheduleAt(schedule, at),
    cue: isUnplayed ? cue : null,
    tally: isTallyAhead ? undefined : tally,
  };
}

export class Delay {
  #hasShown = false;
  #ms;
  #show;

  /**
   * @param {number} ms
   * @param {(scene: Scene) => void} show
   */
  constructor(ms, show) {
    this.#ms = ms;
    this.#show = show;
  }

  /**
   * @param {Scene} scene
   * @param {number} now
   */
  push(scene, now) {
    if (this.#ms === 0) return this.#show(scene);
    if (!this.#hasShown) this.#catchUp(scene, now - this.#ms);
    this.#hasShown = true;
    setTimeout(() => this.#show(scene), this.#ms);
  }

  /**
   * A page that has just loaded missed the scenes that the footage is about to show. This rebuilds them from the
   * timestamps in the first scene.
   * @param {Scene} scene
   * @param {number} from The moment that the footage shows.
   */
  #catchUp(scene, from) {
    const { schedule } = scene;
    const checks = (schedule?.beats ?? []).map((beat) => beat.checked && beat.check_at);
    for (const at of [from, schedule?.started_at, schedule?.paused_at, schedule?.outcome?.at, ...checks]) {
      if (at && at >= from) setTimeout(() => this.#show(sceneAt(scene, at)), at - from);
    }
  }
}
