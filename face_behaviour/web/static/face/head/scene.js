// A user's glTF or VRM head, lit and framed as a portrait.

import { el } from "../../dom.js";
import {
  DirectionalLight,
  GLTFLoader,
  HemisphereLight,
  NeutralToneMapping,
  PerspectiveCamera,
  Scene,
  Vector3,
  WebGLRenderer,
} from "../../vendor/three.js";
import { createRig } from "./rig.js";

const LENS = 18; // degrees of view from top to bottom, as a portrait lens has
// What is in view, in sizes of the face: above the brows, below the chin, at the edges, and across.
const [ABOVE, BELOW, MARGIN, ACROSS] = [0.9, 0.15, 0.1, 1.35];
// Colour, intensity and direction of the key, fill and rim lights.
const LIGHTS = [
  [0xfff4e8, 2.1, [-0.6, 0.7, 1]],
  [0xe8f0ff, 0.6, [1, 0, 0.7]],
  [0xffffff, 1.3, [0.7, 0.6, -1]],
];
const AMBIENT = [0xffffff, 0x50403a, 0.7]; // from above, from below, and the intensity
const MOST_METAL = 0.3; // there is no room to mirror, so a full metal would be black
const MOST_PIXEL_RATIO = 2;
const RESTORE_MS = 3000; // for a browser to give back the graphics that it took away
const COMPRESSED = /draco|meshopt|basisu/i;

/** Appends a canvas, and gives `draw(frame)` and `destroy()`. `onFailure` hears of a later error. */
export async function createHead(element, hello, onFailure) {
  const rig = await createRig(await load(hello.head), hello);
  const canvas = el("canvas", { class: "head" });
  const context = canvas.getContext("webgl2", { antialias: true });
  if (!context) throw new Error("this browser has no WebGL 2");
  const renderer = new WebGLRenderer({ canvas, context, alpha: true });
  renderer.toneMapping = NeutralToneMapping;
  renderer.setClearAlpha(0);
  const [scene, camera] = [lit(rig.root), new PerspectiveCamera(LENS)];
  let [fitted, waiting] = ["", 0];
  canvas.addEventListener("webglcontextlost", () => {
    const give = () => onFailure(new Error("the browser has stopped its WebGL"));
    if (canvas.isConnected) waiting = setTimeout(give, RESTORE_MS);
  });
  canvas.addEventListener("webglcontextrestored", () => clearTimeout(waiting));
  element.append(canvas);

  return {
    draw(frame) {
      const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
      const size = [element.clientWidth, element.clientHeight, ratio];
      if (fitted !== String(size)) {
        fitted = String(size);
        renderer.setDrawingBufferSize(...size);
        aim(camera, rig, size[0] / size[1]);
      }
      rig.pose(frame);
      try {
        renderer.render(scene, camera);
      } catch (error) {
        onFailure(error);
      }
    },
    destroy() {
      clearTimeout(waiting);
      canvas.remove();
      renderer.dispose();
      if (!context.isContextLost()) renderer.forceContextLoss(); // frees all that it holds
    },
  };
}

async function load(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server cannot read it (${response.status})`);
  const loader = new GLTFLoader().register(({ json }) => ({
    name: "refusals",
    beforeRoot: () => refuseUnusable(json),
  }));
  try {
    return await loader.parseAsync(await response.arrayBuffer(), "");
  } catch (error) {
    if (error instanceof Unusable) throw error;
    if (COMPRESSED.test(error.message)) throw new Error("it is compressed; export it without that");
    throw new Error(`it is damaged, or is not glTF 2.0 (${error.message})`);
  }
}

class Unusable extends Error {}

function refuseUnusable({ buffers = [], images = [] }) {
  const beside = [...buffers, ...images].find(({ uri }) => uri && !uri.startsWith("data:"));
  if (beside) throw new Unusable(`it needs ${beside.uri} too; export it as one .glb`);
}

/** Under the page's lights, in place of any of its own. */
function lit(model) {
  model.traverse((object) => {
    object.frustumCulled = false; // bounds at rest say nothing of a posed skin
    if (object.isLight) object.intensity = 0;
    if (object.material?.metalness > MOST_METAL) object.material.metalness = MOST_METAL;
  });
  const scene = new Scene().add(model, new HemisphereLight(...AMBIENT));
  for (const [colour, intensity, direction] of LIGHTS) {
    const light = new DirectionalLight(colour, intensity);
    light.position.set(...direction);
    scene.add(light);
  }
  return scene;
}

function aim(camera, { face, whole }, aspect) {
  const { x: width, y: height } = face.getSize(new Vector3());
  const size = Math.max(width, height);
  const top = Math.min(whole.max.y, face.max.y + ABOVE * size) + MARGIN * size;
  const bottom = face.min.y - (BELOW + MARGIN) * size;
  const seen = Math.max(top - bottom, (ACROSS * size) / aspect);
  const distance = seen / 2 / Math.tan((LENS * Math.PI) / 360);
  face.getCenter(camera.position).y = (top + bottom) / 2;
  camera.position.z += distance;
  Object.assign(camera, { aspect, near: distance / 4, far: distance * 4 });
  camera.updateProjectionMatrix();
}
