// The text fields. The daemon reads them as they are typed, and errors point into them.

import { RoshamboError } from "../roshambo.js";
import { messageOf } from "../shared/daemon.js";
import { byId, html, setChildren } from "../shared/dom.js";

/** @import { ModuleName, Schedule } from "../messages.js" */
/** @import { Roshambo } from "../roshambo.js" */

const TYPING_PAUSE_MS = 200;

export class TypedField {
  /** What was typed is not what the daemon holds: it is on its way, or was refused. */
  isAhead = false;
  isRefused = false;
  /** Rises with every edit, so that a late reply to an older one is dropped. */
  #edit = 0;
  #input;
  #error;
  #onChange;

  /**
   * @param {HTMLInputElement | HTMLTextAreaElement} input
   * @param {HTMLElement} error
   * @param {() => (text: string, isLatest: () => boolean) => Promise<unknown>} sender Is asked at
   *   each edit, so that text goes to the module that it was typed for.
   * @param {() => void} onChange
   */
  constructor(input, error, sender, onChange) {
    this.#input = input;
    this.#error = error;
    this.#onChange = onChange;
    input.addEventListener("input", () => {
      const [edit, send, text] = [++this.#edit, sender(), input.value];
      const isLatest = () => edit === this.#edit;
      this.isAhead = true;
      setTimeout(() => {
        if (!isLatest()) return;
        send(text, isLatest).then(
          () => isLatest() && this.#settle(),
          (error) => isLatest() && this.#settle(error),
        );
      }, TYPING_PAUSE_MS);
    });
  }

  /** @param {string} text Replaces what was typed. */
  reset(text) {
    this.#edit++;
    this.#input.value = text;
    this.#show(undefined);
  }

  /** Sends again what could not be sent. */
  retry() {
    if (this.isRefused) this.#input.dispatchEvent(new Event("input"));
  }

  /** @param {unknown} [error] */
  #settle(error) {
    this.#show(error);
    this.#onChange();
  }

  /** @param {unknown} error */
  #show(error) {
    this.isAhead = this.isRefused = Boolean(error);
    this.#input.setAttribute("aria-invalid", String(this.isRefused));
    const [from, to] = (error instanceof RoshamboError && error.span) || [0, 0];
    const part = (/** @type {number} */ start, /** @type {number} */ end) =>
      [...this.#input.value].slice(Math.max(0, start), end).join("");
    const place =
      to > from && html("code", {}, part(from - 20, from), html("mark", {}, part(from, to)), part(to, to + 20));
    setChildren(this.#error, this.isRefused && messageOf(error), place);
  }
}

export class EdgeworkField {
  /** The edgework that the text stands for. */
  #meaning = "";

  /**
   * @param {Roshambo} client
   * @param {() => ModuleName} selected
   * @param {() => void} onChange
   */
  constructor(client, selected, onChange) {
    const sender = () => {
      const name = selected();
      return async (/** @type {string} */ text, /** @type {() => boolean} */ isLatest) => {
        // On its own the text would be a patch. As understood, it also forgets what was deleted.
        const { edgework } = await client.request({ type: "solve", edgework: text.trim() ? text : null });
        if (!isLatest()) return;
        await client.request({ type: "bomb_state", ...name, edgework });
        this.#meaning = edgework;
      };
    };
    this.field = new TypedField(byId("edgework", HTMLTextAreaElement), byId("edgework-error"), sender, onChange);
  }

  reset() {
    this.field.reset("");
    this.#meaning = "";
  }

  /** @param {Schedule | undefined} schedule */
  draw(schedule) {
    const help = "Paste a line from Twitch Plays, or type: 3 in 2, lit FRK, [DVI RJ], AB1CD2";
    setChildren(byId("understood"), ...(schedule ? ["Understood as ", html("code", {}, schedule.edgework)] : [help]));
    if (!schedule || this.field.isAhead || schedule.edgework === this.#meaning) return;
    this.#meaning = schedule.edgework;
    const isBlank = schedule.edgework.split(" // ").every((it) => it.endsWith(" unknown"));
    this.field.reset(isBlank ? "" : schedule.edgework);
  }
}
