// The bars of the mood, and the joints between their limits.

import { colourOf } from "../colours.js";
import { el } from "../dom.js";

const AT_LIMIT = 0.005; // share of a joint's range

export function mountMood(element, link) {
  const gauges = new Gauges(element, colourOf);
  link.on("mood", ({ weights }) => gauges.show(weights, () => ({ min: 0, max: 1 })));
}

export function mountJoints(element, link) {
  const gauges = new Gauges(element);
  let limits = new Map();
  link.on("limits", ({ joints }) => {
    limits = new Map(Object.entries(joints));
  });
  link.on("joints", ({ positions }) => {
    gauges.show(positions, (name) => ({ min: -Math.PI, max: Math.PI, ...limits.get(name) }));
  });
}

class Gauges {
  #rows = new Map();

  constructor(element, colour = null) {
    Object.assign(this, { element, colour });
  }

  show(values, rangeOf) {
    const names = Object.keys(values);
    if (names.join() !== [...this.#rows.keys()].join()) this.#build(names);
    for (const [name, { track, figure }] of this.#rows) {
      const [value, { min, max }] = [values[name], rangeOf(name)];
      const share = Math.min(Math.max((value - min) / (max - min), 0), 1);
      track.style.setProperty("--share", share);
      // Many joints rest on a limit of 0, which is no news.
      track.classList.toggle(
        "at-limit",
        Math.abs(value) > 0.01 && Math.min(share, 1 - share) < AT_LIMIT,
      );
      Object.assign(track, { ariaValueMin: min, ariaValueMax: max, ariaValueNow: value });
      track.title = `from ${min.toFixed(2)} to ${max.toFixed(2)}`;
      figure.textContent = (Math.abs(value) < 0.005 ? 0 : value).toFixed(2);
    }
  }

  #build(names) {
    this.#rows.clear();
    this.element.replaceChildren();
    for (const name of names) {
      const track = el("div", { class: "track", role: "meter", "aria-label": name }, el("div"));
      const figure = el("span", { class: "figure" });
      if (this.colour) track.style.setProperty("--colour", this.colour(name));
      this.#rows.set(name, { track, figure });
      this.element.append(el("span", { title: name }, name), track, figure);
    }
  }
}
