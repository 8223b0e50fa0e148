import assert from "node:assert/strict";
import { after, test } from "node:test";
import { isAccessible, launch, open, says, showsMoves, until } from "./browser.js";
import { BOMBS, startDaemon, stateOf } from "./daemon.js";

const browser = await launch();
after(() => browser.close());

/** The example bomb, on a page whose clock moves only when `at` moves it. */
async function practise(t, options) {
  const daemon = await startDaemon(t);
  const { revision } = await daemon.ask(stateOf(0));
  const page = await open(t, browser, `${daemon.http}/practice`, { prepare: (it) => it.clock.install(), ...options });
  await says(page, "#status", "Ready");
  const useExample = async () => {
    await page.click("#current");
    await says(page, "#edgework", /2V5BQ9/);
  };
  await useExample();
  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 2000));
  let elapsed = 0;
  const at = async (ms) => {
    await page.clock.fastForward(ms - elapsed);
    elapsed = ms;
  };
  const isUntouched = async () => {
    const { schedules } = await daemon.ask({ type: "subscribe" });
    assert.deepEqual(
      schedules.map((it) => it.revision),
      [revision],
    );
  };
  return { page, at, useExample, isUntouched };
}

const lights = (page) =>
  page.locator("#module button").evaluateAll((all) => all.map((it) => it.dataset.light).join(" "));
const row = (page, round) => page.locator(`#margin-rows tr:nth-child(${round}) td`).allTextContents();

test("it is won by keys, with the true flashes, and tells the margins", async (t) => {
  const { page, at, isUntouched } = await practise(t);
  await page.keyboard.down("r");
  for (const [ms, wanted] of [
    [3500, "off off off"],
    [3900, "white white white"],
    [4300, "grey grey grey"],
    [4700, "off off opponent"],
  ]) {
    await at(ms);
    assert.equal(await lights(page), wanted, `at ${ms}`);
  }
  await at(9300);
  await page.keyboard.up("r");
  await at(10_000);
  await page.keyboard.down("p");
  await at(11_200);
  await says(page, "#verdict", /Champion/);
  assert.deepEqual(await row(page, 4), ["4", "Rock", "8983 ms before", "317 ms after", "Won by 317 ms"]);
  assert.deepEqual(await row(page, 5), ["5", "Paper", "367 ms before", "", "Won by 367 ms"]);
  await page.getByRole("button", { name: "This one again" }).click();
  await says(page, "#status", "Ready");
  await isUntouched();
});

test("it is lost by a late mouse, and locks for a while", async (t) => {
  const { page, at, isUntouched } = await practise(t);
  await page.hover("#module [aria-label^=Rock]");
  await page.mouse.down();
  await page.mouse.up();
  await at(4733);
  await page.mouse.down();
  await at(5200);
  await page.mouse.up();
  await says(page, "#verdict", /round 1: you held nothing, and needed Rock. Rock went down 100 ms too late/);
  assert.deepEqual(await row(page, 1), ["1", "Rock", "100 ms late", "567 ms after", "Held nothing"]);
  await at(8000);
  await page.keyboard.press("r");
  await says(page, "#status", "Strike");
  await at(8200);
  await page.keyboard.press("r");
  await says(page, "#status", "Running");
  await isUntouched();
});

test("the cue changes at each check, and calls nothing after a lost one", async (t) => {
  const { page, at } = await practise(t);
  await says(page, ".cue", "Press and hold Rock, top leftThen Paper, top middle after check 4");
  await page.keyboard.down("r");
  await at(8900);
  await says(page, ".cue b", "Hold Rock, top left");
  await at(9000);
  await says(page, ".cue", "Hold Paper, top middleTo the end");
  await at(10_400);
  await says(page, ".cue b", "Round 5 lost");
  await at(11_500);
  await says(page, ".cue b", "Strike!");
});

test("a touch starts it", async (t) => {
  const { page } = await practise(t, { hasTouch: true });
  await page.tap("#module [aria-label^=Paper]");
  await says(page, "#status", "Running");
});

test("the answer can be worked out first, with a hint at a time", async (t) => {
  const { page, useExample } = await practise(t);
  await page.clock.resume();
  await page.check("#puzzle");
  await until(async () => (await page.textContent("#edgework")).includes("2V5BQ9"), false);
  await useExample();
  assert.deepEqual([await page.locator(".card").count(), await page.isVisible("#lane")], [0, false]);
  await page.getByRole("button", { name: "Hint" }).click();
  await says(page, "#hints", `The key is ${BOMBS[0].key}`);
  while (await page.getByRole("button", { name: "Hint" }).isEnabled())
    await page.getByRole("button", { name: "Hint" }).click();
  await says(page, "#hints", /you meet the Wizard, who plays rock/);
  await isAccessible(page);
  const guess = async (moves) => {
    for (const [index, move] of moves.entries()) await page.getByLabel(`Move ${index + 1}`).selectOption(move);
    await page.getByRole("button", { name: "Check" }).click();
  };
  await guess(["rock", "rock", "rock", "rock", "rock"]);
  await says(page, "#guess-result", "Move 5 is not right yet.");
  await guess(["rock", "rock", "rock", "rock", "scissors"]);
  await says(page, "#guess-result", /the manual is wrong/);
  await guess(BOMBS[0].moves);
  await says(page, "#guess-result", /That is right/);
  await page.click("#again");
  await page.selectOption("#fps", "30");
  await until(() => page.locator("#lane .check").first().getAttribute("cx"), /^452/);
  await showsMoves(page, "rrrrp");
  await says(page, "#hints", /The key is/);
});

test("keys work after choosing a frame rate, a right click starts nothing, and two keys are named", async (t) => {
  const { page, at } = await practise(t);
  await page.click("#module [aria-label^=Rock]", { button: "right" });
  await says(page, "#status", "Ready");
  await page.focus("#fps");
  await page.keyboard.down("r");
  await at(9500);
  await page.keyboard.down("p");
  await at(10_467);
  await page.keyboard.up("r");
  await at(11_000);
  await says(
    page,
    "#verdict",
    /you held Rock and Paper, which counts as Rock, and needed Paper. Rock came up 100 ms too late/,
  );
});

test("on a phone the buttons and the cue are in view together", async (t) => {
  const { page } = await practise(t, { viewport: { width: 390, height: 664 } });
  await page.evaluate(() => scrollTo(0, 0));
  for (const part of ["#module", ".cue", "#verdict"]) {
    const { y, height } = await page.locator(part).boundingBox();
    assert.ok(y >= 0 && y + height <= 664, `${part} is at ${y}`);
  }
});
