// Shows the daemon's traffic as it happens. The feed is read-only, and the daemon does not count it as a client.

import { socketAddress } from "../shared/daemon.js";
import { byId, html, redraw, setText } from "../shared/dom.js";
import { drawMessages } from "./messages.js";
import { Traffic } from "./traffic.js";

/** @import { Client } from "./traffic.js" */

const MAX_STEPS = 2000;
const MAX_GONE_CLIENTS = 20;
const RETRY_MS = 1000;
const DRAW_EVERY_MS = 100;

/** @type {(t: number) => string} */
function timeOfDay(t) {
  return new Date(t).toLocaleTimeString("en-GB", {
    hour: "2-digit",
    minute: "2-digit",
    second: "2-digit",
    fractionalSecondDigits: 3,
  });
}

/** @type {(client: Client) => HTMLElement} */
function clientRow({ name, isReadOnly, isGone, requests, received, troubles }) {
  let label = name;
  if (isReadOnly) label += ", read-only";
  if (isGone) label += ", gone";
  return html(
    "tr",
    { class: isGone && "gone" },
    html("td", {}, label),
    html("td", {}, requests),
    html("td", {}, received),
    html("td", { class: troubles > 0 && "error" }, troubles),
  );
}

export class Live {
  #traffic = new Traffic();
  #isStopped = false;
  #isDrawDue = false;
  /** @type {WebSocket | undefined} */
  #socket;

  constructor() {
    this.#connect();
  }

  stop() {
    this.#isStopped = true;
    this.#socket?.close();
  }

  draw() {
    if (this.#isStopped || byId("freeze", HTMLInputElement).checked) return;
    const clients = [...this.#traffic.clients.values()];
    redraw(byId("client-rows"), clients, () => clients.map(clientRow));
    drawMessages(this.#traffic.steps, timeOfDay);
  }

  #connect() {
    if (this.#isStopped) return;
    const socket = new WebSocket(socketAddress("/inspect/ws"));
    this.#socket = socket;
    socket.onopen = () => {
      // A new daemon numbers its clients afresh.
      this.#traffic.clients.clear();
      showState("Live", "good");
    };
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onclose = () => {
      if (this.#isStopped) return;
      showState("Not connected. Check that roshambo runs, and any ?token=", "bad");
      setTimeout(() => this.#connect(), RETRY_MS);
    };
  }

  /** @param {string} text */
  #receive(text) {
    const { steps, clients } = this.#traffic;
    for (const line of text.split("\n").filter(Boolean)) this.#traffic.read(line);
    steps.splice(0, steps.length - MAX_STEPS);
    const goneClients = [...clients].filter(([, client]) => client.isGone);
    for (const [id] of goneClients.slice(0, -MAX_GONE_CLIENTS)) clients.delete(id);
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    setTimeout(() => {
      this.#isDrawDue = false;
      this.draw();
    }, DRAW_EVERY_MS);
  }
}

/** @type {(text: string, state: string) => void} */
export function showState(text, state) {
  setText(byId("connection"), text);
  byId("connection").dataset.state = state;
}
