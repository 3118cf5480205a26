// What is selected: a state, and perhaps one of its transitions or nodes, or else a part.

/**
 * @import { Chart, Element, Path } from "./answers.js"
 */

export class Selection {
  /** The part whose form is open. @type {Path | null} */
  part = null;
  /** The transition or the node. @type {Element | null} */
  element = null;
  /** The state goes by its name, which outlasts most edits. If only names have changed, it goes by its id. */
  #state = { name: "", id: 0, among: 0 };

  /**
   * @param {Chart} chart
   * @param {number} id
   * @param {Element | null} element
   */
  pick(chart, id, element = null) {
    this.#state = { name: chart.states[id]?.name ?? "", id, among: chart.states.length };
    [this.element, this.part] = [element, null];
  }

  /** @param {Chart} chart */
  stateIn({ states }) {
    const { name, id, among } = this.#state;
    const named = states.findIndex((it) => it.name === name);
    return named >= 0 ? named : among === states.length ? id : 0;
  }

  /**
   * The ids of the selected transition, which are several if it has options.
   * @param {Chart} chart
   */
  transitionsIn(chart) {
    const [state, path] = [this.stateIn(chart), this.element?.place.path];
    const isIt = (/** @type {Element} */ it) =>
      it === this.element || (it.state === state && path && isSamePath(it.place.path, path));
    return chart.transitions.flatMap((it, id) => (isIt(it) ? [id] : []));
  }
}

/**
 * @param {Path | null | undefined} a
 * @param {Path | null | undefined} b
 */
export function isSamePath(a, b) {
  return JSON.stringify(a) === JSON.stringify(b);
}

/**
 * @param {Path | null} path
 * @param {Path} start
 */
export function startsWith(path, start) {
  return isSamePath(path?.slice(0, start.length), start);
}
