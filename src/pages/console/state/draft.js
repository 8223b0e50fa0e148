// A draft is what the user has entered for one module. It is plain data that is kept in session storage, so renaming
// a property would break the drafts that browsers hold.
//
// Nothing here changes the user's text. The daemon parses it, and each field that changed goes into `unsent`, where it
// stays until the daemon has it.

import { warningOf } from "../../shared/words.js";
import {
  areSerialsFarApart,
  BUTTON_FIELDS,
  BUTTONS,
  buildChanges,
  FIELDS,
  isEqual,
  knownFields,
  mayLackWidgets,
  valuesOf,
} from "./fields.js";

/** @import { Answer, Failure, ModuleName, Observation, Request, Schedule } from "../../messages.js" */
/** @import { Changes, DatedChanges, Field, Times, Value, Values } from "./fields.js" */

/** @typedef {"edgework" | "buttons"} Box */

/**
 * @typedef {object} ParseResult The result of parsing a text box.
 * @property {string | null} text The text that was parsed. `null` forces another parse.
 * @property {Failure[]} problems
 * @property {string[]} assumptions
 * @property {Partial<Record<Field, { value: Value, under: Value }>>} said Each field that the text gives. `value` is
 *   null while a typo hides it. `under` is the field's earlier value, which comes back if the text is deleted.
 */

/**
 * @typedef {object} Typing A box's text as it was when the user paused.
 * @property {Box} box
 * @property {string} text
 * @property {number} at By this device's clock.
 */

/**
 * @typedef {object} Draft
 * @property {ModuleName} name
 * @property {Record<Box, string>} texts
 * @property {Typing[]} typings Those that are still to be parsed, oldest first. They pile up during an outage.
 * @property {Record<Box, ParseResult>} readings
 * @property {Partial<Record<Field, (string | number | null)[]>>} taps Input by taps, for fields that the daemon does not have yet.
 * @property {string} code The module's code in Twitch Plays.
 * @property {Changes} unsent Changes that the daemon does not have yet.
 * @property {Times} unsentAt When the user made each of those, by this device's clock. A mere confirmation has none.
 * @property {DatedChanges[]} toRestore What the daemon has lost. It is sent in this order, ahead of `unsent`.
 * @property {Observation[] | null} observed The opponents' moves that were last entered. It outlasts the daemon's copy.
 * @property {Observation[] | null} disputed The sightings, as they were when they last contradicted the bomb.
 * @property {Changes} corrected What was changed to explain a strike.
 * @property {Field | null} openList The list that was typed last, if it may have more items to come.
 * @property {Schedule} [ended] The module as it was solved or over, before the daemon restarted.
 * @property {string} refusal Why the daemon did not take the last changes.
 * @property {Schedule} [last] The module as it was last seen.
 * @property {number} [launch] The `launch` of the daemon that last had the module. It changes at a restart.
 * @property {number} editedAt When the user last edited it, or 0 if never.
 * @property {boolean} isOwn This page made the module.
 * @property {boolean} isToBeMade The module must be created in the daemon, even if no field is known.
 * @property {boolean} [isGamesBomb] The daemon had a bomb named by this serial, as only the game names them.
 * @property {boolean} isGone The daemon no longer has the module.
 */

/** @type {Box[]} */
export const BOXES = ["edgework", "buttons"];

/** After a pause this long, more typing is another correction, with a time of its own. */
const NEW_TYPING_MS = 1000;
const MAX_TYPINGS = 50;

/** @type {() => ParseResult} */
const emptyParseResult = () => ({ text: "", problems: [], assumptions: [], said: {} });

/** @type {(name: ModuleName) => Draft} */
export const newDraft = ({ bomb, module }) => ({
  name: { bomb, module },
  texts: { edgework: "", buttons: "" },
  typings: [],
  readings: { edgework: emptyParseResult(), buttons: emptyParseResult() },
  taps: {},
  code: "",
  unsent: {},
  unsentAt: {},
  toRestore: [],
  observed: null,
  disputed: null,
  corrected: {},
  openList: null,
  refusal: "",
  editedAt: 0,
  isOwn: false,
  isToBeMade: false,
  isGone: false,
});

/**
 * The daemon's values, with the user's unsent changes on top.
 * @type {(draft: Draft) => Values}
 */
export const currentValues = (draft) => /** @type {Values} */ ({ ...valuesOf(draft.last), ...draft.unsent });

/**
 * The boxes whose text has changed since it was parsed.
 * @type {(draft: Draft) => Box[]}
 */
export const unparsedBoxes = ({ texts, readings }) => BOXES.filter((box) => texts[box] !== readings[box].text);

/**
 * Whether the draft holds anything that the daemon does not have yet.
 * @type {(draft: Draft) => boolean}
 */
export const hasUnsentChanges = (draft) =>
  draft.isToBeMade || unparsedBoxes(draft).length > 0 || Object.keys(draft.unsent).length > 0;

/** @type {(draft: Draft) => Failure[]} */
export const problemsOf = ({ readings }) => BOXES.flatMap((box) => readings[box].problems);

/** @type {(draft: Draft) => boolean} */
export function isBlank(draft) {
  if (knownFields(currentValues(draft)).length > 0) return false;
  if (BOXES.some((box) => draft.texts[box].trim())) return false;
  const taps = Object.values(draft.taps).flat();
  return taps.every((tapped) => tapped === null);
}

/** @type {(draft: Draft) => boolean} */
export const isFinished = ({ last }) => last?.over === true || last?.status === "solved";

/**
 * Sets fields as the user gave them, and queues those that changed for sending.
 * @param {Draft} draft
 * @param {Changes} changes
 * @param {number} [at] When the user gave them.
 * @param {boolean} [wasOffline] The draft's copy may have been out of date then, so an equal value is a change too.
 */
export function setFields(draft, changes, at = draft.editedAt, wasOffline = false) {
  const before = currentValues(draft);
  const fields = FIELDS.filter((field) => field in changes);
  for (const field of fields) {
    // The daemon carries nothing over from a bomb that has ended, so then even an unchanged value is sent.
    if (!draft.last?.over && !wasOffline && isEqual(before[field], changes[field])) continue;
    // Text is parsed late, and a tap may have come after it.
    if (field in draft.unsent && (draft.unsentAt[field] ?? 0) > at) continue;
    draft.unsent[field] = changes[field];
    draft.unsentAt[field] = at;
    draft.openList = null;
  }
  if ("observed" in changes) draft.observed = currentValues(draft).observed;
  const reentered = keptFields(draft).filter((field) => fields.includes(field));
  confirmFields(draft, reentered);
}

/**
 * Records the taps on a field. `value` is null until they add up to a whole value.
 * @param {Draft} draft
 * @param {Field} field
 * @param {(string | number | null)[]} taps
 * @param {Value} value
 */
export function setTaps(draft, field, taps, value) {
  draft.taps[field] = taps;
  setFields(draft, { [field]: value });
}

/**
 * Sends these fields again as they are, which tells the daemon that they go with the present serial.
 * @param {Draft} draft
 * @param {Field[]} fields
 */
export function confirmFields(draft, fields) {
  const values = currentValues(draft);
  for (const field of fields) {
    if (!(field in draft.unsent)) delete draft.unsentAt[field];
    draft.unsent[field] = values[field];
  }
}

/**
 * The fields that were entered for an earlier serial, and that nobody has confirmed for this one.
 * @type {(draft: Draft) => Field[]}
 */
export const keptFields = ({ last }) => (last?.kept ?? []).map((kept) => kept.part);

/**
 * @param {Draft} draft
 * @param {Box} box
 * @param {string} text
 */
export function setBoxText(draft, box, text) {
  draft.texts[box] = text;
  const latest = draft.typings.at(-1);
  const isSameTyping = latest?.box === box && draft.editedAt - latest.at < NEW_TYPING_MS;
  const earlier = isSameTyping ? draft.typings.slice(0, -1) : draft.typings;
  draft.typings = [...earlier, { box, text, at: draft.editedAt }].slice(-MAX_TYPINGS);
  if (text.trim().length > 1) return;
  // The user is starting the text afresh. What follows counts as new, even where it repeats the old text.
  for (const field of knownFields(overriddenValues(draft, box))) delete draft.readings[box].said[field];
  draft.readings[box].text = null;
}

/**
 * What to parse next, if any box's text has changed.
 * @type {(draft: Draft) => Typing | undefined}
 */
export function nextTyping(draft) {
  const [box] = unparsedBoxes(draft);
  return box && (draft.typings[0] ?? { box, text: draft.texts[box], at: draft.editedAt });
}

/**
 * Applies the daemon's parse of a box. Only fields that differ from the previous parse are set, so that more typing
 * never undoes a tap or another user's correction.
 * @param {Draft} draft
 * @param {Typing} typing
 * @param {Answer | undefined} answer A lenient solve of that text alone.
 * @param {boolean} wasOffline It was typed before the present connection.
 */
export function applyParseResult(draft, typing, answer, wasOffline) {
  const { box, text, at } = typing;
  const parsed = valuesOf(answer);
  const values = currentValues(draft);
  const problems = answer?.problems ?? [];
  draft.typings = draft.typings.filter((other) => other !== typing);
  // A slip that has been mended since must not take fields away and bring them back as new.
  if (problems.length > 0 && text !== draft.texts[box]) return;
  const { said } = draft.readings[box];
  /** @type {Changes} */
  const changes = {};
  for (const field of FIELDS) {
    const value = parsed[field];
    const earlier = said[field];
    const cameFromText = earlier !== undefined && isEqual(values[field], earlier.value);
    const under = cameFromText ? earlier.under : values[field];
    if (value !== null) {
      if (isEqual(value, earlier?.value)) continue;
      said[field] = { value, under };
      changes[field] = value;
    } else if (cameFromText && problems.length > 0) {
      // A typo may be hiding the field, so it is unknown for now.
      said[field] = { value: null, under };
      changes[field] = null;
    } else {
      // The text does not give the field. If it did before, the field gets its earlier value back.
      if (cameFromText) changes[field] = under;
      delete said[field];
    }
  }
  setFields(draft, changes, at, wasOffline);
  noteOpenList(draft, changes);
  // Whatever is in the same text as a new serial or a new button was typed for the same bomb.
  const inText = knownFields(parsed).filter((field) => isEqual(currentValues(draft)[field], parsed[field]));
  const keptButtons = keptFields(draft).filter((field) => BUTTONS.includes(field) && inText.includes(field));
  if ("serial" in changes) confirmFields(draft, inText);
  if (BUTTONS.some((field) => field in changes)) confirmFields(draft, keptButtons);
  const warnings = answer?.warnings ?? [];
  const assumptions = warnings
    .filter((warning) => warning.code.startsWith("edgework_"))
    .map((warning) => warning.message);
  draft.readings[box] = { text, problems, assumptions, said };
  if (unparsedBoxes(draft).length === 0) draft.typings = [];
}

/**
 * Someone who types plates or indicators as they hear them has a whole list after each one.
 * @param {Draft} draft
 * @param {Changes} typed What the last few keys changed.
 */
function noteOpenList(draft, typed) {
  const [field, ...others] = knownFields(typed);
  if (others.length > 0 || (field !== "port_plates" && field !== "indicators")) return;
  const values = currentValues(draft);
  if (values[field]?.length && mayLackWidgets(values)) draft.openList = field;
}

/**
 * The values in a box's text that a tap or another user has changed since.
 * @type {(draft: Draft, box: Box) => Changes}
 */
export function overriddenValues(draft, box) {
  const { said } = draft.readings[box];
  const values = currentValues(draft);
  const fields = FIELDS.filter((field) => said[field]?.value != null && !isEqual(said[field]?.value, values[field]));
  return buildChanges(fields, (field) => said[field]?.value);
}

/**
 * @typedef {object} Conflict A position or colour that was typed for one button while another button has it.
 * @property {Field} mine The field that was typed.
 * @property {Field} other The field that has the value already.
 * @property {Field[]} all The three positions, or the three colours.
 */

/**
 * Half-typed text often conflicts for a moment. So a conflict is only reported, and the other button keeps its value.
 * @param {Draft} draft
 * @returns {Conflict[]} At most one for the positions and one for the colours.
 */
export function findConflicts(draft) {
  const values = currentValues(draft);
  /** @type {Conflict[]} */
  const found = [];
  for (const all of Object.values(BUTTON_FIELDS)) {
    for (const mine of all) {
      if (draft.unsent[mine] == null) continue;
      const other = all.find((field) => field !== mine && values[field] === values[mine]);
      if (other) {
        found.push({ mine, other, all });
        break;
      }
    }
  }
  return found;
}

/**
 * Takes the module's state from the daemon.
 * @param {Draft} draft
 * @param {Schedule} schedule
 */
export function applySchedule(draft, schedule) {
  const after = valuesOf(schedule);
  for (const field of knownFields(after)) {
    const hasNewerValue = field in draft.unsent && !isEqual(draft.unsent[field], after[field]);
    if (!hasNewerValue) delete draft.taps[field];
  }
  noteSightings(draft, valuesOf(draft.last), after);
  if (warningOf(schedule, "observed_differs")) draft.disputed = after.observed;
  draft.last = schedule;
  draft.isGone = false;
}

/**
 * The daemon forgets what lit up when the serial or a position changes. The draft keeps it, in case that was a
 * correction. It goes only if someone took it back, or if the bomb is plainly another.
 * @param {Draft} draft
 * @param {Values} before
 * @param {Values} after
 */
function noteSightings(draft, before, after) {
  if (after.observed) {
    if (!isEqual(after.observed, before.observed)) draft.observed = after.observed;
    return;
  }
  const identity = /** @type {Field[]} */ (["serial", ...BUTTON_FIELDS.position]);
  const wasTakenBack = before.observed !== null && identity.every((field) => before[field] === after[field]);
  const isGone = wasTakenBack || areSerialsFarApart(before.serial, after.serial);
  if (isGone && !("observed" in draft.unsent)) draft.observed = null;
}

/**
 * Queues the draft's copy of the module for sending. Each field goes with its time, so that it cannot overwrite a later
 * correction, and does overwrite an older copy that another console was quicker to send.
 * @param {Draft} draft
 * @param {Schedule | undefined} held What the daemon has of the bomb now.
 */
export function queueRestore(draft, held) {
  const values = valuesOf(draft.last);
  const times = draft.last?.working?.changed_at ?? {};
  const timeOf = (/** @type {Field} */ field) => times[field] ?? 0;
  const kept = draft.last?.kept ?? [];
  // A field that is unknown but has a time was taken back, which is a correction too.
  const fields = FIELDS.filter((field) => values[field] !== null || field in times);
  const current = fields.filter((field) => kept.every((entry) => entry.part !== field));

  /** @type {DatedChanges[]} */
  const copies = [];
  // Fields that were entered for an earlier serial go first, with that serial, so that the daemon still flags them.
  for (const { part, serial } of held?.serial ? [] : kept) {
    copies.push({ serial, [part]: values[part], changed_at: { serial: 0, [part]: timeOf(part) } });
  }
  const changed_at = Object.fromEntries(current.map((field) => [field, timeOf(field)]));
  copies.push({ ...buildChanges(current, (field) => values[field]), changed_at });
  // What was queued before may be newer, if the daemon went away again before it had that.
  draft.toRestore = [...draft.toRestore, ...copies];
  draft.isToBeMade = true;
  draft.isGone = false;
}

/**
 * The events that mark a module as solved, or its bomb as over, if it is so in this schedule.
 * @type {(schedule: Schedule) => Request[]}
 */
export function endEvents({ bomb, module, status, over }) {
  /** @type {Request[]} */
  const requests = [];
  if (status === "solved") requests.push({ type: "module_event", bomb, module, event: "solved" });
  if (over) requests.push({ type: "bomb_event", bomb, event: "abandoned" });
  return requests;
}
