// The chart's picture: lighting it, and picking things in it.

import { annotate, badge, boxOf, handle, outcome, shape } from "./pins.js";
import { Viewport } from "./viewport.js";

/**
 * @import { Chart } from "./answers.js"
 * @import { Badge, Outcome } from "./pins.js"
 *
 * @typedef {object} Marks
 * @property {number[]} active
 * @property {number[]} paused
 * @property {number[]} fired
 * @property {number} state The one that is selected.
 * @property {number[]} transitions Those that are selected.
 * @property {number[]} watched The states to keep in sight, the most important first.
 * @property {Badge[]} badges
 * @property {Outcome[]} outcomes
 * @property {boolean} canDraw Whether the selected state has a handle to draw a transition from.
 *
 * @typedef {object} Gestures
 * @property {(kind: "state" | "transition" | "node", id: number) => void} pick
 * @property {(from: number, to: number) => void} draw
 */

/** How far a pointer may slip in a click, in pixels. */
const SLIP = 4;

/**
 * @param {MouseEvent} event
 * @param {string} kind
 */
function idUnder({ clientX, clientY }, kind) {
  const groups = document.elementsFromPoint(clientX, clientY).map((it) => it.closest(`[data-${kind}]`));
  const id = groups.find(Boolean)?.getAttribute(`data-${kind}`);
  return id ? Number(id) : null;
}

export class Picture {
  viewport;
  #frame;
  #gestures;
  #source = "";
  #pins = shape("g", {});
  #pinned = "";
  #selected = 0;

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
   * Keeps the last picture, for want of a new one.
   * @param {number} selected A state of that picture.
   * @param {boolean} isBroken Whether none is coming until the text is mended.
   */
  dim(selected, isBroken) {
    this.#frame.classList.add("outdated");
    this.#frame.classList.toggle("broken", isBroken);
    this.#mark("selected", "state", [selected]);
    this.#pins.replaceChildren();
    this.#pinned = "";
  }

  /**
   * @param {string} source
   * @param {Chart} chart
   * @param {Marks} marks
   */
  show(source, chart, marks) {
    this.#frame.classList.remove("outdated", "broken");
    if (source !== this.#source) this.#load(source, chart);
    const nodes = (/** @type {string} */ tone) =>
      marks.outcomes.filter((it) => it.tone === tone).map((it) => it.node);
    this.#selected = marks.state;
    this.#mark("active", "state", marks.active);
    this.#mark("paused", "state", marks.paused);
    this.#mark("selected", "state", [marks.state]);
    this.#mark("selected", "transition", marks.transitions);
    this.#mark("fired", "transition", marks.fired);
    for (const tone of ["running", "passed", "failed"]) this.#mark(tone, "node", nodes(tone));
    this.#pin(marks);
    this.viewport.watch(marks.watched.flatMap((state) => boxOf(this.#frame, state) ?? []));
  }

  /**
   * @param {string} source
   * @param {Chart} chart
   */
  #load(source, chart) {
    const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
    svg.querySelector("title")?.remove();
    annotate(svg, chart);
    svg.append(this.#pins);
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

  /** @param {Marks} marks */
  #pin({ badges, outcomes, canDraw, state }) {
    const pinned = JSON.stringify([badges, outcomes, canDraw && state]);
    if (pinned === this.#pinned) return;
    this.#pinned = pinned;
    this.#pins.replaceChildren(
      ...outcomes.flatMap((it) => outcome(this.#frame, it)),
      ...badges.flatMap((it) => badge(this.#frame, it)),
      ...(canDraw ? handle(this.#frame, state) : []),
    );
  }

  /** @param {PointerEvent} down */
  #drag(down) {
    const [frame, from, start] = [this.#frame, this.#selected, this.viewport.pointOf(down)];
    const draws = down.target instanceof Element && down.target.matches(".handle");
    const thread = shape("path", { class: "thread" });
    const over = new AbortController();
    let [last, hasMoved] = [down, false];
    frame.setPointerCapture(down.pointerId);
    const onMove = (/** @type {PointerEvent} */ event) => {
      hasMoved ||= Math.hypot(event.x - down.x, event.y - down.y) > SLIP;
      if (!hasMoved) return;
      const { x, y } = this.viewport.pointOf(event);
      thread.setAttribute("d", `M${start.x} ${start.y}L${x} ${y}`);
      if (draws) this.#pins.after(thread);
      else this.viewport.pan(event.x - last.x, event.y - last.y);
      last = event;
    };
    const onUp = (/** @type {PointerEvent} */ event) => {
      const to = idUnder(event, "state");
      if (!hasMoved && !draws) this.#click(event);
      else if (hasMoved && draws && to !== null) this.#gestures.draw(from, to);
    };
    const onEnd = () => {
      over.abort();
      thread.remove();
    };
    frame.addEventListener("pointermove", onMove, { signal: over.signal });
    frame.addEventListener("pointerup", onUp, { signal: over.signal });
    frame.addEventListener("lostpointercapture", onEnd, { signal: over.signal });
  }

  /**
   * The background is the template itself.
   * @param {PointerEvent} event
   */
  #click(event) {
    const kind =
      /** @type {const} */ (["node", "transition"]).find((it) => idUnder(event, it) !== null) ?? "state";
    this.#gestures.pick(kind, idUnder(event, kind) ?? 0);
  }
}
