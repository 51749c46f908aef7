"""Lays sound that comes in pieces end to end in time, with the lips for it: a jitter buffer."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from face_behaviour.core.errors import InputError
from face_behaviour.speech.agenda import AHEAD
from face_behaviour.speech.lips.from_sound import STEP, LipTracker, Poses
from face_behaviour.speech.sound import Sound

DELAY = 0.2  # seconds from a sound's arrival to its start, in which the lips look ahead
MOST_WAITING = 600.0  # seconds of sound

_LONGEST_DELAY = 1.6  # seconds to which the delay doubles, while a slow TTS keeps breaking off
_SLICE = 0.5  # seconds that are worked on at once
_TRANSIT = 0.03  # seconds before it is needed at which something must be sent
_NEW_SPEECH = 2.0  # seconds without sound, after which the next has nothing to do with the last


class Stretch(NamedTuple):
    """What has become ready to play.

    Attributes:
        zero: The time at which the first sample that the lips were fed would have sounded.
        poses: They are final, unless they are a `guess` at what follows the last sound so far.
        sound: It begins at `start`.
        fresh: The lips have begun anew with this sound.
        ends_sentence: The TTS has said that a sentence ends here.
    """

    zero: float
    poses: Poses
    sound: Sound | None = None
    start: float = 0.0
    fresh: bool = False
    guess: bool = False
    ends_sentence: bool = False


class Playout:
    """Plays sound `DELAY` after it arrives, or straight after the sound before it.

    Attributes:
        end: When all the sound that has been released ends.
        seconds: Of the sound that has come and is not yet released.
    """

    def __init__(self) -> None:
        self.end, self.seconds = -math.inf, 0.0
        self._waiting: deque[Sound | None] = deque()  # None is the end of a sentence
        self._lips: LipTracker | None = None
        self._rate = self._fed = 0  # samples a second, and samples so far
        self._posed = -math.inf  # when the final poses end
        self._guessed = True  # whether the poses after those have been released
        self._voiced = False  # whether the last of them is in speech
        self._delay = DELAY

    @property
    def waiting(self) -> bool:
        """Whether any sound has come that is not yet released."""
        return bool(self._waiting)

    @property
    def due(self) -> float:
        """When `release` next has something, unless more sound comes."""
        if self._waiting and (self.seconds >= STEP or self._waiting[-1] is None or self._guessed):
            return self.end - AHEAD
        return math.inf if self._guessed else self._posed - _TRANSIT

    def add(self, sound: Sound | None) -> None:
        """Take the next piece, or None at the end of a sentence."""
        if sound and self.seconds + sound.duration > MOST_WAITING:
            raise InputError(f"at most {MOST_WAITING:g} s of sound can wait to be played")
        if sound or not self._waiting or self._waiting[-1]:
            self._waiting.append(sound)
            self.seconds += sound.duration if sound else 0.0

    def release(self, time: float, notice: float = 0.0) -> Iterator[Stretch]:
        """What is to be sent by now. A new start is put off by `notice` seconds more."""
        while self.due <= time:
            if self._waiting and self._waiting[0]:
                yield from self._play(self._slice(), time, notice)
                continue
            ends = bool(self._waiting)
            if ends:
                self._waiting.popleft()
            if self._lips:
                yield self._guess(self._lips, ends)

    def _slice(self) -> Sound:
        """The next sound of one rate: small pieces are joined, and a large one is cut."""
        pieces, room, rate = [], 0, 0
        while self._waiting and (sound := self._waiting[0]):
            if not rate:
                rate, room = sound.rate, round(_SLICE * sound.rate)
            if sound.rate != rate or not room:
                break
            pieces.append(sound.samples[:room])
            if len(sound.samples) > room:
                self._waiting[0] = Sound(sound.samples[room:], rate)
            else:
                self._waiting.popleft()
            room -= len(pieces[-1])
        joined = Sound(np.concatenate(pieces), rate)
        self.seconds = self.seconds - joined.duration if self._waiting else 0.0
        return joined

    def _play(self, sound: Sound, time: float, notice: float) -> Iterator[Stretch]:
        fresh = sound.rate != self._rate or time > self.end + _NEW_SPEECH
        if fresh and self._lips and not self._guessed:
            yield self._guess(self._lips)
        if fresh or self._lips is None:
            self._lips, self._rate, self._fed = LipTracker(sound.rate), sound.rate, 0
            self._delay, self._voiced = DELAY, False
        if time > self.end - _TRANSIT:
            # Fewer and longer gaps within speech are easier to listen to than a stutter.
            self._delay = min(2 * self._delay, _LONGEST_DELAY) if self._voiced else self._delay
            self.end = time + (self._delay if self._voiced else DELAY) + notice
        start, zero = self.end, self.end - self._fed / sound.rate
        poses = self._lips.feed(sound.samples)
        self._fed, self.end = self._fed + len(sound.samples), start + sound.duration
        self._posed, self._guessed = zero + poses.end, False
        yield Stretch(zero, poses, sound, start, fresh)

    def _guess(self, lips: LipTracker, ends_sentence: bool = False) -> Stretch:
        poses, length = lips.preview(), self._fed / self._rate
        last = poses.voiced[: max(round((length - poses.start) / STEP), 0)]
        self._guessed, self._voiced = True, not ends_sentence and bool((last > 0.5).all())
        return Stretch(self.end - length, poses, guess=True, ends_sentence=ends_sentence)
