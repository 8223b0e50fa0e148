// A bomb in the fragment of an address: `#bomb=`, its JSON in base64url, a dot, and a checksum.
// Links are kept and passed on, so every later release must read this form.

import { MOVES } from "../../shared/words.js";
import { valuesOf } from "../state/fields.js";

/** @import { Answer, Observation } from "../../messages.js" */

/** @typedef {{ edgework: string, buttons: string, observed?: Observation[] }} SharedBomb */

const MAX_LENGTH = 20_000;
/** What chat and mail programs add to a link. None of it is in a link's own alphabet. */
const NOISE = /[\s\p{Cc}\p{Default_Ignorable_Code_Point}\p{Quotation_Mark}`<>]/gu;
/** The address bar encodes what a chat has added, and each redirect that wraps the link encodes it again. */
const MAX_ENCODINGS = 4;

/**
 * 32-bit FNV-1a. Without a checksum, a link that lost or changed a character could open as another bomb.
 * @type {(text: string) => string}
 */
function checksum(text) {
  let hash = 0x811c9dc5;
  for (const character of text) hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

/** @type {(answer: Answer) => string} */
export function bombLinkFragment(answer) {
  const values = valuesOf(answer);
  const buttons = [];
  for (const move of MOVES) {
    const details = [values[`${move}.position`], values[`${move}.color`]].filter(Boolean);
    if (details.length > 0) buttons.push([move, ...details].join(" "));
  }
  /** @type {SharedBomb} */
  const bomb = { edgework: answer.edgework, buttons: buttons.join(", "), observed: values.observed ?? undefined };
  const bytes = new TextEncoder().encode(JSON.stringify(bomb));
  const base64 = btoa(String.fromCharCode(...bytes));
  const body = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `#bomb=${body}.${checksum(body)}`;
}

/**
 * Unlike `decodeURIComponent`, it does not give up at a stray `%`.
 * @type {(text: string) => string}
 */
function percentDecode(text) {
  return text.replace(/(%[0-9a-f]{2})+/gi, (escapes) => {
    const bytes = Uint8Array.from(escapes.split("%").slice(1), (hex) => Number.parseInt(hex, 16));
    return new TextDecoder().decode(bytes);
  });
}

/** @type {(link: string) => string} */
function withoutNoise(link) {
  let text = link.replace(NOISE, "");
  for (let pass = 0; pass < MAX_ENCODINGS; pass++) text = percentDecode(text).replace(NOISE, "");
  return text;
}

/**
 * Whether it is meant to hold a bomb. It may still be damaged.
 * @type {(link: string) => boolean}
 */
export const isBombLink = (link) => withoutNoise(link).includes("#bomb");

/**
 * Reads the bomb in a link, or throws an error to show to the user.
 * @type {(link: string) => SharedBomb}
 */
export function parseBombLink(link) {
  if (link.length > MAX_LENGTH) throw new Error("This link is too long to be one of ours.");
  if (!isBombLink(link)) throw new Error("This link holds no bomb. Such a link has #bomb= in it.");
  const [, body = "", sum] = withoutNoise(link).match(/#bomb=([\w-]+)\.([0-9a-f]{8})/) ?? [];
  const bomb = sum === checksum(body) ? decodeBomb(body) : undefined;
  if (!bomb) throw new Error("This link is damaged or cut short, so no bomb was opened. Ask for it again.");
  return bomb;
}

/** @type {(body: string) => SharedBomb | undefined} */
function decodeBomb(body) {
  try {
    const base64 = body.replaceAll("-", "+").replaceAll("_", "/");
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const { edgework, buttons, observed } = JSON.parse(new TextDecoder().decode(bytes));
    const isObservation = (/** @type {Observation} */ observation) =>
      [1, 2, 3, 4, 5].includes(observation.round) && MOVES.includes(observation.opponent_move);
    const isBomb = typeof edgework === "string" && typeof buttons === "string" && (observed ?? []).every(isObservation);
    return isBomb ? { edgework, buttons, observed } : undefined;
  } catch {
    return undefined;
  }
}
