"""Cutting a long take into clips, each from a labelled span and its near surroundings.

A face drifts in a long take, and does much that has no label. So each span gets the resting face
that it rose from, and nothing further away than `FURTHEST` has a part in its sample.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.spatial.distance import cdist

from face_behaviour.core.arrays import Floats, Indices
from face_behaviour.core.names import NEUTRAL
from face_behaviour.graph.training.aligned import AlignedClip
from face_behaviour.graph.training.cues import ON_EXPRESSION, odds_of_rest_first
from face_behaviour.graph.training.episodes import AT_PEAK, FURTHEST, onset_start, run
from face_behaviour.graph.training.peaks import AT_REST, first_turn
from face_behaviour.recordings.clip import Clip, Recording

NEAR = 2.0  # seconds beside a span in which its onset and its offset are looked for

_HOMING = 0.9  # worth of leaving the take's usual rest; under 1, so motion decides if that is wrong
_DELAY = 0.03  # share of a rise's worth that is lost for each second that it starts earlier
_BACKWARDS = 3.0  # times the worth of the way to a peak that the way back needs, to be used instead
_MOMENT = 0.3  # seconds after a span that show whether the face was still on its way
_SLOW_START = 1.5  # times the main part of an onset that the whole may last; more is drift
_CUT = 0.2  # share of its worth that a rise keeps if a cut in the take is a part of it
_JUMP, _AROUND_JUMP = 4.0, 5  # a cut is this many times the median of so many steps around it
_LEAP = 0.008  # metres, over all landmarks, that it must also be
# These are shares of an expression's height.
_WAVERING = 0.15  # it may vary by this much while it is held
_STILL_SHOWN = 0.4  # this near to its peak, the face has not let it go
_FAINTEST = 0.2  # a span must have risen by this much, or else no rest was near


class _Track(NamedTuple):
    times: Floats
    faces: Floats
    cuts: Indices


class _Span(NamedTuple):
    label: str
    first: int
    last: int


@dataclass(frozen=True)
class _Rise:
    """The frames at which a face rests and peaks, and how well they do as such, in metres."""

    rest: int
    peak: int
    worth: float = 0.0


@dataclass(frozen=True)
class _Piece:
    """Frames of a take, in the order of play, and the place of each label's peak among them."""

    frames: list[int]
    labels: tuple[str, ...] = ()
    peaks: tuple[int, ...] = ()


def spans_of(clip: Clip) -> tuple[tuple[int, int], ...]:
    """Return a clip's spans. Peaks that are stated far into a take count as spans of one frame."""
    if (np.diff(clip.recording.times[[0, *clip.peaks]]) > FURTHEST).any():
        return tuple((peak, peak) for peak in clip.peaks)
    return clip.spans


def cut_at_spans(take: AlignedClip) -> tuple[list[Clip], list[str]]:
    """Return clips that start at rest and state their peaks, and a line about each span left out.

    A clip has several peaks where the face goes from one label straight to the next.
    """
    whole, times, faces = take.clip, take.clip.recording.times, take.smooth
    track = _Track(times, faces, _cuts(take.points))
    backwards = _Track(-times[::-1], faces[::-1], track.cuts[::-1])
    spans = [_Span(a, *b) for a, b in zip(whole.labels, spans_of(whole), strict=True)]
    shown, end = [span for span in spans if span.label != NEUTRAL], len(times) - 1
    pieces, left_out, previous = list[_Piece](), [], None
    following = [*(span.first for span in shown[1:]), end]
    for span, home, latest in zip(shown, _usual_rests(take, spans), following, strict=False):
        label, first, last = span
        rise = _rise(track, span, home, min(previous.peak, first) if previous else 0)
        if previous and _follows(times, faces, previous, rise):
            piece, onset = pieces.pop(), _onset(faces, rise, span)
            frames = piece.frames[: piece.peaks[-1] + 1] + [n for n in onset if n > previous.peak]
            rise = replace(rise, rest=previous.rest)
        else:
            back = _rise(backwards, _Span(label, end - last, end - first), home)
            if back.worth > _BACKWARDS * max(rise.worth, 0):
                rise = _Rise(end - back.rest, end - back.peak)
            risen, height = np.linalg.norm(faces[rise.peak] - [faces[rise.rest], home], axis=1)
            if risen <= _FAINTEST * height:
                when = f"near {label}, from {times[first]:.1f} s to {times[last]:.1f} s"
                left_out.append(
                    f"{whole.recording.source}: the face does not rise from rest {when}"
                )
                previous = None
                continue
            piece, frames = _Piece([]), _onset(faces, rise, span)
        if rise.rest < rise.peak:
            stop = min(latest + 1, int(np.searchsorted(times, times[last] + NEAR, side="right")))
            previous, after = rise, range(frames[-1] + 1, stop)
        else:
            previous, after = None, range(frames[-1] - 1, first - 1, -1)
        peaks = (*piece.peaks, len(frames) - 1)
        pieces.append(_Piece([*frames, *after], (*piece.labels, label), peaks))
    return [
        Clip(
            f"{whole.name}_{number}" if len(pieces) > 1 else whole.name,
            piece.labels,
            played(whole.recording, np.array(piece.frames)),
            piece.peaks,
            subject=whole.subject,
        )
        for number, piece in enumerate(pieces, 1)
    ], left_out


def played(recording: Recording, frames: Indices) -> Recording:
    """Return some frames in any order, each a frame's time after the one before it."""
    steps = np.diff(recording.times[frames]) / np.diff(frames)
    return recording.cut(frames, recording.times[frames.min()] + np.cumsum([0.0, *steps]))


def _usual_rests(take: AlignedClip, spans: list[_Span]) -> Iterator[Floats]:
    """Yield a guess at the resting face for each span that is not neutral."""
    unlabelled = np.ones(len(take.points), dtype=bool)
    for span in spans:
        unlabelled[span.first : span.last + 1] = False
    if take.space.kind == "blendshapes":  # an expression only raises weights
        usual = take.space.displacements(np.quantile(take.steady, 0.05, axis=0))
    elif not unlabelled.any():
        usual = take.smooth[0]
    else:  # the first face, unless it is an expression
        pair = np.array([take.smooth[0], np.median(take.points[unlabelled], axis=0)])
        (odds,) = odds_of_rest_first(pair[None], np.zeros(1), [""], take.space, None)
        usual = pair[0] if unlabelled[0] and odds >= ON_EXPRESSION else pair[1]
    neutral = [span for span in spans if span.label == NEUTRAL]
    for span in spans:
        if span.label != NEUTRAL and neutral:
            gaps = [max(span.first - one.last, one.first - span.last) for one in neutral]
            _, first, last = neutral[int(np.argmin(gaps))]
            yield np.median(take.points[first : last + 1], axis=0)
        elif span.label != NEUTRAL:
            yield usual


def _rise(track: _Track, span: _Span, home: Floats, earliest: int = 0) -> _Rise:
    """Find the greatest move away from `home` that starts by a span's first frame and ends in it.

    It starts within `NEAR`, unless the face was held, or rising, for longer than that.
    """
    (times, faces, cuts), (_, first, last) = track, span
    furthest, near = np.searchsorted(times, times[first] - np.array([FURTHEST, NEAR]))
    height = np.linalg.norm(faces[furthest : last + 1] - home, axis=1)
    before = height[first - furthest :: -1]
    held = run(before <= np.minimum.accumulate(before) + _WAVERING * before[0])
    rests = np.arange(max(earliest, min(near, first - held + 1)), first + 1)
    worth = cdist(faces[rests], faces[first : last + 1])
    worth += _HOMING * (height[first - furthest :] - height[rests - furthest, None])
    worth *= 1 - _DELAY * (times[first] - times[rests, None])
    worth[cuts[rests] != cuts[first]] *= _CUT
    row, column = np.unravel_index(worth.argmax(), worth.shape)
    rest, peak = int(rests[row]), first + int(column)
    beyond = np.searchsorted(times[:-1], times[last] + _MOMENT)
    inside, outside = np.linalg.norm(faces[[peak, beyond]] - faces[rest], axis=1)
    if peak == last and outside > (1 + _WAVERING) * inside:  # the next expression may have begun
        turn = rest + first_turn(faces[rest : last + 1])
        peak = turn if turn >= first else peak
    return _Rise(rest, peak, float(worth.max()))


def _cuts(faces: Floats) -> Indices:
    """Count, for each frame, the times so far that the face has jumped, as at a cut in a video."""
    steps = np.linalg.norm(np.diff(faces, axis=0, prepend=faces[:1]), axis=1)
    around = ndimage.median_filter(steps, _AROUND_JUMP, mode="mirror")
    return np.cumsum(steps > np.maximum(_JUMP * around, _LEAP))


def _follows(times: Floats, faces: Floats, previous: _Rise, rise: _Rise) -> bool:
    """Whether a rise starts from the expression before it, and not from rest."""
    left, height = np.linalg.norm(faces[[rise.rest, previous.rest]] - faces[previous.peak], axis=1)
    soon = times[rise.rest] - times[previous.peak] <= FURTHEST
    moves = previous.peak <= rise.rest < rise.peak and (faces[rise.rest] != faces[rise.peak]).any()
    return bool(soon and moves and left < _STILL_SHOWN * height)


def _onset(faces: Floats, rise: _Rise, span: _Span) -> list[int]:
    """Return the frames from where the face leaves rest to its peak, which is in the span.

    If it has arrived before the span, the frames in which it only waits are passed over.
    """
    step = 1 if rise.rest < rise.peak else -1
    frames = np.arange(rise.rest, rise.peak + step, step)
    height = np.linalg.norm(faces[frames] - faces[rise.rest], axis=1)
    # Only the way towards the peak counts, as a tracker's jitter goes every way.
    along = (faces[frames] - faces[rise.rest]) @ (faces[rise.peak] - faces[rise.rest])
    missing = np.abs(1 - along / along[-1])
    held = len(frames) - run(missing[::-1] <= _WAVERING)
    arrival = held + run(missing[held:] > AT_PEAK)
    inside = int(((span.first <= frames) & (frames <= span.last)).argmax())
    start, steep = onset_start(height, 0, arrival), onset_start(height, 0, arrival, AT_REST)
    start = start if arrival - start <= _SLOW_START * (arrival - steep) else steep
    return [*frames[start:arrival].tolist(), int(frames[max(arrival, inside)])]
