// A template with no game around it. The page keeps a script, and the server plays it from the start, so
// rewinding is playing less of it.

import { call, coalesced } from "./api.js";
import { button, el, prose, reasonOf, section, select } from "./dom.js";
import { Draft } from "./draft.js";
import { logLine, machinePanel } from "./machine.js";
import { numberInput, Signals } from "./signals.js";

/**
 * @import { Chart } from "./answers.js"
 * @import { Calls } from "./api.js"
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

/**
 * What a number field holds, as a script has it.
 * @param {string} value
 */
function plain(value) {
  return /^(true|false|-?\d+)$/.test(value) ? value : String(Number(value));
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
  #signals = new Signals((signal, fields) => {
    const entries = Object.entries(fields).map(([name, value]) => `${JSON.stringify(name)}: ${plain(value)}`);
    return this.#add(`emit ${signal}${entries.length > 0 ? ` {${entries.join(", ")}}` : ""}`);
  });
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

  get hasUnsavedEdits() {
    return this.draft.isDirty;
  }

  /**
   * @param {(chart: Chart) => number[]} selectedIn
   * @returns {Scene}
   */
  scene(selectedIn) {
    /** @type {(name: string, value: string) => unknown} */
    const setVariable = (name, value) => this.#add(`set ${name} = ${plain(value)}`);
    const { chart, result, refusal } = this.#played;
    const commands = result?.commands.map(([tick, command]) => logLine(tick, el("code", {}, command))) ?? [];
    const panel =
      chart && result
        ? [
            ...machinePanel(chart, result.machine, { setVariable, selected: selectedIn(chart) }),
            section("Commands", commands.reverse(), "log commands"),
          ]
        : [section("State", [el("p", { class: "quiet" }, prose(refusal))])];
    const controls = chart ? this.#controls(chart) : [];
    return {
      running: chart && { chart, which: this.draft.which },
      standing: [],
      machine: result?.machine ?? null,
      counts: [],
      controls,
      time: this.#time(),
      panel,
    };
  }

  #play = coalesced(async () => {
    const { chart, which: of } = this.draft;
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

  /** @param {Chart} chart */
  #controls(chart) {
    const answers = this.#script.slice(0, this.#cursor).filter((line) => line !== "tick");
    const signals = this.#signals.view(chart, this.#played.result?.machine ?? null);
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
    /** @type {(text: string, make: (value: string | undefined, set: (value: string) => unknown) => Node) => HTMLElement} */
    const setting = (text, make) => {
      const value = answers
        .findLast((line) => line.startsWith(`set ${text} = `))
        ?.split(" = ")
        .at(-1);
      const field = make(value, (it) => this.#add(`set ${text} = ${it || 0}`));
      return el("label", { class: "row" }, el("code", { class: "spacer" }, text), field);
    };
    /** @type {[string, string][]} */
    const outcomes = [
      ["success", "succeeds"],
      ["running", "runs"],
      ["failure", "fails"],
    ];
    const inputs = chart.inputs.map((text) =>
      setting(text, (value = "0", set) => numberInput("float", value, "onchange", set)),
    );
    const actions = chart.actions.map((text) =>
      setting(text, (value = "success", set) =>
        select(outcomes, value, { "aria-label": text, onchange: (it) => set(it.value) }),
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
