"""A recording's landmarks, parted into the head's motion and an expression."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FileError
from face_behaviour.face import anatomy, ibug
from face_behaviour.face.camera import Camera, Lens, unproject
from face_behaviour.face.layout import IBUG68, Layout
from face_behaviour.face.pose_solver import PoseSolver
from face_behaviour.face.proportions import personalise
from face_behaviour.face.rig import Rig, distinct, tracked_solver
from face_behaviour.graph.training import align
from face_behaviour.graph.training.repair import bridge
from face_behaviour.graph.training.samples import UnusableClipError, track
from face_behaviour.recordings.clip import Recording

UNKNOWN_LENS = Lens()


@dataclass(frozen=True, eq=False)
class Fit:
    """A clip, explained.

    Attributes:
        landmarks: (frames, 68, 3) metres, as they were seen but with the head held still.
        head: (frames, 3) yaw, pitch and roll.
        weights: (frames, 52) in 0..1.
        misfit: Metres that the weights leave unexplained, as the root mean square of a coordinate.
    """

    landmarks: Floats
    head: Floats
    weights: Floats
    misfit: float

    @classmethod
    def of(
        cls, landmarks: Floats, head: Floats, weights: Floats, neutral: Floats, shapes: Floats
    ) -> Fit:
        """The fit of a face (68, 3) and its shapes (52, 68, 3)."""
        left = landmarks - neutral - np.tensordot(weights, shapes, 1)
        return cls(landmarks, head, weights, float(np.sqrt(np.mean(left**2))))


def is_pictured(recording: Recording) -> bool:
    """Whether its landmarks are points of a picture, with no depth."""
    landmarks = recording.landmarks
    return landmarks is not None and not recording.aligned and align.is_flat(landmarks)


def seen_landmarks(recording: Recording, layout: Layout = IBUG68) -> Floats:
    """A layout's landmarks (frames, n, 3) as they were tracked, with gaps bridged."""
    seen = recording.select(layout.points).reshape(len(recording.times), -1)
    lost = ~np.isfinite(seen)
    if (never := lost.all(axis=0).reshape(-1, 3).any(axis=1)).any():
        which = "" if never.all() else f" for the landmark {layout.points[never.argmax()]}"
        raise FileError(recording.source, f"tracking failed in every frame{which}")
    return bridge(recording.times, seen, lost).reshape(len(seen), -1, 3)


def pictures(recording: Recording) -> Floats:
    """The 68 landmarks (frames, 68, 2) as (right, up), whichever way the file's y points."""
    seen = seen_landmarks(recording)[..., 1:]
    centred = seen - seen.mean(axis=1, keepdims=True)
    handedness = np.median(np.linalg.det(centred.swapaxes(1, 2) @ anatomy.NEUTRAL[:, 1:]))
    if not abs(handedness) > 0:
        raise FileError(recording.source, "its landmarks lie on a line, and so are no face")
    upright: Floats = seen * [1.0, np.sign(handedness)]
    return upright


def held_still(recording: Recording, layout: Layout) -> tuple[Floats, Floats]:
    """Landmarks (frames, n, 3) held still by their anchors, and the head's angles (frames, 3)."""
    try:
        faces, _ = track(recording, "landmarks", layout)
    except UnusableClipError as error:
        raise FileError(recording.source, str(error)) from None
    still = faces.reshape(len(faces), -1, 3).copy()
    if recording.aligned or not layout.anchors:
        return still, np.zeros((len(still), 3))
    anchors = list(layout.anchors)
    undo, _ = align.procrustes(seen_landmarks(recording, layout)[:, anchors], still[0, anchors])
    if align.is_flat(still):
        still[..., 0] = align.with_depth(still[0], layout)[:, 0]
    return still, Rotation.from_matrix(undo).as_euler("ZYX")


def fit_person(
    recording: Recording, shapes: Floats | None = None, lens: Lens = UNKNOWN_LENS
) -> Fit:
    """Anyone's 68 landmarks, from rest in the first frame, by shapes (52, 68, 3) or the rig's."""
    if is_pictured(recording):
        seen = pictures(recording)
        return _fit_pictures(recording.times, seen, shapes, lens.camera(seen, anatomy.NEUTRAL))
    still, head = held_still(recording, IBUG68)
    shapes = _on(still[0], shapes)
    weights = tracked_solver(shapes).solve((still - still[0]).reshape(len(still), -1))
    return Fit.of(still, head, weights, still[0], shapes)


def _fit_pictures(times: Floats, seen: Floats, shapes: Floats | None, camera: Camera) -> Fit:
    rest = personalise(seen, distinct(_on(anatomy.NEUTRAL, shapes)), camera)
    # One picture cannot tell a large face from a near one, so any size is as good.
    rest = (rest - rest[ibug.SELLION]) * (anatomy.WIDTH / np.linalg.norm(rest[0] - rest[16]))
    shapes = distinct(_on(rest, shapes))
    solver = PoseSolver(rest, shapes, camera)
    posed = solver.solve(seen, times)
    still = unproject(camera.rays(seen), solver.faces(posed.weights), posed.poses)
    return Fit.of(still, posed.head, posed.weights, rest, shapes)


def _on(rest: Floats, shapes: Floats | None) -> Floats:
    """The shapes, or else the built-in rig's for that face."""
    return Rig(rest).shapes.reshape(anatomy.SHAPES.shape) if shapes is None else shapes
