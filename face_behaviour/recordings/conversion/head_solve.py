"""Solving a recording for a given head: the weights and angles that reproduce its landmarks."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.linalg import orth
from scipy.spatial.transform import Rotation

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FileError, InputError
from face_behaviour.face import alignment, anatomy, arkit
from face_behaviour.face.camera import UNKNOWN_LENS, Lens
from face_behaviour.face.frame import Frame
from face_behaviour.face.gaze import gaze_angles, look_weights
from face_behaviour.face.layout import IBUG68
from face_behaviour.face.pose_solver import PoseSolver
from face_behaviour.face.proportions import sampled
from face_behaviour.face.solver import CLOSEST, Solver, Tuning
from face_behaviour.recordings.clip import Recording
from face_behaviour.recordings.conversion import fitting
from face_behaviour.recordings.conversion.fitting import Fit
from face_behaviour.recordings.conversion.gaps import Gaps

# Misfits in metres. No head fits someone else more closely than the first, and no other reading
# of a recording is worth trying below the second.
_OWN_MISFIT, _NO_MISFIT = 0.0006, 0.00005
_ROUNDS = 4  # of laying each frame on its fitted face


class Solution(NamedTuple):
    """A recording, as a given head reproduces it.

    Attributes:
        frames: One for each of the recording's, with the head's own landmarks.
        misfit: Metres, as in `Fit`, on a face of the built-in one's width.
        own: The recording is of this very head. If not, its first frame was taken as rest.
        gaps: Where the frames were not measured.
    """

    frames: list[Frame]
    misfit: float
    own: bool
    gaps: Gaps


def solve_for_head(
    recording: Recording, head: tuple[Floats, Floats] | None = None, lens: Lens = UNKNOWN_LENS
) -> Solution:
    """Fit a head's neutral (68, 3) and shapes (52, 68, 3), or the built-in rig, to a recording."""
    if recording.landmarks is None:
        raise FileError(recording.source, "has no landmarks to solve; `convert` takes its weights")
    if recording.points != IBUG68.points:
        problem = f"has {len(recording.points)} landmarks, but solving needs the 68 of iBUG"
        raise FileError(recording.source, f"{problem}, by their numbers")
    gaps = Gaps(recording)
    recording = gaps.seen
    neutral, shapes = head or (anatomy.NEUTRAL, anatomy.SHAPES)
    if not (width := float(np.linalg.norm(neutral[0] - neutral[16]))) > 0:
        raise InputError("the head has no width: its landmarks 0 and 16 are in the same place")
    size = anatomy.WIDTH / width  # the solvers' costs are for a face at life size
    person = fitting.fit_person(recording, None if head is None else shapes * size, lens)
    own = _fit_own(recording, neutral * size, shapes * size, lens, person.misfit)
    fit = own or person
    weights = fit.weights.copy()
    angles = np.hstack([fit.head, gaze_angles(weights)])
    if (recorded := recording.angles) is not None:
        # Landmarks hardly show the gaze, and aligned ones have lost the head's motion.
        kept = slice(0 if recording.aligned else 3, None)
        angles[:, kept] = recorded[:, kept]
        if own is None:
            weights[:, arkit.GAZE] = look_weights(angles[:, 3:])
    landmarks = neutral + np.tensordot(weights, shapes, 1)
    frames = gaps.frames(landmarks, weights, angles, neutral, own=False)
    return Solution(list(frames), fit.misfit, own is not None, gaps)


def _fit_own(
    recording: Recording, neutral: Floats, shapes: Floats, lens: Lens, rival: float
) -> Fit | None:
    """Fit from the head's own rest, unless that leaves more than the `rival` misfit."""

    def fit(seen: Floats, tuning: Tuning, times: Floats | None) -> Fit:
        if not fitting.is_2d(recording):
            return _fit_3d(seen, neutral, shapes, tuning)
        seen = fitting.image_points(seen, recording.source)
        solver = PoseSolver(neutral, shapes, lens.camera(seen, neutral), tuning)
        return fitting.fit_2d(solver, seen, times)

    whole = fitting.tracked(recording)
    noise = fit(whole[sampled(len(whole))], CLOSEST, None).misfit
    if noise > min(_OWN_MISFIT, max(rival, _NO_MISFIT)):
        return None
    return fit(whole, Tuning.for_noise(noise), recording.times if noise > _NO_MISFIT else None)


def _fit_3d(seen: Floats, neutral: Floats, shapes: Floats, tuning: Tuning) -> Fit:
    """Fit pose and weights to landmarks (frames, 68, 3) of the head itself, in any unit."""
    # The weights are blind to whatever a small turn, shift or growth of the head can do.
    centred, axes = neutral - neutral.mean(axis=0), np.eye(3)[:, None]
    motions = [np.cross(axes, centred), np.broadcast_to(axes, (3, *centred.shape)), centred[None]]
    rigid = orth(np.concatenate(motions).reshape(-1, neutral.size).T)
    flat = shapes.reshape(len(shapes), -1)
    solver = Solver((flat - flat @ rigid @ rigid.T).reshape(shapes.shape), tuning)
    seen = seen - seen.mean(axis=1, keepdims=True)
    weights: Floats = np.zeros((len(seen), len(shapes)))
    for done in range(_ROUNDS + 1):
        faces = neutral + np.tensordot(weights, shapes, 1)
        undo, scale = alignment.procrustes(seen, faces)
        still = seen @ undo * scale[:, None, None] + faces.mean(axis=1, keepdims=True)
        if done < _ROUNDS:
            weights = solver.solve((still - neutral).reshape(len(seen), -1))
    return Fit(still, Rotation.from_matrix(undo).as_euler("ZYX"), weights, faces)
