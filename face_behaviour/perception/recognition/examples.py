"""The examples that a recogniser is trained and tested on: a face at rest, and at a peak."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError
from face_behaviour.core.names import NEUTRAL
from face_behaviour.graph.training.peaks import find_peaks
from face_behaviour.graph.training.rest import starting_at_rest
from face_behaviour.perception.recognition.clips import FrontalClip, held_frames, image_points
from face_behaviour.perception.recognition.frontal import LOWER
from face_behaviour.recordings.clip import Clip
from face_behaviour.recordings.spelling import respelled

_LOG = logging.getLogger(__name__)
_NEAR = 0.5  # seconds from a stated peak within which another frame may stand in for it


@dataclass(frozen=True, eq=False)
class Example:
    """One expression by one person. Each array (frames, 68, 2) has a moment's image points.

    Attributes:
        subject: Who shows it; empty if that is not known.
        source: The file that it is from.
        held: Another moment of the expression, to learn from: a live face is seldom at its peak.
    """

    label: str
    subject: str
    rest: Floats = field(repr=False)
    peak: Floats = field(repr=False)
    source: str = ""
    held: Floats | None = field(default=None, repr=False)


def examples_of(clips: Iterable[Clip]) -> list[Example]:
    """Make an example of each peak. A clip that cannot be used is left out, with a warning.

    A clip of one frame takes its rest from a neutral clip of the same subject.
    """
    found: list[Example] = []
    for clip in starting_at_rest(respelled(clips)):
        try:
            found += list(_examples(clip))
        except InputError as error:
            _LOG.warning("%s is left out: %s", clip.recording.source, error)
    rests = {one.subject: one.peak for one in found if one.label == NEUTRAL and one.subject}
    kept = []
    for one in found:
        if len(one.rest):
            kept.append(one)
        elif one.subject in rests:
            kept.append(replace(one, rest=rests[one.subject]))
        else:
            problem = "it has one frame, and no neutral recording has the same subject"
            _LOG.warning("%s is left out: %s", one.source, problem)
    return kept


def _examples(clip: Clip) -> Iterator[Example]:
    times, seen = clip.recording.times, image_points(clip.recording)
    # Every mode must be able to read a frame that is learned from.
    in_both = np.isin(np.arange(len(seen)), LOWER.frontals(seen)[1])
    frontal = FrontalClip.of(times, np.where(in_both[:, None, None], seen, np.nan))
    if not len(frontal.frames):
        raise InputError("no frame has a whole face that is turned to the camera")
    seen, source = seen[frontal.frames], clip.recording.source
    if len(seen) == 1:
        yield Example(clip.labels[0], clip.subject, seen[:0], seen, source)
        return
    # Frames count in the whole recording, so each lost one takes the next that is not.
    places = np.minimum(np.searchsorted(frontal.frames, np.arange(len(times))), len(seen) - 1)
    motion = frontal.motion()[places]
    height = np.linalg.norm(motion, axis=1)
    if len(clip.labels) == 1 and not clip.peaks:
        peaks = [(clip.labels[0], len(height) - 1 - int(height[::-1].argmax()))]
    else:
        peaks = find_peaks(clip, motion, height)
    if len(peaks) < len(clip.labels):
        raise InputError("it has no peak for each label; give peak_frame in a manifest")
    start = frontal.start()
    for label, frame in peaks:
        if clip.peaks and abs(frontal.times[places[frame]] - times[frame]) > _NEAR:
            raise InputError(f"the face is lost, or turned away, at its peak (frame {frame})")
        moment = frontal.around(places[frame])
        later = moment[moment > start[-1]]
        peak = seen[later if len(later) else moment]
        strong = places[held_frames(motion, frame)]
        held = seen[[strong[len(strong) // 2]]] if len(peaks) == 1 else None
        yield Example(label, clip.subject, seen[start], peak, source, held)
