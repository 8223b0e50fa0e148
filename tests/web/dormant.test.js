// Modules that nothing more is heard of, and bombs that are over.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { openAlone } from "./alone.js";
import { isAccessible, launch, open, says, showsMoves, until } from "./browser.js";
import { BUTTONS, EDGEWORK, enterExample, liveOffers, openConsole, press, settles } from "./console.js";
import { startDaemon } from "./daemon.js";
import { FIRST_PLAN, heard, listen } from "./ears.js";

const browser = await launch("--autoplay-policy=no-user-gesture-required");
after(() => browser.close());

const MINUTE_MS = 60_000;

test("after a run that nobody reported, nothing is called, and the module leaves until it is woken", async (t) => {
  const daemon = await startDaemon(t);
  const page = await openConsole(t, browser, daemon);
  await enterExample(page);
  const overlay = await open(t, browser, `${daemon.http}/overlay?voice=on`, { prepare: listen });
  const tied = await open(t, browser, `${daemon.http}/overlay?bomb=1`);
  await until(() => heard(overlay), FIRST_PLAN);
  await daemon.event("started", { ago_ms: 12_000 });
  await says(overlay, "#banner b", "Fanfare over");
  const said = await heard(overlay);
  assert.doesNotMatch(await overlay.textContent("#panel"), /ready|press and hold/i);
  await page.reload();
  await says(page, "#status", "Waiting");
  assert.deepEqual(await liveOffers(page), ["start"]);

  await sleep(10_000);
  await says(page, "#status", "Dormant");
  for (const it of [overlay, tied]) await until(() => it.isVisible("#panel"), false);
  assert.deepEqual(await heard(overlay), said);
  await page.reload();
  await says(page, "#status", "Dormant");
  const [schedule] = (await daemon.ask({ type: "subscribe" })).schedules;
  await says(page, "#say", schedule.warnings.find((it) => it.code === "dormant").message);
  assert.deepEqual(await liveOffers(page), ["start"]);
  await isAccessible(page);
  await press(page, "Wake it");
  await says(page, "#status", "Ready");
  await says(overlay, ".cue b", "Press and hold Rock, top left");
  await until(() => heard(overlay), [...said, ...FIRST_PLAN]);
});

test("a typed bomb stays awake through a reload, and after a run by hand it can be played again", async (t) => {
  const page = await openAlone(t, browser, "", { prepare: (it) => it.clock.install() });
  await enterExample(page);
  await page.reload();
  await says(page, "#status", "Ready");
  await page.clock.fastForward(30 * MINUTE_MS);
  await says(page, "#status", "Ready");

  await press(page, "Start");
  await page.clock.fastForward(20_000);
  await says(page, "#status", "Waiting");
  await press(page, "Play it again");
  await says(page, "#status", "Ready");

  await press(page, "Start");
  await page.clock.fastForward(MINUTE_MS);
  await says(page, "#status", "Dormant");
  await press(page, "Start");
  await says(page, "#status", "Running");
});

test("a restarted daemon is not sent a dormant module again", async (t) => {
  const daemon = await startDaemon(t);
  const page = await openConsole(t, browser, daemon);
  await enterExample(page);
  await daemon.event("started", { ago_ms: 30_000 });
  await says(page, "#status", "Waiting");
  await sleep(5000);
  await says(page, "#status", "Dormant");
  await daemon.stop();
  await daemon.start();
  await says(page, "#status", "Removed");
  assert.deepEqual((await daemon.ask({ type: "subscribe" })).schedules, []);
});

test("a bomb that is over stays so through a correction, and another serial keeps nothing of it", async (t) => {
  const daemon = await startDaemon(t);
  const page = await openConsole(t, browser, daemon);
  await enterExample(page);
  await daemon.ask({ type: "bomb_event", event: "exploded" });
  await page.fill("#edgework", "5 in 3 [par ser] [rj] 2V5DQ9");
  await settles(page);
  await says(page, "#status", "Over");
  assert.deepEqual(await liveOffers(page), []);
  await page.fill("#edgework", "5 in 3 [par ser] [rj] AB1CD2");
  await says(page, "#status", "Incomplete");
  await says(page, "#edgework-message code", /^5B 3H.*RJ45.*AB1CD2$/);
  await says(page, "#say", /Where is the rock button/);
  await showsMoves(page, /^[rps]{3}\?\?$/);
});

test("a restarted daemon is not sent a module that was in its fanfare", async (t) => {
  const daemon = await startDaemon(t);
  const page = await openConsole(t, browser, daemon);
  await enterExample(page);
  await press(page, "Start");
  await says(page, "#status", "Running");
  await daemon.stop();
  await daemon.start();
  await says(page, "#status", "Removed");
  assert.equal((await daemon.ask({ type: "subscribe" })).cue, null);
});

test("a copy of the game's bomb points to the game's, and is not sent again after a restart", async (t) => {
  const daemon = await startDaemon(t);
  const page = await openConsole(t, browser, daemon);
  await enterExample(page);
  await daemon.ask({ type: "bomb_state", bomb: "2V5BQ9", edgework: EDGEWORK, buttons: BUTTONS, first_report: true });
  await page.fill("#edgework", "5 in 4 [par ser] [rj] 2V5BQ9");
  await says(page, "#note span", "The game has other moves for this serial.");
  const { cue } = await daemon.ask({ type: "subscribe" });
  assert.equal(cue.bomb, "2V5BQ9");
  await press(page, "Show the game's");
  await showsMoves(page, "rrrrp");
  await page.click("#modules button");
  await showsMoves(page, "rrrrs");
  await page.fill("#edgework", EDGEWORK);
  await says(page, "#note span", "The game has this bomb too.");
  await says(page, "#status", "Ready");
  await daemon.stop();
  await daemon.start();
  await says(page, "#status", "Removed");
  assert.equal((await daemon.ask({ type: "subscribe" })).cue, null);
});

test("the expert can say that a run which nobody reported was a solve", async (t) => {
  const daemon = await startDaemon(t);
  const page = await openConsole(t, browser, daemon);
  await enterExample(page);
  await daemon.event("started", { ago_ms: 15_000 });
  await press(page, "Solved");
  await says(page, "#status", "Solved");
});

test("the next bomb is whole where it has a button in common with one that is over", async (t) => {
  const daemon = await startDaemon(t);
  await daemon.ask({ type: "bomb_state", edgework: EDGEWORK, buttons: BUTTONS });
  const page = await openConsole(t, browser, daemon);
  await says(page, "#status", "Ready");
  await daemon.ask({ type: "bomb_event", event: "exploded" });
  await says(page, "#status", "Over");
  await page.evaluate(() => {
    const texts = { edgework: "KT4NE8 2 in 1 [dvi] no indicators", buttons: "r 1 r, p 5 b, s 9" };
    for (const [box, text] of Object.entries(texts)) {
      document.getElementById(box).value = text;
      document.getElementById(box).dispatchEvent(new Event("input", { bubbles: true }));
    }
  });
  await says(page, "#status", "Ready");
});
