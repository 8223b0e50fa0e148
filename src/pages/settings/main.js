// The Settings page. The daemon checks and saves each change, and the page shows what it then has.

import { connect, fetchFromDaemon, messageOf, showConnection, showLogState } from "../shared/daemon.js";
import { byId, setText } from "../shared/dom.js";
import { drawPhoneLink } from "../shared/phone-link.js";
import { capitalise } from "../shared/words.js";

/**
 * @typedef {"follow" | "port" | "phone"} Name
 * @typedef {object} Settings
 * @property {string} file
 * @property {string | null} error What is wrong in the file.
 * @property {string} follow
 * @property {number} port The one in use now.
 * @property {string | null} saved_port
 * @property {boolean} phone
 * @property {Record<Name, string | null>} overridden_by The flag or variable that beats the file.
 */

/** @type {Name[]} */
const NAMES = ["follow", "port", "phone"];
const client = connect({ topics: ["log"] }, "settings page");
const input = (/** @type {Name} */ name) => byId(name, HTMLInputElement);
/** @type {number | undefined} */
let firstLaunch;

/** @type {(error: unknown) => string} */
const sentenceOf = (error) => capitalise(messageOf(error).trim()).replace(/([^.?])$/, "$1.");

/**
 * @param {Partial<Record<Name, string | boolean>>} [change]
 * @returns {Promise<Settings>}
 */
async function request(change) {
  const post = change && { method: "POST", body: JSON.stringify(change) };
  const response = await fetchFromDaemon("/settings.json", {}, post);
  return response.json();
}

/**
 * @param {Name} name
 * @param {string} text
 * @param {boolean} [isError]
 */
function say(name, text, isError = false) {
  setText(byId(`${name}-message`), text);
  byId(`${name}-message`).classList.toggle("error", isError);
}

/**
 * Draws one setting, so that saving it leaves alone what is half typed in another.
 * @param {Name} name
 * @param {Settings} settings
 * @param {string} news
 */
async function draw(name, settings, news) {
  const source = settings.overridden_by[name];
  const savedPort = source ? null : settings.saved_port;
  input(name).disabled = source !== null;
  say(name, source ? `${source} has set this, so it cannot be changed here.` : news);
  if (name === "follow") {
    input(name).value = settings.follow;
  } else if (name === "port") {
    input(name).value = savedPort ?? String(settings.port);
    if (savedPort && savedPort !== String(settings.port)) {
      say(name, `Port ${savedPort} is saved. Close roshambo's window, and start it again to use that port.`);
    }
  } else {
    input(name).checked = settings.phone;
    const hasCode = await drawPhoneLink(byId("code"));
    if (settings.phone && !hasCode)
      say(name, "This computer is on no network. Connect it, and reload this page.", true);
  }
}

/** @param {Settings} settings */
function drawFile({ file, error }) {
  setText(byId("file"), file);
  setText(byId("file-error"), error ? `Nothing can be saved until this is mended. ${error}` : "");
}

/** @param {Name[]} names */
async function load(names) {
  try {
    const settings = await request();
    drawFile(settings);
    for (const name of names) await draw(name, settings, "");
  } catch (error) {
    setText(byId("file-error"), sentenceOf(error));
  }
}

/**
 * @param {Name} name
 * @param {string | boolean} value
 */
async function save(name, value) {
  try {
    const settings = await request({ [name]: value });
    drawFile(settings);
    await draw(name, settings, "Saved.");
  } catch (error) {
    // The switch must show what is so, but typed text stays to be mended.
    await load(name === "phone" ? [name] : []);
    say(name, sentenceOf(error), true);
  }
}

for (const name of /** @type {Name[]} */ (["follow", "port"])) {
  byId(`${name}-form`).onsubmit = (event) => {
    event.preventDefault();
    save(name, input(name).value);
  };
}
input("phone").onchange = () => {
  byId("code", HTMLDetailsElement).open = input("phone").checked;
  save("phone", input("phone").checked);
};
// This page has an origin of its own. What the others keep in the browser is under their usual address.
for (const link of document.querySelectorAll("nav a")) {
  if (link instanceof HTMLAnchorElement) link.hostname = "127.0.0.1";
}
client.on("change", () => {
  showConnection(client, byId("connection"));
  showLogState(client, byId("log"));
});
client.on("open", () => {
  firstLaunch ??= client.hello?.launch;
  // A daemon that has restarted may have other settings.
  if (client.hello?.launch !== firstLaunch) location.reload();
});
load(NAMES);
