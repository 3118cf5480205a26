// What the page adds to a picture: badges, the outcomes of nodes, tooltips and the handle for drawing.

/**
 * @import { Chart } from "./answers.js"
 *
 * @typedef {{ state: number, text: string, title: string, tone: "error" | "warning" | "count" }} Badge
 * @typedef {{ node: number, text: string, tone: string }} Outcome
 */

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * Where a state is drawn, if it is.
 * @param {Element} picture
 * @param {number | undefined} state
 */
export function boxOf(picture, state) {
  const box = picture.querySelector(`[data-state="${state}"] > rect`);
  return box instanceof SVGRectElement ? box.getBBox() : null;
}

/**
 * A count goes on the top right corner, and a problem on the top left.
 * @param {Element} picture
 * @param {Badge} badge
 */
export function badge(picture, { state, text, title, tone }) {
  const box = boxOf(picture, state);
  if (!box) return [];
  const x = box.x + (tone === "count" ? box.width - widthOf(text) / 2 + 6 : 2);
  return [
    shape(
      "g",
      { class: `badge ${tone}`, "data-on": state },
      shape("title", {}, title),
      ...plate(text, x, box.y, 16),
    ),
  ];
}

/**
 * It goes at the right of its state's box, or after its line if that is too long.
 * @param {Element} picture
 * @param {Outcome} outcome
 */
export function outcome(picture, { node, text, tone }) {
  const line = picture.querySelector(`[data-node="${node}"]`);
  const box = line?.parentElement?.querySelector("rect")?.getBBox();
  if (!(line instanceof SVGTextElement) || !box) return [];
  const { x, y, width, height } = line.getBBox();
  const left = Math.max(x + width + 4, box.x + box.width - 4 - widthOf(text));
  return [
    shape(
      "g",
      { class: `badge ${tone}`, "data-of": node },
      ...plate(text, left + widthOf(text) / 2, y + height / 2 + 1, 13),
    ),
  ];
}

/**
 * What a transition is drawn from.
 * @param {Element} picture
 * @param {number} state
 */
export function handle(picture, state) {
  const box = boxOf(picture, state);
  if (!box) return [];
  const title = shape("title", {}, "Drag to a state to add a transition");
  return [shape("circle", { class: "handle", cx: box.x + box.width, cy: box.y + box.height, r: 7 }, title)];
}

/**
 * Gives each text that may be cut a tooltip with all of it, and each arrow a wider line to click on.
 * @param {Element} picture
 * @param {Chart} chart
 */
export function annotate(picture, chart) {
  const texts = {
    state: chart.states.map(({ name, lines }) => [name, ...lines].join("\n")),
    transition: chart.transitions.map((it) => it.label),
    node: chart.nodes.map((it) => it.label),
  };
  for (const [kind, all] of Object.entries(texts)) {
    for (const element of picture.querySelectorAll(`[data-${kind}]`))
      element.append(shape("title", {}, all[Number(element.getAttribute(`data-${kind}`))] ?? ""));
  }
  for (const arrow of picture.querySelectorAll("[data-transition] > .arrow"))
    arrow.after(shape("path", { class: "reach", d: arrow.getAttribute("d") ?? "" }));
}

/** @param {string} text */
function widthOf(text) {
  return 8 + 6.7 * text.length;
}

/**
 * @param {string} text
 * @param {number} x The middle.
 * @param {number} y
 * @param {number} height
 */
function plate(text, x, y, height) {
  const width = widthOf(text);
  const ground = shape("rect", { x: x - width / 2, y: y - 1 - height / 2, width, height, rx: height / 2 });
  return [ground, shape("text", { x, y: y + 3 }, text)];
}
