// The steps of a drawing's program, as in outputs/drawing/operations.py.
// A value is a number, or points as a flat array of x and y.

const CAP = [1, 2, 3, 4, 5].map((n) => (n * Math.PI) / 6); // the angles round the end of a stroke

const points = (value) => (typeof value === "number" ? [value, value] : value);

/** Lets a function of numbers act on points too. A number or a single point is repeated. */
function each(act) {
  return (one, other = 0) => {
    if (typeof one === "number" && typeof other === "number") return act(one, other, 0);
    const a = points(one);
    const b = points(other);
    const result = new Array(Math.max(a.length, b.length));
    for (let n = 0; n < result.length; n++) {
      result[n] = act(a[a.length > 2 ? n : n & 1], b[b.length > 2 ? n : n & 1], n);
    }
    return result;
  };
}

const coordinate = (axis) => (p) =>
  p.length === 2 ? p[axis] : p.map((_, n) => p[(n & ~1) + axis]);
const interleave = each((x, y, n) => (n & 1 ? y : x));
const reverse = (p) => p.map((_, n) => p[p.length - 2 - (n & ~1) + (n & 1)]);

function weigh(matrix, knots) {
  const count = knots.length / 2;
  const result = [];
  for (let row = 0; row < matrix.length; row += count) {
    let x = 0;
    let y = 0;
    for (let n = 0; n < count; n++) {
      x += matrix[row + n] * knots[2 * n];
      y += matrix[row + n] * knots[2 * n + 1];
    }
    result.push(x, y);
  }
  return result;
}

function rotate(p, angle) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return p.map((value, n) => value * cos + (n & 1 ? p[n - 1] : -p[n + 1]) * sin);
}

function stroke(line, first, middle, last) {
  const end = line.length - 2;
  const along = [];
  for (let n = 0; n <= end; n += 2) {
    const [before, after, t] = [Math.max(n - 2, 0), Math.min(n + 2, end), n / end];
    const [x, y] = [line[after] - line[before], line[after + 1] - line[before + 1]];
    const width = first * (1 - t) * (1 - 2 * t) + middle * 4 * t * (1 - t) + last * t * (2 * t - 1);
    const scale = Math.max(width, 0) / 2 / Math.max(Math.hypot(x, y), 1e-9);
    along.push(x * scale, y * scale);
  }
  const outline = [];
  const add = (n, aside, ahead) =>
    outline.push(
      line[n] - along[n + 1] * aside + along[n] * ahead,
      line[n + 1] + along[n] * aside + along[n + 1] * ahead,
    );
  for (let n = 0; n <= end; n += 2) add(n, 1, 0);
  for (const angle of CAP) add(end, Math.cos(angle), Math.sin(angle));
  for (let n = end; n >= 0; n -= 2) add(n, -1, 0);
  for (const angle of CAP) add(0, -Math.cos(angle), -Math.sin(angle));
  return outline;
}

export const READINGS = {
  weight: ({ weights }, n) => weights[n],
  angle: ({ angles }, n) => angles[n],
  landmark: ({ skin }, n) => [skin[3 * n + 1], -skin[3 * n + 2]],
  span: ({ skin }, a, b) => Math.hypot(...[0, 1, 2].map((n) => skin[3 * a + n] - skin[3 * b + n])),
};

export const OPERATIONS = {
  add: each((a, b) => a + b),
  subtract: each((a, b) => a - b),
  multiply: each((a, b) => a * b),
  divide: each((a, b) => a / b),
  power: each((a, b) => Math.sign(a) * Math.abs(a) ** b),
  min: each((a, b) => Math.min(a, b)),
  max: each((a, b) => Math.max(a, b)),
  abs: each(Math.abs),
  sin: each(Math.sin),
  x: coordinate(0),
  y: coordinate(1),
  point: (x, y) => interleave(points(x), y),
  join: (...parts) => [].concat(...parts),
  slice: (p, start, end) => p.slice(2 * start, 2 * end),
  reverse,
  weigh,
  rotate,
  stroke,
};
