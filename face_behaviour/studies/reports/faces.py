"""Draws the face at each apex of a run, from the frames in its bag."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from face_behaviour.avatars.drawing import rest_of
from face_behaviour.avatars.picture import paint
from face_behaviour.face import arkit, ibug
from face_behaviour.face.frame import ANGLES, Frame
from face_behaviour.face.rig import Rig
from face_behaviour.studies.runs.run import RecordedReaction, Run

_SIZE = 176  # pixels
_NEAR = 0.5  # seconds from an apex, within which a frame shows it
_SEARCH = (0.0, 0.1, 0.2)  # seconds into the apex, at which a frame with no blink is sought
_LARGEST = 0.5  # metres from the sellion; beyond that, landmarks are not a face's


@dataclass(frozen=True, eq=False)
class Apex:
    """One step of a reaction at its peak. It is drawn when its picture is first asked for."""

    run: Run
    reaction: RecordedReaction
    time: float
    expression: str

    @cached_property
    def picture(self) -> Image.Image:
        """The face, with few colours to keep the page small."""
        shapes = self.run.series["blendshapes"]
        time = min(
            (self.time + delay for delay in _SEARCH),
            key=lambda time: round(shapes.at(time).get("eyeBlinkLeft", 0.0), 1),
        )
        rest = rest_of(_frame(self.run, 0.0))
        return paint(_frame(self.run, time), _SIZE, rest=rest).quantize(48)


def apexes(run: Run) -> list[Apex]:
    """List the apexes for which the bag has a frame, in order of time."""
    drawable = [series for topic, series in run.frames.items() if topic != "head"]
    found = [
        Apex(run, reaction, change.time, change.expression)
        for reaction in run.reactions
        for change in reaction.changes
        if change.phase == "apex"
        and any(
            abs(series.times[series.nearest(np.array([change.time]))[0]] - change.time) < _NEAR
            for series in drawable
        )
    ]
    return sorted(found, key=lambda apex: apex.time)


def _frame(run: Run, time: float) -> Frame:
    shapes, head = run.series["blendshapes"].at(time), run.series["head"].at(time)
    weights = np.clip([shapes.get(name, 0.0) for name in arkit.NAMES], 0.0, 1.0)
    points = np.array(list(run.series["landmarks"].at(time).values()))
    if len(points) != 3 * ibug.COUNT or not 0 < np.abs(points).max() < _LARGEST:
        points = Rig().landmarks(weights)
    angles = np.array([head.get(name, 0.0) for name in ANGLES])
    return Frame(time, points.reshape(-1, 3), weights, angles)
