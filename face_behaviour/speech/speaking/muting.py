"""Which sound still belongs to a reply that was cut off, from a TTS that does not know it was."""

from __future__ import annotations

import math

from face_behaviour.speech.sound import Sound

_GAP = 0.3  # seconds by which the next piece of one flow may be late
_LONGEST_PIECE = 1.0  # seconds; a longer one is a whole sentence, and tells nothing of the next
_LONGEST_PAUSE = 1.5  # seconds of silence that still belong to the flow


class Muting:
    """After a cut, sound is dropped until its flow has stopped and no more of it is owed.

    Args:
        patience: Seconds for which sound is owed for a sentence that has gone to the TTS.
    """

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._on = False
        self._flows_until = self._owed_until = self._audible = -math.inf

    @property
    def flows_until(self) -> float:
        """Before this time, the sound of a new sentence could not be told from the old."""
        return self._flows_until if self._on else -math.inf

    def cut(self, time: float, owed: bool) -> None:
        """Start to drop sound. `owed` is whether the TTS has sentences that it has not finished."""
        self._on = True
        if owed:
            self._owed_until = time + self._patience

    def lift(self) -> None:
        """Stop dropping, as a new sentence has gone to the TTS."""
        self._on, self._owed_until = False, -math.inf

    def drops(self, sound: Sound, time: float) -> bool:
        """Note a piece's arrival, and say whether it is to be dropped."""
        self._on &= time < max(self._flows_until, self._owed_until)
        if sound.audible:
            self._audible = time
        if time - self._audible < _LONGEST_PAUSE:
            self._flows_until = time + _GAP + sound.duration * (sound.duration <= _LONGEST_PIECE)
            if self._on and self._audible == time < self._owed_until:
                self._owed_until = time + self._patience
        return self._on
