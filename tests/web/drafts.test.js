// What a person typed is theirs, and an answer on show belongs to what is on show.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { initials, launch, open, says, showsMoves, until } from "./browser.js";
import {
  BUTTONS,
  control,
  EDGEWORK,
  enterExample,
  liveOffers,
  openConsole,
  press,
  settles,
  slowSocket,
  tab,
  typeOn,
  unfold,
} from "./console.js";
import { BOMBS, ROOT, startDaemon, stateOf } from "./daemon.js";
import { scratch } from "./scratch.js";

const browser = await launch();
after(() => browser.close());

const held = async (daemon) => (await daemon.ask({ type: "subscribe" })).schedules;
const caret = (page) => page.evaluate(() => [document.activeElement.id, document.activeElement.selectionStart]);

test("a bomb is typed piece by piece, and edited in mid-line", async (t) => {
  const page = await openConsole(t, browser, await startDaemon(t));
  await press(page, "New bomb");
  await typeOn(page, "#edgework", "2V5", "BQ9");
  await showsMoves(page, "rrr??");
  await typeOn(page, "#edgework", " 4", " in", " 3", ", [par", " ser] [rj]");
  await typeOn(page, "#buttons", "r tl b", ", p tm r,", " s m", "r");
  await page.focus("#edgework");
  for (const key of ["Home", ...Array(8).fill("ArrowRight"), "Backspace"]) await page.keyboard.press(key);
  await says(page, "#status", "Check text");
  await page.keyboard.type("5");
  await says(page, "#status", "Ready");
  await showsMoves(page, "rrrrp");
  assert.deepEqual(await caret(page), ["edgework", 8]);
  assert.equal(await page.inputValue("#edgework"), "2V5BQ9 5 in 3, [par ser] [rj]");
  await page.keyboard.press("Control+z");
  assert.match(await page.inputValue("#edgework"), /^2V5BQ9 4? in 3, \[par ser\] \[rj\]$/);
});

test("typing one button changes that button alone, whatever the text passes through", async (t) => {
  const daemon = await startDaemon(t);
  const page = await openConsole(t, browser, daemon);
  await daemon.ask(stateOf(0));
  await says(page, "#status", "Ready");
  await typeOn(page, "#buttons", ..."scissors br");
  const moved = { ...BOMBS[0].buttons, scissors: { position: "bottom-right", color: "yellow" } };
  assert.deepEqual((await held(daemon))[0].buttons, moved);
  await page.fill("#buttons", "scissors tl");
  await says(page, "#say", /cannot be top left/);
  assert.deepEqual((await held(daemon))[0].buttons, moved);
  await page.fill("#buttons", "");
  await says(page, "#status", "Ready");
  assert.deepEqual((await held(daemon))[0].buttons, BOMBS[0].buttons);
});

test("drafts and their typos last through a switch, a reload, an outage and a restart", async (t) => {
  const daemon = await startDaemon(t);
  const page = await openConsole(t, browser, daemon);
  await enterExample(page);
  await press(page, "New bomb");
  await typeOn(page, "#edgework", "AB1CD2 5 bateries");
  await press(page, "Rock is red");
  await page.reload();
  await says(page, "#edgework-underlines mark", "bateries");
  await daemon.stop();
  await says(page, "#status", "Offline");
  await page.fill("#buttons", "paper br");
  await tab(page, "2V5BQ9").click();
  assert.deepEqual([await page.inputValue("#buttons"), await liveOffers(page)], [BUTTONS, []]);
  await daemon.start();
  await says(page, "#status", "Ready");
  await says(page, "#note", /restarted/);
  const summary = ({ serial, buttons }) => [serial, buttons.rock.color, buttons.paper.position];
  await until(
    async () => (await held(daemon)).map(summary),
    [
      ["2V5BQ9", "blue", "top-middle"],
      ["AB1CD2", "red", "bottom-right"],
    ],
  );
  assert.equal((await daemon.ask({ type: "subscribe" })).active.bomb, "1");
  await tab(page, "AB1CD2").click();
  assert.equal(await page.inputValue("#edgework"), "AB1CD2 5 bateries");
});

test("a restart revives no dead bomb, and mixes no draft into another bomb of its name", async (t) => {
  const [daemon, socket] = [await startDaemon(t), slowSocket()];
  const page = await openConsole(t, browser, daemon, socket);
  await enterExample(page);
  await press(page, "New bomb");
  await typeOn(page, "#edgework", "AB1CD2");
  await daemon.ask({ type: "bomb_event", bomb: "2", event: "exploded" });
  await says(page, "#status", "Over");
  socket.isHeld = true;
  await daemon.stop();
  await daemon.start();
  await daemon.ask(stateOf(1));
  socket.release();
  await until(
    async () => (await held(daemon)).map((it) => [it.serial, it.moves]),
    [1, 0].map((it) => [BOMBS[it].edgework.serial, BOMBS[it].moves]),
  );
});

test("two consoles keep each other's corrections, and their own places", async (t) => {
  const daemon = await startDaemon(t);
  const [one, two] = [await openConsole(t, browser, daemon), await openConsole(t, browser, daemon)];
  await typeOn(one, "#edgework", "2V5BQ9 4 in 3");
  await typeOn(two, "#edgework", "5 in 3");
  await typeOn(one, "#edgework", " [par ser]", " [rj]");
  await says(two, "#edgework-message code", /^5B 3H.*RJ45/);
  await says(one, "#edgework-message .caution", /Changed since you typed this: the batteries/);
  assert.equal(await one.inputValue("#edgework"), "2V5BQ9 4 in 3 [par ser] [rj]");

  await typeOn(two, "#buttons", "rock tl");
  await press(one, "New bomb");
  await typeOn(one, "#edgework", "AB1CD2");
  await says(two, "#note", "AB1CD2 · Module 1 is in play now.Show it");
  await typeOn(two, "#buttons", " blue");
  assert.deepEqual(
    (await held(daemon)).map((it) => [it.serial, it.buttons.rock.color]),
    [
      ["2V5BQ9", "blue"],
      ["AB1CD2", null],
    ],
  );

  await press(two, "New bomb");
  await press(one, "New bomb");
  await enterExample(one);
  await typeOn(two, "#edgework", "KT4NE8");
  assert.deepEqual(
    (await held(daemon)).slice(2).map((it) => it.serial),
    ["KT4NE8", "2V5BQ9"],
  );
});

test("on a slow socket nothing is offered for the old bomb, and only changes are sent", async (t) => {
  const [daemon, socket] = [await startDaemon(t), slowSocket()];
  const page = await openConsole(t, browser, daemon, socket);
  await enterExample(page);
  await unfold(page, "Twitch Plays");
  await page.fill("#code", "3");
  assert.equal((await liveOffers(page)).length, 4);
  [socket.isHeld, socket.sent] = [true, []];
  await page.fill("#edgework", EDGEWORK.replace("5B", "4B"));
  assert.deepEqual(await liveOffers(page), []);
  await until(() => socket.sent.length > 0, true);
  await press(page, "New bomb");
  await page.fill("#edgework", "AB1CD2");
  socket.release();
  await until(async () => (await held(daemon)).map((it) => it.edgework.slice(0, 9)), ["4B 3H // ", "batteries"]);
  const { edgework, buttons } = socket.sent.find((it) => it.type === "bomb_state" && it.bomb === "1");
  assert.deepEqual([edgework, buttons], [{ battery_holders: [1, 1, 2] }, { rock: {}, paper: {}, scissors: {} }]);
});

test("repeated clicks are harmless, and a removal can be undone", async (t) => {
  const daemon = await startDaemon(t);
  const page = await openConsole(t, browser, daemon);
  const count = async () => (await held(daemon)).length;
  await enterExample(page);
  for (let clicks = 0; clicks < 3; clicks++) await press(page, "Add module");
  await typeOn(page, "#buttons", "rock br");
  for (let clicks = 0; clicks < 3; clicks++) await press(page, "New bomb");
  await until(count, 3);
  await tab(page, "2V5BQ9 · Module 1").click();
  await daemon.event("solved");
  await says(page, "#status", "Solved");
  await control(page, "Remove").dblclick();
  await until(count, 1);
  await says(page, "#modules [aria-pressed=true]", /^2V5BQ9 · Module 2/);
  await press(page, "Undo remove");
  await until(count, 2);
  await says(page, "#status", "Solved");
  assert.equal(await page.inputValue("#buttons"), BUTTONS);

  await tab(page, "2V5BQ9 · Module 2").click();
  await daemon.ask({ type: "clear" });
  await says(page, "#status", "Removed");
  await press(page, "Put it back");
  await until(
    async () => (await held(daemon)).map((it) => [it.serial, it.buttons.rock.position]),
    [["2V5BQ9", "bottom-right"]],
  );
});

test("a blank tab gives way to the log's module, and a draft in work does not", async (t) => {
  const log = join(scratch(t), "output_log.txt");
  writeFileSync(log, "");
  const daemon = await startDaemon(t, "--follow", log);
  const page = await openConsole(t, browser, daemon);
  await press(page, "New bomb");
  await settles(page);
  appendFileSync(log, readFileSync(join(ROOT, "tests/data/example.log")));
  await says(page, "#source", "Confirmed by the game");
  await until(() => page.locator("#modules button").count(), 1);
  await press(page, "New bomb");
  await typeOn(page, "#edgework", "AB1CD2");
  await daemon.ask(stateOf(1, { bomb: "bridge" }));
  await says(page, "#note span", /is in play now/);
  assert.equal(await page.inputValue("#edgework"), "AB1CD2");
  await press(page, "Show it");
  await showsMoves(page, initials(BOMBS[1].moves));
});

test("another bomb's serial, typed over the game's own bomb, can only be taken back", async (t) => {
  const log = join(scratch(t), "output_log.txt");
  writeFileSync(log, readFileSync(join(ROOT, "tests/data/example.log"), "utf8").split("[Roshambo #1] Entering")[0]);
  const daemon = await startDaemon(t, "--follow", log);
  const page = await openConsole(t, browser, daemon);
  await says(page, "#status", "Ready");
  for (const text of ["AB1CD2", "KT4NE8 2 in 1 [dvi] 1 lit 1 unlit"]) {
    await page.fill("#edgework", text);
    await says(page, "#status", "Check bomb");
    assert.deepEqual(await liveOffers(page), []);
    assert.deepEqual(await page.locator("#note button").allTextContents(), ["Take it back"]);
    await press(page, "Take it back");
    await says(page, "#status", "Ready");
    await showsMoves(page, "rrrrp");
    assert.equal((await held(daemon))[0].serial, "2V5BQ9");
  }
});

test("a reloaded console tells the daemon that it still has its own unfinished bombs", async (t) => {
  const daemon = await startDaemon(t);
  const socket = slowSocket();
  const page = await openConsole(t, browser, daemon, socket);
  await enterExample(page);
  await press(page, "New bomb");
  await typeOn(page, "#edgework", "AB1CD2");
  await daemon.ask({ type: "bomb_event", bomb: "2", event: "exploded" });
  await daemon.ask(stateOf(1, { bomb: "another's" }));
  await says(page, "#modules [aria-pressed=true]", /^FQ2JF1/);
  socket.sent = [];
  await page.reload();
  const statesSent = () => socket.sent.filter((it) => it.type === "bomb_state").map(({ id, ...state }) => state);
  await until(statesSent, [{ type: "bomb_state", bomb: "1", module: "1" }]);
  assert.equal((await daemon.ask({ type: "subscribe" })).active.bomb, "another's");
});

test("every console knows that parts are the last bomb's, also after a restart, until one settles it", async (t) => {
  const daemon = await startDaemon(t);
  const [one, two] = [await openConsole(t, browser, daemon), await openConsole(t, browser, daemon)];
  const both = (status) => Promise.all([one, two].map((it) => says(it, "#status", status)));
  await enterExample(one);
  await daemon.stop();
  await one.fill("#edgework", "AB1CD2 2 in 1 [rj]");
  await daemon.start();
  await both("Check bomb");
  await daemon.stop();
  await both("Offline");
  await daemon.start();
  await both("Check bomb");
  await press(two, "Clear them");
  await both("Incomplete");
  // The same text, typed anew in one go, is meant anew.
  await one.focus("#buttons");
  await one.keyboard.press("Control+a");
  await one.keyboard.type(BUTTONS);
  await both("Ready");
});

test("the console and the engine agree on which serials are another bomb's", async (t) => {
  const daemon = await startDaemon(t);
  // Any page can load the console's module. This one has nothing to draw for each serial.
  const page = await open(t, browser, `${daemon.http}/overlay?bomb=none`);
  const fields = await page.evaluateHandle(() => import("/console/state/fields.js"));
  const client = daemon.client({ subscribe: false });
  const first = BOMBS[0].edgework.serial;
  const different = "7A1CD2";
  const answers = new Set();
  // Each bit of the mask changes one place of the serial.
  for (let mask = 0; mask < 2 ** first.length; mask++) {
    const serial = [...first].map((character, place) => (mask & (1 << place) ? different[place] : character)).join("");
    await client.request({ type: "clear" });
    await client.request(stateOf(0));
    const { warnings } = await client.request({ type: "bomb_state", edgework: { serial } });
    const byEngine = warnings.some((warning) => warning.code === "mixed_bomb");
    const byConsole = await fields.evaluate((module, pair) => module.areSerialsFarApart(...pair), [first, serial]);
    assert.equal(byConsole, byEngine, `${first} and ${serial}`);
    answers.add(byEngine);
  }
  assert.equal(answers.size, 2);
});
