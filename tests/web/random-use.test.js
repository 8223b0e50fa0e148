// People who do random things at the console. The seed is fixed.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, says, until } from "./browser.js";
import { BUTTONS, control, EDGEWORK, enterExample, openConsole, settles, sleeper, slowSocket } from "./console.js";
import { startDaemon } from "./daemon.js";

const browser = await launch();
after(() => browser.close());

const BOXES = ["edgework", "buttons"];
const PIECES = {
  edgework: [" 2V5BQ9", " 5 in 3", " [par ser]", " [rj]", " *BOB", " um", " 2 in", " AB1CD2"],
  buttons: [" rock tl blue,", " paper tm red,", " scissors mr,", " scissors br", " bleu"],
};
const WHOLES = {
  edgework: [EDGEWORK, EDGEWORK.replace("5B", "3B"), "KT4NE8 2 in 1 [dvi] 1 lit 1 unlit"],
  buttons: [BUTTONS, "r 9 y p 1 b s 5"],
};

/** Runs in the page, and notes all that is typed. A draft can change its name, so each gets a Twitch code. */
function noteTyping() {
  const note = ({ target }) => {
    const [code, typed] = [document.getElementById("code"), JSON.parse(sessionStorage.typed ?? "[]")];
    if (target.localName !== "textarea") return;
    if (!code.value) {
      code.value = typed.push({ edgework: "", buttons: "" }) - 1;
      code.dispatchEvent(new Event("input"));
    }
    typed[code.value][target.id] = target.value;
    sessionStorage.typed = JSON.stringify(typed);
  };
  addEventListener("input", note);
}

/** Runs in the page. */
function look() {
  const find = (id) => document.getElementById(id);
  const { drafts, removed, shown } = JSON.parse(sessionStorage["roshambo.drafts.1"]);
  const focused = document.activeElement;
  return {
    name: drafts[shown].name,
    code: find("code").value,
    typed: JSON.parse(sessionStorage.typed ?? "[]"),
    kept: Object.fromEntries([...drafts, ...removed].map((it) => [it.code, it.texts])),
    texts: { edgework: find("edgework").value, buttons: find("buttons").value },
    isCaretAtEnd: focused.localName !== "textarea" || focused.selectionStart === focused.value.length,
    isReady: find("status").textContent === "Ready",
    edgework: document.querySelector("#edgework-message code")?.textContent,
    cells: [...find("board").children].map((it) => it.ariaLabel.replace(":", "")).filter((it) => !it.endsWith("empty")),
    overruled: ["edgework", "buttons"].filter((it) => find(`${it}-message`).textContent.includes("Changed since")),
    moves: [...document.querySelectorAll(".card .name")].map((it) => it.textContent.toLowerCase()),
  };
}

function textIsAsTyped({ code, typed, kept, texts, isCaretAtEnd }) {
  assert.deepEqual(texts, typed[code] ?? { edgework: "", buttons: "" });
  assert.ok(isCaretAtEnd);
  for (const [code, texts] of typed.entries()) {
    if ((texts.edgework + texts.buttons).trim()) assert.deepEqual(kept[code], texts);
  }
}

/** The moves are those of the bomb on show, which has all that a box says unless the page tells otherwise. */
async function answerIsOfWhatIsOnShow(view, daemon) {
  const factsOf = ({ edgework, buttons, implied_color }, withImplied) =>
    [
      ...edgework.split(" // "),
      ...Object.entries(buttons).map(([move, it]) => `${move} ${it.position}`),
      ...Object.entries(buttons).map(
        ([move, it]) => `${move} ${withImplied || move !== implied_color ? it.color : null}`,
      ),
    ].filter((it) => !/(unknown|null)$/.test(it));
  const onShow = await daemon.ask({ type: "solve", edgework: view.edgework, buttons: view.cells.join(", ") });
  assert.deepEqual(view.moves, onShow.moves);
  for (const box of BOXES.filter((it) => view.texts[it].trim() && !view.overruled.includes(it))) {
    const meant = await daemon.ask({ type: "solve", [box]: view.texts[box] });
    for (const fact of factsOf(meant, false)) assert.ok(factsOf(onShow, true).includes(fact), fact);
  }
}

function picker() {
  let seed = Number(process.env.SEED ?? 13);
  return (list) => {
    seed = (seed * 48271) % 2147483647;
    return list[seed % list.length];
  };
}

test("whatever happens, the text is as typed and Ready means what is on show", async (t) => {
  const [daemon, socket] = [await startDaemon(t), slowSocket()];
  const prepare = (page) => socket.prepare(page).then(() => page.addInitScript(noteTyping));
  const page = await openConsole(t, browser, daemon, { prepare });
  const pick = picker();
  const inABox = (action) => async () => {
    const box = pick(BOXES);
    await page.focus(`#${box}`);
    await page.keyboard.press("Control+End");
    await action(box);
  };
  const paste = inABox((box) => page.fill(`#${box}`, pick(WHOLES[box])));
  const click = (names) => () => control(page, pick(names)).dispatchEvent("click");
  const clickOneOf = (selector) => () =>
    page.$$eval(selector, (all, index) => all[index % all.length]?.click(), pick([0, 1, 2, 3]));
  const settle = async () => {
    socket.release();
    await settles(page);
  };
  const actions = [
    ...[paste, paste, paste, paste, settle, settle, settle, settle],
    inABox((box) => page.keyboard.type(pick(PIECES[box]))),
    inABox(() => page.keyboard.press("Backspace")),
    click(["New bomb", "Add module", "Remove", "Undo remove"]),
    click(["Rock is red", "Paper is yellow", "Batteries: 4", "Holders: 2"]),
    clickOneOf("#modules button"),
    clickOneOf("#note button"),
    () => Object.assign(socket, { isHeld: true }),
    async () =>
      daemon.ask({ type: "bomb_state", ...(await page.evaluate(look)).name, edgework: pick(["3 in 2", "no ports"]) }),
    async () => {
      socket.release();
      await pick([() => page.reload(), () => daemon.stop().then(daemon.start)])();
      await says(page, "#connection", "Connected");
    },
  ];
  let timesReady = 0;
  for (let step = 0; step < 250; step++) {
    await pick(actions)();
    const view = await page.evaluate(look);
    textIsAsTyped(view);
    if (view.isReady) await answerIsOfWhatIsOnShow(view, daemon);
    timesReady += view.isReady;
  }
  assert.ok(timesReady >= 10, `it was ready ${timesReady} times`);
});

/** Runs in the page, and reads only what is on the screen. */
function screen() {
  const texts = (selector) =>
    [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility()).map((it) => it.textContent);
  const cells = [...document.getElementById("board").children].map((it) => it.ariaLabel.replace(":", ""));
  return {
    status: texts("#status")[0],
    edgework: texts("#edgework-message code")[0] ?? "",
    buttons: cells.filter((it) => !it.endsWith("empty")).join(", "),
    moves: texts(".card .name").map((it) => it.toLowerCase()),
    counts: texts(".chips [aria-pressed=true]").map(Number),
    canUndo: document.getElementById("undo").ariaDisabled !== "true",
  };
}

test("two consoles that sleep, restart and undo end up with the latest corrections, and are never Ready with a wrong move", async (t) => {
  const daemon = await startDaemon(t);
  const people = [];
  for (const device of [sleeper(), sleeper()])
    people.push({ device, page: await openConsole(t, browser, daemon, device) });
  await enterExample(people[0].page);
  await says(people[1].page, "#status", "Ready");
  const pick = picker();
  const awake = () => people.filter((it) => !it.device.isAsleep);
  const hasBomb = (view) => view.edgework.endsWith("2V5BQ9");
  /** By the place of the count on the screen: the batteries, and the wide plates. */
  const latest = { 0: 5, 2: 1 };

  const correct =
    (place, label, values) =>
    async ({ page }) => {
      const view = await page.evaluate(screen);
      if (!hasBomb(view)) return;
      latest[place] = pick(values.filter((it) => it !== view.counts[place]));
      await control(page, `${label}: ${latest[place]}`).dispatchEvent("click");
    };
  const batteries = correct(0, "Batteries", [3, 4, 5, 6]);
  const plates = correct(2, "Plates with parallel or serial", [0, 1, 2]);
  const click =
    (selector) =>
    ({ page }) =>
      page.$$eval(selector, (all, index) => all[index % all.length]?.click(), pick([0, 1, 2, 3, 4]));
  const sleepOrWake = ({ page, device }) => (device.isAsleep ? device.wake(page) : device.sleep(page));
  const actions = [
    ...[batteries, batteries, plates, sleepOrWake, sleepOrWake, click("#undo"), click("#undo")],
    ...[click("#remove"), click("#modules button"), click("#note button"), click("#sightings button")],
    async (person) => {
      if (!hasBomb(await person.page.evaluate(screen)) || (await person.page.locator("#modules button").count()) > 1)
        return;
      await click("#add-module")(person);
      await person.page.fill("#buttons", "r 9 y p 1 b s 5");
    },
    async (person) => {
      if (!hasBomb(await person.page.evaluate(screen))) return;
      await click("#lost-round button")(person);
      await click("#lit-gesture button")(person);
    },
    async () => {
      for (const { page, device } of awake()) await device.sleep(page);
      await daemon.stop();
      await daemon.start();
      await sleepOrWake(pick(people));
    },
  ];

  const counts = { ready: 0, agreed: 0 };
  for (let step = 0; step < 120; step++) {
    await pick(actions)(pick(people));
    for (const { page } of awake()) await settles(page);
    for (const { page } of people) {
      const view = await page.evaluate(screen);
      if (view.status !== "Ready") continue;
      // No sighting may have bent a move of a module that is Ready, whether or not it is listed.
      const solved = await daemon.ask({ type: "solve", edgework: view.edgework, buttons: view.buttons });
      assert.deepEqual(view.moves, solved.moves, `step ${step}`);
      counts.ready++;
    }
    // A console that sleeps, or a removed module, may hold a correction that nothing else has.
    const views = await Promise.all(people.map(({ page }) => page.evaluate(screen)));
    if (awake().length < 2 || views.some((it) => it.canUndo || it.status === "Removed")) continue;
    for (const { page } of people) {
      const isLatest = ({ status, counts }) =>
        status !== "Ready" || (counts[0] === latest[0] && counts[2] === latest[2]);
      await until(
        async () => isLatest(await page.evaluate(screen)) || { step, latest, view: await page.evaluate(screen) },
        true,
      );
    }
    counts.agreed++;
  }
  assert.ok(counts.ready >= 20 && counts.agreed >= 10, JSON.stringify(counts));
});
