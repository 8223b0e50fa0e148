// The Voice menu of the console and the practice page. The browser remembers the choice.

import { isAwake, loadVoice, wakeSound } from "./audio.js";
import { byId, setText } from "./dom.js";
import { recall, remember } from "./storage.js";
import { VOICES } from "./voice.js";

/** @import { Voice } from "./voice.js" */

export class VoiceChoice {
  #select = byId("voice", HTMLSelectElement);
  #onChange;

  /**
   * @param {string} key The key in local storage.
   * @param {() => void} onChange Called when the choice changes, and when the voice is ready to speak.
   */
  constructor(key, onChange) {
    this.#onChange = onChange;
    this.#select.value = recall("localStorage", key) ?? "off";
    this.#select.addEventListener("change", () => {
      remember("localStorage", key, this.value);
      this.prepare();
      onChange();
    });
    // Browsers allow sound only after a click or a key.
    for (const type of ["pointerup", "keydown"]) {
      addEventListener(type, () => {
        if (!isAwake()) this.prepare();
      });
    }
    this.prepare();
  }

  /** @returns {Voice} */
  get value() {
    return VOICES.find((voice) => voice === this.#select.value) ?? "off";
  }

  /** Unlocks sound and loads the clips, if a voice is chosen. */
  async prepare() {
    this.#drawHint();
    if (this.value === "off") return;
    await Promise.all([wakeSound(), loadVoice()]);
    this.#drawHint();
    this.#onChange();
  }

  #drawHint() {
    const needsClick = this.value !== "off" && !isAwake();
    setText(byId("voice-hint"), needsClick ? "Click anywhere to hear it." : "");
  }
}
