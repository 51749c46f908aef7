// The latest frames, and the face between two of them.

const MOST = 512; // frames kept while nothing is drawn, as in a hidden tab

export class Frames {
  #frames = [];

  /** One that is no later than some others takes their place. */
  add(frame) {
    while (this.#frames.at(-1)?.time >= frame.time) this.#frames.pop();
    if (this.#frames.push(frame) > MOST) this.#frames.shift();
  }

  /** The face at a time, or the nearest there is. Frames that are over by then are dropped. */
  at(time) {
    while (this.#frames[1]?.time <= time) this.#frames.shift();
    const [before, after] = this.#frames;
    if (!after || time <= before.time) return before;
    const share = (time - before.time) / (after.time - before.time);
    const between = (part) =>
      before[part].length === after[part].length
        ? before[part].map((value, index) => value + share * (after[part][index] - value))
        : after[part];
    return {
      time,
      weights: between("weights"),
      angles: between("angles"),
      landmarks: between("landmarks"),
    };
  }
}
