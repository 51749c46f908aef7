// The mind map in SVG.

import { colourOf } from "../colours.js";
import { edges, keyOf } from "./graph.js";
import { arrange, route } from "./layout.js";

const LIT_MS = 3500;
const FONT = 15;
const SMALLEST_FONT = 10.5;
const MOST_SQUEEZE = 1.25; // times the room in its disc that a name may need before it is cut
const WIDEST_NAME = 150;

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `${FONT}px system-ui, sans-serif`;
const widthOf = (text) => ruler.measureText(text).width;

export class Drawing {
  nodes = new Map();
  world = shape("g");
  #edges = [];
  #weights = shape("g");
  #thread = shape("line", { class: "thread" });
  #lit = new Map();
  #mood = new Map();

  constructor(svg) {
    const size = { viewBox: "0 0 10 10", markerWidth: 12, markerHeight: 12, refX: 9, refY: 5 };
    const marker = { id: "arrow", orient: "auto", markerUnits: "userSpaceOnUse", ...size };
    svg.append(shape("marker", marker, shape("path", { d: "M0 0L10 5L0 10z" })), this.world);
  }

  draw({ map, problems }, outer) {
    const focused =
      this.world.contains(document.activeElement) && document.activeElement.dataset.key;
    const { nodes, rings } = arrange(map, outer);
    const troubles = (node) => problems.filter(({ kind, name }) => keyOf(kind, name) === node.key);
    this.nodes = new Map(
      nodes.map((node) => [node.key, { ...node, element: drawNode(node, troubles(node)) }]),
    );
    this.#edges = edges(map)
      .filter(({ from, to }) => this.nodes.has(from) && this.nodes.has(to))
      .map((edge) => ({
        ...edge,
        element: drawEdge(edge, this.nodes.get(edge.from), this.nodes.get(edge.to)),
      }));
    this.world.replaceChildren(
      ...rings.map((r) => shape("circle", { class: "ring", r })),
      ...[...this.#edges, ...this.nodes.values()].map(({ element }) => element),
      this.#weights,
    );
    this.nodes.get(focused)?.element.focus();
    this.#glow();
    this.showMood(this.#mood);
  }

  /** Marks a node, and writes the weights on its edges. */
  select(key) {
    for (const node of this.nodes.values()) {
      node.element.classList.toggle("selected", node.key === key);
      node.element.tabIndex = node.key === key ? 0 : -1;
    }
    const node = this.nodes.get(key);
    const near = this.#edges.filter(({ from, to }) => from === key || to === key);
    this.world.classList.toggle("picked", node.kind !== "character" && near.length > 0);
    for (const edge of this.#edges) edge.element.classList.toggle("near", near.includes(edge));
    const weighed =
      node.kind === "emotion" ? [] : near.filter(({ weight }) => weight !== undefined);
    this.#weights.replaceChildren(
      ...weighed.map(({ element, weight }) => {
        const { x, y } = element.getPointAtLength(element.getTotalLength() / 2);
        return shape("text", { class: "weight", x, y }, String(weight));
      }),
    );
  }

  /** Lights some nodes for a moment, and the edges between those that are lit. */
  light(keys, alone = false) {
    if (alone) this.#lit.clear();
    const turn = Symbol();
    for (const key of keys) this.#lit.set(key, turn);
    this.#glow();
    setTimeout(() => {
      for (const key of keys) if (this.#lit.get(key) === turn) this.#lit.delete(key);
      this.#glow();
    }, LIT_MS);
  }

  /** Fills each emotion's disc by its share of the mood. */
  showMood(mood) {
    this.#mood = mood;
    for (const { kind, name, radius, element } of this.nodes.values()) {
      if (kind !== "emotion") continue;
      element
        .querySelector(".level")
        .setAttribute("r", (radius * Math.sqrt(mood.get(name) ?? 0)).toFixed(1));
    }
  }

  /** The line that follows the pointer while a connection is drawn; with no key, its end. */
  pull(key, point, over) {
    for (const node of this.nodes.values())
      node.element.classList.toggle("target", node.key === over);
    const from = this.nodes.get(key);
    if (!from) return this.#thread.remove();
    for (const [name, value] of Object.entries({
      x1: from.x,
      y1: from.y,
      x2: point.x,
      y2: point.y,
    }))
      this.#thread.setAttribute(name, value);
    this.world.append(this.#thread);
  }

  #glow() {
    for (const { key, element } of this.nodes.values())
      element.classList.toggle("lit", this.#lit.has(key));
    for (const { from, to, element } of this.#edges)
      element.classList.toggle("lit", this.#lit.has(from) && this.#lit.has(to));
  }
}

function drawNode(node, problems) {
  const { kind, name, key, x, y, turn = 0 } = node;
  const label = `${kind} ${name}`;
  const element = shape("g", {
    class: `node ${kind}`,
    role: "button",
    "data-key": key,
    "aria-label": label,
    transform: `translate(${x} ${y}) rotate(${turn})`,
  });
  const { parts, corner } = node.radius ? disc(node) : pill(node);
  element.append(
    shape("title", {}, [name, ...problems.map(({ text }) => text)].join("\n")),
    ...parts,
  );
  if (kind === "emotion") element.style.setProperty("--colour", colourOf(name));
  if (problems.length) {
    const level = problems.some((problem) => problem.level === "error") ? "error" : "warning";
    const place = { class: `badge ${level}`, transform: `translate(${corner}) rotate(${-turn})` };
    element.append(
      shape(
        "g",
        place,
        shape("circle", { r: 10 }),
        shape("text", {}, level === "error" ? "×" : "!"),
      ),
    );
  }
  return element;
}

function disc({ name, radius }) {
  const room = 2 * radius - 10;
  const size = Math.max(SMALLEST_FONT, Math.min(FONT, (FONT * room) / widthOf(name)));
  const parts = ["halo", "shape", "level"].map((part) =>
    shape("circle", { class: part, r: part === "level" ? 0 : radius }),
  );
  const text = shortened(name, (room * MOST_SQUEEZE * FONT) / size);
  const squeezed = (widthOf(text) * size) / FONT > room + 1;
  const fit = squeezed ? { textLength: room, lengthAdjust: "spacingAndGlyphs" } : {};
  parts.push(shape("text", { "font-size": size, ...fit }, text));
  return { parts, corner: [radius * 0.72, -radius * 0.72] };
}

/** Its inner end is on the ring. */
function pill({ name, insight, side, height }) {
  const text = `${insight ? "★ " : ""}${shortened(name, WIDEST_NAME)}`;
  const width = Math.max(44, widthOf(text) + 16);
  const box = { x: side > 0 ? 0 : -width, y: -height / 2, width, height, rx: height / 2 };
  const parts = ["halo", "shape"].map((part) => shape("rect", { class: part, ...box }));
  parts.push(shape("text", { x: (side * width) / 2, "font-size": FONT }, text));
  return { parts, corner: [side * (width + 5), 0] };
}

function shortened(name, room) {
  if (widthOf(name) <= room) return name;
  const letters = [...name];
  while (widthOf(`${letters.join("")}…`) > room) letters.pop();
  return `${letters.join("")}…`;
}

function drawEdge({ emotion, weight }, from, to) {
  const chain = emotion === undefined;
  const element = shape("polyline", {
    class: `edge ${chain ? "chain" : weight === undefined ? "idle" : ""}`,
    points: route(from, to)
      .map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`)
      .join(" "),
    "stroke-width": chain ? 2 : 1 + 3.5 * Math.min(Math.max(weight ?? 0, 0), 1),
  });
  if (!chain) element.style.setProperty("--colour", colourOf(emotion));
  return element;
}

function shape(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
