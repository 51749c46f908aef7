"""The plot of `simulate --plot`: the mood over time, with the events marked."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from face_behaviour.files.atomic import replacing
from face_behaviour.studies.history import History
from face_behaviour.studies.reports.plotting import colour, literal

_MOST_LABELLED = 60  # stimuli; the names of more would run together


def write_plot(histories: Mapping[str, History], path: Path) -> None:
    """Draw one panel for each character."""
    figure = Figure((11, 3.8 * len(histories)), constrained_layout=True)
    panels = figure.subplots(len(histories), sharex=True, squeeze=False)[:, 0]
    for panel, (name, history) in zip(panels, histories.items(), strict=True):
        _draw_moods(panel, history)
        _mark_events(panel, history)
        panel.set_ylabel(f"{literal(name or history.name)}'s mood")
        panel.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=9)
        panel.spines[["top", "right"]].set_visible(False)
    panels[-1].set_xlabel("seconds")
    with replacing(path) as stream:
        figure.savefig(stream, format=path.suffix[1:].lower(), dpi=130)


def _draw_moods(panel: Axes, history: History) -> None:
    times = [time for time, _ in history.moods]
    for emotion in history.moods[0][1].weights:
        weights = [mood[emotion] for _, mood in history.moods]
        if max(weights) >= 0.02:
            panel.plot(times, weights, color=colour(emotion), label=literal(emotion))
    panel.set_ylim(0, 1.3)
    panel.set_yticks([0, 0.25, 0.5, 0.75, 1])


def _mark_events(panel: Axes, history: History) -> None:
    """A line and a name for each stimulus; beside it the reaction; a triangle for each insight."""
    stimuli = [event for event in history.events if event.type == "stimulus"]
    for event in history.events:
        if event.type == "stimulus":
            panel.axvline(event.time, color="0.8", linewidth=0.8, zorder=0)
        if event.type != "insight" and len(stimuli) <= _MOST_LABELLED:
            side, style = ("right", "normal") if event.type == "stimulus" else ("left", "italic")
            name = literal(event.name)
            panel.text(event.time, 1.29, name, rotation=90, ha=side, va="top", size=8, style=style)
    if hints := [event.time for event in history.events if event.type == "insight"]:
        panel.plot(hints, [1.0] * len(hints), "v", color="0.3", markersize=4, label="insight")
