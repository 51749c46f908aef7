"""A yaw and a pitch that go from goal to goal, smoothly and without drift."""

from __future__ import annotations

from typing import NamedTuple

Angles = tuple[float, float]  # yaw and pitch, in radians


class Move(NamedTuple):
    """A change of yaw and of pitch, in radians, between two times."""

    start: float
    end: float
    yaw: float
    pitch: float


class Moves:
    """A sum of minimum-jerk moves, which overlap as a person's corrections do.

    The angles are the goal less what is left of each move, so they end on it exactly.
    """

    def __init__(self) -> None:
        self.goal: Angles = (0.0, 0.0)
        self._moves: list[Move] = []

    def go(self, goal: Angles, start: float, duration: float) -> None:
        """Set off for a goal at a time, which may be still to come."""
        yaw, pitch = goal[0] - self.goal[0], goal[1] - self.goal[1]
        self._moves.append(Move(start, start + duration, yaw, pitch))
        self.goal = goal

    def forget(self, time: float) -> None:
        """Drop the moves that are over by a time."""
        self._moves = [move for move in self._moves if time < move.end]

    def at(self, time: float) -> Angles:
        """The yaw and the pitch."""
        yaw, pitch = self.goal
        for start, end, yaw_change, pitch_change in self._moves:
            if time < end:
                done = (time - start) / (end - start) if time > start else 0.0
                left = 1 - done**3 * (10 - 15 * done + 6 * done * done)
                yaw, pitch = yaw - left * yaw_change, pitch - left * pitch_change
        return yaw, pitch
