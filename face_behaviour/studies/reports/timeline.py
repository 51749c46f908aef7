"""Draws a run's timeline as SVG. However long the run is, a lane has a mark or two per pixel."""

from __future__ import annotations

import io
import math
import re
import warnings
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any
from urllib.parse import quote, unquote

import matplotlib.style
import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from face_behaviour.core.arrays import Floats
from face_behaviour.studies.figures.evaluation import Evaluation
from face_behaviour.studies.reports.faces import Apex
from face_behaviour.studies.reports.page import Html, tag
from face_behaviour.studies.reports.plotting import colour, literal
from face_behaviour.studies.runs.series import Series, finite

_LEFT, _WIDTH, _RIGHT, _TOP = 116, 960, 32, 20  # pixels: the lanes, and the margins around them
_LETTER, _FACE, _MOOD, _JOINT = 6.4, 58, 96, 20  # pixels: a letter's width, and three heights
_MOST_JOINTS = 40
_INK, _SOFT, _RED, _BLUE = "#182226", "#55666c", "#c0322b", "#2d6f84"
_VERDICTS = {"answered": _INK, "ignored": "#9aa9ae", "cut_off": "#9aa9ae", "dropped": _RED}
_OPACITIES = {"onset": 0.45, "apex": 1.0, "offset": 0.45}
# Text stays text, and a fixed salt gives the same ids, and so the same bytes, every time.
_SVG = {"svg.fonttype": "none", "svg.hashsalt": "", "image.composite_image": False}
_STYLE = {**_SVG, "font.size": 11, "text.color": _SOFT}
# Matplotlib has links but no tooltips. So a mark carries its tooltip as a URL, until this finds it.
_LINK = re.compile(r'<a [^>]*href="([^"]*)"[^>]*>')

_Bar = tuple[float, float, Any, str]  # start, end, colour, and the tooltip


def timeline(evaluation: Evaluation, apexes: Sequence[Apex], span: float) -> Html:
    """Draw lanes of stimuli, reactions, faces, mood, joints and faults, over `span` seconds."""
    stream = io.StringIO()
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser finds a font for it
        figure = _Timeline(evaluation, max(span, 1.0)).draw(apexes)
        metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(stream, format="svg", dpi=144, metadata=metadata)
    svg = _LINK.sub(lambda link: "<a>" + tag("title", unquote(link[1])), stream.getvalue())
    drawing, label = Html(svg[svg.index("<svg") :]), f"Timeline of {evaluation.run.title}"
    return tag("div", drawing, role="img", **{"aria-label": label})


class _Timeline:
    """One plot with x in seconds and y in pixels from the top. Each lane moves `_y` down."""

    def __init__(self, evaluation: Evaluation, span: float) -> None:
        self._evaluation, self._run, self._span = evaluation, evaluation.run, span
        self._figure, self._y = Figure(), 6.0
        self._axes = self._figure.add_subplot(frame_on=False, yticks=[], axisbelow=True)
        self._pixel = span / _WIDTH  # seconds

    def draw(self, apexes: Sequence[Apex]) -> Figure:
        topics, series = self._run.topics, self._run.series
        if self._heading("stimuli", "stimulus" in topics):
            self._stimuli()
        if self._heading("reactions", "playback" in topics or "reaction" in topics):
            self._reactions()
        self._faces(apexes)
        if self._heading("mood", len(series["mood"]) > 0):
            self._mood(series["mood"])
        for name in series["joint_commands"].names[:_MOST_JOINTS]:
            self._joint(series["joint_commands"], name)
        if not len(series["joint_commands"]):
            self._heading("joints", present=False)
        if (faults := self._evaluation.faults) and self._heading("faults", present=True):
            self._bars(((fault.time, fault.end, _RED, str(fault)) for fault in faults), 14)
            self._y += 20

        unit, seconds = ("s", 1) if self._span < 300 else ("min", 60)
        ticks = MaxNLocator(12, steps=[1, 2, 5, 10]).tick_values(0, self._span / seconds)
        self._axes.set_xticks(np.multiply(ticks, seconds), [f"{tick:g} {unit}" for tick in ticks])
        self._axes.tick_params(labeltop=True, labelbottom=False, length=0, labelcolor=_SOFT)
        self._axes.grid(color="#e6edef")
        self._axes.set(xlim=(0, self._span), ylim=(self._y, 0))
        width, height = _LEFT + _WIDTH + _RIGHT, _TOP + self._y
        self._figure.set_size_inches(width / 72, height / 72)  # a point is then a pixel
        self._axes.set_position((_LEFT / width, 0, _WIDTH / width, self._y / height))
        return self._figure

    def _text(self, time: float, down: float, text: str, **style: Any) -> None:
        self._axes.text(time, self._y + down, literal(text), **style)

    def _heading(self, name: str, present: bool) -> bool:
        """Name a lane, and return whether the bag has something to draw in it."""
        self._text(-12 * self._pixel, 11, name, ha="right", weight="bold", color=_INK)
        if not present:
            self._text(4 * self._pixel, 11, "not in the bag")
            self._y += 26
        return present

    def _bars(self, bars: Iterable[_Bar], height: float, down: float = 0.0) -> None:
        """Draw bars. Of several that cover the same pixels, only the last could be seen."""
        seen = {tuple(np.clip(np.divide(b[:2], self._pixel), 0, _WIDTH).round()): b for b in bars}
        spans = [(max(a, 0), max(b - max(a, 0), 1.5 * self._pixel)) for a, b, _, _ in seen.values()]
        colours, tips = [b[2] for b in seen.values()], [quote(b[3]) for b in seen.values()]
        self._axes.broken_barh(spans, (self._y + down, height), facecolors=colours, urls=tips)

    def _labels(self, labels: Sequence[tuple[float, str]], rows: int) -> None:
        """Write each label in the first row that has room, and move below the rows."""
        ends = [0.0] * rows
        if len(labels) <= rows * _WIDTH / 40:  # of more, the few that fit would mislead
            for time, label in labels:
                text = _short(label, 24)
                left = min(max(time / self._pixel, 0), _WIDTH + _RIGHT - _LETTER * len(text))
                if (row := next((n for n, end in enumerate(ends) if end <= left), -1)) >= 0:
                    self._text(left * self._pixel, 28 + 13 * row, text, color=_INK)
                    ends[row] = left + _LETTER * len(text) + 6
        self._y += 26 + 13 * np.count_nonzero(ends)

    def _stimuli(self) -> None:
        bars: list[_Bar] = []
        for (since, state), (end, _) in pairwise([*self._run.states, (self._run.end, "")]):
            if state:
                bars.append((since, end, "#e3e6f5", f"state: {state}"))
                if (letters := int(((end - since) / self._pixel - 8) / _LETTER)) > 3:
                    self._text(since + 5 * self._pixel, 11, _short(state, letters))
        judged = "dropped" in self._evaluation.groups["stimuli"].figures
        for outcome in sorted(self._evaluation.outcomes, key=lambda o: o.verdict == "dropped"):
            stimulus, why = outcome.stimulus, outcome.why or "answered"
            tip = f"{stimulus.time:.2f} s: {stimulus.label} {stimulus.source}; {why}"
            shade = _VERDICTS[outcome.verdict] if judged else _INK
            bars.append((stimulus.time, stimulus.time, shade, tip))
        self._bars(bars, 14)
        self._labels([(stimulus.time, stimulus.label) for stimulus in self._run.stimuli], 3)

    def _reactions(self) -> None:
        thick, thin = list[_Bar](), list[_Bar]()
        for reaction in self._run.reactions:
            time, name, changes = reaction.time, reaction.name, reaction.changes
            if not changes:
                thick.append((time, time, _INK, f"{time:.2f} s: {name}"))
            ends = [*(change.time for change in changes[1:]), self._run.end]
            for change, end in zip(changes, ends, strict=False):
                if change.phase in _OPACITIES:
                    shade = to_rgba(colour(change.expression), _OPACITIES[change.phase])
                    tip = f"{change.time:.2f} s: {name}, {change.phase}"
                    (thin if reaction.insight else thick).append((change.time, end, shade, tip))
        self._bars(thin, 6, down=5)
        self._bars(thick, 16)
        self._labels([(r.time, r.name) for r in self._run.reactions if not r.insight], 2)

    def _faces(self, apexes: Sequence[Apex]) -> None:
        """Draw as many faces as have room. Insights get what room the reactions leave."""
        times, half = list[float](), _FACE / 2 * self._pixel
        for apex in sorted(apexes, key=lambda apex: apex.reaction.insight):
            if all(abs(apex.time - other) > 2.1 * half for other in times):
                times.append(apex.time)
                tip = f"{apex.time:.2f} s: {apex.reaction.name}"
                box = (apex.time - half, apex.time + half, self._y + 6 + _FACE, self._y + 6)
                style: dict[str, Any] = {"clip_on": False, "url": quote(tip), "zorder": 2}
                self._axes.plot(apex.time, self._y + 3, "^", color=colour(apex.expression), **style)
                self._axes.imshow(apex.picture, extent=box, aspect="auto", **style)
        self._y += _FACE + 18 if times else 0

    def _mood(self, series: Series) -> None:
        floor, bands, names = self._y + _MOOD, [], []
        for name in sorted(series.names, key=lambda name: name == "neutral"):
            times, _, mean, _ = self._per_pixel(series, name)
            if mean.max() >= 0.01:
                # A mood holds until the next message, so a stimulus shows as a step.
                times, mean = np.append(times, self._run.end), np.append(mean, mean[-1])
                top = np.maximum(floor - _MOOD * np.clip(mean, 0, 1), self._y)
                style: dict[str, Any] = {"color": colour(name), "lw": 0, "rasterized": True}
                bands.append(self._axes.fill_between(times, top, floor, step="post", **style))
                names.append(literal(_short(name, 16)))
                floor = top
        place = {"bbox_to_anchor": (0, self._y + _MOOD), "bbox_transform": self._axes.transData}
        self._axes.legend(bands, names, loc="upper left", ncol=9, frameon=False, **place)
        self._y += _MOOD + 14 + 18 * math.ceil(len(bands) / 9)

    def _joint(self, series: Series, name: str) -> None:
        times, low, _, high = self._per_pixel(series, name)
        limit = self._run.limits.get(name, {})
        ends = [limit[key] for key in ("min", "max") if np.isfinite(limit.get(key, np.nan))]
        extremes = np.fmin.reduce([*low, *ends]), np.fmax.reduce([*high, *ends])
        self._text(-12 * self._pixel, 14, _short(name, 17), ha="right")
        if len(ends) == 2:
            bottom, top = np.interp(ends, extremes, (_JOINT, 0))
            tip = f"{name}: from {ends[0]:g} to {ends[1]:g}"
            self._bars([(0.0, self._run.end, to_rgba(_BLUE, 0.13), tip)], bottom - top, top)
        if use := self._evaluation.joints.get(name):
            self._bars(((b.time, b.end, to_rgba(_RED, 0.45), str(b)) for b in use.breaches), _JOINT)
        lower, upper = self._y + np.interp([low, high], extremes, (_JOINT, 0))
        self._axes.fill_between(times, lower, upper, color=_BLUE, rasterized=True, zorder=2)
        self._y += _JOINT + 5

    def _per_pixel(self, series: Series, name: str) -> tuple[Floats, Floats, Floats, Floats]:
        """For each pixel that has messages: their first time, and least, mean and most value."""
        _, starts = np.unique(series.times // self._pixel, return_index=True)
        values = finite(series.column(name))
        total = np.add.reduceat(np.nan_to_num(values), starts)
        count = np.add.reduceat(np.isfinite(values), starts)
        low, high = np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)
        return series.times[starts], low, total / np.maximum(count, 1), high


def _short(text: str, letters: int) -> str:
    return text if len(text) <= letters else text[: letters - 1] + "…"
