"""Joint commands against the limits of the joints."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from face_behaviour.core.arrays import Floats, Mask
from face_behaviour.studies.figures.faults import Fault, merged, stretches
from face_behaviour.studies.runs.series import Series, finite

_TOUCHING = 1e-3  # of a joint's range
_ROUNDING = 1e-6  # radians or metres
_SLACK = 1.02  # speeds and accelerations are differences of rounded stamps
_ONE_BREACH = 0.1  # seconds


@dataclass
class JointUse:
    """How one joint was used.

    Attributes:
        touched: How often it arrived at an end of its range.
    """

    lowest: float = np.inf
    highest: float = -np.inf
    fastest: float = 0.0
    touched: int = 0
    breaches: list[Fault] = field(default_factory=list)


def joint_uses(series: Series, limits: Mapping[str, Mapping[str, float]]) -> dict[str, JointUse]:
    """One for each commanded joint that has limits."""
    uses = {name: JointUse() for name in series.names if name in limits}
    for first, rows, own in series.blocks(overlap=2):
        times = series.times[first : first + len(rows)]
        seconds = np.diff(times, prepend=np.nan)
        if series.stamps.any():  # how long a step took is not known where the clock jumped
            stamps = series.stamps[first : first + len(rows)]
            seconds[np.abs(np.diff(stamps, prepend=stamps[0]) / 1e9 - seconds) > 1e-4] = np.nan
        for name, use in uses.items():
            _note(use, name, limits[name], rows[:, series.names.index(name)], times, seconds, own)
    for use in uses.values():
        use.breaches = merged(use.breaches, _ONE_BREACH)
    return uses


def _note(
    use: JointUse,
    name: str,
    limit: Mapping[str, float],
    commands: Floats,
    times: Floats,
    seconds: Floats,
    own: slice,
) -> None:
    position = finite(commands)
    low, high = limit.get("min", -np.inf), limit.get("max", np.inf)
    velocity = np.diff(position, prepend=np.nan) / seconds
    speed = np.abs(velocity)
    # Over the longer of two steps, so that a command which the recorder lost breaks no limit.
    acceleration = np.abs(np.diff(velocity, prepend=np.nan)) / np.maximum(
        seconds, np.roll(seconds, 1)
    )
    use.lowest = float(np.fmin.reduce(position, initial=use.lowest))
    use.highest = float(np.fmax.reduce(position, initial=use.highest))
    use.fastest = float(np.fmax.reduce(speed, initial=use.fastest))
    near = _TOUCHING * (high - low) if np.isfinite(high - low) else _ROUNDING
    at_end = (position <= low + near) | (position >= high - near)
    use.touched += int((at_end & ~np.concatenate([[True], at_end[:-1]]))[own].sum())

    checks: list[tuple[Mask, Floats, str]] = [
        (np.isinf(commands), commands, "is sent a value that is not finite"),
        (position < low - _ROUNDING, position, f"is at {{:.3g}}, below its min of {low:g}"),
        (position > high + _ROUNDING, position, f"is at {{:.3g}}, above its max of {high:g}"),
    ]
    for key, values in (("max_velocity", speed), ("max_acceleration", acceleration)):
        most = limit.get(key, np.inf)
        checks.append((values > most * _SLACK, values, f"reaches {{:.3g}}; its {key} is {most:g}"))
    for broken, values, sentence in checks:
        for first, stop in stretches(broken[own]):
            start, end = times[own][[first, stop - 1]].tolist()
            use.breaches.append(Fault(start, end, f"{name} {sentence.format(values[own][first])}"))
