// What one person has entered for one module. It is plain data, so that it can be stored.
//
// The text is the person's, and nothing here changes it. What it means becomes `unsent`, field by
// field, and leaves there once the daemon has it.

import { BUTTON_FIELDS, BUTTONS, changesTo, FIELDS, known, same, valuesOf } from "./fields.js";

/** @import { Answer, Failure, ModuleName, Observation, Schedule } from "../../messages.js" */
/** @import { Changes, Field, Value, Values } from "./fields.js" */

/** @typedef {"edgework" | "buttons"} Box */

/**
 * @typedef {object} Reading What the daemon made of a box.
 * @property {string | null} text
 * @property {Failure[]} problems
 * @property {string[]} assumptions
 * @property {Partial<Record<Field, { value: Value, under: Value }>>} said Each field that the text
 *   gives, and what comes back if that is deleted. The value is null while a typo hides it.
 */

/**
 * @typedef {object} Draft
 * @property {ModuleName} name
 * @property {Record<Box, string>} texts
 * @property {Record<Box, Reading>} readings
 * @property {Partial<Record<Field, (string | number | null)[]>>} taps Those whose value the daemon does not have yet.
 * @property {string} code The module's code in Twitch Plays.
 * @property {Changes} unsent
 * @property {Changes[]} toRestore What the daemon has lost. It is sent in this order, ahead of `unsent`.
 * @property {Observation[] | null} observed What was last said to have lit up.
 * @property {string} refusal Why the daemon did not take the last changes.
 * @property {Schedule} [last] The module as it was last seen.
 * @property {number} [launch] Of the daemon that it was last seen in.
 * @property {number} editedAt 0 if never.
 * @property {boolean} isOwn This page made the module.
 * @property {boolean} isToBeMade The daemon is to get the module, even if nothing is known of it.
 * @property {boolean} [isGamesBomb] The daemon had a bomb named by this serial, as only the game names them.
 * @property {boolean} isGone The daemon no longer has the module.
 */

/** @type {Box[]} */
export const BOXES = ["edgework", "buttons"];

/** @type {() => Reading} */
const noReading = () => ({ text: "", problems: [], assumptions: [], said: {} });

/** @type {(name: ModuleName) => Draft} */
export const newDraft = ({ bomb, module }) => ({
  name: { bomb, module },
  texts: { edgework: "", buttons: "" },
  readings: { edgework: noReading(), buttons: noReading() },
  taps: {},
  code: "",
  unsent: {},
  toRestore: [],
  observed: null,
  refusal: "",
  editedAt: 0,
  isOwn: false,
  isToBeMade: false,
  isGone: false,
});

/**
 * The bomb as this person means it.
 * @type {(draft: Draft) => Values}
 */
export const current = (draft) => /** @type {Values} */ ({ ...valuesOf(draft.last), ...draft.unsent });

/** @type {(draft: Draft) => Box[]} */
export const unread = ({ texts, readings }) => BOXES.filter((it) => texts[it] !== readings[it].text);

/** @type {(draft: Draft) => boolean} */
export const isAhead = (draft) => draft.isToBeMade || unread(draft).length + Object.keys(draft.unsent).length > 0;

/** @type {(draft: Draft) => Failure[]} */
export const problemsOf = ({ readings }) => BOXES.flatMap((it) => readings[it].problems);

/** @type {(draft: Draft) => boolean} */
export const isBlank = (draft) =>
  known(current(draft)).length === 0 &&
  BOXES.every((it) => !draft.texts[it].trim()) &&
  Object.values(draft.taps)
    .flat()
    .every((it) => it === null);

/** @type {(draft: Draft) => boolean} */
export const isFinished = ({ last }) => last?.over === true || last?.status === "solved";

/**
 * Notes that the person gave these fields.
 * @param {Draft} draft
 * @param {Changes} changes
 */
export function say(draft, changes) {
  const [before, fields] = [current(draft), FIELDS.filter((it) => it in changes)];
  for (const field of fields) {
    // The next bomb keeps nothing of one that is over, not even what the two have in common.
    if (draft.last?.over || !same(before[field], changes[field])) draft.unsent[field] = changes[field];
  }
  if ("observed" in changes) draft.observed = current(draft).observed;
  confirm(
    draft,
    keptFields(draft).filter((it) => fields.includes(it)),
  );
}

/**
 * Notes the taps on a field, which is unknown for as long as they make no value.
 * @param {Draft} draft
 * @param {Field} field
 * @param {(string | number | null)[]} taps
 * @param {Value} value
 */
export function tap(draft, field, taps, value) {
  draft.taps[field] = taps;
  say(draft, { [field]: value });
}

/**
 * Sends these fields again as they are, which tells the daemon that they go with the present serial.
 * @param {Draft} draft
 * @param {Field[]} fields
 */
export function confirm(draft, fields) {
  const values = current(draft);
  for (const field of fields) draft.unsent[field] = values[field];
}

/** @type {(draft: Draft) => Field[]} */
export const keptFields = ({ last }) => (last?.kept ?? []).map((it) => it.part);

/**
 * @param {Draft} draft
 * @param {Box} box
 * @param {string} text
 */
export function type(draft, box, text) {
  draft.texts[box] = text;
  // The person has begun again, and means all that follows, even where it is the same as before.
  if (text.trim().length > 1) return;
  for (const field of known(overruled(draft, box))) delete draft.readings[box].said[field];
  draft.readings[box].text = null;
}

/**
 * Takes the meaning of a box's text. Only what differs from its last meaning counts as said, so that
 * typing on never undoes a tap, or another person's correction.
 * @param {Draft} draft
 * @param {Box} box
 * @param {string} text
 * @param {Answer | undefined} answer A lenient solve of that text alone.
 */
export function takeReading(draft, box, text, answer) {
  const [meant, values, problems] = [valuesOf(answer), current(draft), answer?.problems ?? []];
  const { said } = draft.readings[box];
  /** @type {Changes} */
  const changes = {};
  for (const field of FIELDS) {
    const [value, earlier] = [meant[field], said[field]];
    const stillStands = earlier !== undefined && same(values[field], earlier.value);
    const under = stillStands ? earlier.under : values[field];
    if (value !== null && !same(value, earlier?.value)) {
      [said[field], changes[field]] = [{ value, under }, value];
    } else if (value === null && stillStands && problems.length > 0) {
      [said[field], changes[field]] = [{ value, under }, null];
    } else if (value === null) {
      if (stillStands) changes[field] = under;
      delete said[field];
    }
  }
  say(draft, changes);
  // What stands in one text with a new serial or a new button was typed for the same bomb.
  const standing = known(meant).filter((it) => same(current(draft)[it], meant[it]));
  const keptButtons = keptFields(draft).filter((it) => BUTTONS.includes(it) && standing.includes(it));
  if ("serial" in changes) confirm(draft, standing);
  if (BUTTONS.some((it) => it in changes)) confirm(draft, keptButtons);
  const assumptions = (answer?.warnings ?? []).filter((it) => it.code.startsWith("edgework_")).map((it) => it.message);
  draft.readings[box] = { text, problems, assumptions, said };
}

/**
 * What a box says that a tap, or someone else, has changed since.
 * @type {(draft: Draft, box: Box) => Changes}
 */
export function overruled(draft, box) {
  const [{ said }, values] = [draft.readings[box], current(draft)];
  const fields = FIELDS.filter((it) => said[it]?.value != null && !same(said[it]?.value, values[it]));
  return changesTo(fields, (it) => said[it]?.value);
}

/**
 * Finds a cell or colour that was typed for one button while another has it. Half-typed text passes
 * through such states, so it never takes anything from that other button.
 * @param {Draft} draft
 * @returns {{ mine: Field, other: Field, all: Field[] }[]}
 */
export function clashes(draft) {
  const values = current(draft);
  return Object.values(BUTTON_FIELDS).flatMap((all) => {
    const rival = (/** @type {Field} */ mine) => all.find((it) => it !== mine && values[it] === values[mine]);
    const mine = all.find((it) => draft.unsent[it] != null && rival(it));
    const other = mine && rival(mine);
    return mine && other ? [{ mine, other, all }] : [];
  });
}

/**
 * Takes the module's state from the daemon.
 * @param {Draft} draft
 * @param {Schedule} schedule
 */
export function see(draft, schedule) {
  const after = valuesOf(schedule);
  for (const field of known(after).filter((it) => !(it in draft.unsent) || same(draft.unsent[it], after[it]))) {
    delete draft.taps[field];
  }
  if (after.observed && !same(after.observed, valuesOf(draft.last).observed)) draft.observed = after.observed;
  [draft.last, draft.isGone] = [schedule, false];
}

/**
 * Sends again all that the daemon has lost. What it holds stays, since that may be a correction.
 * @param {Draft} draft
 * @param {Schedule | undefined} held
 */
export function putBack(draft, held) {
  const [mine, theirs] = [valuesOf(draft.last), valuesOf(held)];
  const lost = known(mine).filter((it) => theirs[it] === null);
  // Parts of an earlier serial go first and with that serial, so that they are still known as such.
  const kept = lost.includes("serial") ? (draft.last?.kept ?? []).filter((it) => lost.includes(it.part)) : [];
  const rest = lost.filter((field) => kept.every((it) => it.part !== field));
  draft.toRestore = [
    ...kept.map(({ part, serial }) => ({ serial, [part]: mine[part] })),
    changesTo(rest, (it) => mine[it]),
  ];
  [draft.isToBeMade, draft.isGone] = [true, false];
}
