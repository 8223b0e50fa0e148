// Asks the daemon to parse each draft's text, and sends it the fields that changed. One exchange runs at a time.

import { RoshamboError } from "../../roshambo.js";
import { messageOf } from "../../shared/daemon.js";
import { applyParseResult, currentValues, endEvents, findConflicts, nextTyping, unparsedBoxes } from "./draft.js";
import { buildChanges, FIELDS, isEqual, patchOf } from "./fields.js";

/** @import { Request } from "../../messages.js" */
/** @import { Roshambo } from "../../roshambo.js" */
/** @import { DraftStore } from "./draft-store.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Changes, DatedChanges, Field, Times } from "./fields.js" */

const TYPING_PAUSE_MS = 200;
/** More than the daemon parses, so that it reports the text as too long, but too few to close the connection. */
const MAX_CHARACTERS = 9000;

export class Sender {
  #isBusy = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #typingTimer;
  #client;
  #store;
  #onChange;

  /**
   * @param {Roshambo} client
   * @param {DraftStore} store
   * @param {() => void} onChange
   */
  constructor(client, store, onChange) {
    this.#client = client;
    this.#store = store;
    this.#onChange = onChange;
  }

  /** Call it at each key. Text is parsed only once the typing pauses. */
  debounce() {
    clearTimeout(this.#typingTimer);
    this.#typingTimer = setTimeout(() => {
      this.#typingTimer = undefined;
      this.flush();
    }, TYPING_PAUSE_MS);
  }

  async flush() {
    if (this.#isBusy) return;
    this.#isBusy = true;
    for (let draft = this.#nextDraft(); draft; draft = this.#nextDraft()) {
      try {
        if (this.#needsParsing(draft)) await this.#parse(draft);
        else await this.#send(draft);
      } catch (error) {
        const isOutage = error instanceof RoshamboError && error.code === "disconnected";
        if (!isOutage) draft.refusal = messageOf(error);
      }
      this.#onChange();
    }
    this.#isBusy = false;
  }

  /** @type {(draft: Draft) => boolean} */
  #needsParsing(draft) {
    return this.#typingTimer === undefined && unparsedBoxes(draft).length > 0;
  }

  /**
   * The next draft with work to do. The one on show goes first, so that a restarted daemon makes it the active module.
   * @returns {Draft | undefined}
   */
  #nextDraft() {
    if (!this.#client.connected || this.#client.hello?.read_only) return undefined;
    const hasWork = (/** @type {Draft} */ draft) =>
      this.#needsParsing(draft) || draft.isToBeMade || sendableFields(draft).length > 0;
    return [this.#store.shown, ...this.#store.drafts].find(
      (draft) => !draft.isGone && !draft.refusal && hasWork(draft),
    );
  }

  /** @param {Draft} draft */
  async #parse(draft) {
    const typing = nextTyping(draft);
    if (!typing) return;
    const { box, text, at } = typing;
    const answer = text.trim()
      ? await this.#client.request({ type: "solve", [box]: sanitise(text), lenient: true })
      : undefined;
    applyParseResult(draft, typing, answer, at < this.#store.connectedAt);
  }

  /** @param {Draft} draft */
  async #send(draft) {
    const fields = sendableFields(draft);
    const { active } = this.#client;
    // Restoring a draft gives it a new array, so comparing with this one later shows whether that happened.
    const { toRestore } = draft;
    const sent = buildChanges(fields, (field) => draft.unsent[field]);
    /** @type {Request[]} */
    const requests = [...toRestore, this.#dated(draft, sent)].map((changes) => ({
      type: "bomb_state",
      ...draft.name,
      ...patchOf(changes),
    }));
    // The daemon had this module once, and is now to get it again.
    if (draft.last && draft.isToBeMade) {
      const isSameBomb = draft.last.serial === currentValues(draft).serial;
      if (isSameBomb) requests.push(...endEvents({ ...draft.last, ...draft.name }));
      // Restoring a module must not change which one is active.
      if (active) requests.push({ type: "module_event", ...active, event: "selected" });
    }
    // The pong comes after the push, so the page holds the new schedule by then.
    requests.push({ type: "ping" });
    const replies = await Promise.allSettled(requests.map((request) => this.#client.request(request)));
    // The request with the new changes came right after those that restore.
    const replyToChanges = replies[toRestore.length];
    if (replyToChanges?.status === "rejected") throw replyToChanges.reason;
    // If the connection was lost, or the draft was removed and restored meanwhile, it must all be sent again.
    if (!this.#client.connected || draft.toRestore !== toRestore) return;
    for (const field of fields) {
      // A field that was edited again meanwhile is still unsent.
      if (isEqual(draft.unsent[field], sent[field])) delete draft.unsent[field];
    }
    draft.isToBeMade = false;
    draft.toRestore = [];
  }

  /**
   * Dates the edits that had to wait for this connection, so that they lose to any correction since.
   * @type {(draft: Draft, changes: Changes) => DatedChanges}
   */
  #dated(draft, changes) {
    /** @type {Times} */
    const changed_at = {};
    const { connectedAt } = this.#store;
    for (const field of FIELDS.filter((field) => field in changes)) {
      const madeAt = draft.unsentAt[field];
      const storedAt = draft.last?.working?.changed_at?.[field];
      if (madeAt === undefined) {
        // Confirming a value does not make it newer than a correction that this console has not seen.
        if (draft.editedAt < connectedAt && storedAt !== undefined) changed_at[field] = storedAt;
      } else if (madeAt < connectedAt) {
        const ageMs = Date.now() - madeAt;
        changed_at[field] = Math.max(0, Math.round(this.#client.now() - ageMs));
      }
    }
    return Object.keys(changed_at).length > 0 ? { ...changes, changed_at } : changes;
  }
}

/**
 * Replaces unpaired surrogates, which are not valid in a request, and cuts very long text.
 * @type {(text: string) => string}
 */
function sanitise(text) {
  const characters = [...text.replace(/\p{Surrogate}/gu, "\ufffd")];
  return characters.slice(0, MAX_CHARACTERS).join("");
}

/** @type {(draft: Draft) => Field[]} */
function sendableFields(draft) {
  const heldBack = findConflicts(draft).flatMap((conflict) => conflict.all);
  return FIELDS.filter((field) => field in draft.unsent && !heldBack.includes(field));
}
