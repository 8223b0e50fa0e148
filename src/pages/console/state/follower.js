// Switches the console to the daemon's active module, unless the user is busy with the module on show.

import { keyOf } from "../../roshambo.js";
import { isAhead, isBlank, isFinished, problemsOf } from "./draft.js";
import { known, valuesOf } from "./fields.js";

/** @import { Schedule } from "../../messages.js" */
/** @import { Roshambo } from "../../roshambo.js" */
/** @import { Desk } from "./draft-store.js" */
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
   * The active module, if the console did not switch to it because the user was busy.
   * @type {Schedule | undefined}
   */
  passedOver;
  /** The key of the last active module that was switched to or skipped. */
  #handled = "";
  #hasLooked = false;
  /** The key of the last module that was blank while active, which means that someone is entering it by hand. */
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

  /** For roshambo.html, which has no game to follow: makes the module on show the active one. */
  lead() {
    const { name } = this.#desk.shown;
    if (keyOf(name) === this.#handled || !this.#client.schedules.has(keyOf(name))) return;
    this.#handled = keyOf(name);
    this.#client.request({ type: "module_event", ...name, event: "selected" }).catch(() => {});
  }

  /** @param {boolean} hasCaret Whether the caret is in one of the boxes. */
  update(hasCaret) {
    const { active, schedules } = this.#client;
    const { shown } = this.#desk;
    const key = active ? keyOf(active) : "";
    const target = schedules.get(key);
    const isFirstLook = !this.#hasLooked;
    if (this.#client.connected) this.#hasLooked = true;
    const isShown = key === keyOf(shown.name);
    if (!target?.playable || isShown) this.passedOver = undefined;
    if (!target) {
      if (this.#client.connected) {
        // The next active module may reuse the last one's name.
        this.#handled = "";
        this.#enteredByHand = "";
      }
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
    const isReloadedDraft = isFirstLook && shown.editedAt > 0 && !isBlank(shown) && !isFinished(shown);
    const isAboutToType = hasCaret || (shown.isOwn && !shown.editedAt);
    const stays = isAtWork(shown) || isReloadedDraft || (isAnothersTyping && isAboutToType);
    if (!stays) this.#desk.show(target);
    this.passedOver = stays && !isShown && !isAnothersTyping ? target : undefined;
  }
}
