"""A yaw and a pitch that go from goal to goal, smoothly and without drift."""

from __future__ import annotations

from typing import NamedTuple

Angles = tuple[float, float]  # yaw and pitch, in radians


class _Move(NamedTuple):
    start: float
    duration: float
    yaw: float
    pitch: float


class Moves:
    """A sum of minimum-jerk moves, which overlap as a person's corrections do.

    The angles are the goal less what is left of each move, so they end on it exactly.
    """

    def __init__(self) -> None:
        self.goal: Angles = (0.0, 0.0)
        self._moves: list[_Move] = []

    def go(self, goal: Angles, start: float, duration: float) -> None:
        """Set off for a goal at a time, which may be still to come."""
        self._moves.append(_Move(start, duration, goal[0] - self.goal[0], goal[1] - self.goal[1]))
        self.goal = goal

    def at(self, time: float) -> Angles:
        """The angles. Times must not go back."""
        yaw, pitch = self.goal
        if self._moves:
            self._moves = [move for move in self._moves if time < move.start + move.duration]
            for move in self._moves:
                done = max(time - move.start, 0.0) / move.duration
                left = 1 - done**3 * (10 - 15 * done + 6 * done * done)
                yaw, pitch = yaw - left * move.yaw, pitch - left * move.pitch
        return yaw, pitch
