// An explanation: a tree, a guard or a choice, with how each part of it came out.

import { el } from "./dom.js";

/** @import { Line } from "./answers.js" */

const MARKS = { passed: "✓", failed: "✗", running: "▶" };

/** @param {Line} line */
export function markOf({ verdict }) {
  return verdict ? MARKS[verdict] : "·";
}

/** @param {Line} line */
export function toneOf({ verdict, is_old }) {
  return `${verdict ?? "untried"}${is_old ? " old" : ""}`;
}

/**
 * @param {Line} line
 * @returns {Line[]}
 */
export function flattened(line) {
  return [line, ...line.parts.flatMap(flattened)];
}

/**
 * @param {Line} line
 * @returns {HTMLElement}
 */
export function outline(line) {
  const { text, figure, remarks, node, verdict, parts } = line;
  const own = el(
    "div",
    { class: `outcome ${toneOf(line)}${node === null ? "" : " node"}` },
    el("span", { class: "mark", title: verdict ?? "not tried" }, markOf(line)),
    el(
      "span",
      { class: "spacer" },
      el("code", {}, text),
      " ",
      el("span", { class: "remarks" }, remarks.join("; ")),
    ),
    el("span", { class: "figure" }, figure),
  );
  return el("div", {}, own, el("div", { class: "parts" }, parts.map(outline)));
}
