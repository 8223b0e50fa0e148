import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { ADDRESS, KEPT_LINK, openAlone } from "./alone.js";
import { launch, open, says, showsMoves, until } from "./browser.js";
import { control, enterExample, openConsole, press, settles } from "./console.js";
import { BOMBS, ROOT, startDaemon, stateOf } from "./daemon.js";

const browser = await launch();
after(() => browser.close());

async function copiedLink(page) {
  await page.evaluate(() => addEventListener("copy", () => (window.copied = document.activeElement.value)));
  await page.click("#copy-link");
  return page.evaluate(() => window.copied);
}

const fragment = (link) => link.slice(link.indexOf("#"));
const tabs = (page) => page.locator("#modules button").count();

test("a link from the file opens in the file and on the daemon's console, once", async (t) => {
  const sender = await openAlone(t, browser);
  assert.equal(await control(sender, "Copy link").getAttribute("aria-disabled"), "true");
  await enterExample(sender);
  const link = await copiedLink(sender);
  assert.equal(link, ADDRESS + KEPT_LINK);

  const daemon = await startDaemon(t);
  for (const page of [await openAlone(t, browser, KEPT_LINK), await open(t, browser, `${daemon.http}/${KEPT_LINK}`)]) {
    await says(page, "#status", "Ready");
    await showsMoves(page, "rrrrp");
    await page.reload();
    await says(page, "#status", "Ready");
    await page.fill("#pasted-link", ` <${link.slice(0, -30)}\n${link.slice(-30)}>. `);
    await press(page, "Open link");
    await until(() => page.inputValue("#pasted-link"), "");
    assert.equal(await tabs(page), 1);
  }
});

test("a link holds what is known and what lit up, and no token", async (t) => {
  const token = "a-secret-for-this-test";
  const daemon = await startDaemon(t, "--token", token);
  const sender = await open(t, browser, `${daemon.http}/?token=${token}`);
  const partial = {
    edgework: { serial: "2V5BQ9", indicators: [{ label: "<b>é", lit: true }], port_plates: [] },
    buttons: { rock: { position: "top-left" }, paper: { color: "red" } },
    observed: [{ round: 1, opponent_move: "rock" }],
  };
  const sent = await daemon.ask({ type: "bomb_state", ...partial });
  await showsMoves(sender, "prr??");
  const link = await copiedLink(sender);
  assert.ok(!link.includes(token));

  const other = await startDaemon(t);
  await showsMoves(await open(t, browser, `${other.http}/${fragment(link)}`), "prr??");
  const [got] = (await other.ask({ type: "subscribe" })).schedules;
  for (const key of ["edgework", "buttons", "missing", "beats"]) assert.deepEqual(got[key], sent[key], key);
});

test("the links that release 352fd56 made still give their bombs", async (t) => {
  const samples = JSON.parse(readFileSync(join(ROOT, "tests/released/352fd56/links.json"), "utf8"));
  assert.equal(samples.length, 2);
  for (const { link, ...bomb } of samples) {
    const daemon = await startDaemon(t);
    const wanted = bomb.moves.map((move) => move?.[0] ?? "?").join("");
    await showsMoves(await openAlone(t, browser, fragment(link)), wanted);
    await showsMoves(await open(t, browser, `${daemon.http}/${fragment(link)}`), wanted);
    const [{ edgework, buttons, moves }] = (await daemon.ask({ type: "subscribe" })).schedules;
    assert.deepEqual({ edgework, buttons, moves }, bomb);
  }
});

test("a damaged link opens nothing, says so, and leaves the work alone", async (t) => {
  const page = await openAlone(t, browser);
  await page.fill("#edgework", "KT4NE8");
  await settles(page);
  const changed = KEPT_LINK.replace(/^(.{40})./, "$1-");
  for (const damaged of [KEPT_LINK.slice(0, -1), KEPT_LINK.slice(0, 60), changed, "#bomb=<img src=x>%", "#bomb"]) {
    await page.goto(ADDRESS + damaged);
    await says(page, "#link-news", /damaged or cut short/);
    await press(page, "Dismiss");
  }
  await page.fill("#pasted-link", "<img src=x>");
  await press(page, "Open link");
  await says(page, "#link-news", /holds no bomb/);
  assert.deepEqual([await tabs(page), await page.inputValue("#edgework")], [1, "KT4NE8"]);
  assert.equal(await page.locator("main img").count(), 0);
});

test("a link opens from inside another address, and beside a changed bomb of its serial", async (t) => {
  const page = await openAlone(t, browser, KEPT_LINK);
  await showsMoves(page, "rrrrp");
  await page.fill("#buttons", "rock bl red, paper tr blue, scissors tl yellow");
  await settles(page);
  await page.fill("#pasted-link", `https://example.org/?to=${encodeURIComponent(ADDRESS + KEPT_LINK)}&from=mail`);
  await press(page, "Open link");
  await says(page, "#link-news", /This is the link's 2V5BQ9/);
  await showsMoves(page, "rrrrp");
  await says(page, "#modules", /^2V5BQ9 · 1.*2V5BQ9 \(3\) · 1/);
});

test("while a module is in play, the daemon's console asks before it opens a link", async (t) => {
  const daemon = await startDaemon(t);
  await daemon.ask(stateOf(1));
  const page = await openConsole(t, browser, daemon);
  await page.goto(`${daemon.http}/${KEPT_LINK}`);
  await says(page, "#link-news", /A link holds.*2V5BQ9/);
  const serials = async () => (await daemon.ask({ type: "subscribe" })).schedules.map((it) => it.serial);
  assert.deepEqual(await serials(), [BOMBS[1].edgework.serial]);
  await press(page, "Open it");
  await showsMoves(page, "rrrrp");
  assert.deepEqual(await serials(), [BOMBS[1].edgework.serial, "2V5BQ9"]);
});
