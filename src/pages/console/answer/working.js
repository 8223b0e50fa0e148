// The Working section, which shows how the moves follow from the edgework.

import { scrollingBracket } from "../../shared/bracket.js";
import { byId, html, redraw } from "../../shared/dom.js";
import { opponentsTable, wizardTable } from "../../shared/working.js";

/** @import { Schedule } from "../../messages.js" */

/** @param {Schedule | undefined} schedule */
export function drawWorking(schedule) {
  const working = schedule?.working;
  byId("working").hidden = !working;
  if (!working) return;
  redraw(byId("working"), [working, schedule.moves], () => [
    html(
      "div",
      { class: "bar" },
      html("h2", {}, "Working"),
      working.key && html("p", {}, "Key ", html("code", {}, working.key)),
    ),
    working.key && scrollingBracket(working, { moves: true }),
    working.key &&
      html("p", { class: "quiet" }, "Neighbours play each other. * is you, ! is the Wizard, and - is a guest."),
    html("div", { id: "tables" }, opponentsTable(schedule, working), wizardTable(working)),
  ]);
}
