// The drafts of this browser tab, and which of them is on show.

import { keyOf } from "../../roshambo.js";
import { cueFor } from "../../shared/run.js";
import { recall, remember } from "../../shared/storage.js";
import { shownStatus, warningOf } from "../../shared/words.js";
import { BOXES, current, isAhead, isBlank, isFinished, newDraft, overruled, putBack, say, see } from "./draft.js";
import { areTwoBombs, known, same, valuesOf } from "./fields.js";

/** @import { ModuleName } from "../../messages.js" */
/** @import { Roshambo } from "../../roshambo.js" */
/** @import { Draft } from "./draft.js" */
/** @import { SharedBomb } from "../share/link.js" */

/** It changes with the form of a draft, so that an older one is never misread. */
const STORE = "roshambo.drafts.1";
/** An older bomb is over by now, so it goes back to a restarted daemon only on request. */
const RESTORE_WITHIN_MS = 60 * 60 * 1000;
/** The second half of a double click must not remove the module that comes next. */
const REMOVE_GUARD_MS = 1000;
const MAX_UNDOS = 20;

/** @type {(ids: string[]) => string} */
const nextId = (ids) => String(Math.max(0, ...ids.filter((it) => /^\d{1,9}$/.test(it)).map(Number)) + 1);

export class Desk {
  /** @type {Draft[]} */
  drafts;
  /**
   * The latest is last.
   * @type {Draft[]}
   */
  removed;
  /**
   * Its module need not exist yet: the first edit makes it.
   * @type {Draft}
   */
  shown;
  /** Whether the daemon restarted and was sent drafts again, until the next edit. */
  hasRestored = false;
  #wasConnected = false;
  #removedAt = -Infinity;
  #client;

  /** @param {Roshambo} client */
  constructor(client) {
    /** @type {{ drafts: Draft[], removed: Draft[], shown: number } | undefined} */
    const stored = recall("sessionStorage", STORE);
    this.#client = client;
    this.drafts = stored?.drafts ?? [];
    this.removed = stored?.removed ?? [];
    this.shown = this.drafts[stored?.shown ?? 0] ?? this.#draftOf({ bomb: "1", module: "1" });
  }

  save() {
    const { drafts, removed } = this;
    remember("sessionStorage", STORE, { drafts, removed, shown: drafts.indexOf(this.shown) });
  }

  /** @param {(draft: Draft) => void} change What the person does to the module on show. */
  edit(change) {
    const draft = this.shown;
    if (draft.isGone) putBack(draft, undefined);
    [draft.editedAt, draft.refusal, this.hasRestored] = [Date.now(), "", false];
    change(draft);
  }

  /** @param {ModuleName} name */
  show(name) {
    const left = this.shown;
    this.shown = this.#draftOf(name);
    if (left !== this.shown && left.isOwn && isBlank(left)) this.#discard(left);
    this.#prune();
  }

  newBomb() {
    if (!isBlank(this.shown) || isFinished(this.shown)) this.show(this.#freeBomb());
    this.#make();
  }

  /** @param {SharedBomb} bomb It is entered as if typed. A link that is opened twice gives one bomb. */
  open({ edgework, buttons, observed }) {
    const isOpen = (/** @type {Draft} */ it) =>
      same([it.texts, current(it).observed], [{ edgework, buttons }, observed]) &&
      BOXES.every((box) => known(overruled(it, box)).length === 0);
    const twin = this.drafts.find((it) => isOpen(it) && !isFinished(it) && !it.isGone);
    this.show(twin?.name ?? this.#freeBomb());
    this.edit((draft) => {
      draft.texts = { edgework, buttons };
      say(draft, { observed: observed ?? null });
    });
  }

  /** A module that was just added is good for a second click too. */
  addModule() {
    const { name, isOwn, editedAt } = this.shown;
    if (isBlank(this.shown) || (isOwn && !editedAt)) return;
    const siblings = this.#names().filter((it) => it.bomb === name.bomb);
    this.show({ bomb: name.bomb, module: nextId(siblings.map((it) => it.module)) });
    this.#make();
  }

  /** @returns {boolean} */
  get canRemove() {
    return this.#client.connected && (this.shown.last !== undefined || !isBlank(this.shown));
  }

  remove() {
    const draft = this.shown;
    if (!this.canRemove || performance.now() - this.#removedAt < REMOVE_GUARD_MS) return;
    this.#removedAt = performance.now();
    this.removed = [...this.removed, draft].slice(-MAX_UNDOS);
    this.#discard(draft);
    this.shown = this.#draftOf(this.#freeBomb());
  }

  undoRemove() {
    const draft = this.removed.pop();
    if (!draft) return;
    if (this.#isTaken(draft)) draft.name = this.#freeBomb();
    this.drafts = [...this.drafts.filter((it) => keyOf(it.name) !== keyOf(draft.name)), draft];
    this.show(draft.name);
    this.edit((it) => putBack(it, undefined));
  }

  /** Brings the drafts up to date with the daemon. */
  update() {
    const { connected, hello, schedules } = this.#client;
    const hasJustConnected = connected && !this.#wasConnected;
    this.#wasConnected = connected;
    if (!connected) return;
    this.#giveWay(this.drafts.filter((it) => (hasJustConnected || it.isGone) && this.#isTaken(it)));
    for (const draft of this.drafts) {
      const schedule = schedules.get(keyOf(draft.name));
      if (hasJustConnected) this.#rejoin(draft, draft.launch !== hello?.launch);
      draft.launch = hello?.launch;
      if (schedule) {
        see(draft, schedule);
        draft.isGamesBomb = [...schedules.values()].some((it) => it.bomb === schedule.serial);
      } else {
        draft.isGone = draft.last !== undefined && !draft.isToBeMade;
      }
      if (hasJustConnected) this.#keepAwake(draft);
    }
    if (this.shown.isGone && !this.shown.editedAt) this.show(this.#freeBomb());
    this.#prune();
  }

  /**
   * @param {Draft} draft
   * @param {boolean} hasRestarted
   */
  #rejoin(draft, hasRestarted) {
    const schedule = this.#client.schedules.get(keyOf(draft.name));
    draft.refusal = "";
    if (!draft.last || draft.isGone || Date.now() - draft.editedAt > RESTORE_WITHIN_MS) return;
    // The game tells of its own bomb again, if that is still there.
    const isTyped = draft.last.source === "computed" && !draft.isGamesBomb;
    // A module whose last run nobody saw the end of may be solved by now.
    const isInDoubt = draft.last.started_at !== null || draft.last.outcome?.result === "unreported";
    const isInPlay = !isFinished(draft) && !isInDoubt && !warningOf(draft.last, "dormant");
    const isLost = hasRestarted && isTyped && isInPlay;
    if (isLost || (!schedule && isAhead(draft))) putBack(draft, schedule);
    this.hasRestored ||= isLost;
  }

  /**
   * A typed bomb goes dormant unless a connection that is still open has sent a request about it.
   * @param {Draft} draft
   */
  #keepAwake(draft) {
    const schedule = this.#client.schedules.get(keyOf(draft.name));
    const isOwn = draft.isOwn || draft.editedAt > 0;
    if (!isOwn || schedule?.source !== "computed" || isFinished(draft) || this.#client.hello?.read_only) return;
    // The request would wake it too, and only the person can know that it is still to be played.
    const status = shownStatus(schedule, cueFor(schedule, this.#client.cue));
    if (status === "dormant" || status === "waiting") return;
    this.#client.request({ type: "bomb_state", ...draft.name }).catch(() => {});
  }

  /**
   * Whether the draft's name has gone to another bomb while this page was out of touch.
   * @type {(draft: Draft) => boolean}
   */
  #isTaken(draft) {
    const { schedules } = this.#client;
    if (!draft.last) return draft.editedAt > 0 && known(valuesOf(schedules.get(keyOf(draft.name)))).length > 0;
    const holder = [...schedules.values()].find((it) => it.bomb === draft.name.bomb);
    return [draft.last.serial, current(draft).serial].every((it) => areTwoBombs(it, holder?.serial));
  }

  /** @param {Draft[]} drafts Those that were on one bomb stay on one. */
  #giveWay(drafts) {
    for (const old of new Set(drafts.map((it) => it.name.bomb))) {
      const { bomb } = this.#freeBomb();
      for (const it of drafts.filter((it) => it.name.bomb === old)) it.name = { ...it.name, bomb };
    }
  }

  #make() {
    if (!this.shown.last || this.shown.isGone)
      Object.assign(this.shown, { isOwn: true, isToBeMade: true, isGone: false });
  }

  /** @param {Draft} draft */
  #discard(draft) {
    this.drafts = this.drafts.filter((it) => it !== draft);
    // In an outage the module stays, and its tab shows that.
    if (this.#client.connected && !draft.isGone) this.#client.request({ type: "clear", ...draft.name }).catch(() => {});
  }

  /** Forgets the drafts that hold nothing of the person's, and those of finished bombs that are gone. */
  #prune() {
    const isWorthKeeping = (/** @type {Draft} */ it) =>
      it.isGone ? it.editedAt > 0 && !isFinished(it) && !isBlank(it) : it.editedAt > 0 || it.isToBeMade || it.code;
    this.drafts = this.drafts.filter((it) => it === this.shown || isWorthKeeping(it));
  }

  /** @type {(name: ModuleName) => Draft} */
  #draftOf(name) {
    const found = this.drafts.find((it) => keyOf(it.name) === keyOf(name));
    if (found) return found;
    const [draft, schedule] = [newDraft(name), this.#client.schedules.get(keyOf(name))];
    if (schedule) see(draft, schedule);
    draft.launch = this.#client.hello?.launch;
    this.drafts.push(draft);
    return draft;
  }

  /** @returns {ModuleName[]} */
  #names() {
    return [...this.#client.schedules.values(), ...[...this.drafts, ...this.removed].map((it) => it.name)];
  }

  /** @returns {ModuleName} */
  #freeBomb() {
    return { bomb: nextId(this.#names().map((it) => it.bomb)), module: "1" };
  }
}
