"""Following targets within limits of position, speed and acceleration."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from face_behaviour.arrays import Floats

UNLIMITED = 1e9  # an acceleration that stands for no limit, and keeps the arithmetic finite


@dataclass(frozen=True, eq=False)
class Limits:
    """Each is (joints,), in the joints' units and seconds."""

    low: Floats
    high: Floats
    velocity: Floats
    acceleration: Floats
    deadband: Floats


class Limiter:
    """Moves joints towards their targets as fast as the limits allow, and no further.

    Whatever the targets and the time steps are, every joint can always still stop inside its
    range. A target within the deadband of the last position is not followed.
    """

    def __init__(self, limits: Limits, position: Floats) -> None:
        self._limits = limits
        self.position: Floats = np.array(position, dtype=float)
        self.velocity: Floats = np.zeros_like(self.position)

    def step(self, target: Floats, seconds: float) -> Floats:
        """The positions after `seconds`, which must be more than 0."""
        limits, position = self._limits, self.position
        change = limits.acceleration * seconds  # the most that a speed can change in this step
        error = np.clip(target, limits.low, limits.high) - position
        speed = np.minimum(_landing_speed(np.abs(error), change, seconds), limits.velocity)
        upwards = _safe_speed(limits.high - position, limits.acceleration, change)
        downwards = _safe_speed(position - limits.low, limits.acceleration, change)
        wanted = np.clip(np.sign(error) * speed, -downwards, upwards)
        # A joint that must creep before it can stride has to make steps below its deadband.
        strides = np.minimum(change / 2, limits.velocity) * seconds >= limits.deadband
        wanted[np.abs(np.where(strides, wanted * seconds, error)) < limits.deadband] = 0.0
        self.velocity = np.clip(wanted, self.velocity - change, self.velocity + change)
        self.position = position + self.velocity * seconds
        # Rounding may leave a joint that has reached a limit a hair beyond it.
        inside = (position >= limits.low) & (position <= limits.high)
        self.position[inside] = np.clip(self.position, limits.low, limits.high)[inside]
        return np.asarray(self.position)


def _landing_speed(distance: Floats, change: Floats, seconds: float) -> Floats:
    """The speed from which braking by `change` in each equal step covers exactly `distance`."""
    units = distance / (change * seconds)
    steps = np.floor(np.sqrt(0.25 + 2 * units) - 0.5)
    speed: Floats = change * (units / (steps + 1) + steps / 2)
    return speed


def _safe_speed(room: Floats, acceleration: Floats, change: Floats) -> Floats:
    """The speed v with v·dt + v²/2a = room: one step, and then a stop, whatever steps follow."""
    reach = 2 * acceleration * np.maximum(room, 0.0)
    speed: Floats = reach / (change + np.sqrt(change**2 + reach))
    return speed
