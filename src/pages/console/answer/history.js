// The bombs since the daemon started, with how each went.

import { fetchFromDaemon, messageOf } from "../../shared/daemon.js";
import { byId, html, redraw, setText } from "../../shared/dom.js";

/** @import { PastBomb } from "../../messages.js" */
/** @import { Roshambo } from "../../roshambo.js" */

const panel = byId("past", HTMLDetailsElement);

/** @param {Roshambo} client */
export function setUpHistory(client) {
  const draw = async () => {
    if (!panel.open || !client.connected) return;
    const { bombs } = await client.request({ type: "history" });
    const newestFirst = bombs.filter((bomb) => bomb.serial || bomb.outcomes.length > 0).reverse();
    redraw(byId("past-bombs"), newestFirst, () => newestFirst.map(bombItem));
  };
  // A request that fails in an outage can be ignored: reconnecting draws the list again.
  const refresh = () => void draw().catch(() => {});
  panel.addEventListener("toggle", refresh);
  client.on("change", refresh);
}

/** @type {(bomb: PastBomb) => HTMLElement} */
function bombItem({ number, bomb, serial, began_at, over, outcomes, observed }) {
  const time = new Date(began_at).toLocaleTimeString([], { timeStyle: "short" });
  const title = html("b", { class: "grow" }, `${time} · ${serial ?? `Bomb ${bomb}`}${over ? " · over" : ""}`);
  const button = html("button", { type: "button", class: "needs-daemon" }, "Save recording");
  const errorLine = html("p", { class: "error", role: "alert" });
  button.onclick = async () => {
    setText(errorLine, "");
    const name = `${serial ?? "bomb"}-${new Date(began_at).toISOString().slice(0, 10)}.jsonl`;
    await save(number, name).catch((error) => setText(errorLine, messageOf(error)));
  };
  return html(
    "li",
    {},
    html("div", { class: "bar" }, title, button),
    errorLine,
    ...outcomes.map((outcome) =>
      html("p", { class: "notice", "data-status": outcome.result }, `Module ${outcome.module}. ${outcome.message}`),
    ),
    observed && html("p", { class: "notice", "data-status": "struck" }, observed),
  );
}

/** @type {(number: number, name: string) => Promise<void>} */
async function save(number, name) {
  const response = await fetchFromDaemon("/bomb.jsonl", { number: String(number) });
  const href = URL.createObjectURL(await response.blob());
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
