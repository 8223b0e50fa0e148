// The moves, and what to say to the defuser next.

import { setEnabled } from "../../shared/controls.js";
import { byId, html, redraw, setText } from "../../shared/dom.js";
import { Lane } from "../../shared/lane.js";
import { marksOf, moveCards } from "../../shared/moves.js";
import { elapsedMs } from "../../shared/run.js";
import { instructions, MOVES, stillNeeded, warningOf, whyWait } from "../../shared/words.js";
import { statusLabel } from "../state/blockers.js";

/** @import { Cue, Missing, Schedule, Source } from "../../messages.js" */
/** @import { ShownStatus } from "../../shared/words.js" */
/** @import { Draft } from "../state/draft.js" */
/** @import { Blocker } from "../state/blockers.js" */

/** @type {Record<Source, string>} */
const SOURCES = { computed: "", confirmed: "Confirmed by the game", log: "As the game logged them" };
const NO_BEATS = [1, 2, 3, 4, 5].map((round) => ({ round, move: null, position: null }));

/** @type {(schedule: Schedule | undefined) => string} */
function nextQuestion(schedule) {
  const lacking = (/** @type {"position" | "color"} */ part) => MOVES.find((move) => !schedule?.buttons[move][part]);
  /** @type {Record<Missing, string>} */
  const questions = {
    serial: "What is the serial number?",
    positions: `Where is the ${lacking("position")} button?`,
    colors: `What colour is the ${lacking("color")} button?`,
    battery_holders: "How many batteries, in how many holders?",
    port_plates: "What is on each port plate?",
    indicators: "How many indicators are lit, and how many unlit?",
  };
  return `Ask: “${questions[schedule?.missing[0] ?? "serial"]}”`;
}

export class AnswerView {
  #lane = new Lane();
  /** @type {Schedule | undefined} */
  #schedule;
  /** @type {Cue | null} */
  #cue = null;

  constructor() {
    byId("lane").append(this.#lane.element);
  }

  /**
   * @param {Draft} draft
   * @param {Cue | null} cue
   * @param {ShownStatus} status
   * @param {Blocker | undefined} blocker
   * @param {boolean} isLive Whether the daemon holds the draft's module now.
   */
  draw(draft, cue, status, blocker, isLive) {
    const schedule = draft.last;
    const isIdle = !["running", "paused", "struck", "solved"].includes(status);
    const isPlayable = schedule?.playable === true && !blocker;
    const hidesStatus = blocker !== undefined && isIdle && status !== "over";
    // A start wakes a dormant module.
    const canStart = isIdle && (isPlayable || (status === "dormant" && !blocker));
    const isOutOfPlay = schedule?.playable === false && schedule.status !== "solved";
    this.#schedule = schedule && !isLive ? { ...schedule, started_at: null } : schedule;
    this.#cue = cue;

    const { label, tone } = statusLabel(schedule, status, hidesStatus ? blocker : undefined);
    byId("status").dataset.status = tone;
    setText(byId("status"), label);
    setText(byId("source"), SOURCES[schedule?.source ?? "computed"]);
    byId("moves").classList.toggle("stale", isOutOfPlay || (blocker !== undefined && !blocker.keepsMoves));
    drawPrompt(schedule, cue, status, blocker);
    drawRunButtons(draft, status, isIdle, canStart && Boolean(schedule?.moves[0]));

    drawTwitchCommand(isPlayable && status !== "waiting" ? schedule.twitch : null, draft.code);
    const isLaneInUse = (isPlayable && status === "ready") || status === "running" || status === "paused";
    byId("lane").hidden = !isLaneInUse;
    this.#lane.show(schedule?.beats ?? [], schedule?.checks_reported);
  }

  /**
   * @param {number} now
   * @returns {boolean} Whether another frame is needed.
   */
  animate(now) {
    const schedule = this.#schedule;
    const beats = schedule?.beats ?? NO_BEATS;
    const marks = schedule && marksOf(schedule, this.#cue);
    redraw(byId("moves"), [beats, marks], () => [moveCards(beats, marks)]);
    if (schedule) this.#lane.moveTo(elapsedMs(schedule, now), this.#cue);
    return schedule?.status === "running" && schedule.started_at !== null;
  }
}

/**
 * @param {Draft} draft
 * @param {ShownStatus} status
 * @param {boolean} isIdle
 * @param {boolean} canStart
 */
function drawRunButtons({ last, isGamesBomb }, status, isIdle, canStart) {
  const isInRun = status === "running" || status === "paused";
  const isReported = last !== undefined && (last.source !== "computed" || isGamesBomb || last.checks_reported);
  // An expert on a call may hear how a run ended without ever having pressed Start.
  for (const id of ["solved", "struck"]) {
    byId(id).hidden = Boolean(isReported) && status !== "waiting";
    setEnabled(byId(id), canStart || isInRun);
  }
  setEnabled(byId("start"), canStart);
  byId("start").hidden = !isIdle;
  byId("stop").hidden = isIdle;
  setText(byId("stop"), isInRun ? "Stop" : "Reset");
}

/**
 * @param {Schedule | undefined} schedule
 * @param {Cue | null} cue
 * @param {ShownStatus} status
 * @param {Blocker | undefined} blocker
 */
function drawPrompt(schedule, cue, status, blocker) {
  const say = (/** @type {string} */ text, more = "") =>
    redraw(byId("say"), [text, more], () => [text, more && html("span", { class: "quiet" }, more)]);
  if (blocker) say(blocker.text);
  else if (!schedule) say(nextQuestion(schedule), " The serial alone gives the first three moves.");
  else if (!schedule.playable) say(warningOf(schedule, "dormant")?.message ?? "");
  else if (status === "waiting") say("Ask: “Is it solved, or was there a strike?”");
  else if (schedule.missing.length > 0) say(nextQuestion(schedule), ` ${stillNeeded(schedule.missing)}.`);
  else if (cue?.action === "wait") say(whyWait(cue)[0], ` ${whyWait(cue)[1]}`);
  else say(`“${instructions(schedule.beats)}”`);
}

/**
 * @param {string | null} moves The command without the module's code, or null if there is nothing to play.
 * @param {string} code As typed, with or without its `!`.
 */
function drawTwitchCommand(moves, code) {
  const bareCode = code.replace(/[!\s]/g, "");
  const prefix = bareCode ? `!${bareCode} ` : "";
  setText(byId("twitch"), moves ? prefix + moves : "");
  setEnabled(byId("copy-twitch"), Boolean(moves && bareCode));
}
