// The interpreter, which runs the program of /api/looks on a frame, as outputs/drawing/shapes.py does.

import { OPERATIONS, READINGS } from "./drawn_operations.js";

const MILLIMETRES = 1000; // in a metre

/** Returns a function from a frame, whose landmarks have that layout, to its shapes. */
export function interpreter(drawing, layout) {
  const steps = drawing.steps.map(prepare);
  const move = layout === drawing.layout ? followLandmarks : actOutWeights;
  return (frame) => {
    const pose = { skin: [...drawing.skin], weights: frame.weights, angles: frame.angles };
    move(pose.skin, frame, drawing);
    const values = [];
    for (const step of steps) values.push(step(pose, values));
    return drawing.parts.map(({ name, colour, outline, opacity, within }) => ({
      name,
      colour,
      outline: values[outline],
      opacity: values[opacity],
      within: within === null ? null : values[within],
    }));
  };
}

function prepare([name, ...given]) {
  const [operate, read] = [OPERATIONS[name], READINGS[name]];
  if (operate) return (_, values) => operate(...given.map((n) => values[n]));
  if (read) return (pose) => read(pose, ...given);
  const constant = Array.isArray(given[0]) ? given[0].flat() : given[0];
  return () => constant;
}

function followLandmarks(skin, { landmarks }, { rest }) {
  for (let n = 0; n < rest.length; n++) skin[n] += landmarks[n] * MILLIMETRES - rest[n];
}

function actOutWeights(skin, { weights }, { pulls }) {
  for (const [shape, pull] of pulls.entries()) {
    for (let n = 0; n < pull.length; n++) skin[n] += weights[shape] * pull[n];
  }
}
