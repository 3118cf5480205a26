// A template with no game around it. The page keeps a script, and the server plays it from the start, so
// rewinding is playing less of it.

import { call, coalesced } from "./api.js";
import { button, el, prose, reasonOf, section, select } from "./dom.js";
import { Draft } from "./draft.js";
import { heardSignals, logLine, machinePanel, publicSignals } from "./machine.js";

/**
 * @import { Calls, Chart, Signal } from "./api.js"
 * @import { Scene } from "./main.js"
 */

/** In ticks a second. */
const SPEEDS = [2, 5, 20, 60];

/**
 * The same script, with each run of single ticks as one line.
 * @param {string[]} lines
 */
function shortened(lines) {
  /** @type {(string | number)[]} */
  const runs = [];
  for (const line of lines) {
    const last = runs.at(-1);
    if (line === "tick" && typeof last === "number") runs[runs.length - 1] = last + 1;
    else runs.push(line === "tick" ? 1 : line);
  }
  return runs.map((run) => (typeof run === "number" ? `tick ${run}` : run));
}

export class Sandbox {
  draft;
  #onChange;
  /** @type {string[]} */
  #script = [];
  /** How many of its lines have been played. */
  #cursor = 0;
  /** @type {{ chart: Chart | null, result: Calls["play"][1] | null, refusal: string }} */
  #played = { chart: null, result: null, refusal: "" };
  /** What is filled in for the fields of signals, by signal, field and type. @type {Map<string, string>} */
  #fields = new Map();
  #speed = 5;
  #timer = 0;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    this.draft = new Draft({ name: "" }, () => {
      if (this.draft.chart !== this.#played.chart) this.#play();
      onChange();
    });
  }

  start() {
    return this.draft.open();
  }

  /** @param {string[]} script */
  replay = (script) => {
    this.#stop();
    this.#script = [...script];
    return this.#seek(script.length);
  };

  /** @returns {Scene} */
  scene() {
    const { chart, result, refusal } = this.#played;
    const commands = result?.commands.map(([tick, command]) => logLine(tick, el("code", {}, command))) ?? [];
    const panel =
      chart && result
        ? [...machinePanel(chart, result.machine), section("Commands", commands.reverse(), "log commands")]
        : [section("State", [el("p", { class: "quiet" }, prose(refusal))])];
    const controls = chart ? this.#controls(chart) : [];
    return {
      running: chart,
      machine: result?.machine ?? null,
      counts: [],
      controls,
      time: this.#time(),
      panel,
    };
  }

  #play = coalesced(async () => {
    const { chart, charted, which } = this.draft;
    const of = which.text === undefined ? which : { ...which, text: charted };
    try {
      const result = await call("play", { of, script: shortened(this.#script.slice(0, this.#cursor)) });
      this.#played = { chart, result, refusal: "" };
    } catch (error) {
      this.#played = { chart, result: null, refusal: `It cannot run: ${reasonOf(error)}.` };
    }
    if (this.#played.result?.machine.status !== "running") this.#stop();
    this.#onChange();
  });

  /** @param {number} cursor */
  #seek(cursor) {
    this.#cursor = Math.max(0, Math.min(this.#script.length, cursor));
    return this.#play();
  }

  /**
   * What had been rewound is dropped.
   * @param {string} line
   */
  #add(line) {
    this.#script.splice(this.#cursor, Infinity, line);
    return this.#seek(Infinity);
  }

  #step() {
    return this.#cursor < this.#script.length ? this.#seek(this.#cursor + 1) : this.#add("tick");
  }

  #run() {
    this.#stop();
    this.#timer = window.setInterval(() => this.#step(), 1000 / this.#speed);
    this.#onChange();
  }

  #stop() {
    window.clearInterval(this.#timer);
    this.#timer = 0;
    this.#onChange();
  }

  /**
   * A button that sends a signal, and a control for each of its fields.
   * @param {Signal} signal
   * @param {boolean} isHeard
   */
  #sender({ name, fields }, isHeard) {
    const parts = fields.map(([field, type]) => {
      const key = JSON.stringify([name, field, type]);
      const value = () => this.#fields.get(key) || (type === "bool" ? "false" : "0");
      const oninput = (/** @type {HTMLInputElement} */ target) =>
        this.#fields.set(key, type === "bool" ? String(target.checked) : String(Number(target.value)));
      const control =
        type === "bool"
          ? el("input", { type: "checkbox", checked: value() === "true", oninput })
          : el("input", { type: "number", step: type === "int" ? "1" : "any", value: value(), oninput });
      return {
        entry: () => `${JSON.stringify(field)}: ${value()}`,
        row: el("label", { class: "row" }, el("code", { class: "spacer" }, field), control),
      };
    });
    const payload = () => (parts.length > 0 ? ` {${parts.map((it) => it.entry()).join(", ")}}` : "");
    const send = button(name, () => this.#add(`emit ${name}${payload()}`), { class: isHeard ? "heard" : "" });
    return parts.length > 0 ? el("div", { class: "card" }, send, ...parts.map((it) => it.row)) : send;
  }

  /** @param {Chart} chart */
  #controls(chart) {
    const answers = this.#script.slice(0, this.#cursor).filter((line) => line !== "tick");
    const heard = heardSignals(chart, this.#played.result?.machine ?? null);
    const signals = publicSignals(chart).map((signal) => this.#sender(signal, heard.has(signal.name)));
    const conditions = chart.conditions.map((text) => {
      const checked = answers.lastIndexOf(`set ${text}`) > answers.lastIndexOf(`unset ${text}`);
      const onchange = () => this.#add(`${checked ? "unset" : "set"} ${text}`);
      return el(
        "label",
        { class: "row" },
        el("input", { type: "checkbox", checked, onchange }),
        el("code", {}, text),
      );
    });
    /** @type {(text: string, make: (value: string | undefined, onchange: (target: HTMLInputElement) => unknown) => Node) => HTMLElement} */
    const setting = (text, make) => {
      const value = answers
        .findLast((line) => line.startsWith(`set ${text} = `))
        ?.split(" = ")
        .at(-1);
      const field = make(value, (target) => this.#add(`set ${text} = ${target.value || 0}`));
      return el("label", { class: "row" }, el("code", { class: "spacer" }, text), field);
    };
    /** @type {[string, string][]} */
    const outcomes = [
      ["success", "succeeds"],
      ["running", "runs"],
      ["failure", "fails"],
    ];
    const inputs = chart.inputs.map((text) =>
      setting(text, (value = "0", onchange) => el("input", { type: "number", step: "any", value, onchange })),
    );
    const actions = chart.actions.map((text) =>
      setting(text, (value = "success", onchange) =>
        select(outcomes, value, { "aria-label": text, onchange }),
      ),
    );
    return [
      section("Signals", signals, "wrap signals"),
      section("Conditions", conditions),
      section("Inputs", inputs),
      section("Actions and tasks", actions),
      section(
        "Machine",
        [button("Cancel", () => this.#add("cancel")), button("Start afresh", () => this.replay([]))],
        "wrap",
      ),
    ];
  }

  #time() {
    const [cursor, isPlaying] = [this.#cursor, this.#timer !== 0];
    const jump = (/** @type {number} */ to) => {
      this.#stop();
      return this.#seek(to);
    };
    const buttons = [
      button("Rewind", () => jump(0), { disabled: cursor === 0 }),
      button("Back", () => jump(cursor - 1), { disabled: cursor === 0 }),
      button(isPlaying ? "Pause" : "Play", () => (isPlaying ? this.#stop() : this.#run()), {
        "aria-pressed": isPlaying,
      }),
      button("Step", () => this.#step()),
    ];
    const setSpeed = (/** @type {HTMLInputElement} */ { value }) => {
      this.#speed = Number(value);
      if (isPlaying) this.#run();
    };
    const slider = { type: "range", "aria-label": "Time", max: this.#script.length, value: cursor };
    return [
      el("span", { class: "joined" }, buttons),
      select(
        SPEEDS.map((it) => [String(it), `${it}/s`]),
        String(this.#speed),
        { "aria-label": "Speed", onchange: setSpeed },
      ),
      el("input", { ...slider, oninput: ({ value }) => jump(Number(value)) }),
      el("span", { class: "figure", id: "tick" }, `tick ${this.#played.result?.tick ?? 0}`),
    ];
  }
}
