// A loaded model as a head that frames can pose. In glTF, x is the face's left, y up, z forward.

import { Euler, Group, Matrix4, Vector3 } from "../../vendor/three.js";
import { Morphs } from "./morphs.js";
import { isEye, isHead } from "./names.js";
import { boxOf, most, Survey } from "./survey.js";
import { readVrm } from "./vrm.js";

const FELT = 0.25; // of a shape's greatest movement: a vertex that makes more is part of the face
const TURNED = 0.05; // of an eyeball's size: `eyeLook` targets that move it by more turn it
// Where a human's head turns, in sizes of the face: below its middle, and behind its front.
const [NECK_BELOW, NECK_BEHIND] = [0.2, 0.65];
const NEAR_NECK = 0.5; // sizes of the face within which a node's origin was meant as its pivot

/** Gives the `root` to show, the boxes of the `face` and the `whole`, and `pose(frame)`. */
export async function createRig({ scene, parser }, hello) {
  const { json } = parser;
  if (!scene || !json.nodes) throw new Error("it has no scene");
  const nodes = await parser.getDependencies("node");
  const vrm = readVrm(json);
  const morphs = new Morphs(json, nodes, vrm.expressions, hello.names);
  const root = new Group().add(scene);
  if (vrm.backwards) scene.rotateY(Math.PI);
  const survey = new Survey(root, morphs);
  const moving = movingVertices(survey, morphs.driven);
  if (!moving.length) throw new Error("it has no morph target with an ARKit name");

  /** The nodes that the VRM names, or else those of such a name, bones first; with their vertices. */
  const parts = (numbers, isNamed) => {
    const given = numbers.filter((number) => nodes[number]);
    const named = [...nodes.keys()].filter((number) => isNamed(json.nodes[number].name));
    return (given.length ? given : named)
      .map((number) => ({
        node: nodes[number],
        isBone: given.length > 0 || nodes[number].isBone === true,
        hasMesh: json.nodes[number].mesh !== undefined,
        carried: survey.carriedBy(nodes[number]),
      }))
      .filter(({ carried }) => carried.length)
      .sort((a, b) => b.isBone - a.isBone || b.carried.length - a.carried.length);
  };
  const balls = parts(vrm.eyes, isEye);
  const face = boxOf([...moving, ...balls.flatMap(({ carried }) => carried)]);
  const looks = morphs.driven.filter((shape) => hello.names[shape].startsWith("eyeLook"));
  const turnHead = headJoint(parts([vrm.head], isHead), survey, face, root);
  const turnEyes = eyeJoints(balls, survey, looks);

  function pose({ weights, angles }) {
    const angle = (name) => angles[hello.angles.indexOf(name)];
    morphs.apply(weights);
    turnHead(angle("head_yaw"), angle("head_pitch"), angle("head_roll"));
    for (const turn of turnEyes)
      turn(angle("gaze_yaw") * vrm.eyeShare, angle("gaze_pitch") * vrm.eyeShare, 0);
  }
  return { root, face, whole: boxOf(survey.vertices), pose };
}

function movingVertices(survey, shapes) {
  const soft = survey.vertices.filter(({ mesh }) => mesh.morphTargetInfluences);
  return shapes.flatMap((shape) => {
    const travel = survey.travel(shape, soft);
    const least = FELT * most(travel);
    return soft.filter((_, place) => travel[place] > least);
  });
}

function headJoint(heads, survey, face, root) {
  const { x: width, y: height } = face.getSize(new Vector3());
  const size = Math.max(width, height);
  const neck = face.getCenter(new Vector3()).setZ(face.max.z - NECK_BEHIND * size);
  neck.y -= NECK_BELOW * size;
  // A mesh that is called Head may have its teeth and eyes beside it, not under it.
  const head = heads.find(
    ({ isBone, hasMesh, carried }) =>
      isBone || !hasMesh || carried.length === survey.vertices.length,
  );
  if (!head) return joint(root, neck);
  const origin = head.node.getWorldPosition(new Vector3());
  const isPivot = head.isBone || origin.distanceTo(neck) < NEAR_NECK * size;
  return joint(head.node, isPivot ? origin : neck);
}

/** An eyeball is turned by its node or by `eyeLook` targets, never both. Lids still follow those. */
function eyeJoints(balls, survey, looks) {
  const done = new Set();
  return balls.flatMap(({ node, isBone, carried }) => {
    if (carried.some((vertex) => done.has(vertex))) return [];
    for (const vertex of carried) done.add(vertex);
    const box = boxOf(carried);
    const size = most(box.getSize(new Vector3()).toArray());
    if (looks.some((shape) => most(survey.travel(shape, carried)) > TURNED * size)) return [];
    const [origin, middle] = [node.getWorldPosition(new Vector3()), box.getCenter(new Vector3())];
    return joint(node, isBone || origin.distanceTo(middle) < size / 2 ? origin : middle);
  });
}

/** Turns a node about a point, along the axes of the face at rest, whatever the node's own are. */
function joint(node, pivot) {
  const toPivot = new Matrix4().makeTranslation(pivot);
  const parent = node.parent?.matrixWorld.clone() ?? new Matrix4();
  const after = parent.invert().multiply(toPivot);
  const before = toPivot.clone().invert().multiply(node.matrixWorld);
  const angles = new Euler();
  node.matrixAutoUpdate = false;
  return (yaw, pitch, roll) => {
    node.matrix.makeRotationFromEuler(angles.set(pitch, yaw, roll, "YXZ"));
    node.matrix.premultiply(after).multiply(before);
    node.matrixWorldNeedsUpdate = true;
  };
}
