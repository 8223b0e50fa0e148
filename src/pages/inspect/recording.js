// A recording, with its runs, and what an overlay showed at each moment.

import { keyOf } from "../roshambo.js";
import { messageOf } from "../shared/daemon.js";
import { warningOf } from "../shared/words.js";
import { Traffic } from "./traffic.js";

/** @import { Cue, Schedule } from "../messages.js" */

/**
 * @typedef {object} Run Its times count from the recording's start.
 * @property {Schedule} schedule As it last stood in the run.
 * @property {number} start
 * @property {number} end
 * @property {number[]} predicted For each check, the last estimate before its report.
 * @property {[number, number][]} stalls
 * @property {Schedule["outcome"]} outcome
 */

const MAX_BYTES = 128 * 2 ** 20;

export class Recording {
  traffic = new Traffic();
  isWhole = false;
  /** @type {Run[]} */
  runs = [];
  /** @type {{ t: number, key: string, schedule?: Schedule }[]} */
  #states = [];
  /** @type {{ t: number, key: string }[]} */
  #active = [];
  /** @type {{ t: number, cue: Cue | null }[]} */
  #cues = [];
  /**
   * The clients that were sent the latest cue.
   * @type {number[]}
   */
  #cueReceivers = [];
  /** @type {Map<string, Run>} */
  #playing = new Map();
  /** @type {Map<string, number>} */
  #revisions = new Map();

  /**
   * @param {File} file
   * @returns {Promise<Recording>}
   */
  static async open(file) {
    if (file.size > MAX_BYTES) throw new Error("This file is over 128 MiB. Take a part of it with roshambo cut.");
    // Unlike `file.text()`, this heeds a byte-order mark.
    const reader = new FileReader();
    await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }).readAsText(file));
    const [lines, recording] = [String(reader.result).split("\n"), new Recording()];
    const header = lines.find((it) => it.trim()) ?? "";
    if (!header.includes('"roshambo-session"')) throw new Error("This file is no recording.");
    if (!/"outputs": *true/.test(header))
      throw new Error("This is a scenario. Give it outputs with roshambo replay --bless.");
    for (const [index, line] of lines.entries()) {
      try {
        if (line.trim()) recording.#read(line);
      } catch (error) {
        // The last line of a daemon that was killed can break off.
        if (index < lines.length - 1) throw new Error(`Line ${index + 1} is damaged: ${messageOf(error)}`);
      }
    }
    return recording;
  }

  /** @returns {number} */
  get length() {
    return this.traffic.steps.at(-1)?.t ?? 0;
  }

  /**
   * The active module, if the recording says which that was, and else the one that changed last.
   * @param {number} t
   * @param {string} [key] Of a module to show instead.
   * @returns {Schedule | undefined}
   */
  shownAt(t, key = this.#active.filter((it) => it.t <= t).at(-1)?.key) {
    return this.#states.filter((it) => it.t <= t && (key ?? it.key) === it.key).at(-1)?.schedule;
  }

  /**
   * A recording has the cues only if a client was sent them. A snapshot's is of no use, since no change may follow it.
   * @param {number} t
   * @returns {Cue | null}
   */
  cueAt(t) {
    return this.#cues.filter((it) => it.t <= t).at(-1)?.cue ?? null;
  }

  /** @param {string} line */
  #read(line) {
    this.isWhole ||= /^\s*\{\s*"end"/.test(line);
    const [message, t] = [this.traffic.read(line), this.length];
    if (message?.type === "active") this.#active.push({ t, key: message.active ? keyOf(message.active) : "" });
    if (message?.type === "cue") {
      this.#cues.push({ t, cue: message.cue });
      this.#cueReceivers = JSON.parse(line).to;
    }
    // Once they are gone, the recording would not show that the cue has changed.
    if (this.#cues.at(-1)?.cue && this.#cueReceivers.every((id) => this.traffic.clients.get(id)?.isGone)) {
      this.#cues.push({ t, cue: null });
    }
    for (const name of message?.type === "cleared" ? message.modules : []) {
      this.#states.push({ t, key: keyOf(name) });
      this.#playing.delete(keyOf(name));
    }
    if (message?.type === "schedule") this.#take(message, t);
    for (const schedule of message?.type === "snapshot" ? message.schedules : []) this.#take(schedule, t);
  }

  /**
   * @param {Schedule} schedule
   * @param {number} t
   */
  #take(schedule, t) {
    const key = keyOf(schedule);
    // The same state goes to several clients, with and without its working.
    if (this.#revisions.get(key) === schedule.revision) return;
    this.#revisions.set(key, schedule.revision);
    this.#states.push({ t, key, schedule: { ...withTodaysFields(schedule), working: undefined } });

    let run = this.#playing.get(key);
    const stall = run && isStalled(run.schedule) ? run.stalls.at(-1) : undefined;
    if (stall) stall[1] = t;
    if (run) [run.end, run.outcome] = [t, schedule.outcome];
    if (schedule.started_at === null) return void this.#playing.delete(key);
    if (run?.schedule.started_at !== schedule.started_at) {
      run = {
        schedule,
        start: schedule.started_at - this.traffic.startedAt,
        end: t,
        predicted: [],
        stalls: [],
        outcome: null,
      };
      this.#playing.set(key, run);
      this.runs.push(run);
    }
    run.schedule = schedule;
    if (isStalled(schedule)) run.stalls.push([t, t]);
    for (const it of schedule.beats.filter((it) => !it.checked)) run.predicted[it.round - 1] = run.start + it.check_ms;
  }
}

/**
 * Earlier releases recorded neither `playable` nor `rounds_won`.
 * @type {(schedule: Schedule) => Schedule}
 */
function withTodaysFields(schedule) {
  if (schedule.playable !== undefined) return schedule;
  const isSolved = schedule.status === "solved";
  const won = schedule.beats.filter((beat) => isSolved || (beat.played && beat.played === beat.move));
  const playable = !isSolved && !schedule.over && !warningOf(schedule, "mixed_bomb");
  return { ...schedule, playable, rounds_won: won.at(-1)?.round ?? 0 };
}

/** @type {(schedule: Schedule) => boolean} */
const isStalled = (schedule) => schedule.status === "paused";
