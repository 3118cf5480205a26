// The chart's picture: lighting it, pinning badges to it, and picking states in it.

import { Viewport } from "./viewport.js";

/**
 * @typedef {{ state: number, text: string, title: string, tone: "error" | "warning" | "count" }} Badge
 *
 * @typedef {object} Marks
 * @property {number[]} active
 * @property {number[]} running
 * @property {number[]} fired
 * @property {number[]} selected
 * @property {Badge[]} badges
 * @property {boolean} canDraw Whether dragging from the selected state draws a transition.
 *
 * @typedef {object} Gestures
 * @property {(state: number) => void} pick
 * @property {(from: number, to: number) => void} draw
 */

/** How far a pointer may slip in a click, in pixels. */
const SLIP = 4;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * The background is the template itself.
 * @param {MouseEvent} event
 */
function stateUnder({ clientX, clientY }) {
  const groups = document.elementsFromPoint(clientX, clientY).map((it) => it.closest("[data-state]"));
  return Number(groups.find(Boolean)?.getAttribute("data-state") ?? 0);
}

export class Picture {
  viewport;
  #frame;
  #gestures;
  #source = "";
  #badges = shape("g", {});
  #pinned = "";

  /**
   * @param {HTMLElement} frame
   * @param {Gestures} gestures
   */
  constructor(frame, gestures) {
    this.#frame = frame;
    this.#gestures = gestures;
    this.viewport = new Viewport(frame);
    frame.addEventListener("pointerdown", (event) => event.button === 0 && this.#drag(event));
  }

  /**
   * Without a picture the last one stays, dimmed.
   * @param {string | null} source
   * @param {Marks} marks
   */
  show(source, marks) {
    this.#frame.classList.toggle("outdated", source === null);
    this.#frame.classList.toggle("drawing", marks.canDraw && source !== null);
    if (source === null) return;
    if (source !== this.#source) this.#load(source);
    this.#mark("active", "state", marks.active);
    this.#mark("selected", "state", marks.selected);
    this.#mark("running", "node", marks.running);
    this.#mark("fired", "transition", marks.fired);
    if (this.#pinned !== JSON.stringify(marks.badges))
      this.#badges.replaceChildren(...marks.badges.flatMap((it) => this.#pin(it)));
    this.#pinned = JSON.stringify(marks.badges);
    const watched = this.#boxOf((marks.canDraw ? marks.selected : marks.active).at(-1));
    if (watched) this.viewport.watch(watched.getBBox());
  }

  /** @param {string} source */
  #load(source) {
    const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
    svg.querySelector("title")?.remove();
    svg.append(this.#badges);
    this.#frame.replaceChildren(svg);
    [this.#source, this.#pinned] = [source, ""];
    this.viewport.apply();
  }

  /**
   * @param {string} name A class.
   * @param {string} kind
   * @param {number[]} ids
   */
  #mark(name, kind, ids) {
    const wanted = new Set(ids.map(String));
    for (const element of this.#frame.querySelectorAll(`[data-${kind}]`)) {
      element.classList.toggle(name, wanted.has(element.getAttribute(`data-${kind}`) ?? ""));
    }
  }

  /** @param {number | undefined} state */
  #boxOf(state) {
    const box = this.#frame.querySelector(`[data-state="${state}"] > rect`);
    return box instanceof SVGRectElement ? box : null;
  }

  /**
   * A count goes on the top right corner, and a problem on the top left.
   * @param {Badge} badge
   */
  #pin({ state, text, title, tone }) {
    const box = this.#boxOf(state);
    if (!box) return [];
    const [width, y] = [9 + 7 * text.length, box.y.baseVal.value];
    const x = box.x.baseVal.value + (tone === "count" ? box.width.baseVal.value - width / 2 + 6 : 2);
    const plate = shape("rect", { x: x - width / 2, y: y - 9, width, height: 16, rx: 8 });
    const parts = [shape("title", {}, title), plate, shape("text", { x, y: y + 3 }, text)];
    return [shape("g", { class: `badge ${tone}`, "data-on": state }, ...parts)];
  }

  /** @param {PointerEvent} down */
  #drag(down) {
    const [frame, from, start] = [this.#frame, stateUnder(down), this.viewport.pointOf(down)];
    const draws =
      frame.matches(".drawing") && frame.querySelector(`.selected[data-state="${from}"]`) !== null;
    const thread = shape("path", { class: "thread" });
    const over = new AbortController();
    let [last, hasMoved] = [down, false];
    frame.setPointerCapture(down.pointerId);
    const onMove = (/** @type {PointerEvent} */ event) => {
      hasMoved ||= Math.hypot(event.x - down.x, event.y - down.y) > SLIP;
      if (!hasMoved) return;
      const { x, y } = this.viewport.pointOf(event);
      thread.setAttribute("d", `M${start.x} ${start.y}L${x} ${y}`);
      if (draws) this.#badges.after(thread);
      else this.viewport.pan(event.x - last.x, event.y - last.y);
      last = event;
    };
    const onUp = (/** @type {PointerEvent} */ event) => {
      if (!hasMoved) this.#gestures.pick(from);
      else if (draws && stateUnder(event) !== 0) this.#gestures.draw(from, stateUnder(event));
    };
    const onEnd = () => {
      over.abort();
      thread.remove();
    };
    frame.addEventListener("pointermove", onMove, { signal: over.signal });
    frame.addEventListener("pointerup", onUp, { signal: over.signal });
    frame.addEventListener("lostpointercapture", onEnd, { signal: over.signal });
  }
}
