// The shapes of the server's answers. It holds only types, and is not served.

/**
 * States, transitions and nodes go by their places in these lists. The first state is the template.
 * @typedef {object} Chart
 * @property {string | null} svg
 * @property {State[]} states
 * @property {Element[]} transitions
 * @property {Element[]} nodes
 * @property {Signal[]} signals
 * @property {string[]} conditions
 * @property {string[]} inputs
 * @property {string[]} actions
 * @property {Problem[]} problems
 * @property {Record<string, string>} files The texts of imported files.
 *
 * @typedef {(string | number)[]} Path
 * @typedef {{ path: Path | null, file: string | null, line: number | null }} Place
 * @typedef {{ state: number, label: string, place: Place }} Element
 * @typedef {"bool" | "int" | "float"} Type
 * @typedef {{ name: string, is_private: boolean, fields: [name: string, type: Type][] }} Signal
 *
 * @typedef {object} State
 * @property {string} name
 * @property {number} parent
 * @property {boolean} is_container
 * @property {boolean} can_fold
 * @property {string[]} tags
 * @property {string[]} lines
 * @property {Place} place
 * @property {[name: string, place: Place] | null} part
 *
 * @typedef {object} Problem
 * @property {"error" | "warning"} severity
 * @property {string} rule
 * @property {string} message
 * @property {string | null} help
 * @property {number[]} states
 * @property {[line: number, column: number] | null} place
 * @property {string[] | null} script
 */

/**
 * One key or item in a form.
 * @typedef {object} FieldBase
 * @property {Path} path
 * @property {string | null} help
 * @property {boolean} is_set
 * @property {{ key: string, label: string }[]} kinds
 * @property {string} kind
 *
 * @typedef {FieldBase & ({ control: "text" | "word", value: string, words: string[] }
 *   | { control: "flag", is_on: boolean }
 *   | { control: "group", fields: Field[], is_map: boolean }
 *   | { control: "list", items: Field[] }
 *   | { control: "part" | "absent" })} Field
 *
 * @typedef {{ file?: string, text?: string, version?: string, locked?: string, is_gone?: boolean }} File
 */

/**
 * @typedef {object} Detail
 * @property {string} title
 * @property {string} status
 * @property {[state: number, ticks: number][]} active
 * @property {number[][]} stack The paused states, newest first.
 * @property {{ state: number, name: string, ty: Type, value: string }[]} variables
 * @property {string[]} kept The oldest comes first.
 * @property {{ state: number, is_active: boolean, tick: number | null, root: Line }[]} trees
 * @property {WaitingTransition[]} ways
 * @property {FiredTransition[]} fired
 *
 * @typedef {object} FiredTransition
 * @property {number} tick
 * @property {number | null} transition
 * @property {number | null} target
 * @property {string} heading
 * @property {string} label
 * @property {Line | null} guard
 *
 * @typedef {object} Line
 * @property {string} text
 * @property {"passed" | "failed" | "running" | null} verdict
 * @property {string | null} figure
 * @property {string[]} remarks
 * @property {number | null} node
 * @property {boolean} is_old
 * @property {Line[]} parts
 *
 * @typedef {object} WaitingTransition
 * @property {number} transition
 * @property {string} heading
 * @property {string} label
 * @property {string} reason
 * @property {boolean} is_blocked
 * @property {string | null} signal
 * @property {[elapsed: number, wait: number] | null} delay
 * @property {{ key: string, tick: number | null, line: Line }[]} tests
 */

/**
 * @typedef {{ template: string, machine: string }} Key
 * @typedef {{ key: Key, title: string, leaves: string }} Row
 * @typedef {{ counts: number[], matches: number, rows: Row[] }} Census
 *
 * @typedef {object} Overview
 * @property {number} tick
 * @property {boolean} is_paused
 * @property {[machine: Key, state: number] | null} hit
 * @property {Record<string, string[]>} breakpoints The names of states, by that of their template.
 * @property {[id: string, name: string, machines: number][]} templates
 * @property {Census | null} census
 * @property {Detail | null} machine
 * @property {Row | null} owner
 * @property {Row[]} children
 * @property {number} child_count
 */

export {};
