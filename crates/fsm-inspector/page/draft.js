// A template's text while it is being edited: its chart, its history, and its file.

import { call, coalesced } from "./api.js";
import { reasonOf } from "./dom.js";
import { startsWith } from "./selection.js";

/**
 * @import { Chart, File } from "./answers.js"
 * @import { Edit, Renames, Which } from "./api.js"
 *
 * `origin` counts the times that another program's version of the file had been taken up when the text was written.
 * `renames` are all that the form has made on the way to the text.
 * @typedef {{ text: string, origin: number, renames: Renames }} Revision
 *
 * What a field holds that the text does not yet.
 * @typedef {{ value: string, edit: Edit, layout: number, refusal: string }} Typed
 */

/** Keys that are this many milliseconds apart are undone separately. */
const BURST = 1000;
const MOST_UNDONE = 500;

/** The edits after which a path may lead somewhere else. The others change a value, or add one at the end. */
const SHIFTING = ["nest", "delete_state", "remove", "move", "switch"];

export class Draft {
  /** Why it cannot be edited, if so. */
  locked = "";
  /** @type {Chart | null} */
  chart = null;
  /** What the chart was made from. */
  charted = { text: "", layout: 0 };
  /** @type {Revision[]} */
  past = [];
  /** @type {Revision[]} */
  future = [];
  /** By the path of the field. @type {Map<string, Typed>} */
  typed = new Map();
  /** As it was last seen. @type {File} */
  disk = {};
  /** Why an attached game would not take the last version that it was offered. */
  refusal = "";
  #source;
  #onChange;
  /** @type {Revision} */
  #current = { text: "", origin: 0, renames: [] };
  #saved = { ...this.#current, version: "" };
  /** It counts the changes after which a path may lead somewhere else. */
  #layout = 0;
  /** The renames on the way to the version that an attached game runs. @type {Renames} */
  #heard = [];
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

  get name() {
    return this.#source.name;
  }

  get text() {
    return this.#current.text;
  }

  get isDirty() {
    return this.text !== this.#saved.text || this.typed.size > 0;
  }

  /** Whether saving would undo what another program has written. */
  get isInConflict() {
    const isBehind = this.disk.version !== this.#saved.version || this.#current.origin !== this.#saved.origin;
    return isBehind && this.isDirty && !this.disk.is_gone;
  }

  /** The template that the chart is of. @returns {Which} */
  get which() {
    return this.locked ? this.#source : { name: this.name, text: this.charted.text };
  }

  /** Reads the file. What was here before can be had back by undoing. */
  open() {
    return this.#inTurn(async () => {
      this.disk = await call("open", this.#source);
      if (this.disk.is_gone && this.chart) throw new Error(`\`${this.disk.file}\` is no longer there`);
      await this.#adopt();
    });
  }

  /** Looks at the file, and takes up what another program has written unless there are edits to lose. */
  follow() {
    return this.#inTurn(async () => {
      if (this.locked) return;
      this.disk = await call("open", this.#source).catch(() => this.disk);
      const isNew = !this.disk.is_gone && this.disk.version !== this.#saved.version;
      await (isNew && !this.isDirty ? this.#adopt() : this.#check());
      this.#onChange();
    });
  }

  /** @param {string} text */
  type(text) {
    if (Date.now() - this.#lastKey > BURST) this.#remember(text);
    this.#lastKey = Date.now();
    return this.#replace({ ...this.#current, text });
  }

  /**
   * Notes what is being typed in a field. Without anything, the field is as the text has it.
   * @param {string} field
   * @param {Omit<Typed, "refusal">} [typed]
   */
  stage(field, typed) {
    if (typed) this.typed.set(field, { ...typed, refusal: "" });
    else this.typed.delete(field);
    this.#onChange();
  }

  /** Puts all that is typed in fields into the text. A value that is refused stays in its field, and is thrown. */
  settle() {
    return this.#inTurn(() => this.#settle());
  }

  /**
   * @param {Edit} edit
   * @param {number} layout That of the chart which its path was taken from.
   */
  edit(edit, layout) {
    return this.#inTurn(async () => {
      const isGoing = (/** @type {Typed} */ it) =>
        ["remove", "delete_state"].includes(edit.kind) && startsWith(it.edit.path, edit.path);
      for (const [field, typed] of this.typed) if (isGoing(typed)) this.typed.delete(field);
      await this.#settle();
      await this.#make(edit, layout);
    });
  }

  undo() {
    return this.#travel(this.past, this.future);
  }

  redo() {
    return this.#travel(this.future, this.past);
  }

  /** Replaces the file as it was last seen. */
  save() {
    return this.#inTurn(async () => {
      const [name, { text, renames }] = [this.name, this.#current];
      const { version, refusal } = await call("save", {
        name,
        text,
        version: this.disk.version ?? null,
        renames: this.#unheard(renames),
      });
      this.#saved = { text, version, renames, origin: this.#saved.origin };
      this.#current = { ...this.#current, origin: this.#saved.origin };
      this.disk = { ...this.disk, text, version, is_gone: false };
      this.#answer(refusal ?? "");
    });
  }

  /** Offers an attached game the file. */
  reload() {
    const offer = () => call("reload", { name: this.name, renames: this.#unheard(this.#saved.renames) });
    return this.#inTurn(async () => this.#answer((await offer().catch(reasonOf)) ?? ""));
  }

  /**
   * What takes an attached game's machines from their states to those of a revision, which may lie before a rename.
   * @param {Renames} renames
   * @returns {Renames}
   */
  #unheard(renames) {
    const undone = this.#heard.filter((it) => !renames.includes(it)).reverse();
    return [
      ...undone.map(([old, name]) => /** @type {[string, string]} */ ([name, old])),
      ...renames.filter((it) => !this.#heard.includes(it)),
    ];
  }

  /** @param {string} refusal */
  #answer(refusal) {
    this.refusal = refusal;
    if (!refusal) this.#heard = this.#saved.renames;
    this.#onChange();
  }

  async #settle() {
    // What is begun meanwhile is not finished yet.
    for (const [field, typed] of [...this.typed]) {
      try {
        await this.#make(typed.edit, typed.layout);
        if (this.typed.get(field) === typed) this.typed.delete(field);
      } catch (error) {
        typed.refusal = reasonOf(error);
        throw new Error(
          `${typed.value.trim() ? `\`${typed.value}\`` : "That"} was refused: ${typed.refusal}. Change it, or press Esc in its field.`,
        );
      } finally {
        this.#onChange();
      }
    }
  }

  /**
   * @param {Edit} edit
   * @param {number} layout
   */
  async #make(edit, layout) {
    const [before, names] = [this.text, this.chart?.states.map((it) => it.name) ?? []];
    const text = await call("edit", { name: this.name, text: before, edit });
    if (this.text !== before || layout !== this.#layout) throw new Error("the text was changed meanwhile");
    if (SHIFTING.includes(edit.kind)) this.#layout++;
    this.#remember(text);
    await this.#become({ ...this.#current, text });
    for (const [id, old] of edit.kind === "rename" ? names.entries() : []) {
      const name = this.chart?.states[id]?.name ?? old;
      if (name !== old) this.#current.renames = [...this.#current.renames, [old, name]];
    }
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
   * @param {Revision[]} from
   * @param {Revision[]} to
   */
  #travel(from, to) {
    return this.#inTurn(async () => {
      const revision = this.typed.size > 0 ? this.#current : from.pop();
      if (!revision) return;
      if (revision !== this.#current) to.push(this.#current);
      this.#lastKey = 0;
      await this.#replace(revision);
    });
  }

  #adopt() {
    const { text = "", version = "", locked = "" } = this.disk;
    const origin = this.#saved.origin + Number(version !== this.#saved.version);
    const { renames } = this.#saved;
    [this.#saved, this.locked] = [{ text, version, origin, renames }, locked];
    if (this.chart) this.#remember(text);
    return this.#replace({ text, origin, renames });
  }

  /** @param {string} next */
  #remember(next) {
    if (next === this.text) return;
    this.past.push(this.#current);
    this.past.splice(0, this.past.length - MOST_UNDONE);
    [this.future.length, this.#lastKey] = [0, 0];
  }

  /**
   * For a change that did not come from the form.
   * @param {Revision} revision
   */
  #replace(revision) {
    this.typed.clear();
    this.#layout++;
    return this.#become(revision);
  }

  /** @param {Revision} revision */
  #become(revision) {
    this.#current = revision;
    this.#onChange();
    return this.#check();
  }

  #check = coalesced(async () => {
    const [{ name, text }, layout] = [this, this.#layout];
    if (!this.chart || text !== this.charted.text)
      this.chart = await call("chart", this.locked ? this.#source : { name, text });
    this.charted = { text, layout };
    this.#onChange();
  });
}
