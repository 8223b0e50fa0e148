// Asks the daemon to parse each draft's text, and sends it the fields that changed. One exchange runs at a time.

import { RoshamboError } from "../../roshambo.js";
import { messageOf } from "../../shared/daemon.js";
import { clashes, current, takeReading, unread } from "./draft.js";
import { changesTo, FIELDS, patchOf, same } from "./fields.js";

/** @import { Request } from "../../messages.js" */
/** @import { Roshambo } from "../../roshambo.js" */
/** @import { Desk } from "./draft-store.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Field } from "./fields.js" */

const TYPING_PAUSE_MS = 200;
/** More than the daemon parses, so that it reports the text as too long, but too few to close the connection. */
const MAX_CHARACTERS = 9000;

export class Sender {
  #isBusy = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #typingTimer;
  #client;
  #desk;
  #onChange;

  /**
   * @param {Roshambo} client
   * @param {Desk} desk
   * @param {() => void} onChange
   */
  constructor(client, desk, onChange) {
    this.#client = client;
    this.#desk = desk;
    this.#onChange = onChange;
  }

  /** Call it at each key. Text is parsed only once the typing pauses. */
  awaitPause() {
    clearTimeout(this.#typingTimer);
    this.#typingTimer = setTimeout(() => {
      this.#typingTimer = undefined;
      this.flush();
    }, TYPING_PAUSE_MS);
  }

  async flush() {
    if (this.#isBusy) return;
    this.#isBusy = true;
    for (let draft = this.#next(); draft; draft = this.#next()) {
      try {
        if (this.#needsReading(draft)) await this.#read(draft);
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
  #needsReading(draft) {
    return this.#typingTimer === undefined && unread(draft).length > 0;
  }

  /**
   * The next draft with work to do. The one on show goes first, so that a restarted daemon makes it the active module.
   * @returns {Draft | undefined}
   */
  #next() {
    if (!this.#client.connected || this.#client.hello?.read_only) return undefined;
    const hasWork = (/** @type {Draft} */ draft) =>
      this.#needsReading(draft) || draft.isToBeMade || sendable(draft).length > 0;
    return [this.#desk.shown, ...this.#desk.drafts].find((draft) => !draft.isGone && !draft.refusal && hasWork(draft));
  }

  /** @param {Draft} draft */
  async #read(draft) {
    for (const box of unread(draft)) {
      const text = draft.texts[box];
      const answer = text.trim()
        ? await this.#client.request({ type: "solve", [box]: fitToSend(text), lenient: true })
        : undefined;
      takeReading(draft, box, text, answer);
    }
  }

  /** @param {Draft} draft */
  async #send(draft) {
    const fields = sendable(draft);
    const { active } = this.#client;
    const { toRestore } = draft;
    const sent = changesTo(fields, (field) => draft.unsent[field]);
    const isRestored = draft.isToBeMade && draft.last !== undefined;
    /** @type {Request[]} */
    const requests = [...toRestore, sent].map((changes) => ({
      type: "bomb_state",
      ...draft.name,
      ...patchOf(changes),
    }));
    if (isRestored) {
      requests.push(...endings(draft));
      // Restoring a module must not change which one is active.
      if (active) requests.push({ type: "module_event", ...active, event: "selected" });
    }
    // The pong comes after the push, so the page holds the new schedule by then.
    requests.push({ type: "ping" });
    const replies = await Promise.allSettled(requests.map((request) => this.#client.request(request)));
    const replyToChanges = replies[toRestore.length];
    if (replyToChanges?.status === "rejected") throw replyToChanges.reason;
    // If the connection was lost, or the draft was removed and restored meanwhile, it must all be sent again.
    if (!this.#client.connected || draft.toRestore !== toRestore) return;
    for (const field of fields) {
      // A field that was edited again meanwhile is still unsent.
      if (same(draft.unsent[field], sent[field])) delete draft.unsent[field];
    }
    draft.isToBeMade = false;
    draft.toRestore = [];
  }
}

/**
 * Replaces unpaired surrogates, which are not valid in a request, and cuts very long text.
 * @type {(text: string) => string}
 */
function fitToSend(text) {
  const characters = [...text.replace(/\p{Surrogate}/gu, "\ufffd")];
  return characters.slice(0, MAX_CHARACTERS).join("");
}

/** @type {(draft: Draft) => Field[]} */
function sendable(draft) {
  const heldBack = clashes(draft).flatMap((clash) => clash.all);
  return FIELDS.filter((field) => field in draft.unsent && !heldBack.includes(field));
}

/**
 * The events that mark a restored module as solved, or its bomb as over, if it was so before.
 * @type {(draft: Draft) => Request[]}
 */
function endings(draft) {
  const { last, name } = draft;
  if (!last || last.serial !== current(draft).serial) return [];
  /** @type {Request[]} */
  const requests = [];
  if (last.status === "solved") requests.push({ type: "module_event", ...name, event: "solved" });
  if (last.over) requests.push({ type: "bomb_event", bomb: name.bomb, event: "abandoned" });
  return requests;
}
