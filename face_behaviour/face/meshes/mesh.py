"""All the surfaces of a glTF scene as one mesh at rest, along the face's axes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from face_behaviour.core.arrays import Floats, Indices
from face_behaviour.core.errors import FileError
from face_behaviour.face import arkit
from face_behaviour.files.gltf import Gltf
from face_behaviour.files.text import PathLike

MOST_VERTICES = 1_000_000
MOST_TRIANGLES = 4_000_000
MOST_PARTS = 10_000

# glTF has x to the face's left, y up and z forward. `points @ TO_GLTF` goes there, `.T` back.
TO_GLTF = np.array([[0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]])

_TRIANGLES, _STRIP, _FAN = 4, 5, 6


@dataclass(frozen=True, eq=False)
class Morphs:
    """The morph targets of one node: the ARKit shape that drives each, and its default weight."""

    shapes: list[int | None]
    defaults: Floats


@dataclass(frozen=True, eq=False)
class Part:
    """One primitive of one node.

    Attributes:
        primitive: Its place among its mesh's primitives.
        rows: Its vertices among those of the whole mesh.
        linear: (n, 3, 3) takes an offset in the primitive's own axes to the face's, from the left.
        joints: (n, k) the nodes that carry each vertex: its bones, or else its own node.
        shares: (n, k) how much each of them does.
    """

    node: int
    primitive: int
    rows: slice
    linear: Floats
    joints: Indices
    shares: Floats


class Mesh:
    """A head, with node transforms, bones and the default weights of other targets applied.

    Attributes:
        vertices: (n, 3) in the scene's unit and from its origin: x forward, y left, z up.
        triangles: (m, 3) vertex numbers.
        morphs: For each node that has morph targets.
        bones: The nodes that are joints of a skin in the scene.
    """

    def __init__(self, path: PathLike) -> None:
        self.gltf = Gltf(path)
        self.source = self.gltf.source
        self.parts: list[Part] = []
        self.morphs: dict[int, Morphs] = {}
        vertices, triangles, count = [], [], 0
        with self.gltf.checking():
            for node in self.gltf.parents:
                for place, primitive in enumerate(self._primitives(node)):
                    if primitive.attributes.POSITION is not None:
                        vertices.append(self._add(node, place, primitive))
                        triangles.append(self._triangles(primitive, self.parts[-1].rows))
                        count += len(triangles[-1])
                    if count > MOST_TRIANGLES or len(self.parts) > MOST_PARTS:
                        limits = f"{MOST_TRIANGLES} triangles or {MOST_PARTS} primitives"
                        raise FileError(path, f"has over {limits}; decimate it")
            self.bones = self._bones()
        if not count:
            raise FileError(path, "has no triangles in its scene; export the head with it")
        self.vertices: Floats = np.concatenate(vertices)
        self.triangles: Indices = np.concatenate(triangles)

    @cached_property
    def driven(self) -> set[int]:
        """The indices of the ARKit shapes that the head has."""
        return {s for morphs in self.morphs.values() for s in morphs.shapes if s is not None}

    def require_shapes(self) -> None:
        """Refuse a head that blendshapes cannot move."""
        if not self.driven:
            problem = "has no morph target with an ARKit name in its meshes' extras.targetNames"
            raise FileError(self.source, f"{problem}; move it with `face-behaviour retarget`")

    def shape(self, index: int) -> Floats:
        """Return how far an ARKit shape moves each vertex (n, 3): 0, if the head lacks it."""
        moved = np.zeros_like(self.vertices)
        with self.gltf.checking():
            for part in self.parts:
                if part.node in self.morphs:
                    weights = np.array([shape == index for shape in self.morphs[part.node].shapes])
                    offsets = self._morphed(self.primitive(part), weights, len(part.linear))
                    moved[part.rows] = np.einsum("nij,nj->ni", part.linear, offsets)
        return moved

    def carried_by(self, node: int, children: bool = True) -> Floats:
        """Return the share (n,) by which each vertex follows a node, or its children too."""
        family = self.gltf.family(node) if children else [node]
        return np.concatenate([(p.shares * np.isin(p.joints, family)).sum(1) for p in self.parts])

    def primitive(self, part: Part) -> Any:
        """Return the glTF primitive of a part."""
        return self._primitives(part.node)[part.primitive]

    def names(self, part: Part) -> list[str]:
        """Return the names that the file gives a part's node and its mesh."""
        node = self.gltf.model.nodes[part.node]
        return [str(name) for name in (node.name, self.gltf.model.meshes[node.mesh].name) if name]

    def _primitives(self, node: int) -> list[Any]:
        mesh = self.gltf.model.nodes[node].mesh
        return [] if mesh is None else list(self.gltf.model.meshes[mesh].primitives)

    def _bones(self) -> set[int]:
        model = self.gltf.model
        skins = {model.nodes[part.node].skin for part in self.parts} - {None}
        return {joint for skin in skins for joint in model.skins[skin].joints}

    def _add(self, node: int, place: int, primitive: Any) -> Floats:
        start = self.parts[-1].rows.stop if self.parts else 0
        count = self.gltf.model.accessors[primitive.attributes.POSITION].count
        if start + count > MOST_VERTICES:
            raise FileError(self.source, f"has over {MOST_VERTICES} vertices; decimate it")
        points = self.gltf.accessor(primitive.attributes.POSITION)
        if primitive.targets:
            morphs = self.morphs.setdefault(node, self._morphs(node, len(primitive.targets)))
            others = morphs.defaults * [shape is None for shape in morphs.shapes]
            points = points + self._morphed(primitive, others, count)
        joints, shares, matrices = self._carriers(node, primitive, count)
        linear = np.broadcast_to(TO_GLTF @ matrices[..., :3, :3], (count, 3, 3))
        self.parts.append(Part(node, place, slice(start, start + count), linear, joints, shares))
        placed: Floats = np.einsum("nij,nj->ni", linear, points) + matrices[..., :3, 3] @ TO_GLTF.T
        return placed

    def _morphs(self, index: int, count: int) -> Morphs:
        node = self.gltf.tree["nodes"][index]
        mesh = self.gltf.tree["meshes"][node["mesh"]]
        extras = (owner.get("extras") for owner in (mesh, mesh["primitives"][0]))
        listed = (e["targetNames"] for e in extras if isinstance(e, dict) and "targetNames" in e)
        names = [*map(str, next(listed, ())), *[""] * count][:count]
        defaults = node.get("weights") or mesh.get("weights") or [0.0] * count
        return Morphs(arkit.target_indices(names), np.array(defaults, dtype=float).reshape(count))

    def _morphed(self, primitive: Any, weights: Floats, count: int) -> Floats:
        offsets = np.zeros((count, 3))
        for target in np.flatnonzero(weights):
            if (accessor := primitive.targets[target].get("POSITION")) is not None:
                offsets += weights[target] * self.gltf.accessor(accessor)
        return offsets

    def _carriers(self, node: int, primitive: Any, count: int) -> tuple[Indices, Floats, Floats]:
        """Joints and shares (n, k), and the transforms (n, 4, 4) or (4, 4) that they make."""
        gltf, named = self.gltf, vars(primitive.attributes)
        sets = [k[-1] for k in named if k.startswith("JOINTS_") and named[k] is not None]
        if gltf.model.nodes[node].skin is None or not sets:
            return np.full((count, 1), node), np.ones((count, 1)), gltf.world[node]
        skin = gltf.model.skins[gltf.model.nodes[node].skin]
        slots = np.hstack([gltf.accessor(named[f"JOINTS_{n}"]) for n in sets]).astype(int)
        shares = np.hstack([gltf.accessor(named[f"WEIGHTS_{n}"]) for n in sets])
        poses = np.array([gltf.world[joint] for joint in skin.joints])
        if skin.inverseBindMatrices is not None:
            binds = gltf.accessor(skin.inverseBindMatrices)[: len(poses)]
            poses = poses @ binds.reshape(-1, 4, 4).swapaxes(1, 2)
        matrices = np.zeros((count, 4, 4))
        for slot, share in zip(slots.T, shares.T, strict=True):
            matrices += poses[slot] * share[:, None, None]
        return np.array(skin.joints)[slots], shares, matrices

    def _triangles(self, primitive: Any, rows: slice) -> Indices:
        order = np.arange(rows.start, rows.stop)
        if primitive.indices is not None:
            order = order[self.gltf.accessor(primitive.indices)[:, 0].astype(int)]
        mode = _TRIANGLES if primitive.mode is None else primitive.mode
        if mode == _TRIANGLES:
            return order.reshape(-1, 3)
        if mode not in (_STRIP, _FAN):
            return np.zeros((0, 3), dtype=int)
        corners = np.column_stack([order[:-2], order[1:-1], order[2:]])
        if mode == _FAN:
            corners[:, 0] = order[0]
        else:
            corners[1::2] = corners[1::2, ::-1]
        return corners
