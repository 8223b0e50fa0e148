// A tab for each module: the daemon's, and those that only this page has.

import { keyOf } from "../roshambo.js";
import { byId, html, redraw } from "../shared/dom.js";
import { cueFor } from "../shared/run.js";
import { STATUSES, shownStatus } from "../shared/words.js";
import { button, press } from "./controls.js";
import { current, isBlank } from "./state/draft.js";
import { doubtOf } from "./state/standing.js";

/** @import { ModuleName } from "../messages.js" */
/** @import { Roshambo } from "../roshambo.js" */
/** @import { Desk } from "./state/desk.js" */

export class Tabs {
  /**
   * They are kept from one drawing to the next, so that a focus or a press on one survives.
   * @type {Map<string, HTMLElement>}
   */
  #tabs = new Map();
  #shownKey = "";
  #onChoose;

  /** @param {(name: ModuleName) => void} onChoose */
  constructor(onChoose) {
    this.#onChoose = onChoose;
  }

  /**
   * @param {Desk} desk
   * @param {Roshambo} client
   */
  draw(desk, client) {
    const drafts = new Map(desk.drafts.map((it) => [keyOf(it.name), it]));
    const local = desk.drafts.filter((it) => it === desk.shown || !isBlank(it)).map((it) => it.name);
    const names = new Map([...client.schedules.values(), ...local].map((it) => [keyOf(it), it]));
    for (const [key, tab] of this.#tabs) {
      if (!names.has(key) && this.#tabs.delete(key)) tab.remove();
    }
    const serialOf = (/** @type {ModuleName} */ name) => {
      const draft = drafts.get(keyOf(name));
      return draft ? current(draft).serial : client.schedules.get(keyOf(name))?.serial;
    };
    /** The first bomb with each serial. A later one needs more than that for a name. */
    const holders = new Map([...names.values()].reverse().map((it) => [serialOf(it), it.bomb]));
    for (const [key, name] of names) {
      const [draft, schedule] = [drafts.get(key), client.schedules.get(key)];
      const tab = this.#tabs.get(key) ?? byId("modules").appendChild(button({}, () => this.#onChoose(name)));
      const status = schedule ? shownStatus(schedule, cueFor(name, client.cue)) : "incomplete";
      const doubt = draft && doubtOf(draft, client);
      const serial = serialOf(name);
      const bomb = serial && (holders.get(serial) === name.bomb ? serial : `${serial} (${name.bomb})`);
      const words = [`${bomb ?? `Bomb ${name.bomb}`} · ${name.module}`, doubt?.status ?? STATUSES[status]];
      this.#tabs.set(key, tab);
      tab.dataset.status = doubt ? "" : status;
      press(tab, draft === desk.shown);
      redraw(tab, words, () => [words[0], html("small", {}, words[1])]);
    }
    const shownKey = keyOf(desk.shown.name);
    const scrollToShown = () => byId("modules").scrollTo((this.#tabs.get(shownKey)?.offsetLeft ?? 0) - 40, 0);
    // Measuring lays the page out, so it waits for the frame that does that anyway.
    if (shownKey !== this.#shownKey) requestAnimationFrame(scrollToShown);
    this.#shownKey = shownKey;
  }
}
