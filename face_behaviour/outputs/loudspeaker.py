"""Playing sounds at given times, on a thread of its own."""

from __future__ import annotations

import time
from collections import deque
from dataclasses import dataclass
from threading import Condition, Thread
from typing import Any

import numpy as np

from face_behaviour.errors import MissingExtraError
from face_behaviour.speech.sound import Sound

_BLOCK = 0.02  # seconds written at once
_BUFFER = 0.1  # seconds ahead of the device, and so the longest that a stop takes
_LINGER = 2.0  # seconds of silence after which the device is let go


@dataclass
class _Clip:
    name: str
    sound: Sound
    start: float  # on the monotonic clock
    played: int = 0  # samples


class Loudspeaker:
    """A sound device, by part of its name or by its number; empty is the default one.

    Attributes:
        problem: Why the last sound was not played, if it was not.
    """

    def __init__(self, device: str = "") -> None:
        self.problem = ""
        self._device = int(device) if device.isdecimal() else device or None
        self._clips: deque[_Clip] = deque()
        self._changed, self._closed = Condition(), False
        self._thread = Thread(target=self._run, name="loudspeaker", daemon=True)
        self._thread.start()

    def play(self, name: str, sound: Sound, delay: float) -> None:
        """Start a sound in so many seconds, or when the one before it has ended."""
        with self._changed:
            self._clips.append(_Clip(name, sound, time.monotonic() + delay))
            self._changed.notify()

    def stop(self, name: str) -> None:
        """Stop and drop the sounds of that name."""
        with self._changed:
            self._clips = deque(clip for clip in self._clips if clip.name != name)

    def close(self) -> None:
        """Stop, and let go of the device."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join(_LINGER)

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._clips or self._closed)
                if self._closed:
                    return
                rate = self._clips[0].sound.rate
            try:
                self._stream(rate)
            except (
                Exception
            ) as error:  # PortAudio's errors are its own, and none may end the thread
                missing = isinstance(error, ImportError) and MissingExtraError(
                    "sound", "sounddevice"
                )
                with self._changed:
                    self.problem = f"there is no sound device to play on: {missing or error}"
                    self._clips.clear()

    def _stream(self, rate: int) -> None:
        import sounddevice  # noqa: PLC0415 - an extra

        options = {"device": self._device, "channels": 1, "dtype": "int16", "latency": _BUFFER}
        with sounddevice.OutputStream(rate, **options) as stream:
            self.problem = ""
            heard = needed = time.monotonic()  # when the next block will sound
            while not self._closed and heard - needed < _LINGER:
                heard = max(heard, time.monotonic())
                if (block := self._next_block(rate, heard)) is None:
                    return
                stream.write(block)
                heard += len(block) / rate
                needed = heard if self._clips else needed
                time.sleep(max(heard - time.monotonic() - _BUFFER, 0.0))

    def _next_block(self, rate: int, heard: float) -> Any:
        """Sound, or silence up to the next one's start. None if that has another rate."""
        size = round(_BLOCK * rate)
        with self._changed:
            if not self._clips:
                return np.zeros(size, np.int16)
            clip = self._clips[0]
            if clip.sound.rate != rate:
                return None
            if not clip.played and (early := round((clip.start - heard) * rate)) > 0:
                return np.zeros(min(early, size), np.int16)
            block = clip.sound.samples[clip.played : clip.played + size]
            clip.played += size
            if clip.played >= len(clip.sound.samples):
                self._clips.popleft()
            return block
