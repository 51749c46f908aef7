"""A recording on a given head: the weights and angles with which that head acts it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.linalg import orth
from scipy.spatial.transform import Rotation

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FileError, InputError
from face_behaviour.face import anatomy, arkit
from face_behaviour.face.camera import Lens, unproject
from face_behaviour.face.frame import Frame
from face_behaviour.face.gaze import gaze_angles, look_weights
from face_behaviour.face.layout import IBUG68
from face_behaviour.face.pose_solver import PoseSolver
from face_behaviour.face.proportions import sampled
from face_behaviour.face.solver import CLOSEST, Solver, Tuning
from face_behaviour.graph.training import align
from face_behaviour.graph.training.conversion import recorded_angles, warn_of_gaps
from face_behaviour.graph.training.fitting import (
    UNKNOWN_LENS,
    Fit,
    fit_person,
    is_pictured,
    pictures,
    seen_landmarks,
)
from face_behaviour.recordings.clip import Recording

# Misfits in metres. No head fits someone else more closely than the first, and no other reading
# of a recording is worth trying below the second.
_OWN_MISFIT, _NO_MISFIT = 0.0006, 0.00005
_ROUNDS = 4  # of laying each frame on its fitted face


@dataclass(frozen=True, eq=False)
class Acted:
    """A recording, as a head acts it.

    Attributes:
        landmarks: (frames, 68, 3) the head's own, as the weights move them.
        angles: (frames, 5) head and gaze.
        misfit: As in `Fit`, on a face of the built-in one's width.
        own: The recording is of this very head. If not, its first frame was taken as rest.
        neutral: (68, 3) the head's landmarks at rest.
    """

    times: Floats
    landmarks: Floats
    weights: Floats
    angles: Floats
    misfit: float
    own: bool
    neutral: Floats

    def frames(self) -> Iterator[Frame]:
        """One frame for each of the recording's."""
        frame = partial(Frame, neutral=self.neutral)
        return map(frame, self.times.tolist(), self.landmarks, self.weights, self.angles)


def act(
    recording: Recording, head: tuple[Floats, Floats] | None = None, lens: Lens = UNKNOWN_LENS
) -> Acted:
    """Fit a head's neutral (68, 3) and shapes (52, 68, 3), or the built-in rig, to a recording."""
    if recording.landmarks is None:
        raise FileError(recording.source, "has no landmarks to solve; `convert` takes its weights")
    if recording.points != IBUG68.points:
        problem = f"has {len(recording.points)} landmarks, but solving needs the 68 of iBUG"
        raise FileError(recording.source, f"{problem}, by their numbers")
    warn_of_gaps(recording)
    neutral, shapes = head or (anatomy.NEUTRAL, anatomy.SHAPES)
    if not (width := float(np.linalg.norm(neutral[0] - neutral[16]))) > 0:
        raise InputError("the head has no width: its landmarks 0 and 16 are in the same place")
    size = anatomy.WIDTH / width  # the solvers' costs are for a face at life size
    person = fit_person(recording, None if head is None else shapes * size, lens)
    own = _if_own(recording, neutral * size, shapes * size, lens, person.misfit)
    fit = own or person
    weights = fit.weights.copy()
    angles = np.hstack([fit.head, gaze_angles(weights)])
    if (recorded := recorded_angles(recording)) is not None:
        # Landmarks hardly show the gaze, and aligned ones have lost the head's motion.
        kept = slice(0 if recording.aligned else 3, None)
        angles[:, kept] = recorded[:, kept]
        if own is None:
            weights[:, arkit.GAZE] = look_weights(angles[:, 3:])
    landmarks = neutral + np.tensordot(weights, shapes, 1)
    return Acted(recording.times, landmarks, weights, angles, fit.misfit, own is not None, neutral)


def _if_own(
    recording: Recording, neutral: Floats, shapes: Floats, lens: Lens, rival: float
) -> Fit | None:
    """The fit from the head's own rest, if that explains the recording better than the rival."""

    def fit(part: Recording, tuning: Tuning, smooth: bool) -> Fit:
        if not is_pictured(recording):
            return _in_depth(seen_landmarks(part), neutral, shapes, tuning)
        seen = pictures(part)
        camera = lens.camera(seen, neutral)
        solver = PoseSolver(neutral, shapes, camera, tuning)
        posed = solver.solve(seen, part.times if smooth else None)
        still = unproject(camera.rays(seen), solver.faces(posed.weights), posed.poses)
        return Fit.of(still, posed.head, posed.weights, neutral, shapes)

    whole = Recording(
        recording.source, recording.times, seen_landmarks(recording), recording.points
    )
    few = whole.cut(sampled(len(whole.times)))
    noise = fit(few, CLOSEST, smooth=False).misfit
    if noise > min(_OWN_MISFIT, max(rival, _NO_MISFIT)):
        return None
    return fit(whole, Tuning.for_noise(noise), smooth=noise > _NO_MISFIT)


def _in_depth(seen: Floats, neutral: Floats, shapes: Floats, tuning: Tuning) -> Fit:
    """Pose and weights for landmarks (frames, 68, 3) of the head itself, in any unit."""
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
        undo, scale = align.procrustes(seen, faces)
        still = seen @ undo * scale[:, None, None] + faces.mean(axis=1, keepdims=True)
        if done < _ROUNDS:
            weights = solver.solve((still - neutral).reshape(len(seen), -1))
    return Fit.of(still, Rotation.from_matrix(undo).as_euler("ZYX"), weights, neutral, shapes)
