// Does for the engine in the page what the daemon's hub does: it keeps time, and hands out messages.
// The engine is a function of its inputs, so a journal of those brings it through a reload.

import { recall, remember } from "../shared/storage.js";
import { Session } from "./engine.js";

/**
 * @typedef {{ t: number, in: string, client?: number, text?: string }} Input A line of a recording.
 * @typedef {{ startedAt: number, inputs: Input[] }} Journal
 */

const STORE = "roshambo.journal.1";
/** More would slow the start. The console then sends its drafts again, as after a daemon's restart. */
const MAX_INPUTS = 500;
const CHANGING_REQUESTS = ["bomb_state", "module_event", "bomb_event", "clear"];
/** Stands for every client from before the reload. */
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
    const kept = recall("sessionStorage", STORE);
    this.#journal = kept && kept.inputs.length <= MAX_INPUTS ? kept : { startedAt: Date.now(), inputs: [] };
    const { startedAt, inputs } = this.#journal;
    const header = { format: "roshambo-session", version: 1, started_at: startedAt };
    this.#session = new Session(JSON.stringify(header));
    this.#clockOffset = Math.max(Date.now() - startedAt, inputs.at(-1)?.t ?? 0) - performance.now();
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
    if (!CHANGING_REQUESTS.includes(JSON.parse(text).type) || this.#journal.inputs.length > MAX_INPUTS) return;
    this.#journal.inputs.push({ ...input, client: EARLIER_CLIENT });
    remember("sessionStorage", STORE, this.#journal);
  }

  /** @returns {number} */
  #now() {
    return Math.round(performance.now() + this.#clockOffset);
  }

  /** @param {Input} input */
  #step(input) {
    for (const line of this.#session.step(JSON.stringify(input)).split("\n").filter(Boolean)) {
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
    // A timer can fire a little early.
    const tick = () => (this.#now() < deadline ? this.#tickAt(deadline) : this.#step({ t: this.#now(), in: "tick" }));
    this.#timer = setTimeout(tick, deadline - this.#now());
  }
}
