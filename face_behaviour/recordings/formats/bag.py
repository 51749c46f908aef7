"""A face in a rosbag: this package's frames, its tracker's `faces`, or those of ROS4HRI."""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from face_behaviour.bags.reader import Bag, Entry, is_bag
from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FileError, InputError
from face_behaviour.face import arkit, ibug
from face_behaviour.face.frame import ANGLES
from face_behaviour.face.layout import IBUG68
from face_behaviour.files.text import PathLike
from face_behaviour.recordings import clock, columns
from face_behaviour.recordings.clip import Recording
from face_behaviour.recordings.options import ReadOptions

log = logging.getLogger(__name__)

_LANDMARKS, _BLENDSHAPES = "face_behaviour/msg/Landmarks", "face_behaviour/msg/Blendshapes"
_HEAD, _FACES = "sensor_msgs/msg/JointState", "face_behaviour/msg/Faces"
_HRI_LANDMARKS, _HRI_UNITS = "hri_msgs/msg/FacialLandmarks", "hri_msgs/msg/FacialActionUnits"
_TYPES = (_LANDMARKS, _BLENDSHAPES, _FACES, _HRI_LANDMARKS, _HRI_UNITS)
_NEAR = 0.25  # seconds within which the messages of two topics show the same instant
_LOWER_LIP = [55, 56, 58, 59, 65, 67], [59, 58, 56, 55, 67, 65]  # each point, and its mirror image


class _Sample(NamedTuple):
    recorded: int  # nanoseconds
    stamp: int
    values: Floats


@dataclass
class _Face:
    """The samples of a face, by message type. Ids of one `family` may be one face, found again."""

    family: str = ""
    samples: dict[str, list[_Sample]] = field(default_factory=lambda: defaultdict(list))

    @property
    def frames(self) -> list[_Sample]:
        return next((self.samples[kind] for kind in _TYPES if self.samples[kind]), [])


recognises = is_bag


def read(path: PathLike, options: ReadOptions) -> Recording:
    """Read one face of a bag, at the stamps of its messages."""
    with Bag(path) as bag:
        faces = _faces(bag)
    face = _choose(path, faces, options.face)
    source, frames = str(path), face.frames
    # Stamps are when the face was seen, unless they are unset or a looping clock repeats them.
    stamped = all(
        samples[0].stamp < samples[-1].stamp
        and all(a.stamp <= b.stamp for a, b in pairwise(samples))
        for samples in face.samples.values()
        if len(samples) > 1
    )

    def seconds(samples: list[_Sample]) -> Floats:
        times = np.array([s.stamp if stamped else s.recorded for s in (frames[0], *samples)])
        elapsed: Floats = (times[1:] - times[0]) / 1e9
        return elapsed

    def part(*kinds: str) -> Floats | None:
        if not (samples := next((face.samples[k] for k in kinds if face.samples[k]), None)):
            return None
        if len({sample.values.shape for sample in samples}) > 1:
            raise FileError(path, "the number of landmarks or action units changes within it")
        values = np.array([sample.values for sample in samples], dtype=float)
        values[np.isinf(values)] = np.nan
        return values if samples is frames else _nearest(values, seconds(samples), seconds(frames))

    landmarks = part(_LANDMARKS, _FACES, _HRI_LANDMARKS)
    weights = part(_BLENDSHAPES)
    if weights is not None:
        weights = columns.by_name(arkit.NAMES, weights, source)
    elif (units := part(_HRI_UNITS)) is not None:
        weights = columns.from_action_units(
            dict(enumerate(units.T / _scale(source, units, options)))
        )
    if landmarks is None and weights is None:
        raise FileError(path, "has no landmarks, and no action unit that moves the face")
    aligned = bool(face.samples[_LANDMARKS])
    points: tuple[str, ...] = ()
    if landmarks is not None:
        points = tuple(map(str, range(landmarks.shape[1]))) if aligned else IBUG68.points
    times = np.arange(len(frames)) / options.fps if options.fps else seconds(frames)
    times = clock.strictly_rising(times, source, [0] * len(times))
    return Recording(source, times, landmarks, points, weights, part(_HEAD), aligned)


def _faces(bag: Bag) -> dict[str, _Face]:
    topics = [topic.name for topic in bag.topics.values() if topic.message_type in _TYPES]
    heads = {f"{name.rpartition('/')[0]}/head" for name in topics}
    topics += [t.name for t in bag.topics.values() if t.name in heads and t.message_type == _HEAD]
    faces: dict[str, _Face] = defaultdict(_Face)
    skipped, reason = 0, ""
    for entry in bag.messages(topics):
        try:
            stamp = entry.message.header.stamp
            for name, family, values in _faces_in(entry):
                faces[name].family = family
                sample = _Sample(entry.time, stamp.sec * 10**9 + stamp.nanosec, values)
                faces[name].samples[entry.message_type].append(sample)
        except (ValueError, AttributeError) as error:
            skipped, reason = skipped + 1, reason or str(error)
    found = {name: face for name, face in faces.items() if face.frames}
    if not found and skipped:
        raise FileError(bag.path, f"has no usable message of a face: {reason}")
    if not found:
        raise FileError(bag.path, f"has no landmarks, blendshapes or action units: {bag.listing()}")
    if skipped:
        log.warning("%s: %d message(s) are left out, such as %s", bag.path, skipped, reason)
    return found


def _faces_in(entry: Entry) -> Iterator[tuple[str, str, Floats]]:
    """Of each face in a message: its name, its family, and its values."""
    message, kind = entry.message, entry.message_type
    owner = entry.topic.rpartition("/")[0] or "/"
    try:
        if kind == _FACES:
            for face in message.faces:
                points = columns.from_image(face.xyz.reshape(ibug.COUNT, 3))
                yield f"{face.id} on {entry.topic}", entry.topic, points
        elif kind in (_HRI_LANDMARKS, _HRI_UNITS):
            values = _hri_landmarks(message) if kind == _HRI_LANDMARKS else message.intensity.copy()
            yield owner, owner.rpartition("/")[0], values
        elif kind == _LANDMARKS and len(message.xyz):
            yield owner, owner, message.xyz.reshape(-1, 3).copy()
        elif kind == _BLENDSHAPES:
            weights = np.zeros(arkit.COUNT)
            for name, weight in zip(message.names, message.weights, strict=True):
                if (index := arkit.shape_index(name)) is not None:
                    weights[index] = weight
            yield owner, owner, weights
        elif kind == _HEAD:
            angles = dict(zip(message.name, message.position, strict=True))
            yield owner, owner, np.array([angles.get(name, 0.0) for name in ANGLES])
    except InputError as error:
        raise InputError(f"{entry.topic}: {error}") from None
    except ValueError:
        raise InputError(f"{entry.topic}: an array has the wrong length") from None


def _hri_landmarks(message: Any) -> Floats:
    points = np.array([(p.x, p.y, p.c) for p in message.landmarks]).reshape(-1, 3)[: ibug.COUNT]
    if len(points) < ibug.COUNT or np.count_nonzero(points[:, :2].any(axis=1)) < ibug.COUNT:
        raise InputError("it lacks some of the 68 landmarks; run the detector with its face mesh")
    size = (message.width, message.height) if message.width and message.height else (640, 480)
    points = np.where(np.isfinite(points), points, np.nan) * [*size, 0]
    if (points[55] - points[59]) @ (points[54] - points[48]) < 0:  # as hri_face_detect sends it
        points[_LOWER_LIP[0]] = points[_LOWER_LIP[1]]
    return columns.from_image(points)


def _choose(path: PathLike, faces: dict[str, _Face], place: int | None) -> _Face:
    found = list(faces.values())
    if place is not None and place < len(found):
        return found[place]
    in_turn = all(
        one.family == other.family and one.frames[-1].recorded < other.frames[0].recorded
        for one, other in pairwise(found)
    )
    if place is None and in_turn:
        whole = _Face()
        for face in found:
            for kind, samples in face.samples.items():
                whole.samples[kind] += samples
        return whole
    choices = (
        f"{number} ({name}, {len(face.frames)} frames)"
        for number, (name, face) in enumerate(faces.items())
    )
    problem = "has several faces" if place is None else f"has no face {place}"
    raise FileError(path, f"{problem}; choose one with --face: {', '.join(choices)}")


def _nearest(values: Floats, times: Floats, wanted: Floats) -> Floats:
    """The values (samples, …) that are nearest in time to those wanted; NaN where none is near."""
    index = np.searchsorted((times[1:] + times[:-1]) / 2, wanted)
    chosen: Floats = values[index]
    chosen[np.abs(times[index] - wanted) > _NEAR] = np.nan
    return chosen


def _scale(source: str, units: Floats, options: ReadOptions) -> float:
    """ROS4HRI sets no range for intensities, and OpenFace's go to 5."""
    if options.au_scale or not (units > 1).any():
        return options.au_scale or 1.0
    log.warning("%s: its action units are taken as 0 to 5; if not, give --au-scale", source)
    return 5.0
