// A bomb as a flat set of fields, so that each can be compared, kept and sent on its own.

import { capital, MOVES, place } from "../../shared/words.js";

/** @import { Answer, BombState, Buttons, Color, EdgeworkParts, Move, Observation, Position } from "../../messages.js" */

/**
 * `null` is unknown.
 * @typedef {EdgeworkParts & Record<`${Move}.position`, Position | null> & Record<`${Move}.color`, Color | null>
 *   & { observed: Observation[] | null }} Values
 * @typedef {keyof Values} Field
 * @typedef {Values[Field]} Value
 * @typedef {Partial<Record<Field, Value>>} Changes
 */

/** @type {Field[]} */
export const WIDGETS = ["battery_holders", "indicators", "port_plates"];
/** @type {Record<"position" | "color", Field[]>} */
export const BUTTON_FIELDS = {
  position: ["rock.position", "paper.position", "scissors.position"],
  color: ["rock.color", "paper.color", "scissors.color"],
};
export const BUTTONS = [...BUTTON_FIELDS.position, ...BUTTON_FIELDS.color];
/** @type {Field[]} */
export const FIELDS = ["serial", ...WIDGETS, ...BUTTONS, "observed"];

/** @type {(one: unknown, other: unknown) => boolean} */
export const same = (one, other) => JSON.stringify(one ?? null) === JSON.stringify(other ?? null);

/** @type {(fields: Field[], pick: (field: Field) => Value | undefined) => Changes} */
export const changesTo = (fields, pick) => Object.fromEntries(fields.map((it) => [it, pick(it) ?? null]));

/**
 * @param {EdgeworkParts | undefined} edgework
 * @param {Buttons | undefined} buttons
 * @returns {Values}
 */
export function valuesFrom(edgework, buttons) {
  const ofButtons = MOVES.flatMap((move) => [
    [`${move}.position`, buttons?.[move].position ?? null],
    [`${move}.color`, buttons?.[move].color ?? null],
  ]);
  return { ...changesTo(FIELDS, () => null), ...edgework, ...Object.fromEntries(ofButtons) };
}

/**
 * @param {Answer | undefined} answer With its working.
 * @returns {Values}
 */
export function valuesOf(answer) {
  const values = valuesFrom(answer?.working?.edgework, answer?.buttons);
  if (answer?.implied_color) values[`${answer.implied_color}.color`] = null;
  const seen = (answer?.beats ?? []).flatMap(({ round, opponent_move, observed }) =>
    observed && opponent_move ? [{ round, opponent_move }] : [],
  );
  return { ...values, observed: seen.length > 0 ? seen : null };
}

/** @type {(values: Changes) => Field[]} */
export const known = (values) => FIELDS.filter((it) => values[it] != null);

/**
 * @param {Changes} changes
 * @returns {Pick<BombState, "edgework" | "buttons" | "observed">}
 */
export function patchOf(changes) {
  const { serial, battery_holders, indicators, port_plates, observed } = /** @type {Partial<Values>} */ (changes);
  const button = (/** @type {Move} */ move) => [
    move,
    { position: changes[`${move}.position`], color: changes[`${move}.color`] },
  ];
  return {
    edgework: { serial, battery_holders, indicators, port_plates },
    buttons: Object.fromEntries(MOVES.map(button)),
    observed,
  };
}

/** @type {(field: Field) => string} */
export function nameOf(field) {
  const [move, part] = field.split(".");
  if (part) return `${capital(move ?? "")}'s ${part === "color" ? "colour" : part}`;
  return field === "battery_holders" ? "the batteries" : `the ${field.replace("_", " ")}`;
}

/** @type {(field: Field, value: Value | undefined) => string} */
export const wordFor = (field, value) =>
  field.endsWith(".position") && value ? place(/** @type {Position} */ (value)) : String(value);

/**
 * Two serials that differ in more places than this are hardly one bomb's, misheard.
 * @type {(one: string | null | undefined, other: string | null | undefined) => boolean}
 */
export const areTwoBombs = (one, other) =>
  Boolean(one && other && [...one].filter((it, at) => it !== other[at]).length > 2);
