"""Which sound still belongs to a reply that was cut off, from a TTS that does not know it was."""

from __future__ import annotations

import math

from face_behaviour.speech.lips.from_sound import LipTracker
from face_behaviour.speech.sound import Sound
from face_behaviour.speech.speaking.playout import VOICED

_GAP = 0.3  # seconds by which the next piece of one flow may be late
_LONGEST_PIECE = 1.0  # seconds; a longer one is a whole sentence, and tells nothing of the next
_LONGEST_PAUSE = 1.5  # seconds of silence that still belong to the flow


class Muting:
    """After a cut, sound is dropped until its flow has stopped and no more of it is owed.

    A flow with noise between its replies never stops. There a long pause in the speech counts.

    Args:
        patience: Seconds for which sound is owed for a sentence that has gone to the TTS.
    """

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._on = False
        self._flows_until = self._owed_until = -math.inf
        self._audible = self._spoke = -math.inf  # when the last such piece came
        self._lips: dict[int, LipTracker] = {}  # for the rate of the sound that is being dropped

    @property
    def speaks_until(self) -> float:
        """Before this time, the sound of a new sentence could not be told from the old."""
        return min(self._flows_until, self._spoke + _LONGEST_PAUSE) if self._on else -math.inf

    def cut(self, time: float, owed: bool) -> None:
        """Start to drop sound. `owed` is whether the TTS has sentences that it has not finished."""
        self._on, self._lips = True, {}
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
        if sound.audible and (not self._on or self._has_speech(sound)):
            if time < self._owed_until:
                self._owed_until = time + self._patience
            elif time > self._spoke + _LONGEST_PAUSE:
                self._on = False
            self._spoke = time
        return self._on

    def _has_speech(self, sound: Sound) -> bool:
        if sound.duration > _LONGEST_PIECE:
            return True
        if sound.rate not in self._lips:
            self._lips = {sound.rate: LipTracker(sound.rate)}
        return bool((self._lips[sound.rate].feed(sound.samples).voiced > VOICED).any())
