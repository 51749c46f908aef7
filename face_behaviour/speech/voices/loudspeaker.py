"""Playing sounds at given times, on a thread of its own."""

from __future__ import annotations

import math
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from threading import Condition, Thread
from typing import Any

import numpy as np

from face_behaviour.core.errors import MissingExtraError
from face_behaviour.speech.sound import Sound

_BLOCK = 0.02  # seconds written at once
_BUFFER = 0.1  # seconds ahead of the device, and so the longest that a stop takes
_LINGER = 2.0  # seconds of silence after which the device is let go
_SEARCH = 10.0  # seconds between two searches for a device; each mutes the process's stderr


@dataclass
class _Clip:
    name: str
    sound: Sound
    start: float  # on the monotonic clock
    joined: bool  # it is the next piece of the sound before it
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
        self._searched = -math.inf
        self._last = 0  # the last sample that was resampled
        self._phase = 0.0  # samples from that one to the next that is wanted
        # PortAudio's search for devices is slow, and would make the first sound late.
        with suppress(Exception):
            import_module("sounddevice")
        self._thread = Thread(target=self._run, name="loudspeaker", daemon=True)
        self._thread.start()

    def play(self, name: str, sound: Sound, delay: float, joined: bool = False) -> None:
        """Start a sound in so many seconds, or when the one before it has ended.

        One that is `joined` to the one before follows it to the sample, whatever the clocks say.
        """
        with self._changed:
            start = -math.inf if joined and self._clips else time.monotonic() + delay
            self._clips.append(_Clip(name, sound, start, joined))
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
            except Exception as error:  # PortAudio's are its own, and none may end the thread
                with self._changed:
                    self.problem = f"there is no sound device to play on: {_explained(error)}"
                    self._clips.clear()

    def _open(self, rate: int) -> Any:
        """A stream at that rate, or else at the device's own."""
        import sounddevice  # noqa: PLC0415 - an extra

        options = {"device": self._device, "channels": 1, "dtype": "int16", "latency": _BUFFER}
        for wanted in (rate, None):
            with suppress(sounddevice.PortAudioError, ValueError):
                return sounddevice.OutputStream(wanted, **options)
        # PortAudio lists the devices as it starts, so it misses one that has come since.
        if time.monotonic() - self._searched > _SEARCH:
            sounddevice._terminate()
            sounddevice._initialize()
            self._searched = time.monotonic()
            return self._open(rate)
        return sounddevice.OutputStream(None, **options)  # for its error

    def _stream(self, rate: int) -> None:
        with self._open(rate) as stream:
            self.problem, rate = "", round(stream.samplerate)
            heard = needed = time.monotonic()  # when the next block will sound
            while not self._closed and heard - needed < _LINGER:
                self._convert(rate)
                heard = max(heard, time.monotonic())
                stream.write(block := self._next_block(rate, heard))
                heard += len(block) / rate
                needed = heard if self._clips else needed
                time.sleep(max(heard - time.monotonic() - _BUFFER, 0.0))

    def _convert(self, rate: int) -> None:
        """Bring the next sound to a rate, outside the lock, for which the node would wait."""
        with self._changed:
            clip = self._clips[0] if self._clips else None
        if clip and clip.sound.rate != rate:
            source = clip.sound
            clip.sound = self._interpolated(source, rate) if clip.joined else source.resampled(rate)
            self._last = int(source.samples[-1]) if len(source.samples) else 0

    def _interpolated(self, piece: Sound, rate: int) -> Sound:
        """Go on from the last piece. To resample each alone would click at every seam."""
        step, count = piece.rate / rate, len(piece.samples)
        places = np.arange(self._phase, count, step)
        self._phase += len(places) * step - count
        samples = np.interp(places, np.arange(count + 1), np.append(self._last, piece.samples))
        return Sound(samples.round().astype(np.int16), rate)

    def _next_block(self, rate: int, heard: float) -> Any:
        """Sound, or silence up to the next one's start."""
        size = round(_BLOCK * rate)
        with self._changed:
            if not self._clips or self._clips[0].sound.rate != rate:
                return np.zeros(size, np.int16)
            clip = self._clips[0]
            if not clip.played and (early := round(max(clip.start - heard, 0.0) * rate)):
                return np.zeros(min(early, size), np.int16)
            block = clip.sound.samples[clip.played : clip.played + size]
            clip.played += size
            if clip.played >= len(clip.sound.samples):
                self._clips.popleft()
            return block


def _explained(error: Exception) -> str:
    if isinstance(error, ImportError):
        return str(MissingExtraError("sound", "sounddevice"))
    if isinstance(error, OSError):
        return f"{error}; run: apt install libportaudio2"
    return f"{error}; `python3 -m sounddevice` lists those that sound_device can name"
