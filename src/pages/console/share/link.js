// A bomb in the fragment of an address: `#bomb=`, its JSON in base64url, a dot, and a checksum.
// Links are kept and passed on, so every later release must read this form.

import { MOVES } from "../../shared/words.js";
import { valuesOf } from "../state/fields.js";

/** @import { Answer, Observation } from "../../messages.js" */

/** @typedef {{ edgework: string, buttons: string, observed?: Observation[] }} SharedBomb */

const MAX_LENGTH = 20_000;

/**
 * FNV-1a. A link that lost or changed a character could otherwise be another bomb.
 * @type {(text: string) => string}
 */
function checksum(text) {
  const hash = [...text].reduce((sum, it) => Math.imul(sum ^ it.charCodeAt(0), 0x01000193), 0x811c9dc5);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

/** @type {(answer: Answer) => string} */
export function fragmentOf(answer) {
  const values = valuesOf(answer);
  const buttons = MOVES.map((move) => [move, values[`${move}.position`], values[`${move}.color`]].filter(Boolean))
    .filter((words) => words.length > 1)
    .map((words) => words.join(" "));
  /** @type {SharedBomb} */
  const bomb = { edgework: answer.edgework, buttons: buttons.join(", "), observed: values.observed ?? undefined };
  const base64 = btoa(String.fromCharCode(...new TextEncoder().encode(JSON.stringify(bomb))));
  const body = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `#bomb=${body}.${checksum(body)}`;
}

/**
 * Throws if it holds none, with words for the person. Chat and mail put marks around a link, and break it into lines.
 * @type {(link: string) => SharedBomb}
 */
export function bombIn(link) {
  if (link.length > MAX_LENGTH) throw new Error("This link is too long to be one of ours.");
  if (!/(#|%23)bomb/.test(link)) throw new Error("This link holds no bomb. Such a link has #bomb= in it.");
  const [, body = "", sum] = link.replace(/\s/g, "").match(/(?:#|%23)bomb(?:=|%3D)([\w-]+)\.([0-9a-f]{8})/i) ?? [];
  const bomb = sum === checksum(body) ? decoded(body) : undefined;
  if (!bomb) throw new Error("This link is damaged or cut short, so no bomb was opened. Ask for it again.");
  return bomb;
}

/** @type {(body: string) => SharedBomb | undefined} */
function decoded(body) {
  try {
    const bytes = Uint8Array.from(atob(body.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
    const { edgework, buttons, observed } = JSON.parse(new TextDecoder().decode(bytes));
    const isSighting = (/** @type {Observation} */ it) =>
      [1, 2, 3, 4, 5].includes(it.round) && MOVES.includes(it.opponent_move);
    const isBomb = typeof edgework === "string" && typeof buttons === "string" && (observed ?? []).every(isSighting);
    return isBomb ? { edgework, buttons, observed } : undefined;
  } catch {
    return undefined;
  }
}
