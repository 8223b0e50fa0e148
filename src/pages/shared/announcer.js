// Plays each sound once, at its time.

import { hasVoice, isAwake, play, speak } from "./audio.js";

/** @import { Sound } from "./sounds.js" */
/** @import { Stop } from "./audio.js" */

export class Announcer {
  /**
   * The sounds that have played or are queued to, each with the time at which it starts.
   * @type {Map<string, { sound: Sound, startsAt: number, stop: Stop }>}
   */
  #given = new Map();

  /**
   * @param {Sound[]} sounds All that belong to the present state.
   * @param {number} now
   */
  update(sounds, now) {
    for (const [id, { sound, startsAt, stop }] of this.#given) {
      const [current, isQueued] = [sounds.find((it) => it.id === id), startsAt > now];
      if (current && (!isQueued || current.at === sound.at)) continue;
      // A move that no longer holds is cut off in mid-word.
      if (isQueued || sound.words) stop();
      this.#given.delete(id);
    }
    for (const sound of sounds) {
      const startsAt = Math.max(sound.at, now);
      const canSound = isAwake() && (!sound.words || hasVoice());
      if (this.#given.has(sound.id) || startsAt >= sound.until || !canSound) continue;
      this.#given.set(sound.id, { sound, startsAt, stop: this.#start(sound, startsAt, now) });
    }
  }

  /** @type {(sound: Sound, startsAt: number, now: number) => Stop} */
  #start({ words, tone }, startsAt, now) {
    if (!words) return play(tone ?? "note", startsAt - now);
    // What is due now matters more than the end of what is still being said.
    for (const earlier of startsAt === now ? this.#given.values() : []) {
      if (earlier.sound.words && earlier.startsAt <= now) earlier.stop();
    }
    return speak(words, startsAt - now);
  }
}
