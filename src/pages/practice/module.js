// The module in the browser: three buttons, and a fanfare that is staged from the daemon's times.

import { byId, html, setChildren } from "../shared/dom.js";
import { gestureIcon } from "../shared/icons.js";
import { animator } from "../shared/run.js";
import { capital, MOVES, POSITIONS, place } from "../shared/words.js";
import { Holds } from "./holds.js";

/** @import { Answer, Beat, Cue, Fanfare, Move, Status, WaitReason } from "../messages.js" */
/** @import { Tone } from "../shared/audio.js" */
/** @typedef {Answer & { fanfare: Fanfare }} Bomb */

const FLASH_MS = 230;

/**
 * In the list of a guess, the same letters choose a move.
 * @type {(event: Event) => boolean}
 */
const isGuessing = ({ target }) => target instanceof HTMLSelectElement && byId("guess").contains(target);

export class PracticeModule {
  /** @type {Status} */
  status = "incomplete";
  holds = new Holds();
  /** Since the starting press. It stands still once the run is over. */
  elapsed = 0;
  /** @type {Beat | undefined} */
  lost;
  /** @type {Bomb | undefined} */
  bomb;
  /** @type {Set<Move>} */
  #down = new Set();
  #startedAt = 0;
  #redraw = animator(() => this.#frame());
  #buttons = MOVES.map((move) => ({ move, element: this.#button(move) }));
  #onFrame;
  #onTone;

  /**
   * @param {() => void} onFrame
   * @param {(tone: Tone) => void} onTone
   */
  constructor(onFrame, onTone) {
    this.#onFrame = onFrame;
    this.#onTone = onTone;
    // By the key's letter, and by its place for keyboards that have no Latin letters.
    const moveOf = (/** @type {KeyboardEvent} */ { key, code }) => {
      const letter = /^[a-z]$/i.test(key) ? key : code.replace("Key", "");
      return MOVES.find((it) => it.charAt(0) === letter.toLowerCase());
    };
    addEventListener("keydown", (event) => {
      const isTaken = event.ctrlKey || event.metaKey || event.altKey || isGuessing(event);
      if (!isTaken) this.#hold(moveOf(event), true);
    });
    addEventListener("keyup", (event) => this.#hold(moveOf(event), false));
    addEventListener("blur", () => {
      for (const move of MOVES) this.#hold(move, false);
    });
  }

  /** @param {Bomb} bomb */
  load(bomb) {
    [this.bomb, this.status, this.holds, this.elapsed, this.lost] = [bomb, "ready", new Holds(), 0, undefined];
    const cells = POSITIONS.map((position) => {
      const button = this.#buttons.find(({ move }) => bomb.buttons[move].position === position);
      const color = button && bomb.buttons[button.move].color;
      button?.element.setAttribute("aria-label", `${capital(button.move)}, ${color}, ${place(position)}`);
      button?.element.setAttribute("data-color", color ?? "");
      if (button) setChildren(button.element, gestureIcon(button.move), html("small", {}, color));
      return button?.element ?? html("span");
    });
    setChildren(byId("module"), ...cells);
    this.#redraw();
  }

  /** @returns {Cue | null} The one that the daemon would give, if a bridge reported every check. */
  get cue() {
    const { bomb, status, lost } = this;
    if (!bomb || status === "solved") return null;
    const common = { bomb: bomb.edgework, module: "1", overdue: false };
    /** @type {(reason: WaitReason, round: number | null) => Cue} */
    const wait = (reason, round) => ({
      ...common,
      action: "wait",
      round,
      move: null,
      position: null,
      repeats: false,
      reason,
    });
    if (status === "struck") return wait("lockout", null);
    if (status === "running" && lost) return wait("lost_check", lost.round);
    const beat = status === "ready" ? bomb.beats[0] : bomb.beats.find((it) => it.check_ms > this.elapsed);
    if (!beat) return wait("last_check", null);
    const { round, move, position } = beat;
    const repeats = bomb.beats[round - 2]?.move === move;
    return { ...common, action: status === "ready" ? "press" : "hold", round, move, position, repeats, reason: null };
  }

  /** @type {(move: Move) => HTMLButtonElement} */
  #button(move) {
    const element = html("button", { type: "button" });
    const isPress = (/** @type {KeyboardEvent} */ { key }) => key === " " || key === "Enter";
    element.onpointerdown = ({ pointerId, button, ctrlKey }) => {
      // With Control, a Mac takes it for a right click.
      if (button !== 0 || ctrlKey) return;
      element.setPointerCapture(pointerId);
      this.#hold(move, true);
    };
    element.onpointerup = element.onpointercancel = () => this.#hold(move, false);
    element.onkeydown = (event) => void (isPress(event) && this.#hold(move, true));
    element.onkeyup = (event) => void (isPress(event) && this.#hold(move, false));
    element.addEventListener("focusout", ({ relatedTarget }) => relatedTarget && this.#hold(move, false));
    element.oncontextmenu = (event) => event.preventDefault();
    return element;
  }

  /**
   * @param {Move | undefined} move
   * @param {boolean} isDown
   */
  #hold(move, isDown) {
    if (!move || !this.bomb || this.#down.has(move) === isDown) return;
    if (isDown) this.#down.add(move);
    else this.#down.delete(move);
    if (isDown && this.status === "ready") {
      [this.status, this.holds, this.elapsed, this.lost] = ["running", new Holds(), 0, undefined];
      this.#startedAt = performance.now();
    }
    // A press just after a lost check shows how late it was.
    if (this.status !== "ready") this.holds.note(performance.now() - this.#startedAt, this.#down);
    this.#redraw();
  }

  /** @returns {boolean} Whether another frame is needed. */
  #frame() {
    if (!this.bomb) return false;
    const now = performance.now() - this.#startedAt;
    if (this.status === "running") this.#advance(this.bomb, now);
    if (this.status === "struck" && now >= this.elapsed + this.bomb.fanfare.lockout_ms) this.status = "ready";
    byId("module").dataset.status = this.status;
    for (const { move, element } of this.#buttons) {
      element.dataset.light = this.status === "running" ? this.#light(this.bomb, move) : "";
      element.setAttribute("aria-pressed", String(this.#down.has(move)));
    }
    this.#onFrame();
    return this.status === "running" || this.status === "struck";
  }

  /**
   * Checks go by the noted times, so a slow frame here loses nothing.
   * @param {Bomb} bomb
   * @param {number} now
   */
  #advance({ beats, fanfare, solve_ms }, now) {
    this.lost = beats.find((it) => it.check_ms <= now && this.holds.at(it.check_ms) !== it.move);
    const end = this.lost ? (fanfare.strikes_ms[this.lost.round - 1] ?? 0) : solve_ms;
    const note = fanfare.notes_ms.filter((it) => it > this.elapsed && it <= now).at(-1);
    this.elapsed = Math.min(now, end);
    if (now >= end) {
      this.status = this.lost ? "struck" : "solved";
      this.#onTone(this.lost ? "strike" : "solve");
    } else if (note) {
      const isCount = beats.some((it) => it.white_ms === note || it.grey_ms === note);
      this.#onTone(beats.some((it) => it.check_ms === note) ? "check" : isCount ? "count" : "note");
    }
  }

  /** @type {(bomb: Bomb, move: Move) => string} */
  #light({ beats, fanfare }, move) {
    const since = (/** @type {number} */ ms, length = FLASH_MS) => this.elapsed >= ms && this.elapsed < ms + length;
    const [from, to] = fanfare.intro_ms;
    if (fanfare.notes_ms.some((it) => it >= from && it < to && since(it, FLASH_MS / 2))) return "white";
    if (beats.some((it) => since(it.white_ms))) return "white";
    if (beats.some((it) => since(it.grey_ms))) return "grey";
    return beats.some((it) => it.opponent_move === move && since(it.check_ms, 1.5 * FLASH_MS)) ? "opponent" : "off";
  }
}
