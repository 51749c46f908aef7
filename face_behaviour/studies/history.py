"""What happened to a character in one run."""

from __future__ import annotations

import math

from face_behaviour.avatars.captions import Captions
from face_behaviour.mind.events import Event, Mood
from face_behaviour.runtime.character import Character

_MOOD_EVERY = 0.1  # seconds


class History:
    """Listens to a character, and keeps its events, and its moods too if asked."""

    def __init__(self, character: Character, moods: bool = False) -> None:
        self.name = character.mind.map.name
        self.events: list[Event] = []
        self.moods: list[tuple[float, Mood]] = []
        self.captions = Captions()
        self._character, self._next = character, -math.inf if moods else math.inf
        character.listeners.append(self._note_event)

    def note_mood(self, now: float) -> None:
        """Keep the mood, if it is time for another."""
        if now >= self._next:
            self.moods.append((now, self._character.mood(now)))
            self._next = now + _MOOD_EVERY

    def _note_event(self, event: Event) -> None:
        self.events.append(event)
        self.captions.add(event.time, event.type, event.name)
