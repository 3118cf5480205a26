// Puts the parts of the page together, and draws it whenever anything has changed.

import { call } from "./api.js";
import { attempt, byId, el, notify, prose, render } from "./dom.js";
import { form, newTransition } from "./form.js";
import { Game } from "./game.js";
import { Picture } from "./picture.js";
import { gutter, problemBadges, problemList } from "./problems.js";
import { Sandbox } from "./sandbox.js";

/**
 * @import { Chart, Detail, Edit, Problem } from "./api.js"
 * @import { Child } from "./dom.js"
 * @import { Draft } from "./draft.js"
 * @import { Badge } from "./picture.js"
 *
 * What a game or a sandbox has to show.
 * @typedef {object} Scene
 * @property {Chart | null} running What `machine` and `counts` are about. A draft may have moved on from it.
 * @property {Detail | null} machine
 * @property {number[]} counts
 * @property {Child[]} controls
 * @property {Child[]} time
 * @property {Child[]} panel
 */

const LINE_HEIGHT = 18;

const part = (/** @type {string} */ id) => byId(id, HTMLElement);
const textPane = byId("text", HTMLTextAreaElement);
const { mode, title } = await call("start", {});
const subject = mode === "file" ? new Sandbox(refresh) : new Game(refresh);
const picture = new Picture(part("picture"), { pick, draw });

/** The name of the selected state, which outlasts edits as its id does not. */
let selected = "";
let isEditing = false;
let isScheduled = false;
/** @type {{ draft: Draft | null, chart: Chart | null, text: string }} */
let shown = { draft: null, chart: null, text: "" };

function refresh() {
  if (!isScheduled) queueMicrotask(paint);
  isScheduled = true;
}

function paint() {
  isScheduled = false;
  const [scene, draft] = [subject.scene(), subject.draft];
  render(part("controls"), scene.controls);
  render(part("time"), scene.time);
  render(part("machine"), scene.panel);
  paintButtons(draft);
  if (!draft?.chart) return;
  paintPicture(draft, draft.chart, scene);
  if (shown.text !== draft.text || shown.chart !== draft.chart) paintText(draft, draft.chart);
  if (shown.chart !== draft.chart) paintForm();
  if (shown.draft !== draft) picture.viewport.reset();
  shown = { draft, chart: draft.chart, text: draft.text };
}

/** @param {Draft | null} draft */
function paintButtons(draft) {
  const enabled = { undo: draft?.past.length, redo: draft?.future.length, save: draft?.isDirty };
  for (const [id, isEnabled] of Object.entries(enabled)) byId(id, HTMLButtonElement).disabled = !isEnabled;
  for (const id of ["file-buttons", "save"]) part(id).hidden = draft?.locked !== "";
  part("standing").textContent = draft?.locked ? "read-only" : draft?.isDirty ? "not saved" : "";
}

/**
 * @param {Draft} draft
 * @param {Chart} chart
 * @param {Scene} scene
 */
function paintPicture(draft, chart, { running, machine, counts }) {
  const ids = new Map(chart.states.map(({ name }, id) => [name, id]));
  const drawn = (/** @type {number} */ state) =>
    (state > 0 && ids.get(running?.states[state]?.name ?? "")) || [];
  const isSame = running?.svg === chart.svg;
  const tallies = counts.flatMap((count, id) => {
    const text = count.toLocaleString("en");
    return count > 0
      ? [drawn(id)].flat().map((state) => /** @type {Badge} */ ({ state, text, title: text, tone: "count" }))
      : [];
  });
  const latest = machine?.fired.filter(({ tick }) => tick === machine.fired[0]?.tick) ?? [];
  picture.show(chart.svg, {
    active: machine?.active.flatMap(([state]) => drawn(state)) ?? [],
    running: (isSame && machine?.running) || [],
    fired: isSame ? latest.map(({ transition }) => transition) : [],
    selected: [selectedId(chart)],
    badges: [...problemBadges(chart.problems), ...tallies],
    canDraw: isEditing && !draft.locked,
  });
}

/**
 * @param {Draft} draft
 * @param {Chart} chart
 */
function paintText(draft, chart) {
  if (textPane.value !== draft.text) textPane.value = draft.text;
  textPane.readOnly = draft.locked !== "";
  const problems = draft.locked ? chart.problems.map((it) => ({ ...it, place: null })) : chart.problems;
  render(part("gutter"), gutter(draft.text, problems));
  render(
    part("problems"),
    problemList(problems, showProblem, subject instanceof Sandbox ? subject.replay : undefined),
  );
}

function paintForm() {
  const { chart, locked, text } = subject.draft ?? {};
  if (locked)
    render(part("form"), el("h2", {}, "Read-only"), el("p", {}, prose(`This cannot be edited: ${locked}.`)));
  else if (chart)
    render(part("form"), form({ chart, state: selectedId(chart), edit, isBlank: !text?.trim() }));
}

/** @param {Chart} chart */
function selectedId(chart) {
  return Math.max(
    0,
    chart.states.findIndex(({ name }) => name === selected),
  );
}

/**
 * @param {Edit} change
 * @param {string} then The name of the state to select.
 */
async function edit(change, then = selected) {
  const before = selected;
  selected = then;
  try {
    await subject.draft?.edit(change);
  } catch (error) {
    selected = before;
    paintForm();
    throw error;
  }
}

/** @param {number} id */
function pick(id) {
  // A field that is being edited still belongs to the state that was selected.
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  const state = subject.draft?.chart?.states[id];
  selected = state?.name ?? "";
  if (state?.line && id !== 0 && !subject.draft?.locked) textPane.scrollTop = (state.line - 4) * LINE_HEIGHT;
  paintForm();
  refresh();
}

/**
 * @param {number} from
 * @param {number} to
 */
function draw(from, to) {
  const chart = subject.draft?.chart;
  if (chart) attempt(() => edit(newTransition(chart, from, to)));
}

/** @param {Problem} problem */
function showProblem({ states, place }) {
  pick(states[0] ?? 0);
  if (!place) return;
  const [line, column] = place;
  const lines = textPane.value.split("\n");
  const before = [...lines.slice(0, line - 1), [...(lines[line - 1] ?? "")].slice(0, column - 1).join("")];
  const offset = before.join("\n").length;
  showText(true);
  textPane.setSelectionRange(offset, offset + 1);
  textPane.focus();
  textPane.scrollTop = (line - 4) * LINE_HEIGHT;
}

/** @param {boolean} isShown */
function showText(isShown) {
  part("source").hidden = !isShown;
  part("toggle-text").ariaPressed = String(isShown);
}

/** @param {PointerEvent} event */
function resizeText({ pointerId, clientX }) {
  if (!part("divider").hasPointerCapture(pointerId)) return;
  part("source").style.width = `${clientX - part("source").getBoundingClientRect().left}px`;
}

/** @param {boolean} edits */
function showTab(edits) {
  isEditing = edits;
  document.body.classList.toggle("editing", edits && mode === "file");
  [part("form").hidden, part("machine").hidden] = [!edits, edits];
  [part("tab-edit").ariaPressed, part("tab-machine").ariaPressed] = [String(edits), String(!edits)];
  if (edits && !subject.draft?.locked) showText(true);
  refresh();
}

async function save() {
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  const refusal = subject.draft?.locked ? null : await subject.draft?.save();
  if (refusal) notify(`It was saved, but the game goes on with the old version: ${refusal}`);
}

/** @type {Record<string, () => unknown>} */
const BUTTONS = {
  undo: () => subject.draft?.undo(),
  redo: () => subject.draft?.redo(),
  revert: () => subject.draft?.open(),
  save,
  notice: () => notify(""),
  "toggle-text": () => showText(part("source").hidden !== false),
  "tab-machine": () => showTab(false),
  "tab-edit": () => showTab(true),
  "zoom-in": () => picture.viewport.zoom(1.25),
  "zoom-out": () => picture.viewport.zoom(0.8),
  "zoom-fit": () => picture.viewport.fit(),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  // A field of the form keeps its own undo.
  const history =
    event.target instanceof HTMLInputElement ? {} : { z: event.shiftKey ? "redo" : "undo", y: "redo" };
  const name = /** @type {Record<string, string>} */ ({ s: "save", ...history })[event.key.toLowerCase()];
  const action = (event.ctrlKey || event.metaKey) && name && BUTTONS[name];
  if (!action) return;
  event.preventDefault();
  attempt(action);
}

for (const [id, action] of Object.entries(BUTTONS)) part(id).addEventListener("click", () => attempt(action));
textPane.addEventListener("input", () => attempt(() => subject.draft?.type(textPane.value)));
textPane.addEventListener("scroll", () => part("gutter").scrollTo(0, textPane.scrollTop));
part("divider").addEventListener("pointerdown", (event) =>
  part("divider").setPointerCapture(event.pointerId),
);
part("divider").addEventListener("pointermove", resizeText);
window.addEventListener("keydown", onKey);
window.addEventListener("focus", () => subject.draft?.follow());
window.addEventListener("beforeunload", (event) => {
  if (subject instanceof Game ? subject.hasUnsavedEdits : subject.draft.isDirty) event.preventDefault();
});
part("title").textContent = title;
document.title = `${title ?? "game"} – fsm inspect`;
await attempt(() => subject.start());
