"""SVG over a time axis. However long the run is, it holds about one mark for each pixel."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.studies.runs.series import Series, finite

LEFT, WIDTH, RIGHT = 116, 960, 24  # pixels
LETTER = 6.4
_TICKS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600)


def clock_time(seconds: float) -> str:
    """Such as `4.5 s`, `2:05` or `1:30:00`."""
    if seconds < 120:
        return f"{round(seconds, 1):g} s"
    minutes, rest = divmod(round(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
    )


def short(text: str, letters: int) -> str:
    """At most so many letters of a text."""
    return text if len(text) <= letters else text[: letters - 1] + "…"


class Canvas:
    """Collects marks from the top down. `y` is where the next lane starts."""

    def __init__(self, span: float) -> None:
        self.y = 26.0
        self.parts: list[str] = []
        self._span = max(span, 1.0)
        self._taken: set[tuple[int, int, str]] = set()

    def svg(self, description: str) -> str:
        """All that has been drawn, over the axis."""
        return (
            f'<svg class="timeline" viewBox="0 0 {LEFT + WIDTH + RIGHT} {self.y:.0f}"'
            f' role="img" aria-label="{escape(description)}">'
            f"{''.join([*self._axis(), *self.parts])}</svg>"
        )

    def x(self, time: float) -> float:
        """Where a time lies."""
        return LEFT + WIDTH * min(max(time / self._span, 0.0), 1.0)

    def _axis(self) -> Iterable[str]:
        step = next((tick for tick in _TICKS if self._span / tick <= 12), self._span / 10)
        for time in np.arange(0.0, self._span + 1e-6, step).tolist():
            x = f"{self.x(time):.1f}"
            label = (
                clock_time(time)
                if step < 30 or time >= 120
                else f"{time // 60:.0f}:{time % 60:02.0f}"
            )
            yield f'<path class="grid" d="M{x} 18V{self.y:.0f}"/>'
            yield f'<text class="tick" x="{x}" y="11">{label}</text>'

    def text(self, x: float, y: float, text: str, style: str = "") -> None:
        """Write a text, in a class of the style sheet."""
        self.parts.append(f'<text class="{style}" x="{x:.1f}" y="{y:.1f}">{escape(text)}</text>')

    def box(self, times: tuple[float, float], y: float, height: float, look: str, tip: str) -> None:
        """A bar from one time to another, unless one like it starts at that pixel."""
        left, right = map(self.x, times)
        if (place := (round(left), round(y), look)) not in self._taken:
            self._taken.add(place)
            self.parts.append(
                f'<rect x="{left:.1f}" y="{y:.1f}" width="{max(right - left, 1.5):.1f}"'
                f' height="{height}" {look}><title>{escape(tip)}</title></rect>'
            )

    def labels(self, labels: Sequence[tuple[float, str]], rows: int, style: str = "") -> int:
        """Write each in the first row with room, and say how many rows that took."""
        free = [0.0] * rows
        if len(labels) > rows * WIDTH / 40:  # the few that fit would mislead
            return 0
        for time, label in labels:
            text, x = short(label, 24), self.x(time)
            x = min(x, LEFT + WIDTH + RIGHT - LETTER * len(text))
            if (row := next((n for n, edge in enumerate(free) if edge <= x), None)) is not None:
                self.text(x, self.y + 10 + 13 * row, text, style)
                free[row] = x + LETTER * len(text) + 6
        return sum(edge > 0 for edge in free)

    def binned(self, series: Series) -> tuple[Floats, Floats, Floats, Floats]:
        """For each pixel with a message: x, and the least, mean and most of each column."""
        shape = (WIDTH + 1, len(series.names))
        low, high = np.full(shape, np.nan), np.full(shape, np.nan)
        total, count = np.zeros(shape), np.zeros(shape)
        for first, rows, _ in series.blocks():
            shares = np.clip(series.times[first : first + len(rows)] / self._span, 0, 1)
            pixels, values = (shares * WIDTH).round().astype(int), finite(rows)
            np.fmin.at(low, pixels, values)
            np.fmax.at(high, pixels, values)
            np.add.at(total, pixels, np.nan_to_num(values))
            np.add.at(count, pixels, ~np.isnan(values))
        used = count.any(axis=1)
        mean = total / np.maximum(count, 1)
        return LEFT + np.flatnonzero(used).astype(float), low[used], mean[used], high[used]

    def band(self, x: Floats, top: Floats, bottom: Floats, look: str, tip: str) -> None:
        """Fill the space between two curves."""
        outline = np.column_stack([np.append(x, x[::-1]), np.append(top, bottom[::-1])])
        outline = outline[~np.isnan(outline[:, 1])].round(1)
        level = np.diff(outline[:, 1], prepend=np.nan, append=np.nan) == 0
        level[len(level) // 2] = False  # where the outline turns back
        points = " ".join(f"{a:g},{b:g}" for a, b in outline[~(level[1:] & level[:-1])].tolist())
        self.parts.append(
            f'<polygon {look} points="{points}"><title>{escape(tip)}</title></polygon>'
        )
