"""A video, tracked as the `tracker` node tracks a camera."""

from __future__ import annotations

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FileError, unknown
from face_behaviour.face import ibug
from face_behaviour.face.layout import IBUG68
from face_behaviour.files.text import PathLike, expanded
from face_behaviour.recordings import clock, columns
from face_behaviour.recordings.clip import Recording
from face_behaviour.recordings.options import ReadOptions
from face_behaviour.tracking.detector import open_detector
from face_behaviour.tracking.images import Pixels
from face_behaviour.tracking.libraries import hushed, opencv
from face_behaviour.tracking.tracker import Face, Tracker

log = logging.getLogger(__name__)

SUFFIXES = (".mp4", ".mov", ".m4v", ".3gp", ".mkv", ".webm", ".avi", ".mpg", ".mpeg", ".mts")

# How MP4 and QuickTime, Matroska and WebM, AVI and MPEG files begin.
_START = re.compile(rb"\0...(ftyp|moov|mdat|wide)|\x1a\x45\xdf\xa3|RIFF....AVI |\0\0\x01\xba", re.S)
_LEAST_READ = 0.8  # of the frames that a file claims; the claim is often only an estimate
_PASSING = 0.1  # a face that is seen for less of the main one's time is no choice to offer

_Track = dict[int, Face]  # by frame


def recognises(path: PathLike) -> bool:
    """Whether a file starts as a video does, or is named as one."""
    file = expanded(path)
    try:
        if not file.is_file():  # a pipe can be read only once
            return False
        with file.open("rb") as stream:
            return bool(_START.match(stream.read(12))) or file.suffix.casefold() in SUFFIXES
    except OSError:
        return False


def read(path: PathLike, options: ReadOptions) -> Recording:
    """Track the faces of a video and choose one, with one frame in memory at a time."""
    times: list[float] = []
    tracks: dict[str, _Track] = defaultdict(dict)
    with ExitStack() as quiet:
        quiet.enter_context(hushed())  # MediaPipe logs until its first face, and as it closes
        detector = open_detector(options.tracker_model)
        try:
            tracker = Tracker(detector)
            for number, (time, image) in enumerate(_frames(path, options.fps)):
                times.append(time)
                for face in tracker.track(image, time):
                    tracks[face.id][number] = face
                    quiet.close()
        finally:
            with hushed():
                detector.close()
    if not tracks:
        problem = "shows no face; film from the front, in good light, from within two metres"
        raise FileError(path, problem)
    points = np.full((len(times), ibug.COUNT, 3), np.nan)
    for number, face in _choose(path, _people(list(tracks.values())), options.face).items():
        points[number] = face.landmarks
    seconds: Floats = np.array(times) - times[0]
    return Recording(str(path), seconds, columns.from_image(points), IBUG68.points)


def _frames(path: PathLike, fps: float | None) -> Iterator[tuple[float, Pixels]]:
    """Each frame, upright, with its own time: a phone's frame rate varies."""
    cv2, name = opencv(), str(expanded(path).absolute())
    if name.encode(errors="replace").decode() != name:  # OpenCV would crash
        raise FileError(ascii(name), "has a name that is not UTF-8; rename it")
    capture = cv2.VideoCapture(name, cv2.CAP_FFMPEG)
    try:
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        claimed, rate = capture.get(cv2.CAP_PROP_FRAME_COUNT), capture.get(cv2.CAP_PROP_FPS)
        step = 1 / (rate if 1 <= rate < 1000 else clock.USUAL_FPS)
        number, time = 0, 0.0
        while (image := capture.read()[1]) is not None:
            stamp = number / fps if fps else capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            time = stamp if stamp > time or not number else time + step
            yield time, cv2.cvtColor(image, cv2.COLOR_BGR2RGB)
            number += 1
    finally:
        capture.release()
    if not number:
        raise FileError(path, "is a broken video, or its codec is unknown; export it as H.264 MP4")
    if number < _LEAST_READ * claimed:
        log.warning("%s: only %d of its %d frames could be read", path, number, claimed)


def _people(tracks: list[_Track]) -> list[_Track]:
    """Tracks that never share a frame are one face, found again. The most prominent is first."""
    people: list[_Track] = []
    for track in sorted(tracks, key=lambda seen: -sum(face.span**2 for face in seen.values())):
        same = next((person for person in people if person.keys().isdisjoint(track)), None)
        if same is None:
            people.append(track)
        else:
            same.update(track)
    return [person for person in people if len(person) >= _PASSING * len(people[0])]


def _choose(path: PathLike, people: list[_Track], place: int | None) -> _Track:
    across = [np.median([f.landmarks[ibug.SELLION, 0] for f in p.values()]) for p in people]
    order: list[int] = np.argsort(across).tolist()
    return people[order[choose_face(path, len(people), order.index(0), place)]]


def choose_face(path: PathLike, count: int, largest: int, place: int | None) -> int:
    """Which of several faces to read, by its place from the left: the given one, or the largest."""
    if place is None and count > 1:
        log.warning(
            "%s: it shows %d faces, and the largest is taken, number %d from the left, "
            "counting from 0; for another, give --face", path, count, largest,
        )  # fmt: skip
    if place is not None and place >= count:
        raise FileError(path, f"--face: {unknown('face', place, map(str, range(count)))}")
    return largest if place is None else place
