"""Synthesis: from the pose on display to an expression, along the graph (Serra 2017, 3.5)."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from face_behaviour.arrays import Floats
from face_behaviour.graph.model import REST, MotionGraph, Peak
from face_behaviour.graph.paths import Labels, PathFinder
from face_behaviour.graph.reconstruct import bend, smooth, unfold
from face_behaviour.graph.sigmoid import Motion
from face_behaviour.graph.timing import SHARES, Timing
from face_behaviour.names import require
from face_behaviour.recordings.clip import NEUTRAL

# Seconds, before noise. A macro expression lasts 0.5 to 4 in all (Serra 2017, 4.4).
SHORTEST_MOVE, LONGEST_MOVE = 0.35, 2.0

_PARTNER_SHARE = (0.15, 0.5)  # range of a second peak's part in an expression
_STRENGTH_SPREAD = 0.05  # standard deviation of each region's strength
_PATH_NOISE = 0.5  # share of a path's nodes that are swapped, as in the thesis
_LEAST_TEMPO_SPREAD = 0.1  # of the logarithm of a duration, for a label with few clips


@dataclass(frozen=True, eq=False)
class Goal:
    """Where a move ends: a weighted sum of peaks, which is rest if there are none.

    Attributes:
        peaks: Each with its weight in every region. The first sets the pace.
        share: How much of the way to them is travelled.
    """

    peaks: tuple[tuple[Peak, Floats], ...] = ()
    share: float = 1.0
    labels: Labels = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "labels", frozenset(peak.label for peak, _ in self.peaks))

    @property
    def lead(self) -> Peak | None:
        """The peak that sets the pace."""
        return self.peaks[0][0] if self.peaks else None


AT_REST = Goal()


class Synthesiser:
    """Makes motion from one graph. It holds only caches, so characters can share one."""

    def __init__(self, graph: MotionGraph) -> None:
        self.graph = graph
        labels = [peak.label for peak in graph.peaks]
        self.finders = [
            PathFinder(region, labels, graph.space) for region in graph.regions.values()
        ]
        self._columns = [graph.space.regions[name] for name in graph.regions]
        self._peaks = {label: [p for p in graph.peaks if p.label == label] for label in set(labels)}
        self._tempo_spread = {
            label: max(
                float(np.std(np.log([p.onset.duration for p in peaks]))) / 3, _LEAST_TEMPO_SPREAD
            )
            for label, peaks in self._peaks.items()
        }

    def choose(
        self,
        blend: Mapping[str, float],
        rng: np.random.Generator,
        share: float = 1.0,
        after: Goal = AT_REST,
    ) -> Goal:
        """Draw a goal for labels and their intensities, such as `{"happiness": 0.6}`.

        Each label becomes a mix of two of its peaks, so that it is no replay, and the same two
        in every region, so that it still reads as the label. A peak that was recorded straight
        after the expression on display sets the pace if there is one, else one from rest.
        """
        peaks = []
        for name, intensity in sorted(blend.items(), key=lambda item: -item[1]):
            label = require("expression", name, self.graph.labels)
            if label == NEUTRAL or intensity <= 0 or share <= 0:
                continue
            options = self._peaks[label]
            leads = [peak for peak in options if self._follows(peak, after)]
            leads = leads or [peak for peak in options if peak.after is None] or options
            lead = leads[rng.integers(len(leads))]
            strength = intensity * rng.normal(1.0, _STRENGTH_SPREAD, len(self.finders))
            if others := [peak for peak in options if peak is not lead]:
                part = rng.uniform(*_PARTNER_SHARE)
                partner = others[rng.integers(len(others))]
                peaks += [(lead, strength * (1 - part)), (partner, strength * part)]
            else:
                peaks.append((lead, strength))
        return Goal(tuple(peaks), share)

    def exactly(self, peak: Peak) -> Goal:
        """The goal of one recorded peak, as it is."""
        return Goal(((peak, np.ones(len(self.finders))),))

    def move(
        self, start: Floats, origin: Goal, goal: Goal, rng: np.random.Generator | None = None
    ) -> Motion:
        """The motion from a pose to a goal.

        Args:
            start: (size,) the pose on display.
            origin: The goal that it has reached, or was on its way to.
            goal: Where to go.
            rng: Adds coherent noise. With None, the recorded pace is kept, dead time and all.
        """
        timing = self._pace(origin, goal, rng)
        recorded = goal.lead is not None and self._follows(goal.lead, origin)
        labels = origin.labels | goal.labels
        end, poses, turns = np.zeros_like(start), np.tile(start, (len(SHARES), 1)), []
        for index, (finder, columns) in enumerate(zip(self.finders, self._columns, strict=True)):
            progress, here = timing.progress[index], start[columns]
            source = finder.nearest(here, origin.labels)
            there, strayed = np.zeros_like(here), np.zeros((len(SHARES), len(here)))
            for peak, weights in goal.peaks or [(None, np.ones(len(self.finders)))]:
                sink, pose = self._stop(finder, index, peak, goal.share)
                path = finder.path(source, sink, labels)
                if rng is not None:
                    path = finder.vary(path, labels, _PATH_NOISE, rng)
                # Unless this transition was recorded, its path dips towards rest and rises again.
                # Playing both legs at once lets one expression give way directly to the other.
                turn = 0 if recorded else int(finder.sizes[path].argmin())
                turns.append(turn / max(len(path) - 1, 1))
                for leg in (path[: turn + 1], path[turn:]):
                    if len(leg) > 2:
                        strayed += weights[index] * bend(unfold(finder.region, leg), progress)
                there += weights[index] * pose
            if self.graph.space.kind == "blendshapes":
                there = np.clip(there, 0.0, 1.0)
            end[columns] = there
            poses[:, columns] += progress[:, None] * (there - here) + strayed
        duration = self._duration(timing, origin, goal, float(np.mean(turns)), rng)
        return smooth(poses, start, end, duration)

    def _follows(self, peak: Peak, origin: Goal) -> bool:
        """Whether the peak was recorded straight after the expression of `origin`."""
        if peak.after is None or origin.lead is None:
            return False
        return self.graph.peaks[peak.after].label == origin.lead.label

    def _stop(
        self, finder: PathFinder, index: int, peak: Peak | None, share: float
    ) -> tuple[int, Floats]:
        """The node and the pose at a share of the path from rest to a peak, in one region."""
        sink = REST if peak is None else peak.nodes[index]
        pose = finder.region.poses[sink]
        if peak is None or share >= 1:
            return sink, pose
        path = finder.path(REST, sink, frozenset([peak.label]))
        pose = share * pose + bend(unfold(finder.region, path), np.array([share]))[0]
        return path[int(np.linalg.norm(finder.region.poses[path] - pose, axis=1).argmin())], pose

    def _pace(self, origin: Goal, goal: Goal, rng: np.random.Generator | None) -> Timing:
        if goal.lead is not None:
            timing = goal.lead.onset
        elif origin.lead is not None:
            timing = origin.lead.offset or origin.lead.onset.backwards
        else:  # no peak at either end: borrow any recorded pace
            timing = self.graph.peaks[
                0 if rng is None else rng.integers(len(self.graph.peaks))
            ].onset
        return timing if rng is None else timing.prompt

    def _duration(
        self, timing: Timing, origin: Goal, goal: Goal, turn: float, rng: np.random.Generator | None
    ) -> float:
        duration = timing.duration
        if origin.lead is not None and goal.lead is not None:
            # 3.5.1, step 2: each peak's duration counts by its leg's part of the path.
            duration += turn * (origin.lead.onset.prompt.duration - duration)
        if rng is None:
            return duration
        paced = goal if goal.lead else origin
        spread = self._tempo_spread[paced.lead.label] if paced.lead else _LEAST_TEMPO_SPREAD
        # A small movement is slower than its share of a large one.
        duration = min(max(duration * (0.6 + 0.4 * paced.share), SHORTEST_MOVE), LONGEST_MOVE)
        return float(duration * np.exp(spread * min(max(rng.normal(), -1.5), 1.5)))
