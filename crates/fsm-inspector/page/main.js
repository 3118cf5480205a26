// Puts the parts of the page together, and draws it whenever anything has changed.

import { call, poll } from "./api.js";
import { showFile } from "./dialog.js";
import { attempt, button, byId, el, notify, prose, render } from "./dom.js";
import { Editor } from "./editor.js";
import { Folding } from "./folding.js";
import { Game } from "./game.js";
import { marksOf } from "./marks.js";
import { Picture } from "./picture.js";
import { problemList } from "./problems.js";
import { Sandbox } from "./sandbox.js";
import { save, standingOf } from "./saving.js";
import { Selection } from "./selection.js";
import { TextPane } from "./text.js";

/**
 * @import { Chart, Detail, Place, Problem } from "./answers.js"
 * @import { Which } from "./api.js"
 * @import { Child } from "./dom.js"
 * @import { Draft } from "./draft.js"
 *
 * What a game or a sandbox has to show.
 * @typedef {object} Scene
 * @property {{ chart: Chart, which: Which } | null} running What `machine` and `counts` are about.
 * @property {Detail | null} machine
 * @property {number[]} counts
 * @property {Child[]} controls
 * @property {Child[]} time
 * @property {Child[]} panel
 * @property {Child[]} standing What has to be said for as long as it holds.
 */

/** The milliseconds between looks at the file. */
const FILE_REST = 1000;

const part = (/** @type {string} */ id) => byId(id, HTMLElement);
const { mode, title } = await call("start", {});
const subject = mode === "file" ? new Sandbox(refresh) : new Game(refresh);
const selection = new Selection();
const editor = new Editor(selection, refresh, open);
const folding = new Folding(refresh);
const textPane = new TextPane((text) => subject.draft?.type(text));
const picture = new Picture(part("picture"), {
  pick: (kind, id) => attempt(() => pick(kind, id)),
  draw: (from, to) => attempt(() => editor.connect(from, to)),
});

let [isEditing, isScheduled, hasToReveal] = [false, false, false];
/** The form holds still under a pressed button, though the field that has lost the focus to it may add a row. */
let isPressing = false;
/** @type {{ draft: Draft | null, chart: Chart | null, text: string }} */
let shown = { draft: null, chart: null, text: "" };
/** The one in the picture. @type {Chart | null} */
let pictured = null;
/** Whether that is not the chart of the text any more. */
let isOutdated = false;

function refresh() {
  if (!isScheduled) queueMicrotask(paint);
  isScheduled = true;
}

function paint() {
  isScheduled = false;
  const [scene, draft] = [subject.scene((chart) => selection.transitionsIn(chart)), subject.draft];
  render(part("controls"), scene.controls);
  render(part("time"), scene.time);
  render(part("machine"), scene.panel);
  paintStanding(draft, scene);
  if (!draft?.chart) return;
  // Beside a game's machine, the picture is of what that runs.
  const { chart, which } = (mode === "game" && !isEditing && scene.running) || {
    chart: draft.chart,
    which: draft.which,
  };
  const source = folding.pictureOf(chart, which);
  if (source === null) picture.dim(pictured ? selection.stateIn(pictured) : 0, chart.svg === null);
  else picture.show(source, chart, marksOf(chart, scene, selection, isEditing && !draft.locked));
  [pictured, isOutdated] = source === null ? [pictured, true] : [chart, false];
  render(part("picked"), pickedButtons(chart));
  if (isEditing && !isPressing) render(part("form"), editor.view(draft, draft.chart));
  editor.moveCaret(part("form"));
  if (shown.text !== draft.text || shown.chart !== draft.chart) paintText(draft, draft.chart);
  if (shown.draft !== draft) picture.viewport.reset();
  shown = { draft, chart: draft.chart, text: draft.text };
  reveal();
}

/**
 * @param {Draft | null} draft
 * @param {Scene} scene
 */
function paintStanding(draft, { standing }) {
  const enabled = {
    undo: draft?.past.length || draft?.typed.size,
    redo: draft?.future.length,
    save: draft?.isDirty || draft?.disk.is_gone,
  };
  for (const [id, isEnabled] of Object.entries(enabled)) byId(id, HTMLButtonElement).disabled = !isEnabled;
  for (const id of ["file-buttons", "save"]) part(id).hidden = draft?.locked !== "";
  const others = subject.hasUnsavedEdits && !draft?.isDirty && "another template is not saved";
  const words = [draft?.locked && "read-only", draft?.isDirty && "not saved", others];
  part("standing").textContent = words.filter(Boolean).join("; ");
  const ofFile = draft && standingOf(draft);
  const banners = [ofFile ? prose(ofFile) : [], standing].filter((it) => it.length > 0);
  render(
    part("banners"),
    banners.map((it, index) => el("div", { class: "row" }, ofFile && index === 0 ? el("span", {}, it) : it)),
  );
}

/**
 * @param {Draft} draft
 * @param {Chart} chart
 */
function paintText({ text, locked }, chart) {
  const problems = locked ? chart.problems.map((it) => ({ ...it, place: null })) : chart.problems;
  textPane.show(text, problems, locked !== "");
  render(
    part("problems"),
    problemList(problems, showProblem, subject instanceof Sandbox ? subject.replay : undefined),
  );
}

/** @param {Chart} chart */
function pickedButtons(chart) {
  const state = chart.states[selection.stateIn(chart)];
  if (!state) return [];
  const [name, place] = state.part ?? [];
  return [
    state.can_fold &&
      button(`${folding.has(state.name) ? "Unfold" : "Fold"} ${state.name}`, () =>
        folding.toggle(state.name),
      ),
    place && (place.file || !subject.draft?.locked) && button(`Open ${name}`, () => open(place)),
  ];
}

/** Scrolls to what has just been picked, once that is there. */
function reveal() {
  const focus = hasToReveal && part(isEditing ? "form" : "machine").querySelector(".focus");
  if (focus) focus.scrollIntoView({ block: "nearest" });
  hasToReveal &&= !focus && isEditing;
}

/**
 * @param {"state" | "transition" | "node"} kind
 * @param {number} id
 */
async function pick(kind, id) {
  const [chart, draft] = [pictured, subject.draft];
  if (!chart || !draft) return;
  // What is being typed belongs to the form that is about to go.
  await draft.settle();
  const element = { state: null, transition: chart.transitions[id], node: chart.nodes[id] }[kind] ?? null;
  if (isOutdated && draft.chart) {
    const name = chart.states[element?.state ?? id]?.name;
    selection.pick(
      draft.chart,
      Math.max(
        0,
        draft.chart.states.findIndex((it) => it.name === name),
      ),
    );
    return refresh();
  }
  selection.pick(chart, element?.state ?? id, element);
  const { line, path } = (element ?? chart.states[id])?.place ?? {};
  if (line && path?.length && !draft.locked && chart === draft.chart) textPane.scrollTo(line);
  hasToReveal = element !== null;
  refresh();
}

/**
 * Goes to where a part or a state is written.
 * @param {Place} place
 */
async function open({ path, file, line }) {
  if (file) return showFile(file, pictured?.files[file] ?? "", line ?? 1);
  await subject.draft?.settle();
  [selection.part, selection.element] = [path, null];
  showTab(true);
  if (line) textPane.scrollTo(line);
}

/** @param {Problem} problem */
async function showProblem({ states, place }) {
  const chart = subject.draft?.chart;
  await subject.draft?.settle();
  if (chart) selection.pick(chart, states[0] ?? 0);
  if (place) textPane.select(place);
  refresh();
}

/** @param {boolean} edits */
function showTab(edits) {
  isEditing = edits;
  document.body.classList.toggle("editing", edits);
  [part("form").hidden, part("machine").hidden] = [!edits, edits];
  [part("tab-edit").ariaPressed, part("tab-machine").ariaPressed] = [String(edits), String(!edits)];
  if (edits && !subject.draft?.locked) textPane.toggle(true);
  refresh();
}

/** @type {Record<string, () => unknown>} */
const BUTTONS = {
  undo: () => subject.draft?.undo(),
  redo: () => subject.draft?.redo(),
  revert: () => subject.draft?.open(),
  save: () => subject.draft && save(subject.draft),
  notice: () => notify(""),
  "toggle-text": () => textPane.toggle(),
  "tab-machine": () => showTab(false),
  "tab-edit": () => showTab(true),
  "zoom-in": () => picture.viewport.zoom(1.25),
  "zoom-out": () => picture.viewport.zoom(0.8),
  "zoom-fit": () => picture.viewport.fit(),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  // A field that is not the form's keeps its own undo.
  const isOwn = event.target instanceof HTMLInputElement && !part("form").contains(event.target);
  const history = isOwn ? {} : { z: event.shiftKey ? "redo" : "undo", y: "redo" };
  const name = /** @type {Record<string, string>} */ ({ s: "save", ...history })[event.key.toLowerCase()];
  const action = (event.ctrlKey || event.metaKey) && name && BUTTONS[name];
  if (!action) return;
  event.preventDefault();
  if (!document.querySelector("dialog[open]")) attempt(action);
}

for (const [id, action] of Object.entries(BUTTONS)) part(id).addEventListener("click", () => attempt(action));
part("form").addEventListener("pointerdown", ({ target }) => {
  isPressing = target instanceof Element && target.matches("button, [type=checkbox]");
});
// Its click comes first.
const release = () =>
  setTimeout(() => {
    isPressing = false;
    refresh();
  });
for (const end of ["pointerup", "pointercancel"]) window.addEventListener(end, release);
window.addEventListener("keydown", onKey);
window.addEventListener("beforeunload", (event) => subject.hasUnsavedEdits && event.preventDefault());
part("title").textContent = title;
document.title = `${title ?? "game"} – fsm inspect`;
// A question about the file is answered for the file as it was then.
poll(
  FILE_REST,
  () =>
    document.querySelector("dialog[open]") ??
    (subject.draft?.chart && subject.draft.follow().catch(() => {})),
);
await attempt(() => subject.start());
