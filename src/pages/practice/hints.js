// Working out the answer: a guess to check, and the working one step at a time.

import { scrollingBracket } from "../shared/bracket.js";
import { byId, html, setChildren, setText } from "../shared/dom.js";
import { capitalise, contestantName, formatList, MOVES } from "../shared/words.js";
import { wizardTable } from "../shared/working.js";

/** @import { Answer, Working } from "../messages.js" */

/**
 * @param {Answer} answer
 * @param {Working} working
 * @returns {HTMLElement[]}
 */
function hintsFor({ beats, warnings }, working) {
  const say = (/** @type {string} */ text) => html("p", { class: "notice" }, text);
  const matches = beats.map(({ round, opponent, opponent_move }) =>
    say(`In round ${round} you meet ${contestantName(opponent?.symbol ?? "?")}, who plays ${opponent_move}.`),
  );
  return [
    html("p", { class: "notice" }, "The key is ", html("code", {}, working.key)),
    ...matches.slice(0, 3),
    scrollingBracket(working),
    ...matches.slice(3, 4),
    say(`In rounds 1 to 4 the Wizard plays ${formatList(working.wizard_moves.slice(0, 4).map(String))}.`),
    wizardTable(working),
    ...matches.slice(4),
    ...warnings.map((warning) => say(warning.message)),
  ];
}

/**
 * @param {Answer} answer
 * @param {Answer["moves"]} byManual The moves that the printed manual gives.
 * @param {() => void} onSolved
 */
export function posePuzzle(answer, byManual, onSolved) {
  const hints = answer.working ? hintsFor(answer, answer.working) : [];
  const option = (/** @type {string} */ value) => html("option", { value }, capitalise(value) || "?");
  const guesses = answer.beats.map(({ round }) =>
    html("select", { "aria-label": `Move ${round}` }, ...["", ...MOVES].map(option)),
  );
  const hint = html("button", { type: "button" }, "Hint");
  const result = byId("guess-result");
  const numbered = guesses.map((guess, index) => html("label", {}, index + 1, guess));
  hint.onclick = () => {
    const nextHint = hints.shift();
    if (nextHint) byId("hints").append(nextHint);
    hint.disabled = hints.length === 0;
  };
  byId("guess").onsubmit = (event) => {
    event.preventDefault();
    const wrong = guesses.findIndex((guess, index) => guess.value !== answer.moves[index]);
    if (wrong < 0) {
      setText(result, "That is right. Now play it.");
      onSolved();
      return;
    }
    // Someone who followed the printed manual has made no mistake.
    const isManuals = guesses.every((guess, index) => guess.value === byManual[index]);
    const advice = isManuals ? " That is the printed manual's answer, and the manual is wrong for this bomb." : "";
    setText(result, `Move ${wrong + 1} is not right yet.${advice}`);
  };
  setChildren(byId("guess"), ...numbered, html("button", { type: "submit" }, "Check"), hint);
  setText(result, "");
  setChildren(byId("hints"));
}
