// A running game, which the page looks at a few times a second.

import { call, coalesced } from "./api.js";
import { button, counted, el, notify, reasonOf, section } from "./dom.js";
import { Draft } from "./draft.js";
import { heardSignals, machinePanel, publicSignals } from "./machine.js";

/**
 * @import { Census, Chart, Order, Sight } from "./api.js"
 * @import { Scene } from "./main.js"
 *
 * @typedef {{ id: string, name: string, chart: Chart }} Template
 */

/** In milliseconds. */
const POLL = 200;
/** As many as the server lists at once. */
const ROWS = 50;

export class Game {
  /** @type {Draft | null} */
  draft = null;
  #onChange;
  /** @type {Sight | null} */
  #sight = null;
  #trouble = "";
  /** Every version that has been shown, by id. @type {Map<string, Template>} */
  #known = new Map();
  /** By name, so that switching between templates loses no edits. @type {Map<string, Draft>} */
  #drafts = new Map();
  /** @type {Template | null} */
  #template = null;
  /** @type {string | null} */
  #machine = null;
  /** @type {{ state: number | null, text: string, skip: number }} */
  #filter = { state: null, text: "", skip: 0 };
  /** The names of states, by the name of their template, so that they outlast a reload. @type {Map<string, Set<string>>} */
  #breakpoints = new Map();
  #lastHit = "";

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  get hasUnsavedEdits() {
    return [...this.#drafts.values()].some((draft) => draft.isDirty);
  }

  async start() {
    for (;;) {
      await this.#look();
      await new Promise((resume) => setTimeout(resume, POLL));
    }
  }

  /** @returns {Scene} */
  scene() {
    const [chart, machine, census] = [
      this.#template?.chart ?? null,
      this.#sight?.machine ?? null,
      this.#sight?.census,
    ];
    const hint = this.#machine ? "That machine has stopped." : "Pick a machine from the list.";
    const panel =
      chart && machine
        ? machinePanel(chart, machine, [this.#orders(chart)])
        : [section("Machine", [el("p", { class: "quiet" }, hint)])];
    const controls = [
      this.#templates(),
      ...(chart && census ? [this.#states(chart, census), this.#machines(chart, census)] : []),
    ];
    return { running: chart, machine, counts: census?.counts ?? [], controls, time: this.#time(), panel };
  }

  #look = coalesced(async () => {
    try {
      do this.#sight = await this.#ask();
      while (await this.#follow(this.#sight));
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
      const breakpoints = [...this.#known.values()].flatMap(({ id, name, chart }) => {
        const states = [...(this.#breakpoints.get(name) ?? [])].map((it) =>
          chart.states.findIndex((state) => state.name === it),
        );
        return states
          .filter((state) => state > 0)
          .map((state) => /** @type {[string, number]} */ ([id, state]));
      });
      const sight = await call("look", {
        filter: template && { template: template.id, ...this.#filter },
        machine,
        breakpoints,
      });
      if (template === this.#template && machine === this.#machine) return sight;
    }
  }

  /**
   * Goes to a breakpoint, to the new version of a template, or to the first machine. Tells whether it did.
   * @param {Sight} sight
   */
  async #follow({ hit, tick, templates, census }) {
    const isNewHit = hit && this.#lastHit !== String([hit, tick]);
    this.#lastHit = String([hit, tick]);
    const named = (/** @type {string | undefined} */ name) => templates.findLast(([, it]) => it === name);
    const isThere = templates.some(([id]) => id === this.#template?.id);
    const next = isNewHit
      ? templates.find(([id]) => id === hit[0])
      : !isThere && (this.#template ? named(this.#template.name) : templates[0]);
    const first = this.#machine === null ? census?.rows[0] : undefined;
    if (next) await this.#show(next[0], next[1], isNewHit ? hit[1] : this.#machine);
    else if (first) this.#machine = first.id;
    return Boolean(next || first);
  }

  /**
   * @param {string} id
   * @param {string} name
   * @param {string | null} machine
   */
  async #show(id, name, machine) {
    const template = this.#known.get(id) ?? { id, name, chart: await call("chart", { name, template: id }) };
    const kept = this.#drafts.get(name);
    const draft = kept && !kept.locked ? kept : new Draft({ name, template: id }, this.#onChange);
    if (!draft.isDirty) await draft.open();
    if (template !== this.#template) this.#filter = { ...this.#filter, state: null, skip: 0 };
    this.#known.set(id, template);
    this.#drafts.set(name, draft);
    [this.#template, this.draft, this.#machine] = [template, draft, machine];
    if (this.#sight) this.#sight = { ...this.#sight, census: null, machine: null };
  }

  /** @param {Order} order */
  async #order(order) {
    const isTaken = await call("order", order);
    if (!isTaken) notify("No transition took that signal.", "quiet");
    await this.#look();
  }

  /** @param {Partial<{ state: number | null, text: string, skip: number }>} change */
  #narrow(change) {
    this.#filter = { ...this.#filter, skip: 0, ...change };
    return this.#look();
  }

  #templates() {
    const rows = (this.#sight?.templates ?? []).map(([id, name, machines]) => {
      const onclick = () => this.#show(id, name, null).then(this.#look);
      return line(name, machines.toLocaleString("en"), {
        "aria-pressed": id === this.#template?.id,
        onclick,
      });
    });
    return section(
      "Templates",
      rows.length > 0 ? rows : [el("p", { class: "quiet" }, "There are no machines.")],
      "templates",
    );
  }

  /**
   * @param {Chart} chart
   * @param {Census} census
   */
  #states(chart, { counts }) {
    const template = this.#template?.name ?? "";
    const stops = this.#breakpoints.get(template) ?? new Set();
    /** @type {(state: number) => number} */
    const depth = (state) => (state === 0 ? -1 : 1 + depth(chart.states[state]?.parent ?? 0));
    const rows = chart.states.map(({ name }, state) => {
      const [count, isChosen] = [counts[state] ?? 0, this.#filter.state === state];
      const toggle = () => {
        this.#breakpoints.set(template, stops.symmetricDifference(new Set([name])));
        return this.#look();
      };
      const title = `Break on entering ${name}`;
      const style = `--share: ${(100 * count) / (counts[0] || 1)}%; margin-left: ${10 * depth(state)}px`;
      const onclick = () => this.#narrow({ state: isChosen ? null : state });
      const stop = button("", toggle, {
        class: "stop",
        title,
        "aria-label": title,
        "aria-pressed": stops.has(name),
      });
      return el(
        "div",
        { class: "tally" },
        stop,
        line(name, count.toLocaleString("en"), { style, "aria-pressed": isChosen, onclick }),
      );
    });
    return section("States", rows.slice(1), "states");
  }

  /**
   * @param {Chart} chart
   * @param {Census} census
   */
  #machines(chart, { rows, matches }) {
    const { text, skip } = this.#filter;
    const oninput = (/** @type {HTMLInputElement} */ { value }) => this.#narrow({ text: value });
    const search = el("input", {
      type: "search",
      class: "spacer",
      placeholder: "Name or entity",
      value: text,
      oninput,
    });
    const lines = rows.map(({ id, title, leaves }) => {
      const onclick = () => {
        this.#machine = id;
        return this.#look();
      };
      return line(title, chart.states[leaves[0] ?? 0]?.name ?? "", {
        "aria-pressed": id === this.#machine,
        onclick,
      });
    });
    const pages = [
      button("Previous", () => this.#narrow({ skip: Math.max(0, skip - ROWS) }), { disabled: skip === 0 }),
      button("Next", () => this.#narrow({ skip: skip + ROWS }), { disabled: skip + ROWS >= matches }),
    ];
    const pager = el("span", { class: "joined", hidden: matches <= ROWS && skip === 0 }, pages);
    return section(counted(matches, "machine"), [
      el("div", { class: "row" }, search),
      el("div", { class: "machines" }, lines),
      pager,
    ]);
  }

  /** @param {Chart} chart */
  #orders(chart) {
    const target = { template: this.#template?.id ?? "", machine: this.#machine ?? "" };
    const heard = heardSignals(chart, this.#sight?.machine ?? null);
    const signals = publicSignals(chart).map(({ name: signal }) => {
      return button(signal, () => this.#order({ order: "emit", ...target, signal }), {
        class: heard.has(signal) ? "heard" : "",
      });
    });
    const cancel = button("Cancel machine", () => this.#order({ order: "cancel", ...target }), {
      class: "error",
    });
    return section("Send", [...signals, cancel], "wrap signals");
  }

  #time() {
    const { tick = 0, is_paused: isPaused = false, hit } = this.#sight ?? {};
    const buttons = [
      button(isPaused ? "Resume" : "Pause", () => this.#order({ order: isPaused ? "resume" : "pause" }), {
        "aria-pressed": isPaused,
      }),
      button("Step", () => this.#order({ order: "step" })),
    ];
    const entered = hit && this.#known.get(hit[0])?.chart.states[hit[2]]?.name;
    const note = this.#trouble || (entered ? `stopped on entering ${entered}` : "");
    return [
      el("span", { class: "joined" }, buttons),
      el("span", { class: `spacer ${this.#trouble ? "error" : "warning"}`, id: "halt" }, note),
      el("span", { class: "figure", id: "tick" }, `tick ${tick}`),
    ];
  }
}

/**
 * @param {string} label
 * @param {string} figure
 * @param {import("./dom.js").Attributes} attributes
 */
function line(label, figure, attributes) {
  const parts = [el("code", { class: "spacer" }, label), el("span", { class: "quiet figure" }, figure)];
  return el("button", { type: "button", class: "line", title: label, ...attributes }, parts);
}
