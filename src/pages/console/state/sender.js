// Has the daemon read each draft's text, and sends what changed. One exchange is under way at a time.

import { RoshamboError } from "../../roshambo.js";
import { messageOf } from "../../shared/daemon.js";
import { clashes, current, takeReading, unread } from "./draft.js";
import { changesTo, FIELDS, patchOf, same } from "./fields.js";

/** @import { Request } from "../../messages.js" */
/** @import { Roshambo } from "../../roshambo.js" */
/** @import { Desk } from "./desk.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Field } from "./fields.js" */

const TYPING_PAUSE_MS = 200;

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

  /** Text is read once the typing pauses, and not at every key. */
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
        await (this.#needsReading(draft) ? this.#read(draft) : this.#send(draft));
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
   * The one on show goes first: of modules that arrive together, the first becomes the active one.
   * @returns {Draft | undefined}
   */
  #next() {
    if (!this.#client.connected || this.#client.hello?.read_only) return undefined;
    const hasWork = (/** @type {Draft} */ it) => this.#needsReading(it) || it.isToBeMade || sendable(it).length > 0;
    return [this.#desk.shown, ...this.#desk.drafts].find((it) => !it.isGone && !it.refusal && hasWork(it));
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
    const [fields, { active }, { toRestore }] = [sendable(draft), this.#client, draft];
    const sent = changesTo(fields, (it) => draft.unsent[it]);
    const isRestored = draft.isToBeMade && draft.last !== undefined;
    /** @type {Request[]} */
    const requests = [...toRestore, sent].map((it) => ({ type: "bomb_state", ...draft.name, ...patchOf(it) }));
    if (isRestored) requests.push(...endings(draft));
    if (isRestored && active) requests.push({ type: "module_event", ...active, event: "selected" });
    // The pong comes after the push, so the page holds the new schedule by then.
    requests.push({ type: "ping" });
    const replies = await Promise.allSettled(requests.map((it) => this.#client.request(it)));
    const state = replies[toRestore.length];
    if (state?.status === "rejected") throw state.reason;
    // It was removed and put back meanwhile, or the daemon may have gone before it took this.
    if (!this.#client.connected || draft.toRestore !== toRestore) return;
    for (const field of fields.filter((it) => same(draft.unsent[it], sent[it]))) delete draft.unsent[field];
    [draft.isToBeMade, draft.toRestore] = [false, []];
  }
}

/**
 * Half of a surrogate pair is not text. The length is more than the daemon reads, so that it says
 * so, and less than would close the connection.
 * @type {(text: string) => string}
 */
const fitToSend = (text) => [...text.replace(/\p{Surrogate}/gu, "\ufffd")].slice(0, 9000).join("");

/** @type {(draft: Draft) => Field[]} */
function sendable(draft) {
  const heldBack = clashes(draft).flatMap((it) => it.all);
  return FIELDS.filter((it) => it in draft.unsent && !heldBack.includes(it));
}

/**
 * A module that is put back must not come back to life.
 * @type {(draft: Draft) => Request[]}
 */
function endings(draft) {
  const { last, name } = draft;
  if (!last || last.serial !== current(draft).serial) return [];
  /** @type {Request[]} */
  const requests = last.status === "solved" ? [{ type: "module_event", ...name, event: "solved" }] : [];
  return last.over ? [...requests, { type: "bomb_event", bomb: name.bomb, event: "abandoned" }] : requests;
}
