// Reads the lines of a recording into steps. The live feed has the same lines.

/** @import { ServerMessage } from "../messages.js" */

/**
 * @typedef {object} Step One input, and what it caused.
 * @property {number} t
 * @property {string} who
 * @property {string} what
 * @property {boolean} isPing
 * @property {string} trouble Why it was refused or ignored.
 * @property {string[]} lines As they came. They are parsed again only to be shown, which saves memory.
 *
 * @typedef {{ name: string, isReadOnly: boolean, isGone: boolean, requests: number, received: number, troubles: number }} Client
 */

export class Traffic {
  /** @type {Step[]} */
  steps = [];
  /** @type {Map<number, Client>} */
  clients = new Map();
  startedAt = 0;
  /**
   * The client that sent the latest input. Any refusal that follows counts against it.
   * @type {Client | undefined}
   */
  #sender;

  /**
   * Throws if the line is not JSON.
   * @param {string} text
   * @returns {ServerMessage | undefined} The line's message, if it is an output.
   */
  read(text) {
    const line = JSON.parse(text);
    const step = this.steps.at(-1);
    if (line.format) {
      this.startedAt = Number(line.started_at ?? 0);
    } else if (line.in) {
      this.steps.push({ ...this.#describe(line), t: Number(line.t), trouble: "", lines: [text] });
    } else if (line.note) {
      this.steps.push({ t: step?.t ?? 0, who: "note", what: line.note, isPing: false, trouble: "", lines: [text] });
    }
    if (!line.out || !step) return undefined;
    step.lines.push(text);
    for (const id of line.to) this.#client(id).received++;
    const trouble = troubleIn(line.out);
    if (trouble && this.#sender) this.#sender.troubles++;
    if (!step.trouble) step.trouble = trouble;
    return line.out;
  }

  /** @type {(id: number) => Client} */
  #client(id) {
    const client = this.clients.get(id) ?? {
      name: `client ${id}`,
      isReadOnly: false,
      isGone: false,
      requests: 0,
      received: 0,
      troubles: 0,
    };
    this.clients.set(id, client);
    return client;
  }

  /**
   * @param {{ in: string, client?: number, read_only?: boolean, message?: Record<string, unknown>, lines?: string[], state?: string }} line
   * @returns {Pick<Step, "who" | "what" | "isPing">}
   */
  #describe({ in: kind, client: id = 1, read_only, message, lines, state }) {
    const client = ["connect", "message", "disconnect"].includes(kind) ? this.#client(id) : undefined;
    this.#sender = client;
    if (!client) {
      const what = kind === "log" ? describeLines(lines ?? []) : (state ?? kind);
      return { who: kind === "tick" ? "clock" : "log", what, isPing: false };
    }
    if (kind === "message") client.requests++;
    if (message?.type === "identify" && message.name) client.name = `${message.name} (${id})`;
    if (read_only === true) client.isReadOnly = true;
    client.isGone = kind === "disconnect";
    const request = message
      ? [message.type, message.event, message.round].filter(Boolean).join(" ")
      : "something that is no JSON object";
    return { who: client.name, what: kind === "message" ? request : `${kind}s`, isPing: message?.type === "ping" };
  }
}

/** @type {(lines: string[]) => string} */
function describeLines(lines) {
  if (lines.length === 0) return "grew, by no line that matters";
  return lines.length === 1 ? String(lines[0]) : `${lines.length} lines`;
}

/** @type {(message: ServerMessage) => string} */
function troubleIn(message) {
  if (message.type === "error") {
    const where = message.path ? `${message.path}: ` : "";
    return `Refused: ${where}${message.message}`;
  }
  if (message.type !== "schedule") return "";
  const ignored = message.warnings.find((warning) => warning.code === "event_ignored");
  return ignored ? `Ignored: ${ignored.message}` : "";
}
