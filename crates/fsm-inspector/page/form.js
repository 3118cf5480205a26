// The form for the selected state, or for the template itself.

import { button, el, section, select } from "./dom.js";

/** @import { Chart, Edit, Fields } from "./api.js" */

/**
 * @typedef {object} Editor
 * @property {Chart} chart
 * @property {number} state
 * @property {boolean} isBlank Whether there is no text yet.
 * @property {(edit: Edit, then?: string) => Promise<void>} edit Makes a change, and selects the state of that name.
 */

const HOOKS = ["on_enter", "on_tick", "on_exit", "on_pause", "on_resume"];
const TEMPLATE_DECLARATIONS = ["vars", "params", "reads", "signals", "private", "defer"];
const STATE_DECLARATIONS = ["vars", "tags", "defer"];
/** `when` or `if` is the trigger only where there is no other. */
const TRIGGERS = ["on", "after", "every", "becomes", "condition", "when", "if"];
const TRANSITION_KEYS = ["if", "when", "to", "action"];

/** @param {Editor} editor */
export function form(editor) {
  const { chart, state, edit, isBlank } = editor;
  const own = chart.states[state];
  if (!own && !isBlank)
    return [el("p", { class: "quiet" }, "The text has to parse before the chart can be edited here.")];
  const name = unused(
    "state",
    chart.states.map((it) => it.name),
  );
  const buttons = [
    button(state === 0 ? "Add state" : "Add child", () =>
      edit({ kind: "add_state", parent: state, name }, name),
    ),
    state !== 0 &&
      button("Delete state", () =>
        edit({ kind: "delete_state", state }, chart.states[own?.parent ?? 0]?.name),
      ),
  ];
  if (!own) return [section("Template", buttons, "wrap")];
  const hooks = (state === 0 ? ["on_cancel"] : HOOKS).map((key) => textField(editor, own.fields, key));
  const declarations = (state === 0 ? TEMPLATE_DECLARATIONS : STATE_DECLARATIONS).map((key) =>
    textField(editor, own.fields, key),
  );
  return [
    section(
      state === 0 ? "Template" : "State",
      [...identity(editor), ...structure(editor, own.fields)],
      "fields",
    ),
    el("div", { class: "wrap" }, buttons),
    section("Hooks", hooks, "fields"),
    section("Transitions", [
      ...own.transitions.map((fields, item) => transition(editor, fields, item)),
      adder(editor),
    ]),
    section("Declarations", declarations, "fields"),
  ];
}

/**
 * @param {Chart} chart
 * @param {number} state
 * @param {number} to
 * @returns {Edit}
 */
export function newTransition(chart, state, to) {
  const names = chart.signals.map((it) => it.name);
  return { kind: "add_transition", state, to, signal: unused("signal", names) };
}

/**
 * @param {string} stem
 * @param {string[]} names
 */
function unused(stem, names) {
  const taken = new Set(names);
  let number = 1;
  while (taken.has(`${stem}${number}`)) number++;
  return `${stem}${number}`;
}

/**
 * @param {Chart} chart
 * @param {number} state
 * @param {number} outer
 * @returns {boolean}
 */
function isWithin(chart, state, outer) {
  return state === outer || (state !== 0 && isWithin(chart, chart.states[state]?.parent ?? 0, outer));
}

/**
 * @param {Chart} chart
 * @returns {[string, string][]}
 */
function stateOptions(chart) {
  return chart.states.map(({ name }, id) => [String(id), id === 0 ? "(the template)" : name]);
}

/** @param {Editor} editor */
function identity({ chart, state, edit }) {
  const own = chart.states[state];
  if (!own || state === 0) return [];
  const rename = (/** @type {HTMLInputElement} */ { value }) =>
    edit({ kind: "rename", state, name: value }, value);
  const nest = (/** @type {HTMLInputElement} */ { value }) =>
    edit({ kind: "nest", state, parent: Number(value) });
  const parents = stateOptions(chart).filter(([id]) => !isWithin(chart, Number(id), state));
  return [
    el("label", {}, "name", el("input", { type: "text", value: own.name, onchange: rename })),
    el(
      "label",
      {},
      "inside",
      select(parents, String(own.parent), { "aria-label": "inside", onchange: nest }),
    ),
  ];
}

/**
 * @param {Editor} editor
 * @param {Fields} fields
 */
function structure(editor, fields) {
  const { chart, state, edit } = editor;
  const isContainer = chart.states[state]?.is_container;
  const flags = state === 0 ? ["endless"] : isContainer ? ["parallel", "final"] : ["final"];
  const boxes = flags.map((key) => {
    const onchange = (/** @type {HTMLInputElement} */ { checked }) =>
      edit({ kind: "set", state, key, value: checked ? "true" : "" });
    const checked = /^(true|1)/i.test(fields[key] ?? "");
    return el(
      "label",
      {},
      key,
      el("input", { type: "checkbox", checked, onchange, style: "justify-self: start" }),
    );
  });
  return [(isContainer || "initial" in fields) && textField(editor, fields, "initial"), ...boxes];
}

/**
 * @param {Editor} editor
 * @param {Fields} fields
 * @param {string} key
 * @param {number} [item]
 */
function textField({ state, edit }, fields, key, item) {
  const onchange = (/** @type {HTMLInputElement} */ { value }) =>
    edit({ kind: "set", state, item, key, value });
  return el(
    "label",
    {},
    key,
    el("input", { type: "text", value: fields[key] ?? "", spellcheck: "false", onchange }),
  );
}

/**
 * @param {Editor} editor
 * @param {Fields} fields
 * @param {number} item
 */
function transition(editor, fields, item) {
  const { chart, state, edit } = editor;
  const last = (chart.states[state]?.transitions.length ?? 0) - 1;
  const move = (/** @type {number} */ to) => () => edit({ kind: "move_transition", state, item, to });
  const buttons = [
    button("↑", move(item - 1), { disabled: item === 0, "aria-label": "Try earlier" }),
    button("↓", move(item + 1), { disabled: item === last, "aria-label": "Try later" }),
    button("✕", () => edit({ kind: "delete_transition", state, item }), {
      "aria-label": "Delete transition",
    }),
  ];
  const trigger = TRIGGERS.find((key) => key in fields) ?? "on";
  const keys = [...new Set([...TRANSITION_KEYS, ...Object.keys(fields)])].filter((key) => key !== trigger);
  const heading = el("code", { class: "spacer" }, `${item + 1}. ${fields.to ? `→ ${fields.to}` : ""}`);
  return el(
    "div",
    { class: "card transition" },
    el("div", { class: "row" }, heading, el("span", { class: "joined" }, buttons)),
    el(
      "div",
      { class: "fields" },
      triggerField(editor, fields, trigger, item),
      keys.map((key) => textField(editor, fields, key, item)),
    ),
  );
}

/**
 * Another kind of trigger takes the place of the old one once it has a value.
 * @param {Editor} editor
 * @param {Fields} fields
 * @param {string} key
 * @param {number} item
 */
function triggerField({ state, edit }, fields, key, item) {
  const change = (/** @type {string} */ key, /** @type {string} */ value) =>
    edit({ kind: "set_trigger", state, item, key, value });
  const onKind = (/** @type {HTMLInputElement} */ list) => {
    const [field, value] = [/** @type {HTMLInputElement} */ (list.nextSibling), fields[list.value]];
    field.value = value ?? "";
    field.focus();
    return value && change(list.value, value);
  };
  const onchange = (/** @type {HTMLInputElement} */ field) =>
    change(/** @type {HTMLSelectElement} */ (field.previousSibling).value, field.value);
  const value = fields[key] ?? "";
  return [
    select(
      TRIGGERS.map((it) => [it, it]),
      key,
      { "aria-label": "Kind of trigger", onchange: onKind },
    ),
    el("input", { type: "text", "aria-label": "Trigger", value, spellcheck: "false", onchange }),
  ];
}

/** @param {Editor} editor */
function adder({ chart, state, edit }) {
  const onchange = (/** @type {HTMLInputElement} */ list) => {
    const to = Number(list.value);
    list.value = "";
    return edit(newTransition(chart, state, to));
  };
  const list = select([["", "Add a transition to…"], ...stateOptions(chart).slice(1)], "", {
    class: "spacer",
    "aria-label": "Add a transition",
    onchange,
  });
  const hint = state !== 0 && el("p", { class: "quiet" }, "Or drag from this state to another.");
  return el("div", {}, el("div", { class: "row" }, list), hint);
}
