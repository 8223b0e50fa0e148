// What the player held and when, and how close that came to each check.

import { MOVES } from "../shared/words.js";

/** @import { Beat, Move } from "../messages.js" */

/**
 * @typedef {object} Margin
 * @property {Move[]} held All that were down at the check. The module sees the first.
 * @property {number | undefined} before How long before the check the module began to see the right button. Negative if late.
 * @property {number | undefined} after How long after it the button came up. Negative if early.
 */

/** A press that is further from a check than this was not meant for it. */
const NEAR_MS = 700;

export class Holds {
  /**
   * Each press and release. `at` is in milliseconds from the starting press, and `move` is the button of `down` that
   * the module sees.
   * @type {{ at: number, move: Move | undefined, down: Move[] }[]}
   */
  #changes = [];

  /**
   * @param {number} at
   * @param {Set<Move>} down Of several, the module sees the first in the order rock, paper, scissors.
   */
  record(at, down) {
    const all = MOVES.filter((move) => down.has(move));
    this.#changes.push({ at, move: all[0], down: all });
  }

  /** @type {(ms: number) => Move | undefined} */
  at(ms) {
    return this.#changes.filter((change) => change.at <= ms).at(-1)?.move;
  }

  /** @type {(beat: Beat) => Margin} */
  margin({ move, check_ms }) {
    const switches = this.#changes.filter((change, index) => change.move !== this.#changes[index - 1]?.move);
    // Of all the times that the right button was held, find the one that came nearest to covering the check.
    let nearest;
    let bestSlack = -NEAR_MS;
    for (const [index, change] of switches.entries()) {
      if (change.move !== move) continue;
      const release = switches[index + 1];
      const before = check_ms - change.at;
      const after = release ? release.at - check_ms : undefined;
      const slack = Math.min(before, after ?? Infinity);
      if (slack > bestSlack) {
        bestSlack = slack;
        nearest = { before, after };
      }
    }
    return {
      held: this.#changes.filter((change) => change.at <= check_ms).at(-1)?.down ?? [],
      before: nearest?.before,
      after: nearest?.after,
    };
  }
}
