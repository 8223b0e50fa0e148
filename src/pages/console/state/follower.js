// Switches the console to the daemon's active module, unless the user is busy with the module on show.

import { keyOf } from "../../roshambo.js";
import { hasUnsentChanges, isBlank, isFinished, problemsOf } from "./draft.js";
import { knownFields, valuesOf } from "./fields.js";

/** @import { Schedule } from "../../messages.js" */
/** @import { Roshambo } from "../../roshambo.js" */
/** @import { DraftStore } from "./draft-store.js" */
/** @import { Draft } from "./draft.js" */

/** After an edit, the expert is still reading the moves out for about this long. */
const BUSY_MS = 60_000;

/** @type {(draft: Draft) => boolean} */
function isBusy(draft) {
  if (draft.last?.started_at && !draft.isGone) return true;
  if (!draft.editedAt || isBlank(draft)) return false;
  if (hasUnsentChanges(draft)) return true;
  const isUnfinished = problemsOf(draft).length > 0 || draft.last?.status === "incomplete";
  return !isFinished(draft) && (isUnfinished || Date.now() - draft.editedAt < BUSY_MS);
}

export class Follower {
  /**
   * The active module, if the console did not switch to it because the user was busy.
   * @type {Schedule | undefined}
   */
  skippedActive;
  /** The key of the last active module that was switched to or skipped. */
  #handledKey = "";
  #wasInRun = false;
  #hasConnected = false;
  /** The key of the last module that was blank while active, which means that someone is entering it by hand. */
  #handEnteredKey = "";
  #client;
  #store;

  /**
   * @param {Roshambo} client
   * @param {DraftStore} store
   */
  constructor(client, store) {
    this.#client = client;
    this.#store = store;
  }

  /** For roshambo.html, which has no game to follow: makes the module on show the active one. */
  activateShown() {
    const { name } = this.#store.shown;
    if (keyOf(name) === this.#handledKey || !this.#client.schedules.has(keyOf(name))) return;
    this.#handledKey = keyOf(name);
    this.#client.request({ type: "module_event", ...name, event: "selected" }).catch(() => {});
  }

  /** @param {boolean} hasCaret Whether the caret is in one of the boxes. */
  update(hasCaret) {
    const { active, schedules } = this.#client;
    const { shown } = this.#store;
    const key = active ? keyOf(active) : "";
    const target = schedules.get(key);
    const isFirstConnection = !this.#hasConnected;
    if (this.#client.connected) this.#hasConnected = true;
    const isShown = key === keyOf(shown.name);
    const isInRun = Boolean(target?.started_at);
    // The user may have looked at another module meanwhile, but the player is at this one.
    if (isInRun && !this.#wasInRun) this.#handledKey = "";
    this.#wasInRun = isInRun;
    if (!target?.playable || isShown) this.skippedActive = undefined;
    if (!target) {
      if (this.#client.connected) {
        // The next active module may reuse the last one's name.
        this.#handledKey = "";
        this.#handEnteredKey = "";
      }
      return;
    }
    if (knownFields(valuesOf(target)).length === 0 && target.source === "computed") {
      this.#handEnteredKey = key;
      return;
    }
    if (key === this.#handledKey) {
      // The offer follows the module as it is entered.
      if (this.skippedActive) this.skippedActive = target;
      return;
    }
    this.#handledKey = key;
    const isHandEntered = key === this.#handEnteredKey;
    // After a reload the page stays with the draft that it showed.
    const isReloadedDraft = isFirstConnection && shown.editedAt > 0 && !isBlank(shown) && !isFinished(shown);
    const isAboutToType = hasCaret || (shown.isOwn && !shown.editedAt);
    const stays = isBusy(shown) || isReloadedDraft || (isHandEntered && isAboutToType);
    if (!stays) this.#store.show(target);
    this.skippedActive = stays && !isShown ? target : undefined;
  }
}
