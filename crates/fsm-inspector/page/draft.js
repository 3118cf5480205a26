// A template's text while it is being edited: its chart, its history, and saving it.

import { call, coalesced } from "./api.js";

/** @import { Calls, Chart, Edit, Which } from "./api.js" */

/** Keys that are this many milliseconds apart are undone separately. */
const BURST = 1000;
const MOST_UNDONE = 500;

export class Draft {
  text = "";
  /** Why it cannot be edited, if so. */
  locked = "";
  /** @type {Chart | null} */
  chart = null;
  /** The text that the chart was made from. */
  charted = "";
  /** @type {string[]} */
  past = [];
  /** @type {string[]} */
  future = [];
  #source;
  #onChange;
  #saved = { text: "", version: "" };
  /**
   * Those that an attached game has yet to hear of, so that its machines keep their states.
   * @type {[string, string][]}
   */
  #renames = [];
  #lastKey = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * @param {Which} source
   * @param {() => void} onChange
   */
  constructor(source, onChange) {
    this.#source = source;
    this.#onChange = onChange;
  }

  get isDirty() {
    return this.text !== this.#saved.text;
  }

  /** @returns {Which} */
  get which() {
    return this.locked ? this.#source : { name: this.#source.name, text: this.text };
  }

  /** Reads the file. What was here before can be had back by undoing. */
  open() {
    return this.#inTurn(async () => this.#adopt(await call("open", this.#source)));
  }

  /** Takes up what another program has written, unless there are edits to lose. */
  follow() {
    return this.#inTurn(async () => {
      const file = this.locked ? null : await call("open", this.#source).catch(() => null);
      if (file && !this.isDirty) await this.#adopt(file);
    });
  }

  /** @param {string} text */
  type(text) {
    if (Date.now() - this.#lastKey > BURST) this.#remember(text);
    this.#lastKey = Date.now();
    return this.#become(text);
  }

  /** @param {Edit} edit */
  edit(edit) {
    return this.#inTurn(async () => {
      const before = this.text;
      const text = await call("edit", { name: this.#source.name, text: before, edit });
      if (this.text !== before) throw new Error("the text was changed meanwhile, so that edit was not made");
      const old = edit.kind === "rename" && this.chart?.states[edit.state]?.name;
      if (old) this.#renames.push([old, edit.name]);
      this.#remember(text);
      await this.#become(text);
    });
  }

  undo() {
    return this.#travel(this.past, this.future);
  }

  redo() {
    return this.#travel(this.future, this.past);
  }

  /** Gives the reason if an attached game would not take it. */
  save() {
    return this.#inTurn(async () => {
      const text = this.text;
      const { version, refusal } = await call("save", {
        name: this.#source.name,
        text,
        version: this.#saved.version,
        renames: this.#renames,
      });
      if (!refusal) this.#renames = [];
      this.#saved = { text, version };
      this.#onChange();
      return refusal;
    });
  }

  /**
   * A field that loses the focus to a button makes its edit just before that button does.
   * @template T
   * @param {() => Promise<T>} job
   */
  #inTurn(job) {
    const done = this.#queue.then(job, job);
    this.#queue = done;
    return done;
  }

  /**
   * @param {string[]} from
   * @param {string[]} to
   */
  #travel(from, to) {
    return this.#inTurn(async () => {
      const text = from.pop();
      if (text === undefined) return;
      to.push(this.text);
      this.#lastKey = 0;
      await this.#become(text);
    });
  }

  /** @param {Calls["open"][1]} file */
  #adopt({ text, version = "", locked = "" }) {
    [this.#saved, this.locked] = [{ text, version }, locked];
    if (this.chart) this.#remember(text);
    return this.#become(text);
  }

  /** @param {string} next */
  #remember(next) {
    if (next === this.text) return;
    this.past.push(this.text);
    this.past.splice(0, this.past.length - MOST_UNDONE);
    [this.future.length, this.#lastKey] = [0, 0];
  }

  /** @param {string} text */
  #become(text) {
    this.text = text;
    this.#onChange();
    return this.#check();
  }

  #check = coalesced(async () => {
    const text = this.text;
    if (this.chart && text === this.charted) return;
    [this.chart, this.charted] = [await call("chart", this.which), text];
    this.#onChange();
  });
}
