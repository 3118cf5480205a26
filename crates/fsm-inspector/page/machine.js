// One machine: where it is, what its trees have decided, why it is not moving, and how it got there.

import { counted, el, section } from "./dom.js";
import { outline } from "./outline.js";
import { numberInput } from "./signals.js";

/**
 * @import { Chart, Detail, WaitingTransition } from "./answers.js"
 * @import { Child } from "./dom.js"
 *
 * @typedef {object} Extras
 * @property {(name: string, value: string) => unknown} setVariable
 * @property {number[]} selected The ids of the transition that is selected in the picture.
 * @property {Child[]} [family]
 */

/**
 * @param {Chart} chart
 * @param {Detail} machine
 * @param {Extras} extras
 */
export function machinePanel(chart, machine, { setVariable, selected, family = [] }) {
  const name = (/** @type {number} */ state) => chart.states[state]?.name ?? "?";
  const isLeaf = (/** @type {number} */ state) => !chart.states[state]?.is_container;
  const leaves = machine.active.filter(([state]) => isLeaf(state));
  const states = pills(leaves.map(([state, ticks]) => `${name(state)} · ${counted(ticks, "tick")}`));
  const tags = new Set(machine.active.flatMap(([state]) => chart.states[state]?.tags ?? []));
  const status = machine.status !== "running" && el("strong", { class: "warning" }, machine.status);
  const stack = machine.stack.map((layer) => layer.filter(isLeaf).map(name).join(", "));
  const trees = machine.trees.map(({ state, is_active, tick, root }) => {
    const when = tick === null ? "not ticked yet" : `${is_active ? "" : "left "}at tick ${tick}`;
    const heading = el("div", { class: "row" }, el("code", { class: "spacer" }, name(state)), quiet(when));
    return el("div", { class: "card" }, heading, outline(root));
  });
  const ways = machine.ways.map((way) => wayCard(way, selected.includes(way.transition)));
  const isStuck = ways.length === 0 && machine.status === "running";
  const fired = machine.fired.map(({ tick, heading, label, guard }) =>
    logLine(
      tick,
      el("code", {}, `${heading} `),
      el("code", { class: "quiet" }, label),
      guard && outline(guard),
    ),
  );
  return [
    section(
      machine.title ? el("code", {}, machine.title) : "State",
      [...states, status],
      "wrap active-states",
    ),
    section("Variables", variables(chart, machine, setVariable), "variables"),
    section("Tags", pills([...tags]), "wrap tags"),
    section("Kept signals", pills(machine.kept), "wrap kept"),
    section("Paused, newest first", pills(stack), "wrap stack"),
    ...family,
    section("Behaviors", trees, "trees"),
    section("Why it is not moving", isStuck ? [quiet("Its states have no transitions.")] : ways, "ways"),
    section("Recent transitions", fired, "log history"),
  ];
}

/**
 * @param {number} tick
 * @param {...Child} content
 */
export function logLine(tick, ...content) {
  const when = el("span", { class: "quiet figure when" }, String(tick));
  return el("div", { class: "entry" }, when, el("div", {}, content));
}

/** @param {string} text */
function quiet(text) {
  return el("span", { class: "quiet" }, text);
}

/** @param {string[]} texts */
function pills(texts) {
  return texts.map((text) => el("span", { class: "pill" }, text));
}

/**
 * Only the template's own can be set.
 * @param {Chart} chart
 * @param {Detail} machine
 * @param {Extras["setVariable"]} set
 */
function variables(chart, machine, set) {
  return machine.variables.map(({ state, name, ty, value }) => {
    const label = el(
      "code",
      { class: "spacer" },
      state === 0 ? name : `${chart.states[state]?.name}: ${name}`,
    );
    const control =
      state === 0 ? numberInput(ty, value, "onchange", (text) => set(name, text)) : el("code", {}, value);
    return el("label", { class: "row" }, label, control);
  });
}

/**
 * @param {WaitingTransition} way
 * @param {boolean} isSelected
 */
function wayCard({ heading, label, reason, is_blocked, delay, tests }, isSelected) {
  const results = tests.flatMap(({ key, tick, line }) => [
    el(
      "div",
      { class: "quiet tested" },
      tick === null ? `${key}, no test seen yet` : `${key}, at tick ${tick}`,
    ),
    outline(line),
  ]);
  return el(
    "div",
    { class: `card${is_blocked ? " blocked" : ""}${isSelected ? " focus" : ""}` },
    el("div", {}, el("code", {}, `${heading} `), el("code", { class: "quiet" }, label)),
    el("div", { class: "reason" }, reason),
    delay && el("div", { class: "bar", style: `--share: ${Math.min(100, (100 * delay[0]) / delay[1])}%` }),
    results,
  );
}
