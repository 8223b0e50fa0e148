// Stands in for the daemon's hub: it gives the engine its inputs and the time, and delivers the engine's messages.
// The engine's state depends only on its inputs, so replaying a journal of them restores it after a reload.

import { loadStored, saveStored } from "../shared/storage.js";
import { Session } from "./engine.js";

/**
 * @typedef {{ t: number, in: string, client?: number, text?: string }} Input A line of a recording.
 * @typedef {{ startedAt: number, inputs: Input[] }} Journal
 */

const STORAGE_KEY = "roshambo.journal.1";
/** A longer journal would slow the start, so it is dropped. The console then sends its drafts again. */
const MAX_INPUTS = 500;
const CHANGING_REQUESTS = ["bomb_state", "module_event", "bomb_event", "clear"];
/** In the journal, every request comes from this one client. */
const EARLIER_CLIENT = 1;

export class Hub {
  /** @type {Map<number, (text: string) => void>} */
  #receivers = new Map();
  #lastClient = EARLIER_CLIENT;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {Journal} */
  #journal;
  #session;
  #clockOffset;

  constructor() {
    /** @type {Journal | undefined} */
    const kept = loadStored("sessionStorage", STORAGE_KEY);
    this.#journal = kept && kept.inputs.length <= MAX_INPUTS ? kept : { startedAt: Date.now(), inputs: [] };
    const { startedAt, inputs } = this.#journal;
    const header = { format: "roshambo-session", version: 1, started_at: startedAt };
    this.#session = new Session(JSON.stringify(header));
    // The engine's time must not go back, even if the wall clock has.
    const elapsed = Math.max(Date.now() - startedAt, inputs.at(-1)?.t ?? 0);
    this.#clockOffset = elapsed - performance.now();
    this.#step({ t: 0, in: "connect", client: EARLIER_CLIENT });
    for (const input of inputs) this.#step(input);
    this.disconnect(EARLIER_CLIENT);
  }

  /**
   * @param {(text: string) => void} receive
   * @returns {number}
   */
  connect(receive) {
    const client = ++this.#lastClient;
    this.#receivers.set(client, receive);
    this.#step({ t: this.#now(), in: "connect", client });
    return client;
  }

  /** @param {number} client */
  disconnect(client) {
    this.#receivers.delete(client);
    this.#step({ t: this.#now(), in: "disconnect", client });
  }

  /**
   * @param {number} client
   * @param {string} text
   */
  send(client, text) {
    const input = { t: this.#now(), in: "message", client, text };
    this.#step(input);
    const changesState = CHANGING_REQUESTS.includes(JSON.parse(text).type);
    const isFull = this.#journal.inputs.length > MAX_INPUTS;
    if (!changesState || isFull) return;
    this.#journal.inputs.push({ ...input, client: EARLIER_CLIENT });
    saveStored("sessionStorage", STORAGE_KEY, this.#journal);
  }

  /** @returns {number} */
  #now() {
    return Math.round(performance.now() + this.#clockOffset);
  }

  /** @param {Input} input */
  #step(input) {
    const lines = this.#session.step(JSON.stringify(input)).split("\n");
    for (const line of lines) {
      if (!line) continue;
      /** @type {{ to?: number[], out?: object, deadline?: number | null }} */
      const { to = [], out, deadline } = JSON.parse(line);
      for (const client of to) this.#receivers.get(client)?.(JSON.stringify(out));
      if (deadline !== undefined) this.#tickAt(deadline);
    }
  }

  /** @param {number | null} deadline */
  #tickAt(deadline) {
    clearTimeout(this.#timer);
    if (deadline === null) return;
    const tick = () => {
      // A timer can fire a little early.
      if (this.#now() < deadline) this.#tickAt(deadline);
      else this.#step({ t: this.#now(), in: "tick" });
    };
    this.#timer = setTimeout(tick, deadline - this.#now());
  }
}
