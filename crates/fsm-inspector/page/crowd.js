// The lists of a game's templates, machines and states.

import { button, counted, el, section } from "./dom.js";

/**
 * @import { Census, Chart, Key, Row, Overview } from "./answers.js"
 * @import { Attributes } from "./dom.js"
 */

/** As many as the server lists at once. */
const ROWS = 50;

export class Crowd {
  /** @type {{ state: number | null, text: string, skip: number }} */
  filter = { state: null, text: "", skip: 0 };
  #onFilter;
  /** Each template keeps its row, so that those below it stay where they are. @type {Set<string>} */
  #names = new Set();
  /** The last list of machines, and what it was a list of. @type {{ of: string, rows: Row[] }} */
  #listed = { of: "", rows: [] };

  /** @param {() => unknown} onFilter */
  constructor(onFilter) {
    this.#onFilter = onFilter;
  }

  /**
   * @param {Overview["templates"]} templates
   * @param {string | undefined} chosen
   * @param {(id: string) => unknown} pick
   */
  templates(templates, chosen, pick) {
    for (const [, name] of templates) this.#names.add(name);
    const rows = [...this.#names].flatMap((name) => {
      const versions = templates.filter(([, it]) => it === name);
      const rows = versions.map(([id, , count]) =>
        line(name, count.toLocaleString("en"), { "aria-pressed": id === chosen, onclick: () => pick(id) }),
      );
      return rows.length > 0 ? rows : [line(name, "0", { disabled: true })];
    });
    return section(
      "Templates",
      rows.length > 0 ? rows : [el("p", { class: "quiet" }, "There are no machines.")],
      "templates",
    );
  }

  /**
   * @param {Census} census
   * @param {string} of The filter that it was taken with.
   * @param {Key | null} chosen
   * @param {(machine: Key) => unknown} pick
   */
  machines({ rows, matches }, of, chosen, pick) {
    const { text, skip } = this.filter;
    const oninput = (/** @type {HTMLInputElement} */ { value }) => this.#narrow({ text: value });
    const search = el("input", {
      type: "search",
      class: "spacer",
      placeholder: "Name or entity",
      value: text,
      oninput,
    });
    const lines = this.#steady(rows, of).map((row) =>
      machineLine(row, pick, { "aria-pressed": row.key.machine === chosen?.machine }),
    );
    const pages = [
      button("‹", () => this.#narrow({ skip: Math.max(0, skip - ROWS) }), {
        disabled: skip === 0,
        "aria-label": "Previous",
      }),
      button("›", () => this.#narrow({ skip: skip + ROWS }), {
        disabled: skip + ROWS >= matches,
        "aria-label": "Next",
      }),
    ];
    return section(counted(matches, "machine"), [
      el("div", { class: "row" }, search, el("span", { class: "joined" }, pages)),
      el("div", { class: "machines" }, lines),
    ]);
  }

  /**
   * @param {Chart} chart
   * @param {Census} census
   * @param {string[]} stops
   * @param {(state: string, isSet: boolean) => unknown} setStop
   */
  states(chart, { counts }, stops, setStop) {
    /** @type {(state: number) => number} */
    const depth = (state) => (state === 0 ? -1 : 1 + depth(chart.states[state]?.parent ?? 0));
    const rows = chart.states.map(({ name }, state) => {
      const [count, isChosen, isSet] = [
        counts[state] ?? 0,
        this.filter.state === state,
        stops.includes(name),
      ];
      const title = `Break on entering ${name}`;
      const style = `--share: ${(100 * count) / (counts[0] || 1)}%; margin-left: ${10 * depth(state)}px`;
      const onclick = () => this.#narrow({ state: isChosen ? null : state });
      return el(
        "div",
        { class: "tally" },
        button("", () => setStop(name, !isSet), {
          class: "stop",
          title,
          "aria-label": title,
          "aria-pressed": isSet,
        }),
        line(name, count.toLocaleString("en"), { style, "aria-pressed": isChosen, onclick }),
      );
    });
    return section("States", rows.slice(1), "states");
  }

  /**
   * Under the pointer, rows keep their places. One that no longer belongs stays without its states, and new ones go last.
   * @param {Row[]} rows
   * @param {string} of
   */
  #steady(rows, of) {
    const isHeld = of === this.#listed.of && document.querySelector(".machines:hover") !== null;
    const held = (isHeld ? this.#listed.rows : []).map((row) => ({ ...row, leaves: "" }));
    const byId = new Map([...held, ...rows].map((row) => [row.key.machine, row]));
    this.#listed = { of, rows: [...byId.values()].slice(0, 2 * ROWS) };
    return this.#listed.rows;
  }

  /** @param {Partial<Crowd["filter"]>} change */
  #narrow(change) {
    this.filter = { ...this.filter, skip: 0, ...change };
    return this.#onFilter();
  }
}

/**
 * @param {Row} row
 * @param {(machine: Key) => unknown} pick
 * @param {Attributes} attributes
 */
export function machineLine({ key, title, leaves }, pick, attributes = {}) {
  return line(title, leaves, { onclick: () => pick(key), title: `${title}\n${leaves}`, ...attributes });
}

/**
 * @param {string} label
 * @param {string} figure
 * @param {Attributes} attributes
 */
function line(label, figure, attributes) {
  const parts = [el("code", { class: "spacer" }, label), el("span", { class: "quiet figure" }, figure)];
  return el("button", { type: "button", class: "line", title: label, ...attributes }, parts);
}
