// Mouse and fingers on the map: a tap selects, a drag connects or pans, and a pinch zooms.

const TAP = 8; // pixels that a tap may slip
const MARGIN = 10;
const ZOOM = { least: 0.2, fitted: 1.4, most: 4 };

export class Viewport {
  #svg;
  #drawing;
  #view = { x: 0, y: 0, scale: 1 };
  #moved = false;
  #pointers = new Map();
  #press = null;

  /** `actions` has `select(key)`, where the background is no key, and `connect(from, to)`. */
  constructor(svg, drawing, actions) {
    [this.#svg, this.#drawing] = [svg, drawing];
    svg.addEventListener("pointerdown", (event) => this.#down(event));
    svg.addEventListener("pointermove", (event) => this.#move(event));
    for (const type of ["pointerup", "pointercancel"])
      svg.addEventListener(type, (event) => this.#up(event, actions));
    svg.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.04 : 0.0015)), this.#at(event));
      },
      { passive: false },
    );
    new ResizeObserver(() => this.refit()).observe(svg.parentElement);
  }

  fit() {
    const box = this.#drawing.world.getBBox();
    const { width, height } = this.#svg.getBoundingClientRect();
    const scale = Math.min(
      ZOOM.fitted,
      width / (box.width + 2 * MARGIN),
      height / (box.height + 2 * MARGIN),
    );
    this.#set(
      width / 2 - scale * (box.x + box.width / 2),
      height / 2 - scale * (box.y + box.height / 2),
      scale,
    );
    this.#moved = false;
  }

  /** Fits, unless the user has chosen a view. */
  refit() {
    if (!this.#moved) this.fit();
  }

  zoom(factor, about = this.#middle()) {
    const { x, y, scale } = this.#view;
    const by = Math.min(ZOOM.most, Math.max(ZOOM.least, scale * factor)) / scale;
    this.#set(about.x + (x - about.x) * by, about.y + (y - about.y) * by, scale * by);
  }

  /** Pans to a node that is out of sight. */
  reveal(node) {
    const { x, y, scale } = this.#view;
    const middle = this.#middle();
    const [dx, dy] = [x + node.x * scale - middle.x, y + node.y * scale - middle.y];
    if (Math.abs(dx) > middle.x || Math.abs(dy) > middle.y) this.#set(x - dx, y - dy, scale);
  }

  #down(event) {
    if (event.button) return;
    this.#svg.setPointerCapture(event.pointerId);
    const start = this.#at(event);
    this.#pointers.set(event.pointerId, start);
    this.#press = this.#pointers.size === 1 ? { key: keyUnder(event), start } : null;
    this.#drawing.pull();
  }

  #move(event) {
    const [last, now] = [this.#pointers.get(event.pointerId), this.#at(event)];
    if (!last) return;
    const press = this.#press;
    if (press && !press.dragged && distance(now, press.start) < TAP) return;
    if (press) press.dragged = true;
    this.#pointers.set(event.pointerId, now);
    const { x, y, scale } = this.#view;
    const other = [...this.#pointers.values()].find((point) => point !== now);
    if (other) this.zoom(distance(now, other) / (distance(last, other) || 1), other);
    else if (press?.key)
      this.#drawing.pull(
        press.key,
        { x: (now.x - x) / scale, y: (now.y - y) / scale },
        keyUnder(event),
      );
    else this.#set(x + now.x - last.x, y + now.y - last.y, scale);
  }

  #up(event, actions) {
    const [press, key] = [this.#press, keyUnder(event)];
    this.#pointers.delete(event.pointerId);
    this.#press = null;
    this.#drawing.pull();
    if (!press || event.type === "pointercancel") return;
    if (!press.dragged || (key && key === press.key)) actions.select(press.key);
    else if (press.key && key) actions.connect(press.key, key);
  }

  #set(x, y, scale) {
    this.#view = { x, y, scale };
    this.#moved = true;
    this.#drawing.world.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  }

  #at({ clientX, clientY }) {
    const { left, top } = this.#svg.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  #middle() {
    const { width, height } = this.#svg.getBoundingClientRect();
    return { x: width / 2, y: height / 2 };
  }
}

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

const keyUnder = ({ clientX, clientY }) =>
  document.elementFromPoint(clientX, clientY)?.closest(".node")?.dataset.key;
