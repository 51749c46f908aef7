// Where the nodes go. Angles run clockwise from the top, and lengths are pixels at full size.

import { CENTRE, keyOf } from "./graph.js";

export const MOST_LEVEL = 26; // outer nodes whose names can all lie level; more stand as spokes

const TURN = 2 * Math.PI;
const DISC = 40; // an emotion's radius
const POINTS = 48; // along an edge
const SPOKE = 26; // room along the ring for a spoke
const ROW = 38; // and for a level name

/** The nodes with their places, and the radii of the two rings. */
export function arrange(map, outer) {
  const groups = [...map.emotions, undefined].map((emotion) =>
    outer.filter((node) => node.emotions[0] === emotion),
  );
  const { angles, placed, rings } = (outer.length > MOST_LEVEL ? spokes : rows)(groups);
  const emotions = map.emotions.map((name, index) => ({
    kind: "emotion",
    name,
    key: keyOf("emotion", name),
    radius: DISC,
    ...polar(rings[0], angles[index]),
  }));
  const centre = { kind: "character", name: map.name, key: CENTRE, radius: DISC + 6, x: 0, y: 0 };
  return { nodes: [centre, ...emotions, ...placed], rings };
}

/** An edge's points. It runs between the rings, as one behind a node would seem to end there. */
export function route(from, to) {
  if (from.kind === "character") return [from, to];
  const [start, end] = [from, to].map(({ x, y, radius = 0 }) => ({
    angle: Math.atan2(x, -y),
    reach: Math.hypot(x, y) + radius,
  }));
  const sweep = ((end.angle - start.angle + 1.5 * TURN) % TURN) - TURN / 2;
  const lane = from.kind === to.kind ? start.reach - 24 : (start.reach + end.reach) / 2;
  const haste = 1 + 3 * Math.abs(sweep) + (from.kind === to.kind ? 2 : 0); // of joining the lane
  return Array.from({ length: POINTS + 1 }, (_, index) => {
    const t = index / POINTS;
    const reach = lane + (start.reach - lane) * (1 - t) ** haste + (end.reach - lane) * t ** haste;
    return polar(reach, start.angle + sweep * t * t * (3 - 2 * t));
  });
}

/** Each emotion has a sector as wide as its nodes need. Those with no emotion come last. */
function spokes(groups) {
  const count = groups.length - 1;
  const slots = groups.reduce((sum, group) => sum + group.length + 1, 0);
  const inner = Math.max(150, innerRadius(count));
  const radius = Math.max(inner + 95, (slots * SPOKE) / TURN);
  const [middles, placed] = [[], []];
  let slot = 0;
  for (const group of groups) {
    middles.push(((slot + group.length / 2) / slots) * TURN);
    for (const node of group) {
      const angle = ((slot++ + 0.5) / slots) * TURN;
      const side = angle < Math.PI ? 1 : -1;
      const turn = (angle * 180) / Math.PI - 90 * side;
      placed.push({ ...node, ...polar(radius, angle), side, turn, height: SPOKE - 3 });
    }
    slot += 1;
  }
  const gap = (2 * DISC + 8) / inner;
  const angles = spread(middles.slice(0, count), gap, gap / 2, TURN - gap / 2);
  return { angles, placed, rings: [inner, radius] };
}

/** The emotions are evenly spaced, and each outer node takes a free row near its own. */
function rows(groups) {
  const count = groups.length - 1;
  const angles = groups.map((_, index) => (index < count ? ((index + 0.5) / count) * TURN : TURN));
  const nodes = groups.flat();
  const inner = innerRadius(count);
  const perSide = Math.max(Math.ceil(nodes.length / 2), Math.round((2 * (inner + 80)) / ROW));
  const radius = Math.max((perSide * ROW) / 2, inner + 88);
  const slotAt = (angle) => {
    const down = ((1 - Math.cos(angle)) / 2) * perSide;
    return (angle <= Math.PI ? down : 2 * perSide - down) - 0.5;
  };
  const wanted = groups.flatMap((group, index) => group.map(() => slotAt(angles[index])));
  const placed = spread(wanted, 1, 0, 2 * perSide - 1).map((place, index) => {
    const slot = Math.round(place + 1e-6);
    const side = slot < perSide ? 1 : -1;
    const y = ((side > 0 ? slot : 2 * perSide - 1 - slot) + 0.5 - perSide / 2) * ROW;
    return {
      ...nodes[index],
      x: side * Math.sqrt(radius ** 2 - y ** 2),
      y,
      side,
      turn: 0,
      height: ROW - 7,
    };
  });
  return { angles, placed, rings: [inner, radius] };
}

const innerRadius = (count) => Math.max(130, (count * (2 * DISC + 9)) / TURN);

const polar = (radius, angle) => ({ x: radius * Math.sin(angle), y: -radius * Math.cos(angle) });

/** The nearest places to some rising ones that are `gap` apart, by pooling those that collide. */
function spread(wanted, gap, low, high) {
  const pools = [];
  wanted.forEach((place, index) => {
    const pool = { sum: place - index * gap, size: 1 };
    while (pools.length && pools.at(-1).sum / pools.at(-1).size > pool.sum / pool.size) {
      const { sum, size } = pools.pop();
      pool.sum += sum;
      pool.size += size;
    }
    pools.push(pool);
  });
  const latest = high - (wanted.length - 1) * gap;
  return pools
    .flatMap(({ sum, size }) => Array(size).fill(Math.max(low, Math.min(sum / size, latest))))
    .map((start, index) => start + index * gap);
}
