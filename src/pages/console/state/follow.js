// Turns to the daemon's active module, unless that would take the page from under the expert.

import { keyOf } from "../../roshambo.js";
import { isAhead, isBlank, isFinished, problemsOf } from "./draft.js";
import { known, valuesOf } from "./fields.js";

/** @import { Schedule } from "../../messages.js" */
/** @import { Roshambo } from "../../roshambo.js" */
/** @import { Desk } from "./desk.js" */
/** @import { Draft } from "./draft.js" */

/** After an edit, the expert is still reading the moves out for about this long. */
const AT_WORK_MS = 60_000;

/** @type {(draft: Draft) => boolean} */
function isAtWork(draft) {
  if (draft.last?.started_at && !draft.isGone) return true;
  if (!draft.editedAt || isBlank(draft)) return false;
  if (isAhead(draft)) return true;
  const isUnfinished = problemsOf(draft).length > 0 || draft.last?.status === "incomplete";
  return !isFinished(draft) && (isUnfinished || Date.now() - draft.editedAt < AT_WORK_MS);
}

export class Follower {
  /**
   * The active module, if it came from the game while the expert was at work on another.
   * @type {Schedule | undefined}
   */
  passedOver;
  /** The last active module that was turned to or passed over. */
  #handled = "";
  #hasLooked = false;
  /** The last one that was blank when it became active, so that a person is entering it. */
  #enteredByHand = "";
  #client;
  #desk;

  /**
   * @param {Roshambo} client
   * @param {Desk} desk
   */
  constructor(client, desk) {
    this.#client = client;
    this.#desk = desk;
  }

  /** With no game to follow, it is the other way round: the module on show becomes the active one. */
  lead() {
    const { name } = this.#desk.shown;
    if (keyOf(name) === this.#handled || !this.#client.schedules.has(keyOf(name))) return;
    this.#handled = keyOf(name);
    this.#client.request({ type: "module_event", ...name, event: "selected" }).catch(() => {});
  }

  /** @param {boolean} hasCaret Whether the caret is in one of the boxes. */
  update(hasCaret) {
    const { active, schedules } = this.#client;
    const [key, { shown }] = [active ? keyOf(active) : "", this.#desk];
    const [target, isFirstLook] = [schedules.get(key), !this.#hasLooked];
    this.#hasLooked ||= this.#client.connected;
    const isShown = key === keyOf(shown.name);
    if (!target?.playable || isShown) this.passedOver = undefined;
    if (!target) {
      // The next one may have the same name.
      if (this.#client.connected) this.#handled = this.#enteredByHand = "";
      return;
    }
    if (known(valuesOf(target)).length === 0 && target.source === "computed") {
      this.#enteredByHand = key;
      return;
    }
    if (key === this.#handled) return;
    this.#handled = key;
    const isAnothersTyping = key === this.#enteredByHand;
    // After a reload the page stays with the draft that it showed.
    const stays =
      isAtWork(shown) ||
      (isFirstLook && shown.editedAt > 0 && !isBlank(shown) && !isFinished(shown)) ||
      (isAnothersTyping && (hasCaret || (shown.isOwn && !shown.editedAt)));
    if (!stays) this.#desk.show(target);
    this.passedOver = stays && !isShown && !isAnothersTyping ? target : undefined;
  }
}
