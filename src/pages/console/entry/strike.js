// After a strike: what lit up, and the single mistakes that would explain it.

import { addArrowKeys, button, setEnabled, setPressed } from "../../shared/controls.js";
import { byId, html, redraw, setChildren } from "../../shared/dom.js";
import { capitalise, MOVES } from "../../shared/words.js";
import { confirmFields, currentValues, hasUnsentChanges, isFinished, setFields } from "../state/draft.js";
import { buildChanges, FIELDS, isEqual, knownFields, patchOf, valuesFrom, valuesOf } from "../state/fields.js";

/** @import { Misreading, Move, Observation } from "../../messages.js" */
/** @import { Roshambo } from "../../roshambo.js" */
/** @import { Child } from "../../shared/dom.js" */
/** @import { Draft } from "../state/draft.js" */

export class StrikePanel {
  /** @type {Draft | undefined} */
  #draft;
  /**
   * The round that the user chose. While it is undefined, the panel shows the round of the reported strike. It is null
   * while the user has yet to say.
   * @type {number | null | undefined}
   */
  #round;
  /** The start of the latest run. */
  #startedAt = 0;
  /**
   * The last bomb that the daemon was asked to explain, as JSON, and its reply once that has come.
   * @type {{ question: string, misreadings?: Misreading[] }}
   */
  #lastQuery = { question: "" };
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
    button({ "aria-label": `${capitalise(move)} lit up` }, () => this.#toggle(move), capitalise(move)),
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
    addArrowKeys(this.#rounds, 5);
    addArrowKeys(this.#gestures, 3);
  }

  /** @param {Draft} draft */
  draw(draft) {
    // The round that was chosen belongs to one strike of one module.
    const startedAt = draft.last?.started_at ?? this.#startedAt;
    if (draft !== this.#draft || startedAt !== this.#startedAt) this.#round = undefined;
    this.#startedAt = startedAt;
    this.#draft = draft;
    // If the game logged the moves, there is no mistake of the user's to look for.
    const isTyped = draft.last?.source === "computed";
    const hasSightings = (currentValues(draft).observed ?? draft.observed) !== null;
    const wasStruck = this.#round === null || draft.last?.outcome?.result === "struck";
    byId("strike").hidden = !isTyped || isFinished(draft) || !(wasStruck || hasSightings);
    const round = this.#shownRound(draft);
    const lit = currentValues(draft).observed?.find((observation) => observation.round === round)?.opponent_move;
    for (const [index, element] of this.#rounds.entries()) setPressed(element, index + 1 === round);
    for (const [index, element] of this.#gestures.entries()) {
      setPressed(element, MOVES[index] === lit);
      setEnabled(element, round !== undefined);
    }
    this.#drawSightings(draft);
    this.#drawFindings(draft);
  }

  /** For a strike that the user reports. The daemon can only guess its round from the clock, so none is chosen. */
  ask() {
    this.#round = null;
    if (this.#draft) this.draw(this.#draft);
    byId("strike").scrollIntoView({ block: "nearest" });
    this.#rounds[0]?.focus({ preventScroll: true });
  }

  /** @type {(draft: Draft) => number | undefined} */
  #shownRound(draft) {
    if (this.#round === null) return undefined;
    return this.#round ?? draft.last?.outcome?.round ?? draft.observed?.at(-1)?.round;
  }

  /** @param {Move} opponent_move */
  #toggle(opponent_move) {
    this.#edit((draft) => {
      const round = this.#shownRound(draft) ?? 1;
      const before = currentValues(draft).observed ?? [];
      const observed = before.filter((observation) => observation.round !== round);
      const wasPressed = before.some((observation) => isEqual(observation, { round, opponent_move }));
      if (!wasPressed) {
        observed.push({ round, opponent_move });
        observed.sort((one, other) => one.round - other.round);
      }
      this.#round = round;
      setFields(draft, { observed: observed.length > 0 ? observed : null });
    });
  }

  /**
   * Every sighting counts, so each is listed, whichever round is chosen above.
   * @param {Draft} draft
   */
  #drawSightings(draft) {
    const observed = currentValues(draft).observed ?? [];
    /** @type {(sighting: Observation) => HTMLElement} */
    const item = ({ round, opponent_move }) => {
      const label = `Take back round ${round}`;
      const takeBack = button({ "aria-label": label }, () => this.#takeBack(round), "Take back");
      return html("li", {}, html("span", {}, `Round ${round} lit ${opponent_move}.`), takeBack);
    };
    redraw(byId("sightings"), observed, () => observed.map(item));
  }

  /** @param {number} round */
  #takeBack(round) {
    this.#edit((draft) => {
      const others = (currentValues(draft).observed ?? []).filter((sighting) => sighting.round !== round);
      setFields(draft, { observed: others.length > 0 ? others : null });
    });
  }

  /** @param {Draft} draft */
  #drawFindings(draft) {
    const { observed } = currentValues(draft);
    const differs = draft.last?.warnings.some((warning) => warning.code === "observed_differs");
    const misreadings = differs && !hasUnsentChanges(draft) ? this.#misreadings(draft) : undefined;
    const wasCorrected = isEqual(draft.disputed, observed);
    const state = [observed, draft.observed, differs, misreadings, wasCorrected, hasUnsentChanges(draft)];
    redraw(byId("findings"), state, () => {
      const note = (/** @type {Child[]} */ ...children) => html("p", { class: "quiet" }, ...children);
      if (!observed && draft.observed) {
        const again = button(
          {},
          () => this.#edit((edited) => setFields(edited, { observed: edited.observed })),
          "It still holds",
        );
        return [note("What lit up was entered before the serial or a position changed. ", again)];
      }
      if (!observed || hasUnsentChanges(draft)) return [];
      if (!differs && wasCorrected) return [note("With that correction, the bomb fits what lit up. Play it again.")];
      if (!differs) {
        const text =
          "Nothing that is entered disagrees with that. If the round was lost, the button or its timing was wrong.";
        return [note(text)];
      }
      if (!misreadings) return [];
      if (misreadings.length === 0) return [note("No single misreading was found. Ask for the whole bomb again.")];
      const items = misreadings.map((misreading) => {
        const accept = button({}, () => this.#apply(misreading), "That is it");
        return html("li", {}, html("span", {}, misreading.message), accept);
      });
      return [note("Each of these would explain it. Check it with the defuser."), html("ul", {}, ...items)];
    });
  }

  /**
   * Asks the daemon once for each bomb. It gives undefined until the reply, and then draws the findings again.
   * @type {(draft: Draft) => Misreading[] | undefined}
   */
  #misreadings(draft) {
    const bomb = patchOf(valuesOf(draft.last));
    const question = JSON.stringify(bomb);
    if (question === this.#lastQuery.question) return this.#lastQuery.misreadings;
    if (!this.#client.connected) return undefined;
    /** @type {{ question: string, misreadings?: Misreading[] }} */
    const query = { question };
    this.#lastQuery = query;
    this.#client.request({ type: "solve", ...bomb }).then(
      ({ misreadings }) => {
        query.misreadings = misreadings;
        if (this.#draft) this.#drawFindings(this.#draft);
      },
      (error) => {
        // A bomb that is too large for the search would be refused again, but an outage passes.
        if (error.code === "limit_reached") query.misreadings = [];
        else query.question = "";
        if (query.misreadings && this.#draft) this.#drawFindings(this.#draft);
      },
    );
    return undefined;
  }

  /** @param {Misreading} misreading */
  #apply({ edgework, buttons }) {
    this.#edit((draft) => {
      const real = valuesFrom(edgework, buttons);
      const values = currentValues(draft);
      const shown = valuesFrom(draft.last?.working?.edgework, draft.last?.buttons);
      const wrong = FIELDS.filter((field) => !isEqual(real[field], shown[field]));
      const corrections = buildChanges(wrong, (field) => real[field]);
      setFields(draft, corrections);
      draft.corrected = { ...draft.corrected, ...corrections };
      // A new serial or position would make the daemon suspect another bomb, so confirm that the rest still holds.
      confirmFields(draft, "serial" in draft.unsent ? knownFields(values) : ["observed"]);
    });
  }
}
