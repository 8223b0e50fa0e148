// Holds each state back, to match footage that is delayed.

import { momentsOf, sceneAt } from "./rewind.js";

/** @import { Cue, PastBomb, Schedule, Tally } from "../messages.js" */
/** @typedef {{ schedule?: Schedule, cue: Cue | null, tally?: Tally }} Scene */

export class Delay {
  /** Whether the footage has reached the first scene that was pushed. */
  #hasCaughtUp = false;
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

  /** @param {Scene} scene */
  push(scene) {
    if (this.#ms === 0) return this.#show(scene);
    setTimeout(() => {
      this.#hasCaughtUp = true;
      this.#show(scene);
    }, this.#ms);
  }

  /**
   * A page that has just loaded missed the scenes that the footage is about to show. This rebuilds them.
   * @param {Scene} scene The present one.
   * @param {PastBomb[]} bombs The daemon's history, as of the same moment.
   * @param {number} now
   */
  catchUp(scene, bombs, now) {
    const from = now - this.#ms;
    const moments = momentsOf(scene, bombs).filter((at) => at > from);
    for (const at of [from, ...moments]) {
      setTimeout(() => {
        if (!this.#hasCaughtUp) this.#show(sceneAt(scene, bombs, at));
      }, at - from);
    }
  }
}
