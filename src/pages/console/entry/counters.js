// Batteries, plates and indicators by taps. The rules need two counts of each, and no more.

import { byId, html, setChildren, setText } from "../../shared/dom.js";
import { button, moveByArrows, press } from "../controls.js";
import { current, tap } from "../state/draft.js";

/** @import { Draft } from "../state/draft.js" */
/** @import { Field, Value } from "../state/fields.js" */

/**
 * @typedef {object} Kind
 * @property {Field} field
 * @property {[string, string]} labels
 * @property {(draft: Draft) => number[] | undefined} counts Of the value that is known.
 * @property {(first: number, second: number) => Value} value `null` if no bomb has these counts.
 */

const CHIPS = 10;
const MOST = 50;

/** @type {<Item>(count: number, item: Item) => Item[]} */
const times = (count, item) => Array(count).fill(item);

/** @type {Kind[]} */
export const KINDS = [
  {
    field: "battery_holders",
    labels: ["Batteries", "Holders"],
    counts(draft) {
      const holders = current(draft).battery_holders;
      return holders ? [holders.reduce((sum, it) => sum + it, 0), holders.length] : undefined;
    },
    value: (cells, holders) =>
      holders <= cells && cells <= 2 * holders
        ? [...times(2 * holders - cells, 1), ...times(cells - holders, 2)]
        : null,
  },
  {
    field: "port_plates",
    labels: ["Plates with parallel or serial", "Plates with DVI, PS/2, RJ or RCA"],
    counts(draft) {
      const numbers = draft.last?.working?.wizard_list.find((it) => it.basis === "port_plates")?.numbers;
      return numbers && current(draft).port_plates ? [numbers[0], numbers[2]] : undefined;
    },
    value: (wide, narrow) => [...times(wide, ["Wide"]), ...times(narrow, ["Narrow"])],
  },
  {
    field: "indicators",
    labels: ["Lit indicators", "Unlit indicators"],
    counts(draft) {
      const { indicators } = current(draft);
      return indicators ? [true, false].map((lit) => indicators.filter((it) => it.lit === lit).length) : undefined;
    },
    value: (lit, unlit) => [...times(lit, { label: "???", lit: true }), ...times(unlit, { label: "???", lit: false })],
  },
];

export class Counter {
  /** @type {(number | null)[]} */
  #counts = [null, null];
  #hint = html("span", { class: "error", role: "status" });
  #kind;
  #edit;
  #rows;

  /**
   * @param {Kind} kind
   * @param {(change: (draft: Draft) => void) => void} edit
   */
  constructor(kind, edit) {
    this.#kind = kind;
    this.#edit = edit;
    this.#rows = kind.labels.map((label, row) => {
      const chips = Array.from({ length: CHIPS }, (_, count) =>
        button(
          { "aria-label": `${label}: ${count}` },
          () => this.#set(row, this.#counts[row] === count ? null : count),
          count,
        ),
      );
      const more = button({ "aria-label": `${label}: more` }, () => {});
      more.onclick = () => this.#set(row, Math.min(MOST, Math.max(CHIPS, (this.#counts[row] ?? 0) + 1)));
      moveByArrows([...chips, more], CHIPS + 1);
      const heading = html("div", { class: "label" }, html("span", {}, label), row === 1 && this.#hint);
      return { chips, more, element: html("div", {}, heading, html("div", { class: "keys chips" }, ...chips, more)) };
    });
    setChildren(byId(kind.field), ...this.#rows.map((it) => it.element));
  }

  /** @param {Draft} draft */
  draw(draft) {
    const taps = /** @type {(number | null)[] | undefined} */ (draft.taps[this.#kind.field]);
    this.#counts = taps ?? this.#kind.counts(draft) ?? [null, null];
    for (const [row, { chips, more }] of this.#rows.entries()) {
      const count = this.#counts[row] ?? -1;
      for (const [index, chip] of chips.entries()) press(chip, index === count);
      press(more, count >= CHIPS);
      setText(more, count >= CHIPS ? String(count) : "+");
    }
    const isImpossible = !this.#counts.includes(null) && current(draft)[this.#kind.field] === null;
    setText(this.#hint, isImpossible ? "A holder has one battery or two." : "");
  }

  /**
   * @param {number} row
   * @param {number | null} count
   */
  #set(row, count) {
    const counts = this.#counts.map((it, index) => (index === row ? count : it));
    const [first, second] = counts;
    const value = first != null && second != null ? this.#kind.value(first, second) : null;
    this.#edit((draft) => tap(draft, this.#kind.field, counts, value));
  }
}
