// The controls of a form. The server says which there are, from the language's schema.

import { button, el, select, singleButton } from "./dom.js";
import { isSamePath } from "./selection.js";

/**
 * @import { Field, Path } from "./answers.js"
 * @import { Edit } from "./api.js"
 * @import { Child } from "./dom.js"
 * @import { Draft } from "./draft.js"
 *
 * @typedef {object} Form
 * @property {Draft} draft
 * @property {number} layout
 * @property {Path | null} focus What is selected in the picture.
 * @property {(edit: Edit) => Promise<void>} edit
 * @property {(field: Path) => void} moveTo Gives a field the caret, once it is there.
 * @property {(group: Path) => boolean} showsAll Whether a group also shows the keys that it lacks.
 * @property {(group: Path) => void} toggle
 * @property {(part: Path) => unknown} openPart
 * @property {(owner: Path) => Child} transitionAdder
 */

/**
 * @param {Form} form
 * @param {Field} field
 * @param {boolean} isNamed Whether its key is a name of the user's.
 * @returns {HTMLElement}
 */
export function fieldOf(form, field, isNamed = false) {
  const isTransitions = field.path.at(-1) === "transitions" && ["list", "absent"].includes(field.control);
  const isBlock = isTransitions || field.control === "group" || field.control === "list";
  const isFocus = form.focus !== null && isSamePath(form.focus, field.path);
  const classes = ["field", isBlock && "block", !field.is_set && "unset", isFocus && "focus"];
  const name = el("span", { class: "key", title: field.help ?? false }, keyOf(field));
  const head = [
    name,
    kindOf(form, field),
    !isTransitions && control(form, field),
    tools(form, field, isBlock || isNamed),
  ];
  const adder = isTransitions && form.transitionAdder(field.path.slice(0, -1));
  return el(
    "div",
    { class: classes.filter(Boolean).join(" "), "data-path": field.path.join("/") },
    el("div", { class: "head" }, head),
    refusalOf(form, field.path),
    inside(form, field),
    adder,
  );
}

/**
 * A text that goes into the template on Enter, or when it is left. Until then it counts as not saved.
 * @param {Form} form
 * @param {Path} path
 * @param {string} written
 * @param {(value: string) => Edit} editFor
 * @param {import("./dom.js").Attributes} attributes
 */
export function textInput({ draft, layout }, path, written, editFor, attributes = {}) {
  const key = JSON.stringify(path);
  const typed = draft.typed.get(key);
  return el("input", {
    type: "text",
    spellcheck: "false",
    "aria-label": String(path.at(-1)),
    "aria-invalid": Boolean(typed?.refusal),
    value: typed?.value ?? written,
    title: typed?.value ?? written,
    oninput: ({ value }) =>
      draft.stage(key, value === written ? undefined : { value, layout, edit: editFor(value) }),
    onchange: () => draft.settle(),
    onkeydown: (_, event) => event instanceof KeyboardEvent && event.key === "Escape" && draft.stage(key),
    ...attributes,
  });
}

/**
 * @param {Form} form
 * @param {Path} path
 */
export function refusalOf({ draft }, path) {
  const refusal = draft.typed.get(JSON.stringify(path))?.refusal;
  return el("p", { class: "error refusal", hidden: !refusal }, refusal);
}

/** @param {{ path: Path }} field */
function keyOf({ path }) {
  const step = path.at(-1) ?? "";
  return typeof step === "number" ? `${step + 1}.` : step;
}

/**
 * @param {Form} form
 * @param {Field} field
 */
function kindOf({ edit }, { path, kinds, kind }) {
  /** @type {[string, string][]} */
  const options = kinds.map(({ key, label }) => [key, label]);
  const known = kinds.some(({ key }) => key === kind) ? options : [[kind, "…"], ...options];
  return select(/** @type {[string, string][]} */ (known), kind, {
    class: "kind",
    hidden: kinds.length === 0,
    "aria-label": `Kind of ${keyOf({ path })}`,
    onchange: ({ value }) => edit({ kind: "switch", path, to: value }),
  });
}

/**
 * @param {Form} form
 * @param {Field} field
 * @returns {Child}
 */
function control(form, field) {
  const { path } = field;
  const label = String(path.at(-1));
  const set = (/** @type {string} */ value) => /** @type {Edit} */ ({ kind: "set", path, value });
  switch (field.control) {
    case "text":
      return textInput(form, path, field.value, set, { placeholder: field.words.join(", ") });
    case "word": {
      const options = ["", ...field.words].map((it) => /** @type {[string, string]} */ ([it, it]));
      return select(options, field.value, {
        "aria-label": label,
        onchange: ({ value }) => form.edit(set(value)),
      });
    }
    case "flag": {
      const onchange = (/** @type {HTMLInputElement} */ { checked }) => form.edit(set(checked ? "true" : ""));
      return el("input", { type: "checkbox", "aria-label": label, checked: field.is_on, onchange });
    }
    case "part":
      return button("Open", () => form.openPart(path), { "aria-label": `Open ${label}` });
    case "absent":
      return singleButton("Add", () => form.edit({ kind: "add", path }), { "aria-label": `Add ${label}` });
    case "group": {
      const own = ownField(field);
      return own && control(form, own);
    }
    case "list":
      return false;
  }
}

/**
 * The key that makes a group its kind, if that needs no line of its own.
 * @param {Field & { control: "group" }} group
 */
function ownField({ fields: [first], kind }) {
  const isPlain = first?.control === "list" || (first?.control === "text" && first.kinds.length === 0);
  return isPlain && first.path.at(-1) === kind ? first : undefined;
}

/**
 * @param {Form} form
 * @param {Field} field
 * @param {boolean} canRemove An item always can be.
 */
function tools({ edit, showsAll, toggle }, field, canRemove) {
  const [{ path }, index] = [field, field.path.at(-1)];
  const hasMore = field.control === "group" && field.fields.some((it) => !it.is_set);
  const labelled = (/** @type {string} */ title) => ({ title, "aria-label": title });
  const isItem = typeof index === "number";
  const buttons = [
    hasMore && button("…", () => toggle(path), { ...labelled("More keys"), "aria-pressed": showsAll(path) }),
    isItem &&
      index > 0 &&
      singleButton("↑", () => edit({ kind: "move", path, to: index - 1 }), labelled("Move up")),
    field.is_set &&
      (isItem || canRemove) &&
      singleButton("✕", () => edit({ kind: "remove", path }), labelled("Remove")),
  ];
  return el("span", { class: "joined tools" }, buttons);
}

/**
 * @param {Form} form
 * @param {Field} field
 * @returns {Child}
 */
function inside(form, field) {
  const { path } = field;
  if (field.control === "list") {
    const adder =
      path.at(-1) !== "transitions" && singleButton("Add item", () => form.edit({ kind: "add", path }));
    return el("div", { class: "inside items" }, [...field.items.map((it) => fieldOf(form, it)), adder]);
  }
  if (field.control !== "group") return false;
  const own = ownField(field);
  const fields = field.fields.filter((it) => it !== own).map((it) => fieldOf(form, it, field.is_map));
  const classes = form.showsAll(path) ? "inside" : "inside brief";
  const rest = el("div", { class: classes }, fields, field.is_map && namer(form, path));
  return el("div", {}, own && refusalOf(form, own.path), own && inside(form, own), rest);
}

/**
 * Adds a key of the user's own, such as a variable. Tab goes on to its value, and Enter stays for another name.
 * @param {Form} form
 * @param {Path} map
 */
function namer(form, map) {
  const path = [...map, ""];
  const attributes = { placeholder: "new name", "aria-label": `New name in ${map.at(-1)}` };
  const input = textInput(
    form,
    path,
    "",
    (name) => ({ kind: "add", path: [...map, name.trim()] }),
    attributes,
  );
  const onkeydown = async (/** @type {HTMLElement} */ _, /** @type {Event} */ event) => {
    const added = form.draft.typed.get(JSON.stringify(path))?.edit.path;
    if (!added || !(event instanceof KeyboardEvent) || event.key !== "Tab" || event.shiftKey) return;
    event.preventDefault();
    await form.draft.settle();
    form.moveTo(added);
  };
  const row = { class: "field", "data-path": path.join("/"), onkeydown };
  return el("div", row, el("div", { class: "head" }, input), refusalOf(form, path));
}
