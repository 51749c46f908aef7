// The interpreter, which runs the program of /api/looks on a frame, as outputs/drawing/shapes.py does.

import { OPERATIONS, READINGS } from "./drawn_operations.js";

const MILLIMETRES = 1000; // in a metre

/**
 * Returns a function from a frame, whose landmarks have that layout, to its shapes.
 * Each call writes over the outlines of the last, so that a frame leaves little garbage.
 */
export function interpreter(drawing, layout) {
  const pose = { skin: new Float64Array(drawing.skin.length), weights: null, angles: null };
  const values = drawing.sizes.map((size) => new Float64Array(size));
  const steps = [];
  for (const [number, [name, ...given]] of drawing.steps.entries()) {
    const out = values[number];
    if (name in OPERATIONS)
      steps.push(OPERATIONS[name].bind(null, out, ...given.map((n) => values[n])));
    else if (name in READINGS) steps.push(() => out.set(READINGS[name](pose, ...given)));
    else out.set(given.flat(2));
  }
  const move = layout === drawing.layout ? followLandmarks : actOutWeights;
  return (frame) => {
    Object.assign(pose, { weights: frame.weights, angles: frame.angles });
    pose.skin.set(drawing.skin);
    move(pose.skin, frame, drawing);
    for (const step of steps) step();
    return drawing.parts.map(({ name, colour, outline, opacity, within }) => ({
      name,
      colour,
      outline: values[outline],
      opacity: values[opacity][0],
      within: within === null ? null : values[within],
    }));
  };
}

function followLandmarks(skin, { landmarks }, { rest }) {
  for (let n = 0; n < rest.length; n++) skin[n] += landmarks[n] * MILLIMETRES - rest[n];
}

function actOutWeights(skin, { weights }, { pulls }) {
  for (const [shape, pull] of pulls.entries()) {
    for (let n = 0; n < pull.length; n++) skin[n] += weights[shape] * pull[n];
  }
}
