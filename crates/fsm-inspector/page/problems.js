// Diagnostics: as a list, as badges on states, and in the margin of the text.

import { button, counted, el, prose } from "./dom.js";

/**
 * @import { Problem } from "./answers.js"
 * @import { Badge } from "./pins.js"
 */

/**
 * @param {Problem[]} problems
 * @param {(problem: Problem) => void} show
 * @param {((script: string[]) => unknown) | undefined} replay
 */
export function problemList(problems, show, replay) {
  const cards = problems.map((problem) => {
    const { severity, rule, message, help, place, script, states } = problem;
    const head = [
      el("strong", { class: `spacer ${severity}` }, rule),
      script && replay && button("Replay", () => replay(script)),
      (place || states.length > 0) && button(place ? `Line ${place[0]}` : "Show", () => show(problem)),
    ];
    return el(
      "div",
      { class: "card" },
      el("div", { class: "row" }, head),
      prose(message),
      help && el("p", { class: "quiet" }, prose(help)),
    );
  });
  return problems.length > 0 ? [el("h2", {}, counted(problems.length, "problem")), ...cards] : [];
}

/**
 * @param {Problem[]} problems
 * @returns {Badge[]}
 */
export function problemBadges(problems) {
  const pins = problems.flatMap((problem) => problem.states.map((state) => ({ ...problem, state })));
  return [...Map.groupBy(pins, (pin) => pin.state)].map(([state, group]) => {
    const title = group.map((it) => it.message.replaceAll("`", "")).join("\n");
    return { state, text: "!", title, tone: worst(group) };
  });
}

/**
 * The line numbers of a text.
 * @param {string} text
 * @param {Problem[]} problems
 */
export function gutter(text, problems) {
  const byLine = Map.groupBy(problems, (problem) => problem.place?.[0]);
  /** @type {(HTMLElement | string)[]} */
  const parts = [];
  let plain = "";
  for (let [line, count] = [1, text.split("\n").length]; line <= count; line++) {
    const group = byLine.get(line);
    if (group) parts.push(plain, el("span", { class: worst(group) }, String(line)));
    plain = group ? "\n" : `${plain}${line}\n`;
  }
  return [...parts, plain];
}

/** @param {Problem[]} problems */
function worst(problems) {
  return problems.some((problem) => problem.severity === "error") ? "error" : "warning";
}
