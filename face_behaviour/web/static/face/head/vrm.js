// What a VRM file, 0.x or 1.0, adds to glTF.

const FULL_LOOK = 35; // degrees of gaze at an `eyeLook` weight of 1, as in face/gaze.py

/**
 * From a file's JSON: whether it looks along -z; the nodes of its `head` and `eyes`; the share of
 * the gaze that those eyes can turn by; and its expressions, each a name and the targets it binds.
 */
export function readVrm({ extensions = {}, nodes = [] }) {
  if (extensions.VRMC_vrm) return readNew(extensions.VRMC_vrm);
  if (extensions.VRM) return readOld(extensions.VRM, nodes);
  return { backwards: false, eyes: [], eyeShare: 1, expressions: [] };
}

function readNew({ humanoid, lookAt, expressions }) {
  const bones = humanoid?.humanBones ?? {};
  return {
    backwards: false,
    head: bones.head?.node,
    eyes: [bones.leftEye?.node, bones.rightEye?.node],
    eyeShare: eyeShare(lookAt?.type === "bone" && lookAt.rangeMapHorizontalOuter?.outputScale),
    expressions: Object.entries(expressions?.custom ?? {}).map(([name, expression]) => ({
      name,
      binds: expression.morphTargetBinds ?? [],
    })),
  };
}

/** Its binds name meshes rather than nodes, and weigh in per cent. */
function readOld({ humanoid, firstPerson: look, blendShapeMaster }, nodes) {
  const bone = (name) => humanoid?.humanBones?.find((each) => each.bone === name)?.node;
  const onNodes = ({ mesh, index, weight }) =>
    nodes.flatMap((each, node) =>
      each.mesh === mesh ? { node, index, weight: weight / 100 } : [],
    );
  return {
    backwards: true,
    head: bone("head"),
    eyes: [bone("leftEye"), bone("rightEye")],
    eyeShare: eyeShare(look?.lookAtTypeName === "Bone" && look.lookAtHorizontalOuter?.yRange),
    expressions: (blendShapeMaster?.blendShapeGroups ?? []).map(({ name, binds = [] }) => ({
      name,
      binds: binds.flatMap(onNodes),
    })),
  };
}

/** A cartoon's flat eyes leave their sockets if they turn by more degrees than the file allows. */
function eyeShare(degrees) {
  return degrees > 0 ? Math.min(degrees / FULL_LOOK, 1) : 1;
}
