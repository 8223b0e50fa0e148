// A box to type in. What is not understood is underlined in a copy of the text that lies behind it.

import { button } from "../../shared/controls.js";
import { byId, html, redraw } from "../../shared/dom.js";
import { capitalise, formatList } from "../../shared/words.js";
import { overriddenValues, setBoxText, setFields } from "../state/draft.js";
import { fieldLabel, knownFields } from "../state/fields.js";

/** @import { Failure } from "../../messages.js" */
/** @import { Child } from "../../shared/dom.js" */
/** @import { Box, Draft } from "../state/draft.js" */

export class TextBox {
  /** @type {Draft | undefined} */
  #draft;
  #box;
  #edit;
  #input;
  #underlines;

  /**
   * @param {Box} box
   * @param {(change: (draft: Draft) => void) => void} edit
   * @param {() => void} onKey
   */
  constructor(box, edit, onKey) {
    this.#box = box;
    this.#edit = edit;
    this.#input = byId(box, HTMLTextAreaElement);
    this.#underlines = byId(`${box}-underlines`);
    this.#input.addEventListener("input", () => {
      onKey();
      edit((draft) => setBoxText(draft, box, this.#input.value));
    });
    this.#input.addEventListener("scroll", () => this.#underlines.scrollTo(0, this.#input.scrollTop));
  }

  /**
   * @param {Draft} draft
   * @param {Child[]} help Shown under the box, after any problems.
   */
  draw(draft, ...help) {
    // Writing to the box would lose the caret and the undo history, so that happens only on a switch of module.
    if (draft !== this.#draft) this.#input.value = draft.texts[this.#box];
    this.#draft = draft;
    const { text, problems, assumptions } = draft.readings[this.#box];
    const marked = text === draft.texts[this.#box] ? problems : [];
    this.#input.setAttribute("aria-invalid", String(problems.length > 0));
    redraw(this.#underlines, marked.length > 0 && [text, marked], () => underlined(draft.texts[this.#box], marked));
    if (marked.length > 0) this.#underlines.scrollTo(0, this.#input.scrollTop);

    const changes = overriddenValues(draft, this.#box);
    const names = knownFields(changes).map(fieldLabel);
    const helpText = help.map((child) => (child instanceof Node ? child.textContent : child));
    const message = byId(`${this.#box}-message`);
    redraw(message, [problems, assumptions, changes, helpText], () => {
      const paragraphs = problems.map((problem) => html("p", { class: "error" }, capitalise(problem.message)));
      if (names.length > 0) {
        const useText = button({}, () => this.#edit((edited) => setFields(edited, changes)), "Use my text");
        paragraphs.push(
          html("p", { class: "caution" }, useText, `Changed since you typed this: ${formatList(names)}.`),
        );
      }
      for (const assumption of assumptions) paragraphs.push(html("p", { class: "caution" }, assumption));
      paragraphs.push(html("p", { class: "quiet" }, ...help));
      return paragraphs;
    });
    // The keyboard must be able to scroll what does not fit.
    requestAnimationFrame(() => {
      message.tabIndex = message.scrollHeight > message.clientHeight ? 0 : -1;
    });
  }
}

/** @type {(text: string, problems: Failure[]) => Child[]} */
function underlined(text, problems) {
  const characters = [...text];
  /** @type {Child[]} */
  const pieces = [];
  const spans = problems.map(({ span }) => ({ start: span?.[0] ?? 0, end: span?.[1] ?? characters.length }));
  let done = 0;
  for (const { start, end } of spans.sort((one, other) => one.start - other.start)) {
    if (end <= done) continue;
    const from = Math.max(done, start);
    pieces.push(characters.slice(done, from).join(""), html("mark", {}, characters.slice(from, end).join("")));
    done = end;
  }
  if (done === 0) return [];
  pieces.push(`${characters.slice(done).join("")}\n`);
  return pieces;
}
