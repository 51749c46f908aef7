"""Checks a run's joint commands against the limits of the joints."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from face_behaviour.studies.figures.faults import Fault, merged, stretches
from face_behaviour.studies.runs.series import Series, finite

_TOUCHING = 1e-3  # of a joint's range
_ROUNDING = 1e-6  # radians or metres
_SLACK = 1.02  # speeds and accelerations are differences of rounded stamps
_ONE_BREACH = 0.1  # seconds


@dataclass(frozen=True)
class JointUse:
    """A joint's extremes, how often it `touched` an end of its range, and the limits it broke."""

    lowest: float
    highest: float
    fastest: float
    touched: int
    breaches: list[Fault]


def joint_use(series: Series, name: str, limit: Mapping[str, float]) -> JointUse:
    """Check the commands of one joint against its `min`, `max`, speed and acceleration."""
    commands, seconds = series.column(name), np.diff(series.times, prepend=np.nan)
    if series.stamps.any():  # how long a step took is not known where the clock jumped
        stamped = np.diff(series.stamps, prepend=series.stamps[0]) / 1e9
        seconds[np.abs(stamped - seconds) > 1e-4] = np.nan
    position = finite(commands)
    velocity = np.diff(position, prepend=np.nan) / seconds
    # Over the longer of two steps, so that a command which the recorder lost breaks no limit.
    acceleration = np.diff(velocity, prepend=np.nan) / np.maximum(seconds, np.roll(seconds, 1))

    low, high = limit.get("min", -np.inf), limit.get("max", np.inf)
    checks = [
        (np.isinf(commands), commands, "is sent a value that is not finite"),
        (position < low - _ROUNDING, position, f"is at {{:.3g}}, below its min of {low:g}"),
        (position > high + _ROUNDING, position, f"is at {{:.3g}}, above its max of {high:g}"),
    ]
    for key, values in (("max_velocity", abs(velocity)), ("max_acceleration", abs(acceleration))):
        most = limit.get(key, np.inf)
        checks.append((values > most * _SLACK, values, f"reaches {{:.3g}}; its {key} is {most:g}"))
    breaches = [
        Fault(series.times[first], series.times[stop - 1], f"{name} {text.format(values[first])}")
        for broken, values, text in checks
        for first, stop in stretches(broken)
    ]
    near = _TOUCHING * (high - low) if np.isfinite(high - low) else _ROUNDING
    at_end = (position <= low + near) | (position >= high - near)
    return JointUse(
        lowest=float(np.fmin.reduce(position)),
        highest=float(np.fmax.reduce(position)),
        fastest=float(np.fmax.reduce(abs(velocity), initial=0.0)),
        touched=int((at_end[1:] & ~at_end[:-1]).sum()),
        breaches=merged(breaches, _ONE_BREACH),
    )
