"""Making every clip start at rest, however its take began."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.names import NEUTRAL
from face_behaviour.face import ibug
from face_behaviour.face.rig import Rig
from face_behaviour.graph.model import MotionGraph
from face_behaviour.graph.space import Kind, Space
from face_behaviour.graph.training.aligned import FEWEST_FRAMES, AlignedClip
from face_behaviour.graph.training.cues import ON_EXPRESSION, odds_of_rest_first
from face_behaviour.graph.training.episodes import FURTHEST, onset_start
from face_behaviour.graph.training.peaks import AT_REST, first_turn, rises
from face_behaviour.graph.training.spans import cut_at_spans, played, spans_of
from face_behaviour.recordings.clip import Clip
from face_behaviour.recordings.conversion.gaps import UnusableRecordingError

log = logging.getLogger(__name__)

# All are log odds that a take starts at rest.
_KEEP = 1.0  # from ON_EXPRESSION to this, it cannot be told
_SAFE = 3.0  # below this, a take is used with a warning
_STATED_PEAK = 8.0  # what a peak adds that is stated at one of the two faces
_STATED_FRAME = 2.0  # what any other stated frame adds; a start may only be there to cut a take
_ENDING = 2.0  # times as much as the furthest face that the last one counts, if it is as far

_SHOWN = 0.5  # share of a take's greatest change that makes another expression
_AGAIN = 0.4  # share of that change within which the face is back on its first expression
_PLAIN = 0.8  # length of the weights that an expression raises, when it is beyond doubt one
_ADVICE = "give start_frame (at rest) and peak_frame in a manifest"


@dataclass(frozen=True, eq=False)
class _Take:
    """A clip, the frame that may be its rest if its first is not, and what its user states.

    Attributes:
        stated: 1 if the user says that its peak is at `other`, -1 if at its start, and else 0.
        between: `other` lies between two expressions.
    """

    aligned: AlignedClip
    other: int
    stated: int
    between: bool = False

    @classmethod
    def of(cls, aligned: AlignedClip) -> _Take:
        clip, times = aligned.clip, aligned.clip.recording.times
        end = times[clip.peaks[-1]] + FURTHEST if clip.peaks else np.inf
        away = _distances(aligned.smooth[times <= end], aligned.smooth[0])
        if clip.peaks and away[clip.peaks[0]] > (0 if clip.trimmed else AT_REST * away.max()):
            return cls(aligned, clip.peaks[0], 1)
        other = int(away.argmax())
        if len(clip.labels) > 1:
            other = first_turn(aligned.smooth[: other + 1])
        between = None
        if aligned.space.kind == "blendshapes" and len(clip.labels) == 1 and not clip.peaks:
            between = _rest_between(aligned.steady)
        stated = -1 if clip.peaks[:1] == (0,) else 0
        return cls(aligned, between or other, stated, bool(between))

    @property
    def is_faint(self) -> bool:
        return self.aligned.is_faint(self.aligned.smooth[[self.other]] - self.aligned.smooth[0])

    @property
    def returns(self) -> float:
        """The share of the way from `other` back to its first face that the take goes later."""
        moves = self.aligned.smooth[self.other :] - self.aligned.smooth[0]
        along = moves @ moves[0] / max(moves[0] @ moves[0], 1e-24)
        return float(np.clip(1 - along.min(), 0, 1))

    @property
    def ends_away(self) -> float:
        """The last face's distance from the first, over `other`'s; 0 if it may be another peak."""
        clip, faces = self.aligned.clip, self.aligned.smooth
        if clip.peaks or len(clip.labels) > 1 or self.between:
            return 0.0
        last, other = _distances(faces[[-1, self.other]], faces[0])
        return float(last / max(other, 1e-12))


def from_rest(
    clips: Iterable[Clip], space: Space, base: MotionGraph | None = None
) -> tuple[list[AlignedClip], list[str]]:
    """Align, cut and turn clips so that each starts at rest, and has no spans.

    Returns those clips, and a line about each take or span that is left out.
    """
    takes, left_out = list[_Take](), list[str]()

    def align(some: Iterable[Clip]) -> Iterator[AlignedClip]:
        for clip in some:
            try:
                yield AlignedClip.of(clip, space)
            except UnusableRecordingError as error:
                left_out.append(str(error))

    for whole in align(clips):
        if spans_of(whole.clip):
            pieces, lines = cut_at_spans(whole)
            left_out.extend(lines)
            takes += [_Take(piece, piece.clip.peaks[0], 1) for piece in align(pieces)]
        else:
            takes.append(_Take.of(whole))
    kept: list[AlignedClip] = []
    for take, evidence in _weighed(takes, space, base):
        clip, stated, source = take.aligned.clip, take.stated, take.aligned.clip.recording.source
        framed = clip.trimmed or bool(clip.peaks)
        odds = evidence + (_STATED_PEAK * stated if stated else _STATED_FRAME * framed)
        if clip.labels[0] == NEUTRAL or (stated > 0 and (clip.trimmed or take.is_faint)):
            kept.append(take.aligned)
        elif doubt := _doubt(take, odds):
            left_out.append(f"{source}: {doubt}")
        elif odds < (0 if stated else ON_EXPRESSION):
            kept += align([_turned(take)])
        else:
            if odds < _SAFE and not stated:
                log.warning("%s: it is taken to start at rest, but little shows that", source)
            kept.append(take.aligned)
    return kept, left_out


def starting_at_rest(clips: Iterable[Clip]) -> list[Clip]:
    """Apply `from_rest` to clips of either kind, with a warning about each that it leaves out.

    Photos, and landmarks that are not iBUG's, are passed on as they are.
    """
    kinds: dict[Kind, list[Clip]] = {"landmarks": [], "blendshapes": []}
    kept = []
    for clip in clips:
        recording = clip.recording
        if len(recording.times) < FEWEST_FRAMES or 0 < len(recording.points) < ibug.COUNT:
            kept.append(clip)
        else:
            kinds["blendshapes" if recording.landmarks is None else "landmarks"].append(clip)
    for kind, some in kinds.items():
        aligned, left_out = from_rest(some, Space(kind, Rig()))
        kept += [one.clip for one in aligned]
        for line in left_out:
            log.warning("left out %s", line)
    return kept


def _weighed(
    takes: list[_Take], space: Space, base: MotionGraph | None
) -> Iterator[tuple[_Take, float]]:
    """Yield each take, with its likeliest other rest, and the log odds that it starts at rest.

    On its way to rest a face may pass through a stronger expression than its first. So the first
    face is weighed against the last one too, as far as those differ.
    """
    if not takes:
        return
    ended = [replace(take, other=len(take.aligned.steady) - 1) for take in takes]
    furthest, last = (
        odds_of_rest_first(
            np.array([take.aligned.steady[[0, take.other]] for take in some]),
            np.array([take.returns for take in some]),
            [take.aligned.clip.labels[0] for take in some],
            space,
            base,
        )
        for some in (takes, ended)
    )
    for n, take in enumerate(takes):
        weight = _ENDING * take.ends_away
        odds = (furthest[n] + weight * last[n]) / (1 + weight)
        rests_last = odds < 0 and (
            furthest[n] > 0 or (take.ends_away > _SHOWN and odds < furthest[n])
        )
        yield ended[n] if rests_last else take, odds


def _doubt(take: _Take, odds: float) -> str | None:
    """Say why a take cannot be used, at these log odds that it starts at rest."""
    clip = take.aligned.clip
    if take.is_faint and odds < _SAFE:
        return "the face does not rise from rest"
    if odds * take.stated < 0:
        when = clip.recording.times[clip.peaks[0]]
        return f"the peak at {when:.1f} s looks like the resting face; if it is not, {_ADVICE}"
    if not clip.peaks and ON_EXPRESSION <= odds < _KEEP:
        return f"it may start at rest or on its expression; {_ADVICE}"
    return None


def _rest_between(weights: Floats) -> int | None:
    """Return the frame at which weights (frames, 52) rest between two plain expressions, if any.

    The first of them has already begun, and may be another than the one that the take is of.
    """
    calmest = int(weights.sum(axis=1).argmin())
    raised = np.linalg.norm(np.maximum(weights - weights[calmest], 0), axis=1)
    return calmest if min(raised[0], raised[calmest:].max()) >= _PLAIN else None


def _turned(take: _Take) -> Clip:
    """Start a take that opens on its expression where the face has come to rest.

    If it does not show its labels after that, its opening is first played backwards.
    """
    clip, faces = take.aligned.clip, take.aligned.smooth
    height, top = _distances(faces, faces[take.other]), clip.peaks[0] if clip.peaks else 0
    onwards = np.arange(len(faces))
    if clip.peaks:
        shown_later = top > take.other
    elif len(clip.labels) > 1:
        later = height[take.other :]
        shown_later = sum(later[rises(later)] >= _SHOWN * height[0]) >= len(clip.labels)
    else:  # a face that relaxes may overshoot, and its way back from there is no expression
        again = _distances(faces[take.other :], faces[0]).min() < _AGAIN * height[0]
        shown_later = again or take.between
    if shown_later:
        frames, peaks = onwards[take.other :], [peak - take.other for peak in clip.peaks]
    else:
        rest = take.other - onset_start(height[take.other :: -1], 0, take.other - top)
        frames = np.concatenate([onwards[rest:0:-1], onwards])
        peaks = [rest - top if peak == top else rest + peak for peak in clip.peaks]
    return replace(
        clip, recording=played(clip.recording, frames), peaks=tuple(peaks), trimmed=False
    )


def _distances(faces: Floats, face: Floats) -> Floats:
    return np.asarray(np.linalg.norm(faces - face, axis=1))
