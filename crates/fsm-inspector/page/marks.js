// What to light in a picture, given what the machine is doing.

import { flattened, markOf, toneOf } from "./outline.js";
import { problemBadges } from "./problems.js";

/**
 * @import { Chart } from "./answers.js"
 * @import { Scene } from "./main.js"
 * @import { Marks } from "./picture.js"
 * @import { Badge } from "./pins.js"
 * @import { Selection } from "./selection.js"
 */

/**
 * `chart` may be a draft that has moved on from what is running. States are then found by name, and nothing else is lit.
 * @param {Chart} chart
 * @param {Scene} scene
 * @param {Selection} selection
 * @param {boolean} isEditing
 * @returns {Marks}
 */
export function marksOf(chart, { running, machine, counts }, selection, isEditing) {
  const ids = new Map(chart.states.map(({ name }, id) => [name, id]));
  const drawn = (/** @type {number} */ state) => {
    const id = ids.get(running?.chart.states[state]?.name ?? "");
    return id ? [id] : [];
  };
  const same = running?.chart.svg === chart.svg ? machine : null;
  const tallies = counts.flatMap((count, id) => {
    const text = count.toLocaleString("en");
    return drawn(count > 0 ? id : 0).map(
      (state) => /** @type {Badge} */ ({ state, text, title: text, tone: "count" }),
    );
  });
  const outcomes = (same?.trees ?? [])
    .flatMap(({ root }) => flattened(root))
    .flatMap((line) => {
      const text = [line.verdict && markOf(line), line.figure?.replace(/ ticks?/, "")]
        .filter(Boolean)
        .join(" ");
      return line.node === null || !text ? [] : [{ node: line.node, text, tone: toneOf(line) }];
    });
  // The state that was entered last comes first, and a child before its parent.
  const moved = same?.fired[0]?.target ?? 0;
  const isMoved = (/** @type {number} */ state) => Number(isWithin(chart, state, moved));
  const recent = (machine?.active ?? []).toSorted(
    ([a, inA], [b, inB]) => inA - inB || isMoved(b) - isMoved(a) || b - a,
  );
  const leaves = recent.filter(([state]) => !running?.chart.states[state]?.is_container);
  const state = selection.stateIn(chart);
  return {
    active: recent.flatMap(([it]) => drawn(it)),
    paused: machine?.stack.flat().flatMap(drawn) ?? [],
    fired:
      same?.fired.filter(({ tick }) => tick === same.fired[0]?.tick).flatMap((it) => it.transition ?? []) ??
      [],
    state,
    transitions: selection.transitionsIn(chart),
    watched: isEditing ? [state] : [...leaves, ...recent].flatMap(([it]) => drawn(it)),
    badges: [...problemBadges(chart.problems), ...tallies],
    outcomes,
    canDraw: isEditing && Boolean(chart.states[state]?.place.path),
  };
}

/**
 * @param {Chart} chart
 * @param {number} state
 * @param {number} outer
 * @returns {boolean}
 */
function isWithin(chart, state, outer) {
  return state === outer || (state !== 0 && isWithin(chart, chart.states[state]?.parent ?? 0, outer));
}
