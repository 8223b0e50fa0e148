// The console's and the trainer's choice of what is spoken. The browser remembers it.

import { isAwake, loadVoice, wakeSound } from "./audio.js";
import { byId, setText } from "./dom.js";
import { recall, remember } from "./storage.js";
import { VOICES } from "./voice.js";

/** @import { Voice } from "./voice.js" */

export class VoiceChoice {
  #select = byId("voice", HTMLSelectElement);
  #onChange;

  /**
   * @param {string} key Under which it is remembered.
   * @param {() => void} onChange There may be something to say now.
   */
  constructor(key, onChange) {
    this.#onChange = onChange;
    this.#select.value = recall("localStorage", key) ?? "off";
    this.#select.addEventListener("change", () => {
      remember("localStorage", key, this.value);
      this.prepare();
      onChange();
    });
    for (const type of ["pointerup", "keydown"]) addEventListener(type, () => isAwake() || this.prepare());
    this.prepare();
  }

  /** @returns {Voice} */
  get value() {
    return VOICES.find((it) => it === this.#select.value) ?? "off";
  }

  async prepare() {
    const hint = () =>
      setText(byId("voice-hint"), this.value === "off" || isAwake() ? "" : "Click anywhere to hear it.");
    hint();
    if (this.value === "off") return;
    await Promise.all([wakeSound(), loadVoice()]);
    hint();
    this.#onChange();
  }
}
