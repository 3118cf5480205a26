// Diagnostics: as a list, as badges on states, and in the margin of the text.

import { button, counted, el } from "./dom.js";

/**
 * @import { Problem } from "./api.js"
 * @import { Badge } from "./picture.js"
 */

/**
 * @param {Problem[]} problems
 * @param {(problem: Problem) => void} show
 * @param {((script: string[]) => unknown) | undefined} replay
 */
export function problemList(problems, show, replay) {
  const cards = problems.map((problem) => {
    const { severity, rule, message, help, place, script, state } = problem;
    const head = [
      el("strong", { class: `spacer ${severity}` }, rule),
      script && replay && button("Replay", () => replay(script)),
      (place || state !== null) && button(place ? `Line ${place[0]}` : "Show", () => show(problem)),
    ];
    return el(
      "div",
      { class: "card" },
      el("div", { class: "row" }, head),
      message,
      help && el("p", { class: "quiet" }, help),
    );
  });
  return problems.length > 0 ? [el("h2", {}, counted(problems.length, "problem")), ...cards] : [];
}

/**
 * @param {Problem[]} problems
 * @returns {Badge[]}
 */
export function problemBadges(problems) {
  const groups = [...Map.groupBy(problems, (problem) => problem.state ?? 0)];
  return groups.map(([state, group]) => {
    return { state, text: "!", title: group.map((it) => it.message).join("\n"), tone: worst(group) };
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
