// The buttons that send signals, with a control for each field.

import { button, el } from "./dom.js";

/**
 * @import { Chart, Detail, Signal, Type } from "./answers.js"
 * @typedef {(signal: string, fields: Record<string, string>) => unknown} Send
 */

export class Signals {
  /** What is filled in, by signal, field and type. @type {Map<string, string>} */
  #filled = new Map();
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
  }

  /**
   * Those that a transition of the active states waits for stand out.
   * @param {Chart} chart
   * @param {Detail | null} machine
   */
  view(chart, machine) {
    const heard = new Set(machine?.ways.map((way) => way.signal));
    return chart.signals.filter((it) => !it.is_private).map((it) => this.#sender(it, heard.has(it.name)));
  }

  /**
   * @param {Signal} signal
   * @param {boolean} isHeard
   */
  #sender({ name, fields }, isHeard) {
    const parts = fields.map(([field, type]) => {
      const key = JSON.stringify([name, field, type]);
      const value = () => this.#filled.get(key) ?? (type === "bool" ? "false" : "0");
      const control = numberInput(type, value(), "oninput", (text) => this.#filled.set(key, text));
      return {
        field,
        value,
        row: el("label", { class: "row" }, el("code", { class: "spacer" }, field), control),
      };
    });
    const values = () => Object.fromEntries(parts.map((it) => [it.field, it.value() || "0"]));
    const send = button(name, () => this.#send(name, values()), { class: isHeard ? "heard" : "" });
    return parts.length > 0 ? el("div", { class: "card" }, send, ...parts.map((it) => it.row)) : send;
  }
}

/**
 * @param {Type} type
 * @param {string} value
 * @param {"oninput" | "onchange"} event
 * @param {(text: string) => unknown} tell
 */
export function numberInput(type, value, event, tell) {
  const handler = (/** @type {HTMLInputElement} */ it) =>
    tell(type === "bool" ? String(it.checked) : it.value);
  return type === "bool"
    ? el("input", { type: "checkbox", checked: value === "true", [event]: handler })
    : el("input", {
        type: "number",
        step: type === "int" ? "1" : "any",
        value,
        "data-live": true,
        [event]: handler,
      });
}
