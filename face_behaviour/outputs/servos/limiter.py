"""Following targets within limits of position, speed and acceleration."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from face_behaviour.arrays import Floats, clip

UNLIMITED = 1e9  # stands for no limit, and keeps the arithmetic finite

# After a stall, a servo is not sent all the way that it could have gone meanwhile.
LONGEST_STRIDE = 0.1  # seconds at full speed, in one command


@dataclass(frozen=True, eq=False)
class Coupling:
    """A limit that joints share: `weights @ position <= most`.

    Attributes:
        weights: (joints,).
        yielding: The joint that gives way when the targets would break it.
    """

    weights: Floats
    most: float
    yielding: int


@dataclass(frozen=True, eq=False)
class Limits:
    """Each array is (joints,), in radians or metres, and seconds."""

    low: Floats
    high: Floats
    velocity: Floats
    acceleration: Floats
    deadband: Floats
    couplings: tuple[Coupling, ...] = ()


class Limiter:
    """Moves joints towards their targets as fast as the limits allow, and no further.

    Whatever the targets and the time steps are, every joint can always still stop inside its
    range and its couplings. A target within the deadband of the last position is not followed.
    """

    def __init__(self, limits: Limits, position: Floats) -> None:
        self._limits = limits
        self.position: Floats = np.array(position, dtype=float)
        self.velocity: Floats = np.zeros_like(self.position)

    def step(self, target: Floats | None, seconds: float) -> Floats:
        """The positions after `seconds`, which must be more than 0. With no target, it brakes."""
        limits, position = self._limits, self.position
        change = limits.acceleration * seconds  # the most that a speed can change in this step
        wanted = (
            np.zeros_like(position) if target is None else self._wanted(target, change, seconds)
        )
        self.velocity = clip(wanted, self.velocity - change, self.velocity + change)
        moved = position + self.velocity * seconds
        # Rounding may leave a joint a hair beyond a limit. One that started beyond it may stay.
        self.position = clip(
            moved, np.minimum(limits.low, position), np.maximum(limits.high, position)
        )
        return self.position

    def _wanted(self, target: Floats, change: Floats, seconds: float) -> Floats:
        limits = self._limits
        error = _reconciled(target, limits) - self.position
        fastest = limits.velocity * min(1.0, LONGEST_STRIDE / seconds)
        speed = np.minimum(_landing_speed(np.abs(error), change, seconds), fastest)
        up, down = (
            _safe_speed(self._room(way, error), limits.acceleration, change) for way in (1, -1)
        )
        wanted: Floats = clip(np.sign(error) * speed, -down, up)
        # A joint that must creep before it can stride has to make steps below its deadband.
        strides = np.minimum(change / 2, fastest) * seconds >= limits.deadband
        wanted[np.abs(np.where(strides, wanted * seconds, error)) < limits.deadband] = 0.0
        return wanted

    def _room(self, way: int, error: Floats) -> Floats:
        """How far each joint may go that way.

        Of a coupling, each joint keeps what it needs to brake. The slack that is left is shared
        among those that want to use some.
        """
        limits = self._limits
        room = limits.high - self.position if way > 0 else self.position - limits.low
        for coupling in limits.couplings:
            weights, sizes = coupling.weights, np.abs(coupling.weights)
            braking = np.maximum(self.velocity * np.sign(weights), 0.0) ** 2 / (
                2 * limits.acceleration
            )
            slack = max(coupling.most - weights @ self.position - sizes @ braking, 0.0)
            wanting = weights * error > 0
            own = braking + wanting * slack / max(wanting.sum(), 1) / np.where(wanting, sizes, 1.0)
            room = np.where(weights * way > 0, np.minimum(room, own), room)
        return room


def _reconciled(target: Floats, limits: Limits) -> Floats:
    """Targets within their ranges, with the yielding joint of each coupling out of the way."""
    goal = clip(target, limits.low, limits.high)
    for coupling in limits.couplings:
        excess = max(coupling.weights @ goal - coupling.most, 0.0)
        goal[coupling.yielding] -= excess / coupling.weights[coupling.yielding]
        goal = clip(goal, limits.low, limits.high)
    return goal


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
