// Which morph targets each ARKit shape drives.

import { shapeIndices } from "./names.js";

export class Morphs {
  #binds;

  /** `nodes` are the scene's objects by their numbers in `json`. A VRM's expressions come first. */
  constructor(json, nodes, expressions, shapes) {
    const meshes = nodes.map((node) => ownMeshes(node, new Set(nodes)));
    const onMeshes = ({ shape, node, index, weight }) =>
      (meshes[node] ?? [])
        .filter((mesh) => shape >= 0 && index in (mesh.morphTargetInfluences ?? []))
        .map((mesh) => ({ shape, influences: mesh.morphTargetInfluences, index, weight }));
    const names = expressions.map(({ name }) => name);
    const bound = shapeIndices(names, shapes)
      .flatMap((shape, place) => expressions[place].binds.map((bind) => ({ ...bind, shape })))
      .flatMap(onMeshes);
    const named = json.nodes
      .flatMap(({ mesh }, node) =>
        shapeIndices(targetNames(json.meshes?.[mesh]), shapes).flatMap((shape, index) =>
          onMeshes({ shape, node, index, weight: 1 }),
        ),
      )
      .filter(({ shape }) => !bound.some((bind) => bind.shape === shape));
    this.#binds = [...bound, ...named];
    /** The shapes that the head has. */
    this.driven = [...new Set(this.#binds.map(({ shape }) => shape))];
  }

  /** Sets the weights. Targets that no shape drives keep the file's default. */
  apply(weights) {
    for (const { influences, index } of this.#binds) influences[index] = 0;
    for (const { shape, influences, index, weight } of this.#binds)
      influences[index] += weight * (weights[shape] ?? 0);
  }
}

function targetNames(mesh) {
  const lists = [mesh, mesh?.primitives[0]].map((owner) => owner?.extras?.targetNames);
  return lists.find(Array.isArray) ?? [];
}

/** three.js makes a mesh of each primitive, under the node where there are several. */
function ownMeshes(object, nodes) {
  const parts = object.children.filter((child) => !nodes.has(child));
  return [...(object.isMesh ? [object] : []), ...parts.flatMap((part) => ownMeshes(part, nodes))];
}
