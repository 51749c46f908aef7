"""When a stimulus happened and when a mood is news, for a live mind and a replayed one alike."""

from __future__ import annotations

from face_behaviour.mind.events import Mood

TICK = 0.1  # seconds between readings of a decaying mood
STALE = 2.0  # seconds; an older stamp is from another clock, and an older insight is moot
_HEARTBEAT = 1.0  # seconds between readings of a settled mood


def age(stamp: float, now: float) -> float:
    """The seconds since a stamp; 0 if it is unset, or from another clock."""
    return now - stamp if stamp and 0 <= now - stamp < STALE else 0.0


class MoodNews:
    """Lets a mood through if it has changed, or has not been told for a while."""

    def __init__(self) -> None:
        self._told: tuple[float, Mood] | None = None

    def due(self, mood: Mood, now: float) -> bool:
        """Whether to tell this one, which then counts as told."""
        last = self._told
        if last and mood == last[1] and 0 <= now - last[0] < _HEARTBEAT:
            return False
        self._told = now, mood
        return True
