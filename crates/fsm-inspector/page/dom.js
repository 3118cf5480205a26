// Building elements. Text only ever goes in as text.

/** @typedef {Node | string | false | null | undefined} Child */

/** @typedef {Record<string, string | number | boolean | ((target: HTMLInputElement, event: Event) => unknown)>} Attributes */

/** The events that elements can have handlers for. */
const HANDLERS = /** @type {const} */ (["onclick", "onchange", "oninput", "onkeydown"]);

/** The `data-live` field that is being typed in. What the game says meanwhile must not replace its text. */
let typedIn = /** @type {EventTarget | null} */ (null);
document.addEventListener("input", ({ target }) => {
  typedIn = target;
});
document.addEventListener("change", () => {
  typedIn = null;
});

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    const handler = HANDLERS.find((it) => it === name);
    if (handler && typeof value === "function") {
      element[handler] = (/** @type {Event} */ event) =>
        attempt(() => value(/** @type {HTMLInputElement} */ (event.currentTarget), event));
    } else if (value !== false || name.startsWith("aria-")) {
      element.setAttribute(name, String(value));
    }
  }
  element.append(...present(children));
  return element;
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Attributes} attributes
 */
export function button(label, onclick, attributes = {}) {
  return el("button", { type: "button", onclick, ...attributes }, label);
}

/**
 * A button that the second click of a double click does not press, since another may have taken its place by then.
 * @param {string} label
 * @param {() => unknown} action
 * @param {Attributes} attributes
 */
export function singleButton(label, action, attributes = {}) {
  /** @type {(target: HTMLInputElement, event: Event) => unknown} */
  const onclick = (_, event) => (event instanceof MouseEvent && event.detail > 1) || action();
  return el("button", { type: "button", onclick, ...attributes }, label);
}

/**
 * @param {[value: string, label: string][]} options
 * @param {string} chosen
 * @param {Attributes} attributes
 */
export function select(options, chosen, attributes) {
  const each = options.map(([value, label]) => el("option", { value, selected: value === chosen }, label));
  return el("select", attributes, each);
}

/**
 * A heading and what is under it, or nothing if that is empty.
 * @param {Child} title
 * @param {Child[]} children
 * @param {string} layout
 */
export function section(title, children, layout = "") {
  const body = present(children);
  return el(
    "section",
    { hidden: body.length === 0 },
    el("h2", {}, title),
    el("div", { class: layout }, body),
  );
}

/**
 * A message, with what it has in backticks as code.
 * @param {string} message
 */
export function prose(message) {
  return message.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? el("code", {}, part) : part));
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * Makes an element's children like these. Those that are there stay, so a click or a focus outlasts it.
 * One with a `data-path` only stays for that path.
 * @param {Element} parent
 * @param {...(Child | Child[])} children
 */
export function render(parent, ...children) {
  const nodes = present(children).map((it) => (typeof it === "string" ? new Text(it) : it));
  nodes.forEach((node, index) => {
    const path = pathOf(node);
    const same = path === undefined ? -1 : [...parent.childNodes].findIndex((it) => pathOf(it) === path);
    for (let gone = index; gone < same; gone++) parent.childNodes[index]?.remove();
    const old = parent.childNodes[index];
    if (!old || pathOf(old) !== path) parent.insertBefore(node, old ?? null);
    else if (old.nodeName !== node.nodeName) old.replaceWith(node);
    else if (old instanceof HTMLElement && node instanceof HTMLElement) update(old, node);
    else if (old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
  });
  while (parent.childNodes.length > nodes.length) parent.lastChild?.remove();
}

/** @param {Node} node */
function pathOf(node) {
  return node instanceof HTMLElement ? node.dataset.path : undefined;
}

/**
 * @param {HTMLElement} old
 * @param {HTMLElement} model
 */
function update(old, model) {
  const isOwnValue = old === typedIn && old === document.activeElement && old.hasAttribute("data-live");
  const value = model instanceof HTMLInputElement || model instanceof HTMLSelectElement ? model.value : "";
  for (const { name } of [...old.attributes]) if (!model.hasAttribute(name)) old.removeAttribute(name);
  for (const it of model.attributes)
    if (old.getAttribute(it.name) !== it.value) old.setAttribute(it.name, it.value);
  for (const name of HANDLERS) old[name] = /** @type {(event: Event) => unknown} */ (model[name]);
  render(old, [...model.childNodes]);
  if (old instanceof HTMLInputElement && old.type === "checkbox") old.checked = model.hasAttribute("checked");
  else if ((old instanceof HTMLInputElement || old instanceof HTMLSelectElement) && !isOwnValue)
    old.value = value;
}

/** @param {(Child | Child[])[]} children */
function present(children) {
  return children.flat().filter((it) => it !== false && it !== null && it !== undefined);
}

/**
 * Shows a message over the picture, until it is clicked or another takes its place.
 * @param {string} message An empty one hides it.
 * @param {"error" | "quiet"} tone
 */
export function notify(message, tone = "error") {
  const notice = Object.assign(byId("notice", HTMLElement), { hidden: !message, className: tone });
  notice.replaceChildren(...prose(message));
}

/** @param {unknown} error */
export function reasonOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Does what the user has asked for, and says why if it fails.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  try {
    notify("");
    await action();
  } catch (error) {
    notify(reasonOf(error));
  }
}
