// Panning and zooming.

const MARGIN = 24;
const [SMALLEST, LARGEST_FIT, LARGEST] = [0.05, 1.5, 4];

export class Viewport {
  #frame;
  #view = { x: 0, y: 0, scale: 1 };
  /** Whether it keeps the whole picture in sight, as it does until it is moved. */
  #follows = true;

  /** @param {HTMLElement} frame The element whose `svg` it moves. */
  constructor(frame) {
    this.#frame = frame;
    frame.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    new ResizeObserver(() => this.apply()).observe(frame);
  }

  fit() {
    this.#follows = true;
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
    if (this.#follows) {
      const [{ width, height }, { clientWidth, clientHeight }] = [svg.viewBox.baseVal, this.#frame];
      const room = Math.min((clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height);
      const scale = Math.max(SMALLEST, Math.min(LARGEST_FIT, room));
      this.#view = { x: (clientWidth - width * scale) / 2, y: (clientHeight - height * scale) / 2, scale };
    }
    svg.style.transform = `translate(${this.#view.x}px, ${this.#view.y}px) scale(${this.#view.scale})`;
  }

  /** @param {{ x: number, y: number, scale: number }} view */
  #move(view) {
    [this.#view, this.#follows] = [view, false];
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
