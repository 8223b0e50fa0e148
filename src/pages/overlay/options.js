// The options in the overlay's address.

import { VOICES } from "../shared/voice.js";

/** @import { Voice } from "../shared/voice.js" */

export const PARTS = ["header", "moves", "lane", "bracket"];
const LAYOUTS = ["panel", "line"];
const SPOILERS = ["show", "reveal", "hide"];
const NAMES = ["parts", "scale", "bomb", "module", "delay", "sound", "voice", "spoilers", "layout", "tally", "token"];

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
 * Throws on a mistake: with `spoiler=hide` ignored, the answer would be on stream.
 * @param {string} query
 * @returns {OverlayOptions}
 */
export function readOptions(query) {
  const given = new Map([...new URLSearchParams(query)].map(([name, value]) => [name.toLowerCase(), value.trim()]));
  /** @type {(what: string, value: string, choices: string[]) => string} */
  const oneOf = (what, value, choices) => {
    if (choices.includes(value.toLowerCase())) return value.toLowerCase();
    throw new Error(`${what} "${value}" is none of ${choices.join(", ")}.`);
  };
  /** @type {(name: string, usual: number, least: number, most: number) => number} */
  const number = (name, usual, least, most) => {
    const value = Number(given.get(name)?.replace(",", ".") || usual);
    if (value >= least && value <= most) return value;
    throw new Error(`${name} must be a number from ${least} to ${most}.`);
  };
  for (const name of given.keys()) oneOf("The option", name, NAMES);
  const [yes, no] = [
    ["1", "on", "true", "yes"],
    ["0", "off", "false", "no"],
  ];
  const isOn = (/** @type {string} */ name) =>
    given.has(name) && yes.includes(oneOf(name, given.get(name) || "1", [...yes, ...no]));
  const parts = given
    .get("parts")
    ?.split(/[, ]+/)
    .map((it) => oneOf("The part", it, [...PARTS, "none"]));
  const voice = given.has("voice") ? oneOf("voice", given.get("voice") || "on", [...VOICES, "on"]) : "off";
  return {
    parts: PARTS.filter((it) => parts?.includes(it) ?? true),
    scale: number("scale", 1, 0.25, 4),
    bomb: given.get("bomb") || undefined,
    module: given.get("module") || undefined,
    delay: number("delay", 0, 0, 600_000),
    sound: isOn("sound"),
    voice: VOICES.find((it) => it === voice) ?? "moves",
    spoilers: oneOf("spoilers", given.get("spoilers") ?? "show", SPOILERS),
    layout: oneOf("layout", given.get("layout") ?? "panel", LAYOUTS),
    tally: isOn("tally"),
  };
}
