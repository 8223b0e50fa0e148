// The overlay's address, from the form of options. It gives none that would say something else.

import { PARTS } from "../../overlay/options.js";
import { token } from "../../shared/daemon.js";
import { byId, html, setChildren, setText } from "../../shared/dom.js";
import { recall, remember } from "../../shared/storage.js";
import { capital } from "../../shared/words.js";
import { enable } from "../controls.js";

/** @import { ModuleName } from "../../messages.js" */

const STORE = "roshambo.overlay-options";
const form = byId("options", HTMLFormElement);
const checkbox = (/** @type {string} */ value) =>
  html("input", { type: "checkbox", name: "parts", value, checked: true });
setChildren(byId("parts"), ...PARTS.map((part) => html("label", {}, checkbox(part), capital(part))));
const controls = [...form.elements].filter((it) => it instanceof HTMLInputElement || it instanceof HTMLSelectElement);

/** @type {[string, string][] | undefined} */
const stored = recall("localStorage", STORE);
for (const it of stored ? controls : []) {
  const values = new URLSearchParams(stored).getAll(it.name);
  if (it instanceof HTMLInputElement && it.type === "checkbox") it.checked = values.includes(it.value);
  else it.value = values[0] ?? "";
}
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => remember("localStorage", STORE, chosen()));

/** @returns {[string, string][]} */
function chosen() {
  return controls
    .filter((it) => it.value && !(it instanceof HTMLInputElement && it.type === "checkbox" && !it.checked))
    .map((it) => [it.name, it.value]);
}

/** @param {ModuleName} shown */
export function drawOverlayLink(shown) {
  const query = new URLSearchParams(chosen());
  const parts = query.getAll("parts");
  const invalid = controls.find((it) => !it.validity.valid);
  const isMuted = query.has("voice") && query.has("spoilers");
  if (parts.length === PARTS.length) query.delete("parts");
  else query.set("parts", parts.join(",") || "none");
  for (const [name, id] of query.has("follows") ? Object.entries(shown) : []) query.set(name, id);
  query.delete("follows");
  if (token) query.set("token", token);
  const search = `?${query}`.replaceAll("%2C", ",").replace(/\?$/, "");

  const [link, file] = [byId("overlay-url", HTMLAnchorElement), byId("overlay-file", HTMLAnchorElement)];
  [link.href, file.href] = [`/overlay${search}`, `/overlay.html${search}`];
  // The console itself may be on stream.
  setText(link, invalid ? "" : token ? link.href.replace(token, "…") : link.href);
  for (const it of invalid ? [link, file] : []) it.removeAttribute("href");
  for (const it of [file, byId("copy-url")]) enable(it, !invalid);
  const mistake =
    invalid &&
    `${capital(invalid.name)} must be a number from ${invalid.getAttribute("min")} to ${invalid.getAttribute("max")}.`;
  setText(byId("options-message"), mistake ?? (isMuted ? "The voice stays silent unless spoilers are shown." : ""));
}
