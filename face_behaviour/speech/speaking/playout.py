"""Lays sound that comes in pieces end to end in time, with the lips for it: a jitter buffer."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from face_behaviour.core.arrays import within
from face_behaviour.core.errors import InputError
from face_behaviour.speech.agenda import AHEAD
from face_behaviour.speech.lips.from_sound import STEP, LipTracker, Poses
from face_behaviour.speech.lips.network import built_in_network
from face_behaviour.speech.sound import Sound

DELAY = 0.2  # seconds from a sound's arrival to its start, in which the lips look ahead
MOST_WAITING = 600.0  # seconds of sound
VOICED = 0.5  # the least probability that counts as speech

_LONGEST_DELAY = 1.6  # seconds to which the delay doubles, while a slow TTS keeps breaking off
_SLICE = 0.5  # seconds that are worked on at once
_BATCH = 0.035  # seconds that are gathered if there is time, as a message costs more than its lips
_TRANSIT = 0.03  # seconds before it is needed at which something must be sent
_NEW_SPEECH = 2.0  # seconds without sound, after which the next has nothing to do with the last
_LONGEST_SILENCE = 5.0  # seconds that are played; to skip the rest lets an endless stream catch up


class Stretch(NamedTuple):
    """What has become ready to play. Each step of the sound is `settled` in just one of these.

    Attributes:
        start: When the first pose begins.
        poses: They are final, or else a guess at what follows the last sound so far.
        settled: The poses whose sound is now certain. A guess is not, as more sound may replace it.
        sound: It begins at `sound_start`, a little after the poses, which trail what they hear.
        ends_sentence: The TTS has said that a sentence ends here.
    """

    start: float
    poses: Poses
    settled: slice
    sound: Sound | None = None
    sound_start: float = 0.0
    ends_sentence: bool = False


class Playout:
    """Plays sound `DELAY` after it arrives, or straight after the sound before it.

    Attributes:
        end: When all the sound that has been released ends.
        spoke: When the speech in that sound ends.
    """

    def __init__(self) -> None:
        self.end = self.spoke = -math.inf
        self._waiting: deque[Sound | None] = deque()  # None is the end of a sentence
        self._seconds = 0.0  # of the sound that waits
        self._silence = 0.0  # seconds of it, at the end of what has been released or skipped
        self._lips: LipTracker | None = None
        self._rate = self._fed = 0  # samples a second, and samples that the lips have had
        self._began = -math.inf  # when the first of those sounded
        self._settled = -math.inf  # seconds into those samples
        self._posed = -math.inf  # when the final poses end
        self._guessed = True  # whether the poses after those have been released
        self._guess: Poses | None = None  # those poses, until they are settled or replaced
        self._voiced = False  # whether they show the sound to have broken off within speech
        self._delay = DELAY

    @property
    def speaks_until(self) -> float:
        """When the speech that has come will have been played. Noise that waits is none."""
        if self._waiting and self.end < max(self.spoke, self._began) + _NEW_SPEECH:
            return self.end + self._seconds
        return self.spoke if self._guess is None else max(self.spoke, self.end)

    @property
    def due(self) -> float:
        """When `release` next has something, unless more sound comes."""
        if self._waiting and (self._seconds > _BATCH or self._waiting[-1] is None or self._guessed):
            return self.end - AHEAD
        return math.inf if self._guessed else self._posed - _TRANSIT

    def add(self, sound: Sound | None) -> None:
        """Take the next piece, or None at the end of a sentence."""
        if sound and self._seconds + sound.duration > MOST_WAITING:
            raise InputError(f"at most {MOST_WAITING:g} s of sound can wait to be played")
        if sound:
            built_in_network()  # if its file is damaged, the piece is refused now and not in a tick
        if sound or not self._waiting or self._waiting[-1]:
            self._waiting.append(sound)
            self._seconds += sound.duration if sound else 0.0

    def release(self, time: float, notice: float = 0.0) -> Iterator[Stretch]:
        """What is to be sent by now. A new start is put off by `notice` seconds more."""
        while self.due <= time:
            if self._waiting and self._waiting[0]:
                sound = self._slice()
                self._silence = 0.0 if sound.audible else self._silence + sound.duration
                if self._silence <= _LONGEST_SILENCE:
                    yield from self._play(sound, time, notice)
                continue
            ends = bool(self._waiting)
            if ends:
                self._waiting.popleft()
            if self._lips:
                yield self._preview(self._lips, ends)

    def run_dry(self, time: float) -> Stretch | None:
        """The last guess once more, now settled, if no sound has come in time to replace it."""
        if self._guess is None or self._waiting or time < self.end:
            return None
        guess, self._guess = self._guess, None
        return self._stretch(guess, self._fed / self._rate)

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
        self._seconds = self._seconds - joined.duration if self._waiting else 0.0
        return joined

    def _play(self, sound: Sound, time: float, notice: float) -> Iterator[Stretch]:
        fresh = sound.rate != self._rate or time > self.end + _NEW_SPEECH
        if fresh and self._lips and not self._guessed:
            yield self._preview(self._lips)
        if fresh or self._lips is None:
            self._lips, self._rate, self._fed = LipTracker(sound.rate), sound.rate, 0
            self._delay, self._voiced, self._settled = DELAY, False, -math.inf
        if time > self.end - _TRANSIT:
            # Fewer and longer gaps within speech are easier to listen to than a stutter.
            self._delay = min(2 * self._delay, _LONGEST_DELAY) if self._voiced else self._delay
            self.end = time + (self._delay if self._voiced else DELAY) + notice
        start, poses = self.end, self._lips.feed(sound.samples)
        self._began = start if fresh else self._began
        self._fed, self.end = self._fed + len(sound.samples), start + sound.duration
        stretch = self._stretch(poses, math.inf)
        self._posed = stretch.start + STEP * len(poses.values)
        self._guessed, self._guess = False, None
        yield stretch._replace(sound=sound, sound_start=start)

    def _preview(self, lips: LipTracker, ends_sentence: bool = False) -> Stretch:
        poses, length = lips.preview(), self._fed / self._rate
        last = poses.voiced[: max(round((length - poses.start) / STEP), 0)]
        self._guessed, self._guess = True, None if ends_sentence else poses
        self._voiced = not ends_sentence and bool((last > VOICED).all())
        stretch = self._stretch(poses, length if ends_sentence else poses.start)
        return stretch._replace(ends_sentence=ends_sentence)

    def _stretch(self, poses: Poses, certain: float) -> Stretch:
        """Place some poses in time, and settle them up to `certain` seconds into the sound."""
        start = self.end - self._fed / self._rate + poses.start
        first, stop = (
            round(within((seconds - poses.start) / STEP, 0, len(poses.values)))
            for seconds in (self._settled, certain)
        )
        self._settled = max(self._settled, poses.start + stop * STEP)
        if len(speech := (poses.voiced > VOICED).nonzero()[0]):
            self.spoke = start + STEP * (int(speech[-1]) + 1)
        return Stretch(start, poses, slice(first, stop))
