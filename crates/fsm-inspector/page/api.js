// The server's one call, and the shapes of its answers.

/**
 * States, transitions and nodes go by their places in these lists. The first state is the template.
 * @typedef {object} Chart
 * @property {string | null} svg
 * @property {State[]} states
 * @property {Transition[]} transitions
 * @property {{ state: number, depth: number, label: string }[]} nodes
 * @property {Signal[]} signals
 * @property {string[]} conditions
 * @property {string[]} inputs
 * @property {string[]} actions
 * @property {Problem[]} problems
 *
 * @typedef {object} Signal
 * @property {string} name
 * @property {boolean} is_private
 * @property {[name: string, type: "bool" | "int" | "float"][]} fields
 *
 * @typedef {Record<string, string>} Fields
 *
 * @typedef {object} State
 * @property {string} name
 * @property {number} parent
 * @property {boolean} is_container
 * @property {string[]} tags
 * @property {number | null} line
 * @property {Fields} fields
 * @property {Fields[]} transitions As they are listed.
 * @property {number[]} tried The ids of its transitions, in order.
 *
 * @typedef {object} Transition
 * @property {number} source
 * @property {string} label
 * @property {string} goal
 * @property {"signal" | "delay" | "becomes" | "done" | "always" | "behavior" | "tick"} trigger
 * @property {string | null} signal
 * @property {number | null} wait
 * @property {boolean} is_guarded
 * @property {number} tried_as
 *
 * @typedef {object} Problem
 * @property {"error" | "warning"} severity
 * @property {string} rule
 * @property {string} message
 * @property {string | null} help
 * @property {number[]} states
 * @property {[line: number, column: number] | null} place
 * @property {string[] | null} script
 *
 * @typedef {object} Detail
 * @property {string} title
 * @property {string} status
 * @property {[state: number, ticks: number][]} active
 * @property {number[]} running
 * @property {{ state: number, name: string, value: string }[]} variables
 * @property {string[]} kept The oldest comes first.
 * @property {Way[]} ways
 * @property {{ tick: number, transition: number, from: number, to: number | null }[]} fired
 *
 * @typedef {object} Way
 * @property {number} transition
 * @property {number | null} elapsed
 * @property {number | null} wait
 * @property {boolean} is_spent
 * @property {boolean | null} sample
 * @property {[passed: boolean, tick: number] | null} guard
 *
 * @typedef {object} Census
 * @property {number[]} counts
 * @property {number} matches
 * @property {{ id: string, title: string, leaves: number[] }[]} rows
 *
 * @typedef {object} Sight
 * @property {number} tick
 * @property {boolean} is_paused
 * @property {[template: string, machine: string, state: number] | null} hit
 * @property {[id: string, name: string, machines: number][]} templates
 * @property {Census | null} census
 * @property {Detail | null} machine
 *
 * @typedef {{ name: string, template?: string, text?: string }} Which
 * @typedef {{ template: string, state: number | null, text: string, skip: number }} Filter
 *
 * @typedef {{ kind: "add_state", parent: number, name: string }
 *   | { kind: "rename", state: number, name: string }
 *   | { kind: "nest", state: number, parent: number }
 *   | { kind: "delete_state", state: number }
 *   | { kind: "add_transition", state: number, to: number, signal: string }
 *   | { kind: "move_transition", state: number, item: number, to: number }
 *   | { kind: "delete_transition", state: number, item: number }
 *   | { kind: "set_trigger", state: number, item: number, key: string, value: string }
 *   | { kind: "set", state: number, item?: number, key: string, value: string }} Edit
 *
 * @typedef {{ order: "pause" | "resume" | "step" }
 *   | { order: "emit", template: string, machine: string, signal: string }
 *   | { order: "cancel", template: string, machine: string }} Order
 *
 * What each call takes, and what it gives.
 * @typedef {object} Calls
 * @property {[object, { mode: "file" | "game", title: string | null }]} start
 * @property {[Which, { text: string, version?: string, locked?: string }]} open
 * @property {[Which, Chart]} chart
 * @property {[{ of: Which, script: string[] }, { tick: number, machine: Detail, commands: [number, string][] }]} play
 * @property {[{ name: string, text: string, edit: Edit }, string]} edit
 * @property {[{ name: string, text: string, version: string, renames: [string, string][] },
 *   { version: string, refusal?: string | null }]} save
 * @property {[{ filter: Filter | null, machine: string | null, breakpoints: [string, number][] }, Sight]} look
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
