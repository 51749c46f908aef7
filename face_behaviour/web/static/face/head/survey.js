// Where a model's vertices are at rest, and what moves them.

import { Box3, Vector3 } from "../../vendor/three.js";

const MOST = 4000; // vertices looked at in each mesh, which is plenty for boxes
const CARRIED = 0.5; // the share of a node's movement above which a vertex belongs to it

export class Survey {
  /** Each has its `mesh`, its `index` there, and its place at `rest` in the world. */
  vertices = [];
  #morphs;

  constructor(root, morphs) {
    this.#morphs = morphs;
    morphs.apply([]);
    root.updateMatrixWorld(true);
    root.traverse((mesh) => {
      if (!mesh.isMesh || !mesh.geometry.attributes.position) return;
      // Primitives may share one list of vertices, of which each draws a part.
      const { index: drawn, attributes } = mesh.geometry;
      const used = [...(drawn ? new Set(drawn.array) : Array(attributes.position.count).keys())];
      for (let n = 0; n < used.length; n += Math.ceil(used.length / MOST)) {
        const vertex = { mesh, index: used[n] };
        this.vertices.push({ ...vertex, rest: place(vertex, new Vector3()) });
      }
    });
  }

  /** How far a shape moves each of some vertices. */
  travel(shape, vertices) {
    const moved = new Vector3();
    this.#morphs.apply({ [shape]: 1 });
    const distances = vertices.map((vertex) => place(vertex, moved).distanceTo(vertex.rest));
    this.#morphs.apply([]);
    return distances;
  }

  /** The vertices that move with a node: as its own, its children's, or through a skin. */
  carriedBy(node) {
    const family = new Set();
    node.traverse((member) => family.add(member));
    return this.vertices.filter(({ mesh, index }) => {
      if (!mesh.isSkinnedMesh) return family.has(mesh);
      const { skinIndex, skinWeight } = mesh.geometry.attributes;
      let share = 0;
      for (let slot = 0; slot < skinIndex.itemSize; slot++)
        if (family.has(mesh.skeleton.bones[skinIndex.getComponent(index, slot)]))
          share += skinWeight.getComponent(index, slot);
      return share > CARRIED;
    });
  }
}

export const boxOf = (vertices) => new Box3().setFromPoints(vertices.map(({ rest }) => rest));
export const most = (values) => values.reduce((a, b) => Math.max(a, b), 0);

function place({ mesh, index }, result) {
  return mesh.getVertexPosition(index, result).applyMatrix4(mesh.matrixWorld);
}
