// The server's one call, and what it takes.

/**
 * @import { Chart, Detail, Field, File, Key, Path, Overview } from "./answers.js"
 *
 * @typedef {{ name: string, template?: string, text?: string }} Which
 * @typedef {{ template: string, state: number | null, text: string, skip: number }} Filter
 * @typedef {[old: string, name: string][]} Renames
 *
 * @typedef {{ path: Path } & ({ kind: "add_state" | "rename", name: string }
 *   | { kind: "nest", parent: Path }
 *   | { kind: "add_transition", signal: string, to: string }
 *   | { kind: "set", value: string }
 *   | { kind: "move", to: number }
 *   | { kind: "switch", to: string }
 *   | { kind: "add" | "remove" | "delete_state" })} Edit
 *
 * @typedef {{ order: "pause" | "resume" | "step" }
 *   | { order: "break", template: string, state: string, is_set: boolean }
 *   | { order: "emit", machine: Key, signal: string, fields: Record<string, string> }
 *   | { order: "set", machine: Key, name: string, value: string }
 *   | { order: "cancel", machine: Key }} Order
 *
 * What each call takes, and what it gives.
 * @typedef {object} Calls
 * @property {[object, { mode: "file" | "game", title: string | null }]} start
 * @property {[Which, File]} open
 * @property {[Which, Chart]} chart
 * @property {[{ of: Which, states: string[] }, string | null]} fold
 * @property {[{ name: string, text: string, path: Path }, Field[] | null]} form
 * @property {[{ of: Which, script: string[] }, { tick: number, machine: Detail, commands: [number, string][] }]} play
 * @property {[{ name: string, text: string, edit: Edit }, string]} edit
 * @property {[{ name: string, text: string, version: string | null, renames: Renames },
 *   { version: string, refusal: string | null }]} save
 * @property {[{ name: string, text: string }, string]} save_copy
 * @property {[Which, boolean]} compare
 * @property {[{ name: string, renames: Renames }, null]} reload
 * @property {[{ filter: Filter | null, machine: Key | null }, Overview]} look
 * @property {[Order, boolean]} order
 */

/**
 * Throws the reason if the server refuses.
 * @template {keyof Calls} Name
 * @param {Name} name
 * @param {Calls[Name][0]} request
 * @returns {Promise<Calls[Name][1]>}
 */
export async function call(name, request) {
  const body = JSON.stringify({ call: name, ...request });
  const response = await fetch("api", { method: "POST", body }).catch(() => {
    throw new Error("the inspector has stopped");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * Makes a job run one at a time. Asking while it runs makes it run once more, afterwards.
 * @param {() => Promise<void>} job
 */
export function coalesced(job) {
  /** @type {Promise<void>} */
  let last = Promise.resolve();
  let isWaiting = false;
  const run = () => {
    isWaiting = false;
    return job();
  };
  return () => {
    if (!isWaiting) last = last.then(run, run);
    isWaiting = true;
    return last;
  };
}

/**
 * Runs a job again and again, with a rest between.
 * @param {number} rest In milliseconds.
 * @param {() => unknown} job
 */
export async function poll(rest, job) {
  for (;;) {
    await job();
    await new Promise((resume) => setTimeout(resume, rest));
  }
}
