// What stands under the moves: every doubt about them, and one line with the most pressing thing to settle or to know.

import { onPress } from "../../shared/controls.js";
import { isStandalone } from "../../shared/daemon.js";
import { byId, html, redraw, setText } from "../../shared/dom.js";
import { capitalise, formatList, MOVES, positionName } from "../../shared/words.js";
import { keptFieldsQuestion } from "../state/blockers.js";
import { currentValues } from "../state/draft.js";
import { mayLackWidgets } from "../state/fields.js";

/** @import { EventKind, Schedule, Warning } from "../../messages.js" */
/** @import { Roshambo } from "../../roshambo.js" */
/** @import { ShownStatus } from "../../shared/words.js" */
/** @import { DraftStore } from "../state/draft-store.js" */
/** @import { Draft } from "../state/draft.js" */
/** @import { Choices, Blocker } from "../state/blockers.js" */

/**
 * @typedef {object} Note
 * @property {string} text
 * @property {[string, () => void][]} [actions] The label and the action of each button.
 * @property {boolean} [isQuiet] It is no news.
 */

/** The status, the sentence or the working already says each of these. */
const SAID_ELSEWHERE = ["manual_differs", "dormant", "mixed_bomb", "check_overdue"];

/** @type {(schedule: Schedule | undefined) => Warning[]} */
const noticesOf = (schedule) => (schedule?.warnings ?? []).filter((warning) => !SAID_ELSEWHERE.includes(warning.code));

/** @type {(count: number, one: string, many: string) => string} */
const counted = (count, one, many) => `${count} ${count === 1 ? one : many}`;

/**
 * The widgets that the answer was worked out from. One that the defuser has not read out yet would change it.
 * @type {(draft: Draft) => string}
 */
function basisOf(draft) {
  const values = currentValues(draft);
  const { battery_holders: holders, port_plates: plates, indicators } = values;
  const parts = [];
  if (holders) {
    const batteries = holders.reduce((sum, count) => sum + count, 0);
    parts.push(`${counted(batteries, "battery", "batteries")} in ${counted(holders.length, "holder", "holders")}`);
  }
  if (plates) parts.push(counted(plates.length, "plate", "plates"));
  if (indicators) parts.push(counted(indicators.length, "indicator", "indicators"));
  return `This rests on ${formatList(parts)}.${mayLackWidgets(values) ? " Are there more?" : ""}`;
}

/**
 * A typed copy of the game's bomb knows nothing of its runs, and a slip in it gives other moves.
 * The page does not switch by itself, because the next keystroke would then correct the game's bomb.
 * @param {DraftStore} store
 * @param {Roshambo} client
 * @returns {Note | undefined}
 */
function noteOnCopy(store, { schedules, active }) {
  const { last } = store.shown;
  if (!last || last.bomb === last.serial) return undefined;
  const games = [...schedules.values()].filter(({ bomb }) => bomb === last.serial);
  const inPlay = games.filter(({ playable }) => playable);
  const target = inPlay.find(({ bomb, module }) => bomb === active?.bomb && module === active.module) ?? inPlay[0];
  if (!target) return undefined;
  const differs = (/** @type {Schedule} */ { moves }) =>
    moves.some((move, round) => move && last.moves[round] && move !== last.moves[round]);
  const text = games.every(differs) ? "The game has other moves for this serial." : "The game has this bomb too.";
  return { text, actions: [["Show the game's", () => store.show(target)]] };
}

/**
 * @param {DraftStore} store
 * @param {Roshambo} client
 * @param {Blocker | undefined} blocker
 * @param {Schedule | undefined} skippedActive The active module, if the page did not turn to it.
 * @param {ShownStatus} status
 * @param {(event: EventKind) => void} report Tells the daemon of the module on show.
 * @returns {Note}
 */
export function noteOf(store, client, blocker, skippedActive, status, report) {
  /** @type {(choices: Choices) => Note["actions"]} */
  const edits = (choices) => Object.entries(choices).map(([label, change]) => [label, () => store.edit(change)]);
  const draft = store.shown;
  const { last } = draft;
  if (blocker?.choices) return { text: blocker.keepsMoves ? basisOf(draft) : "", actions: edits(blocker.choices) };
  const onCopy = noteOnCopy(store, client);
  if (onCopy) return onCopy;
  // A module that is in play matters more than waking this one.
  if (skippedActive) {
    const bomb = skippedActive.serial ?? `Bomb ${skippedActive.bomb}`;
    const text = `${bomb} · Module ${skippedActive.module} is in play now.`;
    return { text, actions: [["Show it", () => store.show(skippedActive)]] };
  }
  const wake = () => report("selected");
  if (status === "dormant") return { text: "", actions: [["Wake it", wake]] };
  if (status === "waiting") return { text: last?.outcome?.message ?? "", actions: [["Play it again", wake]] };
  const kept = keptFieldsQuestion(draft);
  if (kept && !kept.isAnotherBomb) return { text: kept.text, actions: edits(kept.choices) };
  if (store.hasRestored && !isStandalone) return { text: "The daemon restarted, and was sent your bomb again." };
  // A sighting says more than the guess at why a strike came.
  const isExplained = last?.outcome?.result === "struck" && currentValues(draft).observed !== null;
  if (last?.outcome?.result === "solved" || (last?.outcome?.result === "struck" && !isExplained)) {
    return { text: last.outcome.message };
  }
  const isTyped = last?.source === "computed" && !draft.isGamesBomb;
  // A phone has no room for this beside a doubt.
  const hasRoom = noticesOf(last).length === 0;
  return { text: status === "ready" && isTyped && !blocker && hasRoom ? basisOf(draft) : "", isQuiet: true };
}

/**
 * Says which module the moves are for, or why a followed log gives none. The player cannot see a module's number, so
 * two modules on one bomb are known by their buttons.
 * @param {Draft} draft
 * @param {Roshambo} client
 */
export function drawWhichModule({ last, name }, client) {
  const modules = [...client.schedules.values()].filter((schedule) => schedule.bomb === name.bomb);
  let text = "";
  if (last && modules.length > 1) text = describeButtons(last);
  else if (!last && client.logWarning?.code === "no_roshambo") text = client.logWarning.message;
  setText(byId("which"), text);
}

/** @type {(schedule: Schedule) => string} */
function describeButtons({ buttons }) {
  const parts = [];
  for (const move of MOVES) {
    const { position, color } = buttons[move];
    if (!position) return "";
    parts.push(`${capitalise(move)} ${positionName(position)}${color ? ` (${color})` : ""}`);
  }
  return `For the module with ${formatList(parts)}.`;
}

/** @param {Schedule | undefined} schedule */
export function drawNotices(schedule) {
  const notices = noticesOf(schedule);
  redraw(byId("notices"), notices, () => notices.map(({ message }) => html("p", { class: "notice" }, message)));
}

/**
 * @param {Note} note
 * @param {() => void} onAction
 */
export function drawNote({ text, actions = [], isQuiet }, onAction) {
  const element = byId("note");
  redraw(element, [text, isQuiet, actions.map(([label]) => label)], () => [
    html("span", { class: isQuiet && "quiet" }, text),
    ...actions.map(([label]) => html("button", { type: "button" }, label)),
  ]);
  // `redraw` keeps buttons whose labels are unchanged, but their actions may be new.
  const buttons = element.querySelectorAll("button");
  for (const [index, [, action]] of actions.entries()) {
    const button = buttons[index];
    if (!button) continue;
    onPress(button, () => {
      action();
      onAction();
    });
  }
}
