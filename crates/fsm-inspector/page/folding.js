// The states that are drawn as one box each.

import { call } from "./api.js";

/**
 * @import { Chart } from "./answers.js"
 * @import { Which } from "./api.js"
 */

export class Folding {
  /** @type {Set<string>} */
  #names = new Set();
  /** The last picture that was asked for. @type {{ chart: Chart | null, states: string, svg: string | null }} */
  #last = { chart: null, states: "", svg: null };
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @param {string} state */
  has(state) {
    return this.#names.has(state);
  }

  /** @param {string} state */
  toggle(state) {
    if (!this.#names.delete(state)) this.#names.add(state);
    this.#onChange();
  }

  /**
   * A chart's picture. There is none until the server has drawn it.
   * @param {Chart} chart
   * @param {Which} of
   */
  pictureOf(chart, of) {
    const states = chart.states.filter((it) => it.can_fold && this.has(it.name)).map((it) => it.name);
    if (states.length === 0) return chart.svg;
    if (this.#last.chart !== chart || this.#last.states !== JSON.stringify(states))
      this.#draw(chart, of, states);
    return this.#last.svg;
  }

  /**
   * @param {Chart} chart
   * @param {Which} of
   * @param {string[]} states
   */
  async #draw(chart, of, states) {
    const asked = { chart, states: JSON.stringify(states), svg: /** @type {string | null} */ (null) };
    this.#last = asked;
    asked.svg = await call("fold", { of, states }).catch(() => chart.svg);
    this.#onChange();
  }
}
