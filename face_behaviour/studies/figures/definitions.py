"""The figures of a run, and what each means."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """How one number of an evaluation is named, shown and explained.

    Attributes:
        fault: Whether any value above 0 points to a fault.
    """

    label: str
    unit: str
    meaning: str
    fault: bool = False

    def show(self, value: float) -> str:
        """Format a value with its unit. Times are given in seconds, and shares from 0 to 1."""
        if self.unit == "ms":
            return f"{value * 1000:,.0f} ms"
        if self.unit == "%":
            return f"{value * 100:.3g}%"
        number = f"{value:,}" if isinstance(value, int) else f"{value:,.2f}".rstrip("0").rstrip(".")
        return f"{number} {self.unit}".strip()


FIGURES = {
    "stimuli": {
        "total": Figure("total", "", "Stimuli in the bag."),
        "answered": Figure("answered", "", "A reaction reached the face, or was not facial."),
        "dropped": Figure("dropped", "", "No reaction followed, or it was never shown.", True),
        "ignored": Figure("ignored", "", "They came in a state that ignores them, such as sleep."),
        "cut_off": Figure("cut off", "", "Unanswered in the bag's last 0.5 s, so not judged."),
    },
    "latency": {
        "median": Figure("median", "ms", "From a stimulus to the first frame of its reaction."),
        "p95": Figure("p95", "ms", "19 of 20 answers were quicker."),
        "p99": Figure("p99", "ms", "99 of 100 answers were quicker."),
        "max": Figure("max", "ms", "The slowest answer."),
        "late": Figure("late", "", "Answers that took more than 0.2 s.", True),
    },
    "frames": {
        "count": Figure("count", "", "Frames in the bag."),
        "rate": Figure("rate", "fps", "Frames a second, gaps included."),
        "gaps": Figure("gaps", "", "Pauses of over 2.5 frame periods and 0.05 s.", True),
        "longest_interval": Figure("longest interval", "ms", "The longest wait for a frame."),
        "invalid": Figure("invalid", "", "Stretches with a value that is not finite.", True),
    },
    "smoothness": {
        "jumps": Figure("jumps", "", "Steps too sudden even for a blink, saccade or speech.", True),
        "roughness": Figure(
            "roughness", "/s²", "The expression's RMS acceleration; less is calmer."
        ),
    },
    "repetition": {
        "compared": Figure("compared", "", "Reactions that follow another of the same name."),
        "repeated": Figure("repeated", "", "Within 3% of an earlier one, or with its seed.", True),
        "median_difference": Figure(
            "median difference", "%", "From the most similar earlier one, as a share of the motion."
        ),
        "least_difference": Figure("least difference", "%", "That of the most similar pair."),
    },
    "frozen": {
        "count": Figure("freezes", "", "The expression stood still for 0.5 s or more.", True),
        "seconds": Figure("time", "s", "The time that those add up to.", True),
        "share": Figure("share", "%", "The same, as a share of the time with frames.", True),
    },
    "mood": {
        "seconds": Figure("time", "s", "How long the emotion had the most weight."),
        "share": Figure("share", "%", "The same, as a share of the time with a mood."),
    },
    "limits": {
        "touched": Figure("touched", "", "Arrivals of a joint at an end of its range."),
        "broken": Figure(
            "broken", "", "Breaches of a position, speed or acceleration limit.", True
        ),
    },
}
