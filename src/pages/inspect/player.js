// Scrubs through a recording, with the overlay's own view.

import { OverlayView } from "../overlay/view.js";
import { keyOf } from "../roshambo.js";
import { byId, html, setChildren, setText } from "../shared/dom.js";
import { cueFor } from "../shared/run.js";
import { drawMessages, formatTime } from "./messages.js";
import { runRow } from "./runs.js";

/** @import { Recording } from "./recording.js" */

export class Player {
  #scrubber = byId("scrubber", HTMLInputElement);
  #view = new OverlayView({ parts: ["header", "moves", "lane"], spoilers: "show", layout: "panel" });
  /**
   * The module of the run that was clicked.
   * @type {string | undefined}
   */
  #key;
  #recording;
  #rows;

  /** @param {Recording} recording */
  constructor(recording) {
    this.#recording = recording;
    this.#rows = recording.runs.map((run) => runRow(run, (t) => this.#goTo(t, keyOf(run.schedule))));
    setChildren(
      byId("runs"),
      ...this.#rows.map((row) => row.element),
      this.#rows.length === 0 && html("p", {}, "It has no run."),
    );
    setChildren(byId("view"), this.#view.element);
    this.#scrubber.max = String(recording.length);
    this.#scrubber.oninput = () => this.#goTo(this.#scrubber.valueAsNumber, undefined);
    this.#goTo(recording.runs[0]?.start ?? recording.length, undefined);
  }

  stop() {
    this.#scrubber.oninput = null;
  }

  draw() {
    const t = this.#scrubber.valueAsNumber;
    const { traffic } = this.#recording;
    setText(byId("time"), formatTime(t));
    const schedule = this.#recording.shownAt(t, this.#key);
    this.#view.draw(schedule, cueFor(schedule, this.#recording.cueAt(t)), traffic.startedAt + t);
    for (const row of this.#rows) row.moveCursor(t);
    const stepsSoFar = traffic.steps.filter((step) => step.t <= t);
    drawMessages(stepsSoFar, formatTime);
  }

  /** @type {(t: number, key: string | undefined) => void} */
  #goTo(t, key) {
    this.#scrubber.valueAsNumber = t;
    this.#key = key;
    this.draw();
  }
}
