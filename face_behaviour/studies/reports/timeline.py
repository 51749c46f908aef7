"""A run's timeline, lane by lane."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from html import escape
from itertools import pairwise

import numpy as np

from face_behaviour.studies.figures.evaluation import Evaluation
from face_behaviour.studies.figures.outcomes import held_states
from face_behaviour.studies.reports.canvas import LEFT, LETTER, RIGHT, WIDTH, Canvas, short
from face_behaviour.studies.reports.faces import Apex

_FACE = 58  # pixels
_MOST_JOINTS = 40
_COLOURS = {
    "neutral": "#d3dbde",
    "happiness": "#f0b93a",
    "sadness": "#5b8fd0",
    "surprise": "#43bcc8",
    "anger": "#dc5a50",
    "fear": "#a07ad0",
    "disgust": "#68ad62",
    "contempt": "#a87d6a",
}


def colour(emotion: str) -> str:
    """That of an emotion or an expression, the same in every report."""
    return _COLOURS.get(emotion) or f"hsl({zlib.crc32(emotion.encode()) % 360} 38% 62%)"


def timeline(evaluation: Evaluation, apexes: Sequence[Apex], span: float) -> str:
    """Lanes of stimuli, reactions, faces, mood, joints and faults, over `span` seconds."""
    return _Chart(evaluation, span).draw(apexes)


class _Chart(Canvas):
    """Each lane draws itself at `y`, and moves that down."""

    def __init__(self, evaluation: Evaluation, span: float) -> None:
        super().__init__(span)
        self._evaluation, self._run = evaluation, evaluation.run

    def draw(self, apexes: Sequence[Apex]) -> str:
        self._stimuli()
        self._reactions()
        self._faces(apexes)
        self._mood()
        self._joints()
        self._faults()
        return self.svg(f"Timeline of {self._run.title}")

    def _lane(self, name: str, topic: str) -> bool:
        """Name a lane, and say whether there is anything to draw in it."""
        self.text(LEFT - 12, self.y + 11, name, "lane")
        series = self._run.series.get(topic)
        if topic in self._run.topics and (series is None or len(series)):
            return True
        self.text(LEFT + 4, self.y + 11, "not in the bag", "faint")
        self.y += 26
        return False

    def _stimuli(self) -> None:
        if not self._lane("stimuli", "stimulus"):
            return
        states = [*held_states(self._run), (self._run.end, "")]
        for (start, state), (end, _) in pairwise(states):
            if state:
                self.box((start, end), self.y, 14, 'class="state"', f"state: {state}")
                if (letters := int((self.x(end) - self.x(start) - 8) / LETTER)) > 3:
                    self.text(self.x(start) + 5, self.y + 11, short(state, letters), "faint")
        for outcome in self._evaluation.outcomes:
            stimulus = outcome.stimulus
            why = outcome.why or "answered"
            tip = f"{stimulus.time:.2f} s: {stimulus.label} {stimulus.source}; {why}"
            known = "dropped" in self._evaluation.groups["stimuli"].figures
            look = f'class="{outcome.verdict if known else "answered"}"'
            self.box((stimulus.time, stimulus.time), self.y, 14, look, tip)
        self.y += 16
        self.y += 13 * self.labels([(p.time, p.label) for p in self._run.stimuli], 3) + 10

    def _reactions(self) -> None:
        if not self._lane(
            "reactions", "playback" if "playback" in self._run.topics else "reaction"
        ):
            return
        labels = []
        for reaction in self._run.reactions:
            changes = reaction.changes
            if not reaction.insight:
                labels.append((reaction.time, reaction.name))
            if not changes:
                tip = f"{reaction.time:.2f} s: {reaction.name}"
                self.box((reaction.time, reaction.time), self.y, 16, 'class="answered"', tip)
            ends = [*(change.time for change in changes[1:]), self._run.end]
            for change, end in zip(changes, ends, strict=False):
                if change.phase in ("onset", "apex", "offset"):
                    faint = ' opacity=".45"' if change.phase != "apex" else ""
                    inset = 5 if reaction.insight else 0
                    self.box(
                        (change.time, end),
                        self.y + inset,
                        16 - 2 * inset,
                        f'fill="{colour(change.expression)}"{faint}',
                        f"{change.time:.2f} s: {reaction.name}, {change.phase}",
                    )
        self.y += 18
        self.y += 13 * self.labels(labels, 2) + 8

    def _faces(self, apexes: Sequence[Apex]) -> None:
        """As many as have room, real reactions first."""
        places: list[float] = []
        for apex in sorted(apexes, key=lambda apex: apex.reaction.insight):
            x = self.x(apex.time)
            if all(abs(x - other) > _FACE + 3 for other in places):
                places.append(x)
                left = min(x - _FACE / 2, LEFT + WIDTH + RIGHT - _FACE)
                tip = escape(f"{apex.time:.2f} s: {apex.reaction.name}")
                self.parts.append(
                    f'<path fill="{colour(apex.expression)}" d="M{x:.1f} {self.y:.1f}l5 6h-10z"/>'
                    f'<image x="{left:.1f}" y="{self.y + 6:.1f}" width="{_FACE}" height="{_FACE}"'
                    f' href="{apex.picture}"><title>{tip}</title></image>'
                )
        self.y += _FACE + 18 if places else 0

    def _mood(self) -> None:
        if not self._lane("mood", "mood"):
            return
        series, height = self._run.series["mood"], 96
        x, _, mean, _ = self.binned(series)
        # A mood holds until the next message, so a stimulus shows as a step.
        x = np.append(np.repeat(x, 2)[1:], max([self.x(self._run.end), *x[-1:]]))[: 2 * len(x)]
        weights = np.repeat(np.clip(mean, 0, 1), 2, axis=0)
        floor, legend = np.full(len(x), self.y + height), float(LEFT)
        for column in np.argsort([name == "neutral" for name in series.names], kind="stable"):
            name, top = (
                series.names[column],
                np.maximum(floor - height * weights[:, column], self.y),
            )
            if weights[:, column].max(initial=0) >= 0.01:
                self.band(x, top, floor, f'fill="{colour(name)}"', name)
                y = self.y + height + 14
                self.parts.append(
                    f'<circle cx="{legend + 5:.0f}" cy="{y - 4}" r="5" fill="{colour(name)}"/>'
                )
                self.text(legend + 14, y, short(name, 16), "faint")
                legend += 30 + LETTER * len(short(name, 16))
            floor = top
        self.y += height + 30

    def _joints(self) -> None:
        series, height = self._run.series["joint_commands"], 20
        if not len(series):
            self._lane("joints", "joint_commands")
            return
        x, low, _, high = self.binned(series)
        for column, name in enumerate(series.names[:_MOST_JOINTS]):
            limit = self._run.limits.get(name, {})
            ends = [limit[key] for key in ("min", "max") if np.isfinite(limit.get(key, np.nan))]
            least = float(np.fmin.reduce(low[:, column], initial=min(ends, default=np.nan)))
            most = float(np.fmax.reduce(high[:, column], initial=max(ends, default=np.nan)))
            scale, floor = height / max(most - least, 1e-9), self.y + height
            self.text(LEFT - 12, self.y + 14, short(name, 17), "joint")
            if len(ends) == 2:
                top, tall = floor - (ends[1] - least) * scale, round((ends[1] - ends[0]) * scale, 1)
                tip = f"{name}: from {ends[0]:g} to {ends[1]:g}"
                self.box((0.0, self._run.end), top, tall, 'class="range"', tip)
            use = self._evaluation.joints.get(name)
            for breach in use.breaches if use else ():
                self.box((breach.time, breach.end), self.y, height, 'class="breach"', str(breach))
            top_line, bottom_line = (floor - (v[:, column] - least) * scale for v in (high, low))
            self.band(x, top_line, bottom_line, 'class="trace"', name)
            self.y += height + 5
        self.y += 6

    def _faults(self) -> None:
        if findings := self._evaluation.findings:
            self.text(LEFT - 12, self.y + 11, "faults", "lane")
            for finding in findings:
                self.box((finding.time, finding.end), self.y, 14, 'class="dropped"', str(finding))
            self.y += 20
