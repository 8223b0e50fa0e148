import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, open, says, until } from "./browser.js";
import { startDaemon, stateOf } from "./daemon.js";
import { heard, listen } from "./ears.js";

// As in OBS.
const browser = await launch("--autoplay-policy=no-user-gesture-required");
after(() => browser.close());

const CHECK_TONE = 1175;

/** As in a hidden tab, the page gets no frames. */
async function hide(page) {
  await listen(page);
  await page.addInitScript(() => Object.assign(window, { requestAnimationFrame: () => 0 }));
}

test("the overlay and the console speak each move when its check is reported, and not before", async (t) => {
  const daemon = await startDaemon(t);
  const pages = [
    await open(t, browser, `${daemon.http}/overlay?voice=places`, { prepare: hide }),
    await open(t, browser, daemon.http, { prepare: hide }),
  ];
  await pages[1].selectOption("#voice", "places", { force: true });
  const secret = await open(t, browser, `${daemon.http}/overlay?voice=places&spoilers=reveal`, { prepare: hide });
  const [bridge, said] = [daemon.client(), []];
  const report = (event, more) => bridge.request({ type: "module_event", event, ...more });
  const hears = async (...words) => {
    said.push(...words);
    for (const page of pages) await until(() => heard(page), said);
    // The next move would cut off a place that has not begun.
    const hasBegun = () => window.sounds.at(-1).at + 100 < performance.timeOrigin + performance.now();
    for (const page of pages) await until(() => page.evaluate(hasBegun), true);
  };
  await bridge.request(stateOf(0));
  await hears("rock", "top-left");
  await report("started", { reports_checks: true, ago_ms: 9000 });
  await says(pages[0], "#status", "Paused");
  await hears("keep-holding");
  for (const round of [1, 2, 3]) {
    await report("checked", { round, played: "rock" });
    await hears("keep-holding");
  }
  await report("checked", { round: 4, played: "rock" });
  await hears("paper", "top-middle");
  await report("struck", { round: 5 });
  await hears("rock", "top-left");
  assert.deepEqual(await heard(secret), []);
});

test("with no reporter each move is said as the daemon's clock reaches it, and not in a pause", async (t) => {
  const daemon = await startDaemon(t);
  const page = await open(t, browser, `${daemon.http}/overlay?voice=on`, { prepare: hide });
  await daemon.ask(stateOf(2));
  await until(() => heard(page), ["paper"]);
  await daemon.event("started", { ago_ms: 4000 });
  await daemon.event("paused");
  await page.waitForTimeout(2000);
  assert.deepEqual(await heard(page), ["paper"]);
  const { beats } = await daemon.event("resumed");
  await until(() => heard(page), ["paper", "scissors", "keep-holding", "rock", "scissors"]);
  const times = await page.evaluate(() => window.sounds.slice(1).map((it) => it.at));
  for (const [index, at] of times.entries()) {
    assert.ok(Math.abs(at - times[0] - (beats[index].release_ms - beats[0].release_ms)) < 100, `${times}`);
  }
});

test("a lost check cuts the voice off, and a move that is not the one held is named", async (t) => {
  const daemon = await startDaemon(t);
  const page = await open(t, browser, `${daemon.http}/overlay?voice=on`, { prepare: hide });
  const bridge = daemon.client();
  const report = (event, more) => bridge.request({ type: "module_event", event, ...more });
  await bridge.request(stateOf(2));
  await until(() => heard(page), ["paper"]);
  // Round 3 repeats the scissors of round 2, which were never called.
  await report("checked", { round: 2, played: "scissors" });
  await report("checked", { round: 3, played: "nothing" });
  await says(page, "#banner b", "Round 3 lost");
  assert.deepEqual(await heard(page), ["paper", "scissors"]);
  assert.equal(await page.evaluate(() => window.sounds.at(-1).isStopped), true);
});

test("only the active module is spoken of", async (t) => {
  const daemon = await startDaemon(t);
  await daemon.ask(stateOf(0, { bomb: "a" }));
  await daemon.ask(stateOf(2, { bomb: "b" }));
  const tied = await open(t, browser, `${daemon.http}/overlay?voice=on&bomb=a`, { prepare: hide });
  const free = await open(t, browser, `${daemon.http}/overlay?voice=on`, { prepare: hide });
  await until(() => heard(free), ["paper"]);
  await says(tied, "#status", "Ready");
  assert.deepEqual(await heard(tied), []);
  await daemon.event("selected", { bomb: "a" });
  await until(() => heard(tied), ["rock"]);
});

test("a check that the clock passed and a report then moved beeps once", async (t) => {
  const daemon = await startDaemon(t);
  const [page, bridge] = [
    await open(t, browser, `${daemon.http}/overlay?sound=on`, { prepare: listen }),
    daemon.client(),
  ];
  await bridge.request(stateOf(0));
  await says(page, "#status", "Ready");
  await bridge.request({ type: "module_event", event: "started", ago_ms: 3500 });
  await says(page, "[data-mark=now] .round", "2now");
  await page.waitForTimeout(50);
  await bridge.request({ type: "module_event", event: "checked", round: 1, played: "rock" });
  await says(page, ".card:first-child .mark", "won");
  assert.equal((await heard(page)).filter((it) => it === CHECK_TONE).length, 1);
});

test("practice speaks after each check that was won, and not while the answer is secret", async (t) => {
  const daemon = await startDaemon(t);
  await daemon.ask(stateOf(0));
  const page = await open(t, browser, `${daemon.http}/practice`, { prepare: listen });
  await says(page, "#status", "Ready");
  await page.uncheck("#sound");
  await page.click("#current");
  await says(page, "#edgework", /2V5BQ9/);
  await page.selectOption("#voice", "moves");
  await until(() => heard(page), ["rock"]);
  await page.keyboard.down("r");
  await says(page, "#verdict", /Strike in round 5/);
  const said = ["rock", "keep-holding", "keep-holding", "keep-holding", "paper"];
  assert.deepEqual(await heard(page), said);
  await page.check("#puzzle");
  await until(() => page.isVisible("#guess"), true);
  assert.deepEqual(await heard(page), said);
});
