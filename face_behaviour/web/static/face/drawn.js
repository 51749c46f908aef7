// The drawn face, painted on a canvas from the description that the server gives.

import { interpreter } from "./drawn_shapes.js";

const FAINTEST = 0.004; // opacity below which a shape changes no pixel

/** Fills `element` with the face. It shows the resting face until `draw` is given a frame. */
export async function createDrawn(element, hello) {
  const drawing = await fetchDrawing();
  const shapesOf = interpreter(drawing, hello.layout);
  const canvas = document.createElement("canvas");
  canvas.className = "drawn";
  // With its size contained, the pixels that it is given cannot make the element grow.
  Object.assign(canvas.style, { display: "block", width: "100%", height: "100%", contain: "size" });
  element.append(canvas);
  const context = canvas.getContext("2d", { alpha: false });
  let shapes = shapesOf({
    weights: new Float32Array(hello.names.length),
    angles: new Float32Array(hello.angles.length),
    landmarks: drawing.rest.map((millimetres) => millimetres / 1000),
  });
  let box = canvas.getBoundingClientRect();

  function repaint() {
    const width = Math.round(box.width * devicePixelRatio);
    const height = Math.round(box.height * devicePixelRatio);
    if (!width || !height) return;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    paint(context, drawing, shapes);
  }

  const observer = new ResizeObserver(([entry]) => {
    box = entry.contentRect;
    repaint();
  });
  observer.observe(canvas);
  repaint();
  return {
    draw(frame) {
      shapes = shapesOf(frame);
      repaint();
    },
    destroy() {
      observer.disconnect();
      canvas.remove();
    },
  };
}

async function fetchDrawing() {
  const style = new URLSearchParams(location.search).get("style");
  const response = await fetch(`/api/looks${style ? `?${new URLSearchParams({ style })}` : ""}`);
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ?? `the server gave no drawing (${response.status})`);
}

function paint(context, { view, background }, shapes) {
  const { width, height } = context.canvas;
  const [left, top, across, down] = view;
  const scale = Math.min(width / across, height / down);
  context.resetTransform();
  context.globalAlpha = 1;
  context.fillStyle = background;
  context.fillRect(0, 0, width, height);
  context.translate(width / 2, height / 2);
  context.scale(scale, scale);
  context.translate(-left - across / 2, -top - down / 2);
  // Shapes in a row often share a clip, which costs more than a fill.
  let clip = null;
  context.save();
  for (const { outline, colour, opacity, within } of shapes) {
    if (opacity < FAINTEST) continue;
    if (within !== clip) {
      context.restore();
      context.save();
      if (within) context.clip(path(within));
      clip = within;
    }
    context.globalAlpha = opacity;
    context.fillStyle = colour;
    context.fill(path(outline));
  }
  context.restore();
}

function path(outline) {
  const result = new Path2D();
  for (let n = 0; n < outline.length; n += 2) result.lineTo(outline[n], outline[n + 1]);
  return result;
}
