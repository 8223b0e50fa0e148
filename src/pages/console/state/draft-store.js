// The drafts of this browser tab, and which of them is on show.

import { keyOf } from "../../roshambo.js";
import { cueFor } from "../../shared/run.js";
import { loadStored, saveStored } from "../../shared/storage.js";
import { shownStatus, warningOf } from "../../shared/words.js";
import {
  applySchedule,
  BOXES,
  currentValues,
  endEvents,
  hasUnsentChanges,
  isBlank,
  isFinished,
  newDraft,
  overriddenValues,
  queueRestore,
  setFields,
} from "./draft.js";
import { areSerialsFarApart, isEqual, knownFields, valuesOf } from "./fields.js";

/** @import { ModuleName, Schedule } from "../../messages.js" */
/** @import { Roshambo } from "../../roshambo.js" */
/** @import { Draft } from "./draft.js" */
/** @import { SharedBomb } from "../share/bomb-link.js" */

/** Raise the number when a property of a draft changes its meaning, so that an older draft is never misread. */
const STORAGE_KEY = "roshambo.drafts.1";
/** A draft that was last edited longer ago than this is not sent to a restarted daemon unless the user asks. */
const RESTORE_WITHIN_MS = 60 * 60 * 1000;
/** The second half of a double click must not remove the module that comes next. */
const REMOVE_GUARD_MS = 1000;
const MAX_UNDOS = 20;

/**
 * One more than the highest id that is a number.
 * @type {(ids: string[]) => string}
 */
function nextId(ids) {
  const numbers = ids.filter((id) => /^\d{1,9}$/.test(id)).map(Number);
  return String(Math.max(0, ...numbers) + 1);
}

/**
 * Whether a draft holds work of the user's that is still of use.
 * @type {(draft: Draft) => boolean}
 */
function isWorthKeeping(draft) {
  const wasEdited = draft.editedAt > 0;
  if (draft.ended) return true;
  if (draft.isGone) return wasEdited && !isFinished(draft) && !isBlank(draft);
  return wasEdited || draft.isToBeMade || Boolean(draft.code);
}

/**
 * Whether a draft holds exactly the bomb of a link, with no change made since.
 * @type {(draft: Draft, bomb: SharedBomb) => boolean}
 */
function matchesLink(draft, { edgework, buttons, observed }) {
  if (!isEqual(draft.texts, { edgework, buttons })) return false;
  if (!isEqual(currentValues(draft).observed, observed)) return false;
  return BOXES.every((box) => knownFields(overriddenValues(draft, box)).length === 0);
}

export class DraftStore {
  /** @type {Draft[]} */
  drafts;
  /**
   * What Undo can bring back. The latest removal is last.
   * @type {Draft[]}
   */
  removed;
  /**
   * The draft on show. The daemon may not have its module yet: the first edit creates it.
   * @type {Draft}
   */
  shown;
  /** Whether the daemon restarted and was sent drafts again, until the next edit. */
  hasRestored = false;
  /** When the present connection opened. An edit from before then has had to wait. */
  connectedAt = 0;
  #wasConnected = false;
  #removedAt = -Infinity;
  #client;

  /** @param {Roshambo} client */
  constructor(client) {
    /** @type {{ drafts: Draft[], removed: Draft[], shown: number } | undefined} */
    const stored = loadStored("sessionStorage", STORAGE_KEY);
    this.#client = client;
    const withDefaults = (/** @type {Draft} */ draft) => ({ ...newDraft(draft.name), ...draft });
    this.drafts = stored?.drafts.map(withDefaults) ?? [];
    this.removed = stored?.removed.map(withDefaults) ?? [];
    this.shown = this.drafts[stored?.shown ?? 0] ?? this.#findOrCreate({ bomb: "1", module: "1" });
  }

  save() {
    const { drafts, removed } = this;
    saveStored("sessionStorage", STORAGE_KEY, { drafts, removed, shown: drafts.indexOf(this.shown) });
  }

  /**
   * Applies the user's change to the draft on show.
   * @param {(draft: Draft) => void} change
   */
  edit(change) {
    const draft = this.shown;
    if (draft.isGone) this.#queueRestore(draft);
    draft.ended = undefined;
    draft.editedAt = Date.now();
    draft.refusal = "";
    this.hasRestored = false;
    change(draft);
  }

  /** @param {ModuleName} name */
  show(name) {
    const previous = this.shown;
    this.shown = this.#findOrCreate(name);
    if (previous !== this.shown && previous.isOwn && isBlank(previous)) this.#discard(previous);
    this.#prune();
  }

  newBomb() {
    if (!isBlank(this.shown) || isFinished(this.shown)) this.show(this.#unusedBombName());
    this.#requestCreation();
  }

  /**
   * Enters a link's bomb as if it had been typed. Opening a link twice gives one bomb.
   * @param {SharedBomb} bomb
   */
  open(bomb) {
    const { edgework, buttons, observed } = bomb;
    const existing = this.drafts.find((draft) => matchesLink(draft, bomb) && !isFinished(draft) && !draft.isGone);
    this.show(existing?.name ?? this.#unusedBombName());
    this.edit((draft) => {
      draft.texts = { edgework, buttons };
      setFields(draft, { observed: observed ?? null });
    });
  }

  /** Adds a module to the bomb on show, unless the module on show was just added and is still untouched. */
  addModule() {
    const { name, isOwn, editedAt } = this.shown;
    if (isBlank(this.shown) || (isOwn && !editedAt)) return;
    const siblings = this.#namesInUse().filter((other) => other.bomb === name.bomb);
    this.show({ bomb: name.bomb, module: nextId(siblings.map((sibling) => sibling.module)) });
    this.#requestCreation();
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
    this.shown = this.#findOrCreate(this.#nameAfterRemoving(draft.name));
  }

  /**
   * Another module of the same bomb, or else the latest module that remains, or else a blank one.
   * @type {(removed: ModuleName) => ModuleName}
   */
  #nameAfterRemoving(removed) {
    const ownNames = this.drafts.filter((draft) => !draft.isGone && !isBlank(draft)).map((draft) => draft.name);
    const others = [...ownNames, ...this.#client.schedules.values()].filter((name) => keyOf(name) !== keyOf(removed));
    return others.find((name) => name.bomb === removed.bomb) ?? others.at(-1) ?? this.#unusedBombName();
  }

  undoRemove() {
    const draft = this.removed.pop();
    if (!draft) return;
    if (this.#isNameTaken(draft)) draft.name = this.#unusedBombName();
    // An edit would otherwise queue its copy a second time.
    draft.isGone = false;
    this.drafts = [...this.drafts.filter((other) => keyOf(other.name) !== keyOf(draft.name)), draft];
    this.show(draft.name);
    this.edit((restored) => this.#queueRestore(restored));
  }

  /** Brings the drafts up to date with the daemon. */
  update() {
    const { connected, hello, schedules } = this.#client;
    const hasJustConnected = connected && !this.#wasConnected;
    this.#wasConnected = connected;
    if (!connected) return;
    if (hasJustConnected) this.connectedAt = Date.now();
    const displaced = this.drafts.filter((draft) => (hasJustConnected || draft.isGone) && this.#isNameTaken(draft));
    this.#moveToUnusedBombs(displaced);
    for (const draft of this.drafts) {
      const schedule = schedules.get(keyOf(draft.name));
      if (hasJustConnected) this.#restoreAfterReconnect(draft, draft.launch !== hello?.launch);
      draft.launch = hello?.launch;
      if (schedule) {
        this.#endIfRevived(draft, schedule);
        applySchedule(draft, schedule);
        // Only the game names a bomb by its serial.
        draft.isGamesBomb = [...schedules.values()].some((other) => other.bomb === schedule.serial);
      } else {
        draft.isGone = draft.last !== undefined && !draft.isToBeMade;
      }
      if (hasJustConnected) this.#keepAwake(draft);
    }
    if (this.shown.isGone && !this.shown.editedAt) this.show(this.#unusedBombName());
    this.#prune();
  }

  /**
   * After a reconnection, queues for sending whatever the daemon has lost of a draft.
   * @param {Draft} draft
   * @param {boolean} hasRestarted
   */
  #restoreAfterReconnect(draft, hasRestarted) {
    const schedule = this.#client.schedules.get(keyOf(draft.name));
    draft.refusal = "";
    if (!draft.last || draft.isGone || Date.now() - draft.editedAt > RESTORE_WITHIN_MS) return;
    // The game's own bomb is left to the game, which reports it again if it still exists.
    const isTyped = draft.last.source === "computed" && !draft.isGamesBomb;
    // If nobody saw how the last run ended, the module may be solved by now.
    const mayBeSolved = draft.last.started_at !== null || draft.last.outcome?.result === "unreported";
    const isInPlay = !isFinished(draft) && !mayBeSolved && !warningOf(draft.last, "dormant");
    const isLost = hasRestarted && isTyped && isInPlay;
    if (isLost || (!schedule && hasUnsentChanges(draft))) this.#queueRestore(draft);
    if (isLost) this.hasRestored = true;
    if (hasRestarted && isTyped && isFinished(draft) && !draft.isToBeMade) draft.ended = draft.last;
  }

  /** @param {Draft} draft */
  #queueRestore(draft) {
    queueRestore(draft, this.#anyModuleOf(draft.name.bomb));
  }

  /** @type {(bomb: string) => Schedule | undefined} */
  #anyModuleOf(bomb) {
    return [...this.#client.schedules.values()].find((schedule) => schedule.bomb === bomb);
  }

  /**
   * A console that slept through the end of a bomb sends it to a restarted daemon as if it were still in play.
   * @param {Draft} draft
   * @param {Schedule} schedule What the daemon has under the draft's name.
   */
  #endIfRevived(draft, schedule) {
    const { ended } = draft;
    if (!ended) return;
    draft.ended = undefined;
    // A copy has the time at which its serial was first entered. The same seed, typed anew, has a later one.
    const enteredAt = (/** @type {Schedule} */ state) => state.working?.changed_at?.serial;
    const isCopy = schedule.serial === ended.serial && enteredAt(schedule) === enteredAt(ended);
    if (!isCopy || !schedule.playable) return;
    for (const request of endEvents(ended)) this.#client.request(request).catch(() => {});
  }

  /**
   * A typed bomb goes dormant unless a connection that is still open has sent a request about it.
   * @param {Draft} draft
   */
  #keepAwake(draft) {
    const schedule = this.#client.schedules.get(keyOf(draft.name));
    const isOwn = draft.isOwn || draft.editedAt > 0;
    if (!isOwn || schedule?.source !== "computed" || isFinished(draft) || this.#client.hello?.read_only) return;
    // The request would also wake a dormant module. Only the user can know whether that is still to be played.
    const status = shownStatus(schedule, cueFor(schedule, this.#client.cue));
    if (status === "dormant" || status === "waiting") return;
    this.#client.request({ type: "bomb_state", ...draft.name }).catch(() => {});
  }

  /**
   * Whether the daemon now has another bomb under the draft's name, as can happen after an outage or a removal.
   * @type {(draft: Draft) => boolean}
   */
  #isNameTaken(draft) {
    const { schedules } = this.#client;
    if (!draft.last) {
      // The draft never reached the daemon, so anything under its name is someone else's.
      const daemonsValues = valuesOf(schedules.get(keyOf(draft.name)));
      return draft.editedAt > 0 && knownFields(daemonsValues).length > 0;
    }
    const daemonsSerial = this.#anyModuleOf(draft.name.bomb)?.serial;
    return (
      areSerialsFarApart(draft.last.serial, daemonsSerial) &&
      areSerialsFarApart(currentValues(draft).serial, daemonsSerial)
    );
  }

  /**
   * Gives these drafts bomb ids that are not in use. Drafts that shared a bomb still share one.
   * @param {Draft[]} drafts
   */
  #moveToUnusedBombs(drafts) {
    const oldIds = new Set(drafts.map((draft) => draft.name.bomb));
    for (const oldId of oldIds) {
      const { bomb } = this.#unusedBombName();
      for (const draft of drafts) {
        if (draft.name.bomb === oldId) draft.name = { ...draft.name, bomb };
      }
    }
  }

  /** Has the sender create the module on show, if the daemon does not have it. */
  #requestCreation() {
    const draft = this.shown;
    if (draft.last && !draft.isGone) return;
    draft.isOwn = true;
    draft.isToBeMade = true;
    draft.isGone = false;
  }

  /** @param {Draft} draft */
  #discard(draft) {
    this.drafts = this.drafts.filter((other) => other !== draft);
    // During an outage the daemon keeps the module, and its tab comes back with the connection.
    if (this.#client.connected && !draft.isGone) this.#client.request({ type: "clear", ...draft.name }).catch(() => {});
  }

  #prune() {
    this.drafts = this.drafts.filter((draft) => draft === this.shown || isWorthKeeping(draft));
  }

  /** @type {(name: ModuleName) => Draft} */
  #findOrCreate(name) {
    const found = this.drafts.find((draft) => keyOf(draft.name) === keyOf(name));
    if (found) return found;
    const draft = newDraft(name);
    const schedule = this.#client.schedules.get(keyOf(name));
    if (schedule) applySchedule(draft, schedule);
    draft.launch = this.#client.hello?.launch;
    this.drafts.push(draft);
    return draft;
  }

  /** @returns {ModuleName[]} */
  #namesInUse() {
    const draftNames = [...this.drafts, ...this.removed].map((draft) => draft.name);
    return [...this.#client.schedules.values(), ...draftNames];
  }

  /** @returns {ModuleName} */
  #unusedBombName() {
    return { bomb: nextId(this.#namesInUse().map((name) => name.bomb)), module: "1" };
  }
}
