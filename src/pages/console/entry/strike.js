// After a strike: what lit up, and the single mistakes that would explain it.

import { byId, html, redraw, setChildren } from "../../shared/dom.js";
import { capital, MOVES } from "../../shared/words.js";
import { button, moveByArrows, press } from "../controls.js";
import { confirm, current, isAhead, say } from "../state/draft.js";
import { changesTo, FIELDS, known, patchOf, same, valuesFrom, valuesOf } from "../state/fields.js";

/** @import { Misreading, Move } from "../../messages.js" */
/** @import { Roshambo } from "../../roshambo.js" */
/** @import { Child } from "../../shared/dom.js" */
/** @import { Draft } from "../state/draft.js" */

export class StrikePanel {
  /** @type {Draft | undefined} */
  #draft;
  /**
   * As chosen here. Until then, it is the round of the strike that was reported.
   * @type {number | undefined}
   */
  #round;
  /** @type {{ question: string, misreadings?: Misreading[] }} */
  #asked = { question: "" };
  #client;
  #edit;
  #rounds = [1, 2, 3, 4, 5].map((round) =>
    button(
      { "aria-label": `Round ${round}` },
      () => {
        this.#round = round;
        if (this.#draft) this.draw(this.#draft);
      },
      round,
    ),
  );
  #gestures = MOVES.map((move) =>
    button({ "aria-label": `${capital(move)} lit up` }, () => this.#toggle(move), capital(move)),
  );

  /**
   * @param {Roshambo} client
   * @param {(change: (draft: Draft) => void) => void} edit
   */
  constructor(client, edit) {
    this.#client = client;
    this.#edit = edit;
    setChildren(byId("lost-round"), ...this.#rounds);
    setChildren(byId("lit-gesture"), ...this.#gestures);
    moveByArrows(this.#rounds, 5);
    moveByArrows(this.#gestures, 3);
  }

  /** @param {Draft} draft */
  draw(draft) {
    if (draft !== this.#draft) this.#round = undefined;
    this.#draft = draft;
    // The moves that the game logged leave nothing to find.
    byId("strike").hidden = (draft.last?.source ?? "computed") !== "computed";
    const round = this.#shownRound(draft);
    const lit = current(draft).observed?.find((it) => it.round === round)?.opponent_move;
    for (const [index, it] of this.#rounds.entries()) press(it, index + 1 === round);
    for (const [index, it] of this.#gestures.entries()) {
      press(it, MOVES[index] === lit);
      it.setAttribute("aria-disabled", String(round === undefined));
    }
    this.#drawFindings(draft);
  }

  /** @type {(draft: Draft) => number | undefined} */
  #shownRound(draft) {
    return this.#round ?? draft.last?.outcome?.round ?? draft.observed?.at(-1)?.round;
  }

  /** @param {Move} opponent_move */
  #toggle(opponent_move) {
    this.#edit((draft) => {
      const [round, before] = [this.#shownRound(draft) ?? 1, current(draft).observed ?? []];
      const others = before.filter((it) => it.round !== round);
      const isUndone = before.some((it) => same(it, { round, opponent_move }));
      const observed = isUndone ? others : [...others, { round, opponent_move }].sort((a, b) => a.round - b.round);
      this.#round = round;
      say(draft, { observed: observed.length > 0 ? observed : null });
    });
  }

  /** @param {Draft} draft */
  #drawFindings(draft) {
    const { observed } = current(draft);
    const differs = draft.last?.warnings.some((it) => it.code === "observed_differs");
    const misreadings = differs && !isAhead(draft) ? this.#misreadings(draft) : undefined;
    redraw(byId("findings"), [observed, draft.observed, differs, misreadings, isAhead(draft)], () => {
      const note = (/** @type {Child[]} */ ...children) => html("p", { class: "quiet" }, ...children);
      if (!observed && draft.observed) {
        const again = button({}, () => this.#edit((it) => say(it, { observed: it.observed })), "It still holds");
        return [note("What lit up was entered before the serial or a position changed. ", again)];
      }
      if (!observed || isAhead(draft)) return [];
      if (!differs)
        return [
          note(
            "Nothing that is entered disagrees with that. If the round was lost, the button or its timing was wrong.",
          ),
        ];
      if (!misreadings) return [];
      if (misreadings.length === 0) return [note("No single misreading explains it. Ask for the whole bomb again.")];
      const items = misreadings.map((it) =>
        html(
          "li",
          {},
          html("span", {}, it.message),
          button({}, () => this.#apply(it), "That is it"),
        ),
      );
      return [note("Each of these would explain it. Check it with the defuser."), html("ul", {}, ...items)];
    });
  }

  /** @type {(draft: Draft) => Misreading[] | undefined} */
  #misreadings(draft) {
    const bomb = patchOf(valuesOf(draft.last));
    const question = JSON.stringify(bomb);
    if (question === this.#asked.question || !this.#client.connected) {
      return question === this.#asked.question ? this.#asked.misreadings : undefined;
    }
    /** @type {{ question: string, misreadings?: Misreading[] }} */
    const asked = { question };
    this.#asked = asked;
    this.#client.request({ type: "solve", ...bomb }).then(
      ({ misreadings }) => {
        asked.misreadings = misreadings;
        if (this.#draft) this.#drawFindings(this.#draft);
      },
      () => {
        asked.question = "";
      },
    );
    return undefined;
  }

  /** @param {Misreading} misreading */
  #apply({ edgework, buttons }) {
    this.#edit((draft) => {
      const [real, values] = [valuesFrom(edgework, buttons), current(draft)];
      const shown = valuesFrom(draft.last?.working?.edgework, draft.last?.buttons);
      const wrong = FIELDS.filter((it) => !same(real[it], shown[it]));
      say(
        draft,
        changesTo(wrong, (it) => real[it]),
      );
      // It is the same module, though a new serial or position would suggest another.
      confirm(draft, "serial" in draft.unsent ? known(values) : ["observed"]);
    });
  }
}
