// The console's entry point. Every event takes the same path: it changes the drafts, the page is drawn from the
// drafts, and the sender sends the daemon whatever it does not have yet.

import { keyOf } from "../roshambo.js";
import { onPress, preserveFocus, rememberOpen, setEnabled } from "../shared/controls.js";
import { setUpCopyButton } from "../shared/copy.js";
import { connect, isStandalone, messageOf, showConnection, showLogState } from "../shared/daemon.js";
import { byId, html, setText } from "../shared/dom.js";
import { drawPhoneLink } from "../shared/phone-link.js";
import { animator, cueFor } from "../shared/run.js";
import { Speaker } from "../shared/voice.js";
import { VoiceMenu } from "../shared/voice-menu.js";
import { shownStatus } from "../shared/words.js";
import { setUpHistory } from "./answer/history.js";
import { drawNote, drawNotices, drawWhichModule, noteOf } from "./answer/note.js";
import { AnswerView } from "./answer/view.js";
import { drawWorking } from "./answer/working.js";
import { Board } from "./entry/board.js";
import { COUNTER_KINDS, Counter } from "./entry/counters.js";
import { SerialPad } from "./entry/serial-pad.js";
import { StrikePanel } from "./entry/strike.js";
import { TextBox } from "./entry/text-box.js";
import { SharePanel } from "./share/panel.js";
import { findBlocker } from "./state/blockers.js";
import { currentValues, isBlank, isFinished } from "./state/draft.js";
import { DraftStore } from "./state/draft-store.js";
import { Follower } from "./state/follower.js";
import { Sender } from "./state/sender.js";
import { Tabs } from "./tabs.js";

/** @import { EventKind } from "../messages.js" */
/** @import { Draft } from "./state/draft.js" */

const client = connect({ topics: ["working", "log", "active", "cue", "outcome"] }, "console");
const store = new DraftStore(client);
const sender = new Sender(client, store, refresh);
const follower = new Follower(client, store);
const tabs = new Tabs((name) => handleAction(() => store.show(name)));
const edgework = new TextBox("edgework", edit, () => sender.debounce());
const buttons = new TextBox("buttons", edit, () => sender.debounce());
const strike = new StrikePanel(client, edit);
const panels = [new SerialPad(edit), new Board(edit), ...COUNTER_KINDS.map((kind) => new Counter(kind, edit)), strike];
const answer = new AnswerView();
const animate = animator(() => answer.animate(client.now()));
const speaker = new Speaker();
const voice = new VoiceMenu("roshambo.console-voice", refresh);
const sharing = new SharePanel(client, store, refresh);
const code = byId("code", HTMLInputElement);

/**
 * Runs something that the user did, and brings the page up to date.
 * @param {() => void} action
 */
function handleAction(action) {
  setText(byId("failure"), "");
  action();
  refresh();
}

/** @param {(draft: Draft) => void} change */
function edit(change) {
  handleAction(() => store.edit(change));
}

function refresh() {
  store.update();
  if (isStandalone) follower.activateShown();
  else follower.update(document.activeElement instanceof HTMLTextAreaElement);
  store.save();
  preserveFocus(draw);
  sender.flush();
}

function draw() {
  const draft = store.shown;
  const blocker = findBlocker(draft, client);
  const isLive = client.schedules.has(keyOf(draft.name));
  const cue = cueFor(draft.name, client.cue);
  const status = draft.last && isLive ? shownStatus(draft.last, cue) : "incomplete";
  const active = client.active ? client.schedules.get(keyOf(client.active)) : undefined;
  // Neither a typo nor another module on show may silence a fanfare that is playing.
  if (active?.started_at) speaker.follow(client.cue, active, voice.value);
  else speaker.follow(blocker ? null : cue, draft.last, voice.value);
  showConnection(client, byId("connection"));
  showLogState(client, byId("log"));
  drawControls(draft, isLive);
  tabs.draw(store, client);
  if (draft.last && !isBlank(draft)) {
    edgework.draw(draft, "The bomb so far: ", html("code", {}, draft.last.edgework));
  } else {
    edgework.draw(draft, "Type it as you hear it, or paste a line from Twitch Plays.");
  }
  buttons.draw(draft, "Initials and cells 1 to 9 work too: r tl b, p 2 r, s 6");
  for (const panel of panels) panel.draw(draft);
  byId("indicators").hidden = !draft.last?.missing.includes("indicators") && !currentValues(draft).indicators;
  if (code.value !== draft.code) code.value = draft.code;
  answer.draw(draft, cue, status, blocker, isLive);
  drawWhichModule(draft, client);
  drawNotices(draft.last);
  // On a phone, what a player needs comes before the boxes that an expert needs.
  const isReported = client.log !== "off" || draft.isGamesBomb === true;
  const isInRun = status === "running" || status === "paused";
  byId("playing").classList.toggle("first", isReported || isInRun);
  drawNote(noteOf(store, client, blocker, follower.skippedActive, status, report), refresh);
  drawWorking(draft.last);
  sharing.draw(draft, blocker);
  animate();
}

/**
 * @param {Draft} draft
 * @param {boolean} isLive Whether the daemon has this module now.
 */
function drawControls(draft, isLive) {
  // During an outage the controls stay as they were.
  if (client.hello) {
    for (const controls of document.querySelectorAll(".writes")) {
      controls.toggleAttribute("disabled", client.hello.read_only === true);
    }
  }
  setEnabled(byId("add-module"), !isBlank(draft));
  setEnabled(byId("remove"), store.canRemove);
  setEnabled(byId("undo"), store.removed.length > 0);
  const isActive = client.active !== null && keyOf(client.active) === keyOf(draft.name);
  byId("activate").hidden = !isLive || isActive || isFinished(draft);
}

/**
 * Sends the daemon an event for the module on show, and waits until the page shows the result.
 * @param {EventKind} event
 */
async function report(event) {
  setText(byId("failure"), "");
  try {
    await client.request({ type: "module_event", ...store.shown.name, event });
    // The pong comes after the push.
    await client.request({ type: "ping" });
  } catch (error) {
    setText(byId("failure"), messageOf(error));
  }
}

client.on("change", refresh);
setUpHistory(client);
if (!isStandalone) client.on("open", () => drawPhoneLink(byId("phone")));
client.on("open", () => voice.prepare());
onPress(byId("new-bomb"), () => {
  handleAction(() => store.newBomb());
  // On a phone, the keyboard would cover the keys to tap.
  if (matchMedia("(pointer: fine)").matches) byId("edgework").focus();
});
onPress(byId("add-module"), () => handleAction(() => store.addModule()));
onPress(byId("remove"), () => handleAction(() => store.remove()));
onPress(byId("undo"), () => handleAction(() => store.undoRemove()));
onPress(byId("start"), async () => {
  await report("started");
  byId("lane").scrollIntoView({ block: "nearest" });
});
onPress(byId("solved"), () => report("solved"));
onPress(byId("struck"), async () => {
  await report("struck");
  strike.ask();
});
onPress(byId("stop"), () => report("stopped"));
// Selecting a module also wakes it.
onPress(byId("activate"), () => report("selected"));
code.oninput = () =>
  handleAction(() => {
    store.shown.code = code.value;
  });
for (const id of ["twitch-plays", "working-details"]) rememberOpen(id);
setUpCopyButton("copy-twitch", () => byId("twitch").textContent ?? "");
refresh();
