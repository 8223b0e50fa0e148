// Speaks the cue, and knows nothing else of the run.

import { hasVoice, isAudioUnlocked, speak } from "./audio.js";

/** @import { Cue, Move } from "../messages.js" */
/** @import { Stop, Word } from "./audio.js" */
/** @typedef {"off" | "moves" | "places"} Voice */

/** @type {Voice[]} */
export const VOICES = ["off", "moves", "places"];
/** How long a check must be overdue before the reminder to keep holding. A log that is only late catches up sooner. */
const REMINDER_MS = 1000;

export class Speaker {
  /** @type {{ key: string, move: Move, stop: Stop } | undefined} */
  #lastSpoken;
  /** @type {Stop | undefined} */
  #stopReminder;

  /**
   * Speaks a cue once, however often it is given.
   * @param {Cue | null} cue
   * @param {Voice} voice
   */
  follow(cue, voice) {
    if (!cue?.move || voice === "off" || !isAudioUnlocked() || !hasVoice()) {
      this.#stopSpeaking();
      return;
    }
    const position = voice === "places" ? cue.position : null;
    // The action is left out, so that the move of the press is not said again when round 1 begins.
    const key = JSON.stringify([cue.bomb, cue.module, cue.round, cue.move, position]);
    if (key !== this.#lastSpoken?.key) {
      // Say to keep holding only if this move was the last one spoken. After a correction or a skipped round it may not be.
      const isHeld = cue.repeats && (this.#lastSpoken?.move ?? cue.move) === cue.move;
      /** @type {Word[]} */
      const button = position ? [cue.move, position] : [cue.move];
      this.#stopSpeaking();
      this.#lastSpoken = { key, move: cue.move, stop: speak(isHeld ? ["keep-holding"] : button, 0) };
    }
    if (cue.overdue) this.#stopReminder ??= speak(["keep-holding"], REMINDER_MS);
    else this.#cancelReminder();
  }

  /** Stops at once, even in mid-word, because the move that is being spoken may no longer be right. */
  #stopSpeaking() {
    this.#lastSpoken?.stop();
    this.#lastSpoken = undefined;
    this.#cancelReminder();
  }

  #cancelReminder() {
    this.#stopReminder?.();
    this.#stopReminder = undefined;
  }
}
