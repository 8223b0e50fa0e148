import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { isAccessible, launch, open, says, showsMoves, until } from "./browser.js";
import { next, PROGRAM, ROOT, startDaemon, stateOf } from "./daemon.js";
import { scratch } from "./scratch.js";

const browser = await launch();
after(() => browser.close());

const session = (name) => join(ROOT, `tests/sessions/${name}.jsonl`);
const cells = (page) => page.locator("#client-rows td").allTextContents();

test("live, it lists clients by name, with their refusals and ignored events, and is no client itself", async (t) => {
  const daemon = await startDaemon(t);
  const bridge = daemon.client({ name: "<b>my bridge", subscribe: false });
  await next(bridge, "open");
  const page = await open(t, browser, `${daemon.http}/inspect`);
  await says(page, "#connection", "Live");
  await bridge.request(stateOf(0));
  await bridge.request({ type: "bomb_state", edgework: { serial: "?" } }).catch(() => {});
  await bridge.request({ type: "module_event", event: "resumed" });
  await until(async () => (await cells(page)).filter((_, index) => index % 3 === 0), ["<b>my bridge (1)", "2"]);
  await page.check("#only-trouble");
  const troubles = await page.locator("#messages .error").allTextContents();
  assert.match(troubles.join("\n"), /^Ignored: The event resumed.*\nRefused: edgework.serial/);
  await page.locator("#messages summary").last().click();
  await says(page, "#messages pre:first-of-type", /"serial": "\?"/);
  await isAccessible(page);
  await daemon.stop();
  await says(page, "#connection", /Not connected/);
  await daemon.start();
  await says(page, "#connection", "Live");
});

test("it opens every recording that a release made, and draws each of its runs", async (t) => {
  const daemon = await startDaemon(t);
  const page = await open(t, browser, `${daemon.http}/inspect`);
  for (const release of ["a594a3d", "352fd56"]) {
    const folder = join(ROOT, "tests/released", release);
    const names = readdirSync(folder).filter((name) => name.endsWith(".jsonl"));
    assert.ok(names.length > 20);
    for (const name of names) {
      await page.setInputFiles("#file", join(folder, name));
      const text = readFileSync(join(folder, name), "utf8");
      await says(page, "#title", text.includes('{"end":') ? name : `${name}, which was cut short`);
      assert.equal(await page.textContent("#failure"), "");
      const hasRun = text.includes('"status":"running"');
      assert.equal((await page.locator(".run").count()) > 0, hasRun, name);
      await page.$$eval(".run", (runs) => runs.map((run) => run.click()));
    }
    await page.setInputFiles("#file", join(folder, "win.jsonl"));
    await says(page, "#title", "win.jsonl");
    await showsMoves(page, /^[rps]{5}$/);
    await page.locator("#scrubber").press("End");
    await says(page, "#status", "Solved");
    assert.equal(await page.locator("[data-mark=won]").count(), 5);
  }
});

test("it shows a recording's cues for as long as they were sent, and a log that only grew", async (t) => {
  const path = join(scratch(t), "cues.jsonl");
  const lines = [
    { format: "roshambo-session", version: 1 },
    { t: 0, in: "message", client: 2, message: { type: "subscribe" } },
    { t: 0, in: "message", message: stateOf(2) },
    { t: 1000, in: "log", lines: [] },
    { t: 2000, in: "disconnect", client: 2 },
    { t: 3000, in: "message", message: { type: "module_event", event: "started" } },
  ];
  writeFileSync(path, lines.map((line) => JSON.stringify(line)).join("\n"));
  execFileSync(PROGRAM, ["replay", "--bless", path]);
  const page = await open(t, browser, `${(await startDaemon(t)).http}/inspect`);
  await page.setInputFiles("#file", path);
  await says(page, ".cue b", "Round 1");
  await page.fill("#scrubber", "1500");
  await says(page, ".cue b", "Press and hold Paper, top middle");
  const summaries = await page.locator("#messages summary").allTextContents();
  assert.match(summaries[0], /log grew/);
  assert.match(summaries[1], /bomb_state → .*cue/);
});

test("it draws a recording's runs, and scrubs through them", async (t) => {
  const daemon = await startDaemon(t);
  const page = await open(t, browser, `${daemon.http}/inspect`);
  await page.setInputFiles("#file", session("strike-in-round-3"));
  await says(page, ".run:first-child span", /Strike in round 3/);
  const count = (name) => page.locator(`.run:first-child .${name}`).count();
  assert.deepEqual([await count("strike"), await count("real"), await count("predicted")], [1, 3, 3]);
  await says(page, "#status", "Running");
  const { width } = await page.locator(".run:first-child svg").boundingBox();
  await page.locator(".run:first-child svg").click({ position: { x: 0.72 * width, y: 10 } });
  await says(page, "#status", "Strike");
  await says(page, "#messages details:has-text('struck') summary", /module_event struck.*→ schedule/);
  await isAccessible(page);

  const buffer = Buffer.from(`\ufeff${readFileSync(session("stall"), "utf8").replaceAll("\n", "\r\n")}`, "utf16le");
  await page.setInputFiles("#file", { name: "stall.jsonl", mimeType: "text/plain", buffer });
  await until(async () => (await count("stall")) > 0, true);
  await showsMoves(page, /^[rps]{5}$/);
  await page.setInputFiles("#file", join(ROOT, "Cargo.toml"));
  await says(page, "#failure", "This file is no recording.");
  assert.deepEqual((await daemon.ask({ type: "subscribe" })).schedules, []);
});
