// Panning and zooming.

const MARGIN = 24;
const [SMALLEST, LEGIBLE, LARGEST_FIT, LARGEST] = [0.05, 0.75, 1.5, 4];

/**
 * Where the picture starts along one axis. It is centred if it fits, and otherwise only moves to bring a part into sight.
 * @param {number} offset Where it starts now.
 * @param {number} room
 * @param {number} length
 * @param {number} from Where the part starts in the picture.
 * @param {number} extent
 */
function place(offset, room, length, from, extent) {
  if (length <= room - MARGIN) return (room - length) / 2;
  const [start, end] = [offset + from, offset + from + extent];
  const fits = extent <= room - 2 * MARGIN;
  const isInSight = fits ? start >= 0 && end <= room : end > 2 * MARGIN && start < room - 2 * MARGIN;
  const wanted = isInSight ? offset : (room - extent) / 2 - from;
  return Math.min(MARGIN, Math.max(room - MARGIN - length, wanted));
}

/**
 * The least box around the first one, and around each other for as long as that fits.
 * @param {DOMRect[]} boxes
 * @param {number} width
 * @param {number} height
 */
function around([first = new DOMRect(), ...others], width, height) {
  return others.reduce((all, box) => {
    const [x, y] = [Math.min(all.x, box.x), Math.min(all.y, box.y)];
    const [right, bottom] = [
      Math.max(all.x + all.width, box.x + box.width),
      Math.max(all.y + all.height, box.y + box.height),
    ];
    return right - x <= width && bottom - y <= height ? new DOMRect(x, y, right - x, bottom - y) : all;
  }, first);
}

export class Viewport {
  #frame;
  #view = { x: 0, y: 0, scale: 1 };
  /**
   * How far it zooms out to keep the picture in sight. Once it is moved by hand, it stays where it is.
   * @type {number | null}
   */
  #leastScale = LEGIBLE;
  /** @type {DOMRect[]} */
  #watched = [];

  /** @param {HTMLElement} frame The element whose `svg` it moves. */
  constructor(frame) {
    this.#frame = frame;
    frame.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    new ResizeObserver(() => this.apply()).observe(frame);
  }

  /** Shows as much of the picture as can be read. */
  reset() {
    this.#leastScale = LEGIBLE;
    this.apply();
  }

  /** Shows all of the picture. */
  fit() {
    this.#leastScale = SMALLEST;
    this.apply();
  }

  /** @param {DOMRect[]} boxes What to keep in sight when not all of the picture is, the most important first. */
  watch(boxes) {
    if (boxes.length > 0) this.#watched = boxes;
    this.apply();
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.#move({ ...this.#view, x: this.#view.x + right, y: this.#view.y + down });
  }

  /** @param {number} factor */
  zoom(factor, left = this.#frame.clientWidth / 2, top = this.#frame.clientHeight / 2) {
    const { x, y, scale: before } = this.#view;
    const scale = Math.min(LARGEST, Math.max(SMALLEST, before * factor));
    this.#move({ x: left - ((left - x) * scale) / before, y: top - ((top - y) * scale) / before, scale });
  }

  /**
   * The point of the picture that a pointer is over.
   * @param {MouseEvent} event
   */
  pointOf({ clientX, clientY }) {
    const [{ left, top }, { x, y, scale }] = [this.#frame.getBoundingClientRect(), this.#view];
    return { x: (clientX - left - x) / scale, y: (clientY - top - y) / scale };
  }

  apply() {
    const svg = this.#frame.querySelector("svg");
    if (!svg) return;
    if (this.#leastScale !== null) {
      const [{ width, height }, { clientWidth, clientHeight }] = [svg.viewBox.baseVal, this.#frame];
      const room = Math.min((clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height);
      const scale = Math.max(this.#leastScale, Math.min(LARGEST_FIT, room));
      const box = around(
        this.#watched,
        (clientWidth - 2 * MARGIN) / scale,
        (clientHeight - 2 * MARGIN) / scale,
      );
      const view = this.#view;
      const x = place(view.x, clientWidth, width * scale, box.x * scale, box.width * scale);
      const y = place(view.y, clientHeight, height * scale, box.y * scale, box.height * scale);
      this.#view = { x, y, scale };
    }
    svg.style.transform = `translate(${this.#view.x}px, ${this.#view.y}px) scale(${this.#view.scale})`;
  }

  /** @param {{ x: number, y: number, scale: number }} view */
  #move(view) {
    [this.#view, this.#leastScale] = [view, null];
    this.apply();
  }

  /** @param {WheelEvent} event */
  #onWheel(event) {
    event.preventDefault();
    const { left, top } = this.#frame.getBoundingClientRect();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    this.zoom(Math.exp(-pixels / (event.ctrlKey ? 100 : 500)), event.clientX - left, event.clientY - top);
  }
}
