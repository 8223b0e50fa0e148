// The options in the overlay's address.

import { VOICES } from "../shared/voice.js";

/** @import { Voice } from "../shared/voice.js" */

export const PARTS = ["header", "moves", "lane", "bracket"];
const LAYOUTS = ["panel", "line"];
const SPOILERS = ["show", "reveal", "hide"];
const NAMES = ["parts", "scale", "bomb", "module", "delay", "sound", "voice", "spoilers", "layout", "tally", "token"];
const YES = ["1", "on", "true", "yes"];
const NO = ["0", "off", "false", "no"];
const SHORTEST_TOKEN = 16;

/**
 * @typedef {object} OverlayOptions
 * @property {string[]} parts
 * @property {number} scale
 * @property {string | undefined} bomb
 * @property {string | undefined} module
 * @property {number} delay
 * @property {boolean} sound
 * @property {Voice} voice
 * @property {string} spoilers
 * @property {string} layout
 * @property {boolean} tally
 */

/**
 * Gives `value` in lower case, or throws if it is not among the choices.
 * @type {(what: string, value: string, choices: string[]) => string}
 */
function oneOf(what, value, choices) {
  const lowerCase = value.toLowerCase();
  if (choices.includes(lowerCase)) return lowerCase;
  // The error goes out on stream, and a slip such as `?parts=moves?token=...` puts the token in the value.
  const quoted = value.length < SHORTEST_TOKEN ? `"${value}"` : "in the address";
  throw new Error(`${what} ${quoted} is none of ${choices.join(", ")}.`);
}

/** @type {(text: string | undefined) => string[]} */
function readParts(text) {
  if (text === undefined) return [...PARTS];
  const named = text.split(/[, ]+/).map((part) => oneOf("The part", part, [...PARTS, "none"]));
  return PARTS.filter((part) => named.includes(part));
}

/**
 * `voice=on`, and `voice` with no value, both mean `moves`.
 * @type {(text: string | undefined) => Voice}
 */
function readVoice(text) {
  if (text === undefined) return "off";
  const name = oneOf("voice", text || "on", [...VOICES, "on"]);
  return VOICES.find((voice) => voice === name) ?? "moves";
}

/**
 * Throws on any mistake. If a misspelt `spoiler=hide` were ignored, the answer would be on stream.
 * @param {string} query
 * @returns {OverlayOptions}
 */
export function readOptions(query) {
  /** @type {Map<string, string>} */
  const given = new Map();
  for (const [name, value] of new URLSearchParams(query)) given.set(name.toLowerCase(), value.trim());
  for (const name of given.keys()) oneOf("The option", name, NAMES);

  /** @type {(name: string, fallback: number, min: number, max: number) => number} */
  const number = (name, fallback, min, max) => {
    const value = Number(given.get(name)?.replace(",", ".") || fallback);
    if (value >= min && value <= max) return value;
    throw new Error(`${name} must be a number from ${min} to ${max}.`);
  };
  /** @type {(name: string) => boolean} */
  const isOn = (name) => {
    if (!given.has(name)) return false;
    const value = oneOf(name, given.get(name) || "1", [...YES, ...NO]);
    return YES.includes(value);
  };
  const parts = readParts(given.get("parts"));
  const voice = readVoice(given.get("voice"));
  return {
    parts,
    scale: number("scale", 1, 0.25, 4),
    bomb: given.get("bomb") || undefined,
    module: given.get("module") || undefined,
    delay: number("delay", 0, 0, 600_000),
    sound: isOn("sound"),
    voice,
    spoilers: oneOf("spoilers", given.get("spoilers") ?? "show", SPOILERS),
    layout: oneOf("layout", given.get("layout") ?? "panel", LAYOUTS),
    tally: isOn("tally"),
  };
}
