"""Following targets within limits of position, speed and acceleration."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from face_behaviour.core.arrays import Floats, Mask, clip, within

UNLIMITED = 1e9  # stands for no limit, and keeps the arithmetic finite

# After a stall, a servo is not sent all the way that it could have gone meanwhile.
LONGEST_STRIDE = 0.1  # seconds at full speed, in one command
_ROUNDING = 1e-12

Bounds = tuple[Floats, Floats]  # the lower and the upper (joints,), which may change at each step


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
    """A head's limits. Each array is (joints,), in radians or metres, and seconds."""

    low: Floats
    high: Floats
    velocity: Floats
    acceleration: Floats
    deadband: Floats
    couplings: tuple[Coupling, ...] = ()

    @cached_property
    def stride(self) -> Floats:
        """The furthest that a motor is asked to go at once."""
        return LONGEST_STRIDE * self.velocity


class Limiter:
    """Moves joints towards their targets as fast as the limits allow, and no further.

    Whatever the targets and the time steps are, every joint can always still stop inside its
    range and its couplings. A target within the deadband of the last position is not followed.
    It takes the joints one by one: a head has few, and most of them are at rest.
    """

    def __init__(self, limits: Limits, position: Floats) -> None:
        self._limits = limits
        columns = limits.low, limits.high, limits.velocity, limits.acceleration, limits.deadband
        self._joints: list[list[float]] = np.column_stack(columns).tolist()
        self.position: Floats = np.array(position, dtype=float)
        self.velocity = [0.0] * len(position)
        self.touched = [0] * len(position)  # steps in which a range or a speed held a joint back
        self._aims: list[float] = self.position.tolist()  # the last targets beyond the deadband
        self._unbounded = [-UNLIMITED] * len(position), [UNLIMITED] * len(position)

    def place(self, joints: Mask, position: Floats) -> None:
        """Have some joints stand still at new positions (joints,)."""
        self.position = np.where(joints, position, self.position)
        for joint in np.flatnonzero(joints).tolist():
            self.velocity[joint], self._aims[joint] = 0.0, position.item(joint)

    def step(
        self, target: Sequence[float] | None, seconds: float, bounds: Bounds | None = None
    ) -> Floats:
        """Return the positions after `seconds`, which must be above 0. With no target, brake.

        A joint brakes in time to stay within `bounds`. One that finds itself outside them heads
        back at once, even past its range, its couplings and its deadband.
        """
        positions, velocity, aims = self.position.tolist(), self.velocity, self._aims
        goals, shares = positions if target is None else target, None
        if target is not None and self._limits.couplings:
            reconciled = _reconciled(np.array(target), self._limits)
            goals, shares = reconciled.tolist(), self._shares(reconciled - self.position)
        lower, upper = self._unbounded if bounds is None else (end.tolist() for end in bounds)
        stride = min(1.0, LONGEST_STRIDE / seconds)
        for joint, (low, high, fastest, acceleration, deadband) in enumerate(self._joints):
            position, speed = positions[joint], velocity[joint]
            if position < lower[joint] or position > upper[joint]:
                inside = within(position, lower[joint], upper[joint])
                change, way = acceleration * seconds, inside - position
                wanted = min(fastest * stride, _landing_speed(abs(way), change, seconds))
                velocity[joint] = within(math.copysign(wanted, way), speed - change, speed + change)
                positions[joint], aims[joint] = position + velocity[joint] * seconds, inside
                continue
            goal = position if target is None else within(goals[joint], low, high)
            self.touched[joint] += goal != goals[joint] or abs(speed) >= fastest
            if abs(goal - position) >= deadband or target is None:
                aims[joint] = goal
            elif not speed:
                continue
            change = acceleration * seconds  # the most that a speed can change in this step
            # A joint that must creep before it can stride has to make steps below its deadband.
            # It ends the move that it began, so that a slow drift becomes a few whole moves.
            strides = change * seconds >= 2 * deadband and fastest * stride * seconds >= deadband
            error = (goal if strides else aims[joint]) - position
            if shares and error * (goal - position) <= 0:  # its share is for the other way
                error = 0.0
            if error > 0:
                room = min(high, upper[joint]) - position
            else:
                room = position - max(low, lower[joint])
            wanted = min(
                fastest * stride,
                _landing_speed(abs(error), change, seconds),
                _safe_speed(min(room, shares[joint]) if shares else room, acceleration, change),
            )
            if wanted * seconds < (deadband if strides else _ROUNDING):
                wanted = 0.0
            speed = within(-wanted if error < 0 else wanted, speed - change, speed + change)
            velocity[joint], moved = speed, position + speed * seconds
            # Rounding may leave a joint a hair beyond a limit. One that is well beyond it stays.
            inside = within(moved, low, high)
            positions[joint] = inside if abs(inside - moved) < _ROUNDING else moved
        self.position = np.array(positions)
        return self.position

    def _shares(self, error: Floats) -> list[float]:
        """How far the couplings let each joint go towards its target.

        Of a coupling, each joint keeps what it needs to brake. The slack that is left is shared
        among those that want to use some.
        """
        limits, room = self._limits, np.full(len(error), UNLIMITED)
        for coupling in limits.couplings:
            weights, sizes = coupling.weights, np.abs(coupling.weights)
            closing = np.maximum(np.sign(weights) * self.velocity, 0.0)
            braking = closing**2 / (2 * limits.acceleration)
            slack = max(coupling.most - weights @ self.position - sizes @ braking, 0.0)
            wanting = weights * error > 0
            own = braking + slack / max(wanting.sum(), 1) / np.where(wanting, sizes, 1.0)
            room = np.where(wanting, np.minimum(room, own), room)
        shares: list[float] = room.tolist()
        return shares


def _reconciled(target: Floats, limits: Limits) -> Floats:
    """Targets within their ranges, with the yielding joint of each coupling out of the way."""
    goal = clip(target, limits.low, limits.high)
    for coupling in limits.couplings:
        excess = max(coupling.weights @ goal - coupling.most, 0.0)
        goal[coupling.yielding] -= excess / coupling.weights[coupling.yielding]
        goal = clip(goal, limits.low, limits.high)
    return goal


def _landing_speed(distance: float, change: float, seconds: float) -> float:
    """The speed from which braking by `change` in each equal step covers exactly `distance`."""
    units = distance / (change * seconds)
    steps = int(math.sqrt(0.25 + 2 * units) - 0.5)
    return change * (units / (steps + 1) + steps / 2)


def _safe_speed(room: float, acceleration: float, change: float) -> float:
    """The speed v with v·dt + v²/2a = room: one step, and then a stop, whatever steps follow."""
    reach = 2 * acceleration * room if room > 0 else 0.0
    return reach / (change + math.sqrt(change * change + reach))
