// Plays each tone once, at its time.

import { isAwake, play } from "./audio.js";

/** @import { Stop } from "./audio.js" */
/** @import { Sound } from "./sounds.js" */

export class Beeper {
  /**
   * The sounds that have played or are queued to, each with the time at which it starts.
   * @type {Map<string, { sound: Sound, startsAt: number, stop: Stop }>}
   */
  #given = new Map();

  /**
   * Cancels the queued sounds that were dropped or moved, and queues those that are new.
   * @param {Sound[]} sounds Every sound of the current schedule.
   * @param {number} now
   */
  update(sounds, now) {
    for (const [id, { sound, startsAt, stop }] of this.#given) {
      const current = sounds.find((candidate) => candidate.id === id);
      const isQueued = startsAt > now;
      if (current && (!isQueued || current.at === sound.at)) continue;
      if (isQueued) stop();
      this.#given.delete(id);
    }
    for (const sound of sounds) {
      const startsAt = Math.max(sound.at, now);
      if (this.#given.has(sound.id) || startsAt >= sound.until || !isAwake()) continue;
      this.#given.set(sound.id, { sound, startsAt, stop: play(sound.tone, startsAt - now) });
    }
  }
}
