// The Edit tab: the form for the selected state, for a part, or for the template itself.

import { call, coalesced } from "./api.js";
import { button, el, prose, section, select, singleButton } from "./dom.js";
import { fieldOf, refusalOf, textInput } from "./fields.js";
import { isSamePath, startsWith } from "./selection.js";

/**
 * @import { Chart, Field, Path, Place, State } from "./answers.js"
 * @import { Edit } from "./api.js"
 * @import { Child } from "./dom.js"
 * @import { Draft } from "./draft.js"
 * @import { Form } from "./fields.js"
 * @import { Selection } from "./selection.js"
 *
 * What a form is made from. Its parts all belong to one text.
 * @typedef {{ draft: Draft, chart: Chart, layout: number, state: number, path: Path | null }} Subject
 */

export class Editor {
  #selection;
  #onChange;
  #open;
  /** @type {Subject | null} */
  #wanted = null;
  /** @type {(Subject & { fields: Field[] | null }) | null} */
  #shown = null;
  /** The groups that show the keys which they lack. @type {Set<string>} */
  #expanded = new Set();
  /** The field that gets the caret once it is there. @type {Path | null} */
  #next = null;

  /**
   * @param {Selection} selection
   * @param {() => void} onChange
   * @param {(place: Place) => unknown} open Goes to where something is written.
   */
  constructor(selection, onChange, open) {
    this.#selection = selection;
    this.#onChange = onChange;
    this.#open = open;
  }

  /**
   * The last form stays until the next has come.
   * @param {Draft} draft
   * @param {Chart} chart
   * @returns {Child[]}
   */
  view(draft, chart) {
    if (draft.locked)
      return [el("h2", {}, "Read-only"), el("p", {}, prose(`This cannot be edited: ${draft.locked}.`))];
    const [state, { layout }, old] = [this.#selection.stateIn(chart), draft.charted, this.#wanted];
    const path = this.#selection.part ?? (state === 0 ? [] : (chart.states[state]?.place.path ?? null));
    if (old?.chart !== chart || old.layout !== layout || old.state !== state || !isSamePath(old.path, path)) {
      this.#wanted = { draft, chart, layout, state, path };
      this.#fetch();
    }
    return this.#shown?.draft === draft ? this.#form(this.#shown, this.#shown.fields) : [];
  }

  /**
   * Moves the caret to a field that has just been made, and selects its text.
   * @param {HTMLElement} form
   */
  moveCaret(form) {
    const path = this.#next?.join("/");
    const input = path && form.querySelector(`[data-path="${CSS.escape(path)}"] input`);
    if (!(input instanceof HTMLInputElement)) return;
    this.#next = null;
    input.focus();
    input.select();
  }

  /**
   * Adds a transition between two states of the picture.
   * @param {number} from
   * @param {number} to
   */
  connect(from, to) {
    const [subject, path] = [this.#wanted, this.#wanted?.chart.states[from]?.place.path];
    if (!subject || !path) throw new Error("that state is written in another file");
    return this.#edit(subject, newTransition(subject.chart, path, subject.chart.states[to]));
  }

  #fetch = coalesced(async () => {
    const wanted = this.#wanted;
    if (!wanted) return;
    const { draft, path } = wanted;
    const fields = path && (await call("form", { name: draft.name, text: draft.charted.text, path }));
    if (wanted === this.#wanted) this.#shown = { ...wanted, fields };
    this.#onChange();
  });

  /**
   * @param {Subject} subject
   * @param {Edit} edit
   */
  async #edit({ draft, chart, layout, state }, edit) {
    try {
      await draft.edit(edit, layout);
    } finally {
      this.#onChange();
    }
    const [now, names] = [draft.chart ?? chart, new Set(chart.states.map((it) => it.name))];
    if (edit.kind === "delete_state") this.#selection.pick(chart, chart.states[state]?.parent ?? 0);
    if (edit.kind === "add_state") {
      const added = now.states.findIndex((it) => it.name && !names.has(it.name));
      this.#selection.pick(now, added);
      this.#next = [...(now.states[added]?.place.path ?? []), "name"];
    }
    if (["move", "remove"].includes(edit.kind)) this.#selection.element = null;
    this.#onChange();
  }

  /**
   * @param {Subject} subject
   * @param {Field[] | null} fields
   * @returns {Child[]}
   */
  #form(subject, fields) {
    const { draft, chart, layout, path } = subject;
    const state = chart.states[subject.state];
    if (!path) return this.#elsewhere(state);
    if (!fields && draft.charted.text.trim())
      return [el("p", { class: "quiet" }, "The text has to parse before the chart can be edited here.")];
    /** @type {Form} */
    const form = {
      draft,
      layout,
      focus: this.#selection.element?.place.path ?? null,
      edit: (edit) => this.#edit(subject, edit),
      moveTo: (field) => {
        this.#next = field;
        this.#onChange();
      },
      showsAll: (group) => this.#expanded.has(JSON.stringify(group)),
      toggle: (group) => this.#toggle(JSON.stringify(group)),
      openPart: (part) => this.#open({ path: part, file: null, line: null }),
      transitionAdder: (owner) => transitionAdder(form, chart, owner),
    };
    const isState = path.at(-2) === "states";
    const part =
      path[0] === "parts" &&
      el("p", { class: "quiet" }, prose(`An edit here changes each use of \`${path[1]}\`.`));
    const title = isState ? "State" : part ? "Part" : "Template";
    return [
      section(title, [part, ...(isState && state ? identity(form, chart, state, path) : [])]),
      el("div", { class: "wrap" }, stateButtons(form, chart, path, isState)),
      el(
        "div",
        { class: "keys" },
        (fields ?? []).map((it) => fieldOf(form, it)),
      ),
    ];
  }

  /** @param {State | undefined} state */
  #elsewhere(state) {
    const place = state?.place;
    if (!place?.file) return [el("p", { class: "quiet" }, "This can only be edited as text.")];
    const words = prose(`It is written in \`${place.file}\`, which is imported.`);
    return [section("State", [el("p", {}, words), button("Show it", () => this.#open(place))])];
  }

  /** @param {string} group */
  #toggle(group) {
    if (!this.#expanded.delete(group)) this.#expanded.add(group);
    this.#onChange();
  }
}

/**
 * @param {Form} form
 * @param {Chart} chart
 * @param {State} state
 * @param {Path} path
 */
function identity(form, chart, state, path) {
  const namePath = [...path, "name"];
  const name = textInput(form, namePath, nameWithin(chart, state, path), (it) => ({
    kind: "rename",
    path,
    name: it,
  }));
  const homes = neighbours(chart, path).filter((it) => !startsWith(it.place.path, path));
  /** @type {[string, string][]} */
  const options = homes.map((it) => [JSON.stringify(it.place.path), nameWithin(chart, it, path)]);
  const top = scopeOf(path);
  options.unshift([JSON.stringify(top), top.length > 0 ? "(the part)" : "(the template)"]);
  const onchange = (/** @type {HTMLInputElement} */ { value }) =>
    form.edit({ kind: "nest", path, parent: JSON.parse(value) });
  const parent = select(options, JSON.stringify(path.slice(0, -2)), { "aria-label": "inside", onchange });
  const row = (/** @type {string} */ key, /** @type {Node} */ control) =>
    el(
      "div",
      { class: "field", "data-path": [...path, key].join("/") },
      el("div", { class: "head" }, el("span", { class: "key" }, key), control),
    );
  return [row("name", name), refusalOf(form, namePath), row("inside", parent)];
}

/**
 * @param {Form} form
 * @param {Chart} chart
 * @param {Path} path
 * @param {boolean} isState
 */
function stateButtons({ edit }, chart, path, isState) {
  const name = unused(
    "state",
    chart.states.map((it) => it.name.split(".").at(-1) ?? ""),
  );
  return [
    singleButton(isState ? "Add child" : "Add state", () => edit({ kind: "add_state", path, name })),
    isState && singleButton("Delete state", () => edit({ kind: "delete_state", path })),
  ];
}

/**
 * @param {Form} form
 * @param {Chart} chart
 * @param {Path} owner
 */
function transitionAdder({ edit }, chart, owner) {
  const targets = scopeOf(owner).length > 0 ? neighbours(chart, owner) : chart.states.slice(1);
  /** @type {[string, string][]} */
  const options = targets.map((it, index) => [String(index), nameWithin(chart, it, owner)]);
  const onchange = (/** @type {HTMLInputElement} */ { value }) =>
    edit(newTransition(chart, owner, targets[Number(value)]));
  const list = select([["", "Add a transition to…"], ...options], "", {
    "aria-label": "Add a transition",
    onchange,
  });
  return el("div", { class: "inside" }, list);
}

/**
 * @param {Chart} chart
 * @param {Path} path
 * @param {State | undefined} target
 * @returns {Edit}
 */
function newTransition(chart, path, target) {
  if (!target || (scopeOf(path).length > 0 && !startsWith(target.place.path, scopeOf(path))))
    throw new Error("a part only leads to its own states, and to those that it is given as arguments");
  const signal = unused(
    "signal",
    chart.signals.map((it) => it.name),
  );
  return { kind: "add_transition", path, signal, to: nameWithin(chart, target, path) };
}

/**
 * The part that a path leads into, or else the template.
 * @param {Path} path
 */
function scopeOf(path) {
  return path[0] === "parts" ? path.slice(0, 2) : [];
}

/**
 * The states that are written in the same part or template as a path, each once.
 * @param {Chart} chart
 * @param {Path} path
 */
function neighbours(chart, path) {
  const near = chart.states
    .slice(1)
    .filter(({ place }) => place.path && isSamePath(scopeOf(place.path), scopeOf(path)));
  return [...new Map(near.map((it) => [JSON.stringify(it.place.path), it])).values()];
}

/**
 * What a state is called at a path. Inside its part, it lacks the name of the state that uses that.
 * @param {Chart} chart
 * @param {State} state
 * @param {Path} path
 */
function nameWithin(chart, state, path) {
  let user = state;
  while (scopeOf(path).length > 0 && startsWith(user.place.path, scopeOf(path)) && chart.states[user.parent])
    user = chart.states[user.parent] ?? user;
  return state.name.startsWith(`${user.name}.`) ? state.name.slice(user.name.length + 1) : state.name;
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
