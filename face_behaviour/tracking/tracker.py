"""Following faces from image to image."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import count

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.face import ibug
from face_behaviour.tracking.detector import Detector
from face_behaviour.tracking.flow import carry
from face_behaviour.tracking.images import Pixels
from face_behaviour.tracking.mesh import OUTER_EYE_CORNERS
from face_behaviour.tracking.skin import Skin

LONGEST_BRIDGE = 0.5  # seconds for which optical flow stands in for the detector
LONGEST_LOSS = 1.5  # seconds for which a lost face keeps its id
_LONGEST_PAUSE = 5.0  # seconds between images, after which anyone may stand in a face's place

# Lengths are in eye spans, of about 9 cm.
_SAME_PLACE = 0.5  # two meshes that are closer are one face, found twice
_REACH, _SPEED = 1.5, 2.0  # how far from where it was a face is known again, and more each second
_GROWTH = 1.8  # the factor by which its size may have changed
# A camera that turns quickly throws a face further: by this share of the image, within this time.
_JUMP, _JUMP_TIME = 0.25, 0.15


@dataclass(frozen=True, eq=False)
class Face:
    """A face in an image, in pixels: x right, y down, z away from the camera.

    Attributes:
        id: The same for as long as the face is followed.
        landmarks: (68, 3) in iBUG order.
        skin: (7, 2) in the order of `mesh.SKIN_POINTS`; (0, 2) if they were not asked for.
        bridged: The detector missed it, and optical flow carried it over.
    """

    id: str
    landmarks: Floats
    skin: Floats
    bridged: bool = False

    @property
    def span(self) -> float:
        """The distance between the outer corners of the eyes, which a turn does not shorten."""
        return _span(self.landmarks)


@dataclass(eq=False)
class _Track:
    id: str
    mesh: Floats
    detected: float  # when the detector last found it
    in_view: bool = False  # it was in the last image
    skin: Skin | None = None


class Tracker:
    """Gives ids to the faces that a detector finds, and follows them where it fails.

    Args:
        prefix: Of each id, before a number that is used once.
        skin_points: Also follow points on the cheeks and the forehead, by optical flow.
    """

    def __init__(self, detector: Detector, prefix: str = "", skin_points: bool = False) -> None:
        self._detector, self._skin_points = detector, skin_points
        self._ids = (f"{prefix}{number}" for number in count(1))
        self._tracks: list[_Track] = []
        self._image: Pixels = np.zeros((0, 0, 3), np.uint8)
        self._time = -math.inf

    def track(self, image: Pixels, now: float) -> list[Face]:
        """Find the faces in the next image. It is kept until the next call, so do not change it."""
        if not 0 <= now - self._time <= _LONGEST_PAUSE or image.shape != self._image.shape:
            self._tracks = []
        # With a slow camera too, a face that was in the last image has not been lost.
        self._tracks = [t for t in self._tracks if t.in_view or now - t.detected <= LONGEST_LOSS]
        meshes = _distinct(self._detector.detect(image))
        found = self._match(meshes, now, image.shape[1])
        faces = []
        for track in self._tracks:
            mesh = found.get(track)
            if mesh is not None:
                track.detected = now
            elif track.in_view and now - track.detected <= LONGEST_BRIDGE:
                mesh = carry(self._image, image, track.mesh, _span(track.mesh))
                if mesh is not None and any(_coincide(mesh, other) for other in meshes):
                    mesh = None  # it has gone behind another face
            if mesh is None:
                track.in_view, track.skin = False, None
                continue
            if track.skin:
                track.skin.update(self._image, image, mesh, now - self._time)
            elif self._skin_points:
                track.skin = Skin(mesh)
            track.mesh, track.in_view = mesh, True
            skin = track.skin.points if track.skin else np.zeros((0, 2))
            faces.append(Face(track.id, mesh[: ibug.COUNT], skin, track not in found))
        self._image, self._time = image, now
        return faces

    def _match(self, meshes: list[Floats], now: float, width: int) -> dict[_Track, Floats]:
        """Give each mesh to a track, the nearest pairs first, and start tracks for the rest."""
        pairs = []
        for track in self._tracks:
            span, lost = _span(track.mesh), now - track.detected
            reach = span * (_REACH + _SPEED * min(lost, LONGEST_LOSS))
            if lost <= _JUMP_TIME:
                reach = max(reach, _JUMP * width)
            for number, mesh in enumerate(meshes):
                distance = _distance(track.mesh, mesh)
                if distance < reach and 1 / _GROWTH < _span(mesh) / span < _GROWTH:
                    pairs.append((distance + _SPEED * span * lost, number, track))
        found: dict[_Track, Floats] = {}
        left = dict(enumerate(meshes))
        for _, number, track in sorted(pairs, key=lambda pair: pair[0]):
            if track not in found and number in left:
                found[track] = left.pop(number)
        for mesh in left.values():
            self._tracks.append(_Track(next(self._ids), mesh, now))
            found[self._tracks[-1]] = mesh
        return found


def _distinct(meshes: list[Floats]) -> list[Floats]:
    kept: list[Floats] = []
    for mesh in meshes:
        right, left = (mesh[corner, :2].tolist() for corner in OUTER_EYE_CORNERS)
        usable = math.isfinite(mesh.sum()) and math.dist(right, left) >= 1
        if usable and not any(_coincide(mesh, other) for other in kept):
            kept.append(mesh)
    return kept


def _coincide(one: Floats, other: Floats) -> bool:
    return _distance(one, other) < _SAME_PLACE * _span(other)


def _distance(one: Floats, other: Floats) -> float:
    return math.dist(one[ibug.SELLION, :2].tolist(), other[ibug.SELLION, :2].tolist())


def _span(points: Floats) -> float:
    right, left = OUTER_EYE_CORNERS
    return math.dist(points[right].tolist(), points[left].tolist())
