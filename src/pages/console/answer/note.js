// The one line under the moves: the most pressing thing to settle or to know.

import { onPress } from "../../shared/controls.js";
import { byId, html, redraw } from "../../shared/dom.js";
import { keptFieldsQuestion } from "../state/blockers.js";

/** @import { EventKind, Schedule } from "../../messages.js" */
/** @import { ShownStatus } from "../../shared/words.js" */
/** @import { DraftStore } from "../state/draft-store.js" */
/** @import { Choices, Blocker } from "../state/blockers.js" */

/**
 * @typedef {object} Note
 * @property {string} text
 * @property {[string, () => void][]} [actions] The label and the action of each button.
 * @property {boolean} [isRepeat] The notices have this text too, so a wide screen leaves it out here.
 */

/**
 * @param {DraftStore} store
 * @param {Blocker | undefined} blocker
 * @param {Schedule | undefined} skippedActive The active module, if the page did not turn to it.
 * @param {ShownStatus} status
 * @param {(event: EventKind) => void} report Tells the daemon of the module on show.
 * @returns {Note}
 */
export function noteOf(store, blocker, skippedActive, status, report) {
  /** @type {(choices: Choices) => Note["actions"]} */
  const edits = (choices) => Object.entries(choices).map(([label, change]) => [label, () => store.edit(change)]);
  const kept = keptFieldsQuestion(store.shown);
  const { last } = store.shown;
  if (blocker?.choices) return { text: "", actions: edits(blocker.choices) };
  // A module that is in play matters more than waking this one.
  if (!skippedActive) {
    const wake = () => report("selected");
    if (status === "dormant") return { text: "", actions: [["Wake it", wake]] };
    if (status === "waiting") {
      /** @type {Note["actions"]} */
      const actions = [
        ["It is solved", () => report("solved")],
        ["Play it again", wake],
      ];
      return { text: last?.outcome?.message ?? "", actions };
    }
  }
  // The moves on show may be wrong, which matters more than any news.
  const differs = last?.warnings.find((warning) => warning.code === "observed_differs");
  if (differs) return { text: differs.message, isRepeat: true };
  if (skippedActive) {
    const text = `${skippedActive.serial ?? `Bomb ${skippedActive.bomb}`} · ${skippedActive.module} is in play now.`;
    return { text, actions: [["Show it", () => store.show(skippedActive)]] };
  }
  if (kept && !kept.isAnotherBomb) return { text: kept.text, actions: edits(kept.choices) };
  if (store.hasRestored) return { text: "The daemon restarted, and was sent your bomb again." };
  // Once the module is to be played again, the doubt about its last run is settled.
  const outcome = last?.outcome?.result === "unreported" ? undefined : last?.outcome;
  return { text: (outcome ?? last?.warnings[0])?.message ?? "", isRepeat: true };
}

/**
 * @param {Note} note
 * @param {() => void} onAction
 */
export function drawNote({ text, actions = [], isRepeat }, onAction) {
  const element = byId("note");
  redraw(element, [text, actions.map(([label]) => label)], () => [
    html("span", { class: isRepeat && "repeat" }, text),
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
