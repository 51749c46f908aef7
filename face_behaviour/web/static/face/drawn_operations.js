// The steps of a drawing's program, as in outputs/drawing/operations.py.
// A value is a Float64Array: one number, or the x and y of each point. Each step fills its `out`.
// The loops are written out, since one shared loop that calls a function is many times slower.

const CAP = [1, 2, 3, 4, 5].map((n) => (n * Math.PI) / 6); // the angles round the end of a stroke

/** A mask for an index, which repeats a number or a single point. */
const mask = (value) => (value.length > 2 ? -1 : value.length - 1);

const paired = (fill) => (out, a, b) => fill(out, a, b, mask(a), mask(b));

function weigh(out, matrix, knots) {
  for (let n = 0, cell = 0; n < out.length; n += 2) {
    let x = 0;
    let y = 0;
    for (let knot = 0; knot < knots.length; knot += 2, cell++) {
      x += matrix[cell] * knots[knot];
      y += matrix[cell] * knots[knot + 1];
    }
    out[n] = x;
    out[n + 1] = y;
  }
}

function rotate(out, p, angle) {
  const cos = Math.cos(angle[0]);
  const sin = Math.sin(angle[0]);
  for (let n = 0; n < out.length; n += 2) {
    out[n] = p[n] * cos - p[n + 1] * sin;
    out[n + 1] = p[n + 1] * cos + p[n] * sin;
  }
}

/** Along one side of the line, round its end, back along the other side, and round its start. */
function stroke(out, line, [first], [middle], [last]) {
  const end = line.length - 2;
  const back = 2 * line.length + 2 * CAP.length;
  for (let n = 0; n <= end; n += 2) {
    const before = Math.max(n - 2, 0);
    const after = Math.min(n + 2, end);
    const t = n / end;
    const x = line[after] - line[before];
    const y = line[after + 1] - line[before + 1];
    const width = first * (1 - t) * (1 - 2 * t) + middle * 4 * t * (1 - t) + last * t * (2 * t - 1);
    const scale = Math.max(width, 0) / 2 / Math.max(Math.sqrt(x * x + y * y), 1e-9);
    out[n] = line[n] - y * scale;
    out[n + 1] = line[n + 1] + x * scale;
    out[back - n - 2] = line[n] + y * scale;
    out[back - n - 1] = line[n + 1] - x * scale;
  }
  cap(out, end, line[end], line[end + 1]);
  cap(out, back - 2, line[0], line[1]);
}

/** Swings the point at `from` half way round (x, y), into the places after it. */
function cap(out, from, x, y) {
  const across = out[from] - x;
  const down = out[from + 1] - y;
  for (let n = 0; n < CAP.length; n++) {
    out[from + 2 * n + 2] = x + across * Math.cos(CAP[n]) + down * Math.sin(CAP[n]);
    out[from + 2 * n + 3] = y + down * Math.cos(CAP[n]) - across * Math.sin(CAP[n]);
  }
}

export const READINGS = {
  weight: ({ weights }, n) => [weights[n]],
  angle: ({ angles }, n) => [angles[n]],
  landmark: ({ skin }, n) => [skin[3 * n + 1], -skin[3 * n + 2]],
  span: ({ skin }, a, b) => [
    Math.hypot(...[0, 1, 2].map((n) => skin[3 * a + n] - skin[3 * b + n])),
  ],
};

export const OPERATIONS = {
  add: paired((out, a, b, i, j) => {
    for (let n = 0; n < out.length; n++) out[n] = a[n & i] + b[n & j];
  }),
  subtract: paired((out, a, b, i, j) => {
    for (let n = 0; n < out.length; n++) out[n] = a[n & i] - b[n & j];
  }),
  multiply: paired((out, a, b, i, j) => {
    for (let n = 0; n < out.length; n++) out[n] = a[n & i] * b[n & j];
  }),
  divide: paired((out, a, b, i, j) => {
    for (let n = 0; n < out.length; n++) out[n] = a[n & i] / b[n & j];
  }),
  power: paired((out, a, b, i, j) => {
    for (let n = 0; n < out.length; n++)
      out[n] = Math.sign(a[n & i]) * Math.abs(a[n & i]) ** b[n & j];
  }),
  min: paired((out, a, b, i, j) => {
    for (let n = 0; n < out.length; n++) out[n] = Math.min(a[n & i], b[n & j]);
  }),
  max: paired((out, a, b, i, j) => {
    for (let n = 0; n < out.length; n++) out[n] = Math.max(a[n & i], b[n & j]);
  }),
  point: paired((out, a, b, i, j) => {
    for (let n = 0; n < out.length; n++) out[n] = n & 1 ? b[n & j] : a[n & i];
  }),
  abs(out, a) {
    for (let n = 0; n < out.length; n++) out[n] = Math.abs(a[n]);
  },
  sin(out, a) {
    for (let n = 0; n < out.length; n++) out[n] = Math.sin(a[n]);
  },
  x(out, a) {
    for (let n = 0; n < out.length; n++) out[n] = a[n & ~1];
  },
  y(out, a) {
    for (let n = 0; n < out.length; n++) out[n] = a[n | 1];
  },
  reverse(out, a) {
    for (let n = 0; n < out.length; n++) out[n] = a[(a.length - 1 - n) ^ 1];
  },
  join(out, ...parts) {
    let start = 0;
    for (const part of parts) {
      out.set(part, start);
      start += part.length;
    }
  },
  slice: (out, a, start, end) => out.set(a.subarray(2 * start[0], 2 * end[0])),
  weigh,
  rotate,
  stroke,
};
