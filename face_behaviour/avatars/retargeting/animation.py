"""Animated `.glb` of a mesh that has no blendshapes: by its bones, or by new morph targets."""

from __future__ import annotations

import copy
from typing import Any, BinaryIO

import numpy as np

from face_behaviour.avatars.glb import turn_eyes, turn_head
from face_behaviour.avatars.glb_builder import GlbBuilder
from face_behaviour.avatars.retargeting.bids import Bids
from face_behaviour.avatars.retargeting.bones import map_bones
from face_behaviour.avatars.retargeting.markers import MarkerFit
from face_behaviour.core.arrays import Floats
from face_behaviour.face.meshes.mesh import TO_GLTF, Mesh, Part

MOST_TARGETS = 32
TOLERANCE = 0.0002  # metres at life size by which the morph targets may miss a marker


def write_retargeted(
    stream: BinaryIO, mesh: Mesh, fit: MarkerFit, times: Floats, faces: Floats, angles: Floats
) -> tuple[int, int]:
    """Animate the mesh by markers (frames, m, 3), and return how many bones and targets it took."""
    builder, displacements = GlbBuilder(mesh.gltf, times), fit.displacements(faces)
    with mesh.gltf.checking():
        moves = map_bones(mesh, fit.places, fit.markers, displacements)
        for bone, move in moves.items():
            inside = move @ TO_GLTF @ np.linalg.inv(mesh.gltf.above(bone)[:3, :3]).T
            builder.track(bone, "translation", mesh.gltf.local(bone)[:3, 3] + inside)
        targets = 0 if moves else _morph(builder, mesh, fit, displacements)
        turn_head(builder, mesh, angles[:, :3])
        turn_eyes(builder, mesh, angles[:, 3:])
    builder.write(stream)
    return len(moves), targets


def principal_poses(displacements: Floats, tolerance: float) -> tuple[Floats, Floats]:
    """The fewest poses (k, m, 3), and weights (frames, k) in −1..1, that make the displacements.

    They are the principal components of the displacements (frames, m, 3), up to `MOST_TARGETS`.
    """
    left = displacements.reshape(len(displacements), -1).copy()
    poses, weights = [], []
    for direction in np.linalg.eigh(left.T @ left)[1].T[::-1][:MOST_TARGETS]:
        amounts = left @ direction
        peak = amounts[np.abs(amounts).argmax()]
        poses.append(direction.reshape(-1, 3) * peak)
        weights.append(amounts / (peak or 1.0))
        left -= np.outer(amounts, direction)
        if np.linalg.norm(left.reshape(-1, 3), axis=1).max() <= tolerance:
            break
    return np.array(poses), np.column_stack(weights)


def _morph(builder: GlbBuilder, mesh: Mesh, fit: MarkerFit, displacements: Floats) -> int:
    """Add a morph target for each principal pose of the markers, and play their weights."""
    poses, weights = principal_poses(displacements, TOLERANCE * fit.scale)
    skin, normals = Bids(fit.surface, fit.places, fit.markers), fit.surface.normals
    targets: dict[Part, list[dict[str, int]]] = {}
    reached = skin.move(np.ones_like(poses[0]))
    nodes = {part.node for part in mesh.parts if reached[part.rows].any()}
    for pose in poses:
        moved = skin.move(pose)
        tilted = (normals(mesh.vertices + moved) - normals(mesh.vertices - moved)) / 2
        for part in mesh.parts:
            if part.node in nodes:
                targets.setdefault(part, []).append(_target(builder, mesh, part, moved, tilted))
    for node in sorted(nodes):
        own = {part.primitive: added for part, added in targets.items() if part.node == node}
        defaults = _add_targets(builder, mesh, node, own, len(poses))
        builder.track(node, "weights", np.hstack([np.tile(defaults, (len(weights), 1)), weights]))
    return len(poses)


def _target(
    builder: GlbBuilder, mesh: Mesh, part: Part, moved: Floats, tilted: Floats
) -> dict[str, int]:
    """One part's share of the offsets (n, 3) of vertices and normals, along its own axes."""
    offsets = {"POSITION": np.linalg.solve(part.linear, moved[part.rows, :, None])[..., 0]}
    if mesh.primitive(part).attributes.NORMAL is not None:
        size = np.cbrt(np.linalg.det(part.linear))[:, None]
        offsets["NORMAL"] = np.einsum("nji,nj->ni", part.linear, tilted[part.rows]) / size
    return {name: builder.accessor(values, of_vertices=True) for name, values in offsets.items()}


def _add_targets(
    builder: GlbBuilder, mesh: Mesh, index: int, added: dict[int, list[dict[str, int]]], count: int
) -> Floats:
    """Put targets after those of a node's mesh, and return the weights at which those rest."""
    node, meshes = builder.tree["nodes"][index], builder.tree["meshes"]
    if sum(other.get("mesh") == node["mesh"] for other in builder.tree["nodes"]) > 1:
        node["mesh"] = builder.append("meshes", copy.deepcopy(meshes[node["mesh"]]))
    own = meshes[node["mesh"]]
    defaults: Floats = np.zeros(0)
    if morphs := mesh.morphs.get(index):
        defaults = morphs.defaults * [shape is None for shape in morphs.shapes]
        _widen_tracks(builder, mesh, index, count)
    for place, targets in added.items():
        own["primitives"][place].setdefault("targets", []).extend(targets)
    for owner in (own, node):
        if "weights" in owner:
            owner["weights"] += [0.0] * count
    if isinstance(extras := own.setdefault("extras", {}), dict):
        names = [*extras.get("targetNames", ()), *[""] * len(defaults)][: len(defaults)]
        extras["targetNames"] = names + [f"retarget_{n}" for n in range(count)]
    return defaults


def _widen_tracks(builder: GlbBuilder, mesh: Mesh, node: int, count: int) -> None:
    """Keep the file's own animations valid: they hold a weight for each of a node's targets."""
    animation: dict[str, Any]
    for animation in builder.tree.get("animations", ()):
        for channel in animation["channels"]:
            if (channel["target"].get("node"), channel["target"]["path"]) == (node, "weights"):
                sampler = animation["samplers"][channel["sampler"]]
                old = mesh.gltf.accessor(sampler["output"])
                wide = np.pad(old.reshape(-1, len(mesh.morphs[node].shapes)), [(0, 0), (0, count)])
                output = builder.accessor(wide.reshape(-1, 1))
                channel["sampler"] = len(animation["samplers"])
                animation["samplers"].append(sampler | {"output": output})
