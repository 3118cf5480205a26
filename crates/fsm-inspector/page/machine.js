// One machine: where it is, why it is not moving, and how it got there.

import { counted, el, section } from "./dom.js";

/**
 * @import { Chart, Detail, Transition, Way } from "./api.js"
 * @import { Child } from "./dom.js"
 */

/**
 * @param {Chart} chart
 * @param {Detail} machine
 * @param {Child[]} extras What goes under its states.
 */
export function machinePanel(chart, machine, extras = []) {
  const name = (/** @type {number} */ state) => chart.states[state]?.name ?? "?";
  const leaves = machine.active.filter(([state]) => !chart.states[state]?.is_container);
  const states = leaves.map(([state, ticks]) =>
    el("span", { class: "pill" }, `${name(state)} · ${counted(ticks, "tick")}`),
  );
  const tags = machine.active.flatMap(([state]) => chart.states[state]?.tags ?? []);
  const status = machine.status !== "running" && el("strong", { class: "warning" }, machine.status);
  const fired = machine.fired.map(({ tick, transition, from, to }) => {
    const move = el("code", {}, to === null ? `${name(from)} stays ` : `${name(from)} → ${name(to)} `);
    return logLine(tick, move, el("code", { class: "quiet" }, chart.transitions[transition]?.label));
  });
  return [
    section(
      machine.title ? el("code", {}, machine.title) : "State",
      [...states, status],
      "wrap active-states",
    ),
    section("Tags", pills([...new Set(tags)]), "wrap tags"),
    section("Variables", variables(chart, machine), "card variables"),
    section("Kept signals", pills(machine.kept), "wrap kept"),
    ...extras,
    section("Running nodes", runningNodes(chart, machine), "card running-nodes"),
    section("Why it is not moving", ways(chart, machine), "ways"),
    section("Recent transitions", fired, "log history"),
  ];
}

/**
 * @param {number} tick
 * @param {...Child} content
 */
export function logLine(tick, ...content) {
  const when = el("span", { class: "quiet figure when" }, String(tick));
  return el("div", { class: "entry" }, when, el("span", {}, content));
}

/**
 * The signals that the active states have transitions for.
 * @param {Chart} chart
 * @param {Detail | null} machine
 */
export function heardSignals(chart, machine) {
  return new Set(machine?.ways.map((way) => chart.transitions[way.transition]?.signal));
}

/**
 * The signals that may be sent from outside.
 * @param {Chart} chart
 */
export function publicSignals(chart) {
  return chart.signals.filter((signal) => !signal.is_private);
}

/** @param {string[]} texts */
function pills(texts) {
  return texts.map((text) => el("span", { class: "pill" }, text));
}

/**
 * @param {Chart} chart
 * @param {Detail} machine
 */
function variables(chart, machine) {
  return machine.variables.map(({ state, name, value }) => {
    const owner = state !== 0 && el("code", { class: "quiet" }, `${chart.states[state]?.name}: `);
    return el("div", {}, owner, el("code", {}, `${name} = ${value}`));
  });
}

/**
 * @param {Chart} chart
 * @param {Detail} machine
 */
function runningNodes(chart, machine) {
  const nodes = machine.running.flatMap((index) => chart.nodes[index] ?? []);
  return nodes.map(({ state, depth, label }) => {
    const owner = depth === 0 && el("code", { class: "quiet" }, `${chart.states[state]?.name}: `);
    return el("div", { style: `padding-left: ${12 * depth}px` }, owner, el("code", {}, label));
  });
}

/**
 * In the order that they are tried.
 * @param {Chart} chart
 * @param {Detail} machine
 */
function ways(chart, machine) {
  const byId = new Map(machine.ways.map((way) => [way.transition, way]));
  const ids = [0, ...machine.active.map(([state]) => state)].flatMap(
    (state) => chart.states[state]?.tried ?? [],
  );
  const cards = ids.flatMap((id) => {
    const transition = chart.transitions[id];
    const way = transition && byId.get(transition.tried_as);
    return transition && way ? [wayCard(chart, transition, way)] : [];
  });
  const isStuck = cards.length === 0 && machine.status === "running";
  return isStuck ? [el("p", { class: "quiet" }, "Its states have no transitions.")] : cards;
}

/**
 * @param {Chart} chart
 * @param {Transition} transition
 * @param {Way} way
 */
function wayCard(chart, transition, way) {
  const source = transition.source === 0 ? "any state" : chart.states[transition.source]?.name;
  const wait = way.wait ?? transition.wait;
  const share = wait !== null && way.elapsed !== null && Math.min(100, (100 * way.elapsed) / wait);
  const reasons = [triggerReason(transition, way, wait), transition.is_guarded && guardReason(way)];
  return el(
    "div",
    { class: "card" },
    el("code", {}, `${source} → ${transition.goal}`),
    el("div", {}, el("code", { class: "quiet" }, transition.label)),
    el("div", { class: "reason" }, reasons.filter(Boolean).join("; ")),
    share !== false && el("div", { class: "bar", style: `--share: ${share}%` }),
  );
}

/**
 * @param {Transition} transition
 * @param {Way} way
 * @param {number | null} wait
 */
function triggerReason({ trigger, signal }, way, wait) {
  const left = (wait ?? 0) - (way.elapsed ?? 0);
  const reasons = {
    signal: `waits for the signal ${signal}`,
    delay: way.is_spent ? "has fired since the entry" : left > 0 ? `${counted(left, "tick")} left` : "is due",
    becomes: way.sample ? "its condition has to turn false first" : "waits for its condition to turn true",
    done: "waits for the state to complete",
    always: "is tried after every step",
    behavior: "waits for its behavior to end",
    tick: "",
  };
  return reasons[trigger];
}

/** @param {Way} way */
function guardReason({ guard }) {
  return guard ? `guard was ${guard[0]} at tick ${guard[1]}` : "guard has no result yet";
}
