// The pane with the template's text.

import { attempt, byId, render } from "./dom.js";
import { gutter } from "./problems.js";

/** @import { Problem } from "./answers.js" */

const LINE_HEIGHT = 18;

export class TextPane {
  #pane = byId("source", HTMLElement);
  #text = byId("text", HTMLTextAreaElement);
  #gutter = byId("gutter", HTMLElement);

  /** @param {(text: string) => unknown} onType */
  constructor(onType) {
    const divider = byId("divider", HTMLElement);
    this.#text.addEventListener("input", () => attempt(() => onType(this.#text.value)));
    this.#text.addEventListener("scroll", () => this.#gutter.scrollTo(0, this.#text.scrollTop));
    divider.addEventListener("pointerdown", ({ pointerId }) => divider.setPointerCapture(pointerId));
    divider.addEventListener("pointermove", ({ pointerId, clientX }) => {
      if (divider.hasPointerCapture(pointerId))
        this.#pane.style.width = `${clientX - this.#pane.getBoundingClientRect().left}px`;
    });
  }

  /** @param {boolean} isShown */
  toggle(isShown = this.#pane.hidden !== false) {
    this.#pane.hidden = !isShown;
    byId("toggle-text", HTMLElement).ariaPressed = String(isShown);
  }

  /**
   * @param {string} text
   * @param {Problem[]} problems
   * @param {boolean} isLocked
   */
  show(text, problems, isLocked) {
    if (this.#text.value !== text) this.#replace(text);
    this.#text.readOnly = isLocked;
    render(this.#gutter, gutter(text, problems));
  }

  /** @param {number} line */
  scrollTo(line) {
    this.#text.scrollTop = (line - 4) * LINE_HEIGHT;
  }

  /** @param {[line: number, column: number]} place */
  select([line, column]) {
    const lines = this.#text.value.split("\n");
    const before = [...lines.slice(0, line - 1), [...(lines[line - 1] ?? "")].slice(0, column - 1).join("")];
    const offset = before.join("\n").length;
    this.toggle(true);
    this.#text.setSelectionRange(offset, offset + 1);
    this.#text.focus();
    this.scrollTo(line);
  }

  /**
   * Only what differs is replaced, and the caret goes to the end of that.
   * @param {string} text
   */
  #replace(text) {
    const old = this.#text.value;
    const most = Math.min(old.length, text.length);
    let [head, tail] = [0, 0];
    while (head < most && old[head] === text[head]) head++;
    while (head + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    this.#text.setRangeText(
      text.slice(head, text.length - tail),
      head,
      old.length - tail,
      old ? "end" : "start",
    );
  }
}
