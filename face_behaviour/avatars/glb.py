"""Animated `.glb`: the user's own head, with tracks for its morph targets, head and eyes."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable
from itertools import islice
from typing import BinaryIO

import numpy as np
from scipy.spatial.transform import Rotation

from face_behaviour.avatars.glb_builder import MOST_FRAMES, GlbBuilder
from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError
from face_behaviour.face import arkit
from face_behaviour.face.frame import Frame
from face_behaviour.face.meshes.mesh import TO_GLTF, Mesh
from face_behaviour.files.text import PathLike
from face_behaviour.recordings.clip import stack_frames

log = logging.getLogger(__name__)

# A node's name as words in lower case, after any rig's prefix: `mixamorig:LeftEye`, `Eye.L`.
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SIDE, _BALL, _BONE = "(left|right|l|r)", "eye( ?ball)?", "( bone| joint| jnt)?"
_HEAD = re.compile(f"(.* )?head{_BONE}")
_EYE = re.compile(f"(.* )?({_SIDE} ?(face )?{_BALL}|{_BALL} ?{_SIDE}){_BONE}")

_CARRIED = 0.5  # the share of a node's movement above which a vertex belongs to it
_TURNED = 0.05  # of an eyeball's size: `eyeLook` targets that move it by more turn it themselves
_FAINT = 0.05  # a weight that is not missed on a head without its shape


def write_glb(frames: Iterable[Frame], stream: BinaryIO, head: PathLike) -> int:
    """Write a glTF head that plays the frames, and return how many there were."""
    mesh = Mesh(head)
    mesh.require_shapes()
    times, weights, angles = stack_frames(islice(frames, MOST_FRAMES + 1))
    builder = GlbBuilder(mesh.gltf, times)
    for node, morphs in mesh.morphs.items():
        driven = {target: s for target, s in enumerate(morphs.shapes) if s is not None}
        if driven:
            values = np.tile(morphs.defaults, (len(times), 1))
            values[:, list(driven)] = weights[:, list(driven.values())]
            builder.track(node, "weights", values)
    turn_head(builder, mesh, angles[:, :3])
    turn_eyes(builder, mesh, angles[:, 3:])
    used = set(np.flatnonzero(weights.max(axis=0) > _FAINT).tolist()) - set(arkit.GAZE.tolist())
    if lacking := [arkit.NAMES[shape] for shape in sorted(used - mesh.driven)]:
        log.warning("%s: it has no morph target for %s", mesh.source, ", ".join(lacking))
    builder.write(stream)
    return len(times)


def turn_head(builder: GlbBuilder, mesh: Mesh, angles: Floats) -> None:
    """Add yaw, pitch and roll (frames, 3) to the head's node, or else to the whole scene."""
    turns = _rotations(angles)
    for node in _named(mesh, _HEAD):
        carried = mesh.carried_by(node) > _CARRIED
        # A mesh that is called Head may have its teeth and eyes beside it, not under it.
        holds_all = mesh.gltf.model.nodes[node].mesh is None or carried.all()
        if carried.any() and (node in mesh.bones or holds_all):
            return builder.turn(node, turns, _pivot(mesh, node, mesh.vertices[carried]))
    if angles.any():
        builder.turn_scene(turns, _middle(mesh.vertices))
    return None


def turn_eyes(builder: GlbBuilder, mesh: Mesh, gaze: Floats) -> None:
    """Add yaw and pitch (frames, 2) to each eye's node, unless its morph targets turn it."""
    turns = _rotations(np.column_stack([gaze, np.zeros(len(gaze))]))
    looks = np.max([np.linalg.norm(mesh.shape(shape), axis=1) for shape in arkit.GAZE], axis=0)
    done = np.zeros(len(mesh.vertices), dtype=bool)
    for node in _named(mesh, _EYE):
        ball = mesh.carried_by(node) > _CARRIED
        if ball.any() and not done[ball].any():
            done |= ball
            if looks[ball].max() <= _TURNED * np.ptp(mesh.vertices[ball], axis=0).max():
                builder.turn(node, turns, _pivot(mesh, node, mesh.vertices[ball], centred=True))


def _named(mesh: Mesh, pattern: re.Pattern[str]) -> list[int]:
    """The nodes whose name matches: bones first, and parents before their children."""
    words = {n: _WORD.findall(str(mesh.gltf.model.nodes[n].name)) for n in mesh.gltf.parents}
    found = [node for node, name in words.items() if pattern.fullmatch(" ".join(name).lower())]
    return sorted(found, key=lambda node: node not in mesh.bones)


def _pivot(mesh: Mesh, node: int, points: Floats, centred: bool = False) -> Floats | None:
    """The point (3,) to turn a node about, or None if its own origin is near its vertices."""
    away = np.abs(mesh.gltf.world[node][:3, 3] - _middle(points)).max()
    reach = np.ptp(points, axis=0).max() * (0.5 if centred else 1.0)
    return None if node in mesh.bones or away <= reach else _middle(points)


def _middle(points: Floats) -> Floats:
    middle: Floats = (points.min(axis=0) + points.max(axis=0)) / 2 @ TO_GLTF
    return middle


def _rotations(angles: Floats) -> Floats:
    """Rotations (frames, 3, 3) along glTF's axes, from yaw, pitch and roll (frames, 3)."""
    if not np.isfinite(angles).all():
        raise InputError("a .glb cannot hold a frame with a number that is not finite")
    turns: Floats = TO_GLTF.T @ Rotation.from_euler("ZYX", angles).as_matrix() @ TO_GLTF
    return turns
