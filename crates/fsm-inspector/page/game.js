// A running game, which the page looks at a few times a second.

import { call, coalesced, poll } from "./api.js";
import { Crowd, machineLine } from "./crowd.js";
import { ask } from "./dialog.js";
import { button, el, notify, prose, reasonOf, section } from "./dom.js";
import { Draft } from "./draft.js";
import { machinePanel } from "./machine.js";
import { Signals } from "./signals.js";

/**
 * @import { Chart, Key, Overview } from "./answers.js"
 * @import { Order } from "./api.js"
 * @import { Scene } from "./main.js"
 *
 * @typedef {{ id: string, name: string, chart: Chart }} Template
 */

/** The milliseconds between looks at the game, and between comparisons of its template with the file. */
const [LOOK_REST, COMPARE_REST] = [200, 1000];

export class Game {
  /** @type {Draft | null} */
  draft = null;
  #onChange;
  /** @type {Overview | null} */
  #overview = null;
  /** The filter that the overview was taken with. */
  #overviewFilter = "";
  #trouble = "";
  /** By name, so that switching between templates loses no edits. @type {Map<string, Draft>} */
  #drafts = new Map();
  /** @type {Template | null} */
  #template = null;
  /** @type {Key | null} */
  #machine = null;
  /** The template that was last found to differ from its file. @type {Template | null} */
  #outdated = null;
  #lastHit = "";
  #crowd = new Crowd(() => this.#look());
  #signals = new Signals((signal, fields) =>
    this.#change((machine) => ({ order: "emit", machine, signal, fields })),
  );

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  get hasUnsavedEdits() {
    return [...this.#drafts.values()].some((draft) => draft.isDirty);
  }

  async start() {
    await Promise.all([poll(LOOK_REST, this.#look), poll(COMPARE_REST, this.#compare)]);
  }

  /**
   * @param {(chart: Chart) => number[]} selectedIn
   * @returns {Scene}
   */
  scene(selectedIn) {
    const [template, overview] = [this.#template, this.#overview];
    const templates = this.#crowd.templates(overview?.templates ?? [], template?.id, (id) =>
      this.#pick(id, null),
    );
    return {
      running: template && { chart: template.chart, which: { name: template.name, template: template.id } },
      machine: overview?.machine ?? null,
      counts: overview?.census?.counts ?? [],
      controls: [templates, ...(template && overview ? this.#controls(template, overview) : [])],
      time: this.#time(),
      panel: this.#panel(selectedIn),
      standing: this.#standing(),
    };
  }

  #look = coalesced(async () => {
    try {
      do await this.#ask();
      while (this.#overview && (await this.#follow(this.#overview)));
      this.#trouble = "";
    } catch (error) {
      this.#trouble = reasonOf(error);
    }
    this.#onChange();
  });

  /** An answer is only kept if it is about what is still selected. */
  async #ask() {
    for (;;) {
      const [template, machine] = [this.#template, this.#machine];
      const filter = template && { template: template.id, ...this.#crowd.filter };
      const overview = await call("look", { filter, machine });
      if (template !== this.#template || machine !== this.#machine) continue;
      [this.#overview, this.#overviewFilter] = [overview, JSON.stringify(filter)];
      return;
    }
  }

  /**
   * Goes to a breakpoint, to the new version of a template, or to the first machine. Tells whether it did.
   * @param {Overview} overview
   */
  async #follow({ hit, tick, templates, census }) {
    const isNewHit = hit && this.#lastHit !== JSON.stringify([hit, tick]);
    this.#lastHit = JSON.stringify([hit, tick]);
    const isThere = templates.some(([id]) => id === this.#template?.id);
    const named = templates.findLast(([, name]) => name === this.#template?.name);
    const next = isNewHit
      ? templates.find(([id]) => id === hit[0].template)
      : !isThere && (this.#template ? named : templates[0]);
    const first = this.#machine === null ? census?.rows[0] : undefined;
    if (next) await this.#show(next[0], (isNewHit ? hit[0] : this.#machine)?.machine ?? null);
    else if (first) this.#machine = first.key;
    return Boolean(next || first);
  }

  /**
   * @param {string} id
   * @param {string | null} machine
   */
  async #show(id, machine) {
    const name = this.#overview?.templates.find(([it]) => it === id)?.[1];
    if (name !== undefined && id !== this.#template?.id) {
      const chart = await call("chart", { name, template: id });
      const kept = this.#drafts.get(name);
      const draft = kept && !kept.locked ? kept : new Draft({ name, template: id }, this.#onChange);
      await (draft === kept ? draft.follow() : draft.open());
      this.#drafts.set(name, draft);
      this.#crowd.filter = { ...this.#crowd.filter, state: null, skip: 0 };
      [this.#template, this.draft] = [{ id, name, chart }, draft];
      this.#overview &&= { ...this.#overview, census: null, machine: null };
    }
    this.#machine = machine === null ? null : { template: id, machine };
  }

  /**
   * @param {string} template
   * @param {string | null} machine
   */
  async #pick(template, machine) {
    await this.#show(template, machine);
    await this.#look();
  }

  #pickMachine = (/** @type {Key} */ { template, machine }) => this.#pick(template, machine);

  #compare = coalesced(async () => {
    const template = this.#template;
    if (!template || this.draft?.locked) return;
    const isSame = await call("compare", { name: template.name, template: template.id }).catch(() => null);
    if (isSame !== null) this.#outdated = isSame ? null : template;
  });

  /** @param {Order} order */
  async #order(order) {
    try {
      if (!(await call("order", order))) notify("No transition took that signal.", "quiet");
    } finally {
      await this.#look();
    }
  }

  /** @param {(machine: Key) => Order} orderFor */
  #change(orderFor) {
    return this.#machine && this.#order(orderFor(this.#machine));
  }

  /**
   * @param {Key} machine
   * @param {string} title
   */
  async #cancel(machine, title) {
    const question = `Cancel \`${title}\`? It stops for good, and its \`on_cancel\` runs.`;
    if (await ask(question, ["Cancel it"])) await this.#order({ order: "cancel", machine });
  }

  /**
   * @param {Template} template
   * @param {Overview} overview
   */
  #controls({ id, name, chart }, { census, machine, breakpoints }) {
    if (!census) return [];
    const stops = Object.hasOwn(breakpoints, name) ? (breakpoints[name] ?? []) : [];
    return [
      this.#crowd.machines(census, `${id} ${this.#overviewFilter}`, this.#machine, this.#pickMachine),
      section("Send", this.#signals.view(chart, machine), "wrap signals"),
      this.#crowd.states(chart, census, stops, (state, is_set) =>
        this.#order({ order: "break", template: name, state, is_set }),
      ),
    ];
  }

  /** @param {(chart: Chart) => number[]} selectedIn */
  #panel(selectedIn) {
    const [chart, overview, key] = [this.#template?.chart, this.#overview, this.#machine];
    const hint = key ? "That machine has stopped." : "Pick a machine from the list.";
    if (!chart || !overview?.machine || !key)
      return [section("Machine", [el("p", { class: "quiet" }, hint)])];
    const { machine, owner, children, child_count } = overview;
    const more =
      child_count > children.length &&
      el("p", { class: "quiet" }, `and ${child_count - children.length} more`);
    const family = [
      section("Owner", [owner && machineLine(owner, this.#pickMachine)], "owner"),
      section("Children", [...children.map((it) => machineLine(it, this.#pickMachine)), more], "children"),
    ];
    /** @type {(name: string, value: string) => unknown} */
    const setVariable = (name, value) => this.#order({ order: "set", machine: key, name, value });
    return [
      button("Cancel machine…", () => this.#cancel(key, machine.title), { class: "error corner" }),
      ...machinePanel(chart, machine, { setVariable, selected: selectedIn(chart), family }),
    ];
  }

  #standing() {
    const draft = this.draft;
    if (!draft || this.#outdated === null || this.#outdated !== this.#template) return [];
    const why = draft.refusal ? ` It refused that: ${draft.refusal}` : "";
    const words = prose(`The game runs another version than \`${draft.disk.file}\`.${why}`);
    return [
      el("span", { class: "spacer" }, words),
      button("Load the file", () => draft.reload().then(this.#look)),
    ];
  }

  #time() {
    const { tick = 0, is_paused: isPaused = false, hit } = this.#overview ?? {};
    const buttons = [
      button(isPaused ? "Resume" : "Pause", () => this.#order({ order: isPaused ? "resume" : "pause" }), {
        "aria-pressed": isPaused,
      }),
      button("Step", () => this.#order({ order: "step" })),
    ];
    const isShown = hit?.[0].template === this.#template?.id;
    const entered =
      hit && (isShown ? this.#template?.chart.states[hit[1]]?.name : "a state of another template");
    const note = this.#trouble || (entered ? `stopped on entering ${entered}` : "");
    return [
      el("span", { class: "joined" }, buttons),
      el("span", { class: `spacer ${this.#trouble ? "error" : "warning"}`, id: "halt" }, note),
      el("span", { class: "figure", id: "tick" }, `tick ${tick}`),
    ];
  }
}
