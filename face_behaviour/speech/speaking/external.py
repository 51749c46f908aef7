"""Speaking through another TTS: sentences go out, and the face follows the sound that returns."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

from face_behaviour.core.arrays import within
from face_behaviour.speech.lips.from_sound import STEP, Poses
from face_behaviour.speech.sound import Sound
from face_behaviour.speech.speaking.follower import TextFollower
from face_behaviour.speech.speaking.line import Line
from face_behaviour.speech.speaking.muting import Muting
from face_behaviour.speech.speaking.playout import Playout, Stretch
from face_behaviour.speech.speaking.speaker import Output, Speaker
from face_behaviour.speech.speaking.spelling import shapes_of
from face_behaviour.speech.utterance import Cue, Utterance

PATIENCE = 10.0  # seconds without the sound of a sentence, after which its text is given up
NO_SOUND = f"no sound came back for {PATIENCE:g} s; is a TTS taking the topic sentences?"

_STOCK = 30.0  # seconds of words that the TTS has in hand at most, as they cannot be taken back
_BREATH = 0.5  # seconds of silence after which speech is over, if no more words are expected
_BROKEN_OFF = 1.0  # seconds without sound, after which a sentence's last word is taken to be over
_NEARLY = 1.0  # seconds of words that may be left then
_LAST_WORDS = 3.0  # seconds without speech that end the last sentence, however much seems left
_VOICED = 0.5  # the least probability that counts as speech
_AT_REST = 0.01  # articulators below this are not worth a message


class ExternalSpeaker(Speaker):
    """Plays whatever sound comes. While a text is open, that sound is taken to be its words.

    Only one text is with the TTS at a time, so that no sound is taken for that of another.

    Args:
        output: Where speech goes.
        new_name: Gives an id for sound that comes without a text.
    """

    def __init__(self, output: Output, new_name: Callable[[], str]) -> None:
        super().__init__(output)
        self._new_name, self._name = new_name, ""
        self._playout, self._muting = Playout(), Muting(PATIENCE)
        self._line: Line | None = None  # the text that is with the TTS
        self._follower = TextFollower(STEP)
        self._guess: Stretch | None = None  # its speech counts once no sound has come to replace it
        self._followed = -math.inf  # seconds into the sound that the follower has heard
        self._time = self._spoke = self._expecting = self._posed = -math.inf

    @property
    def busy(self) -> bool:
        """Whether it has anything to say, or any sound to send."""
        return bool(self.lines) or self._playout.due < math.inf

    @property
    def speaks_until(self) -> float:
        """When the speech that has come so far will have been played."""
        return self._playout.end + self._playout.seconds if self._playout.waiting else self._spoke

    @property
    def due(self) -> float:
        """When `tick` next has something to do, unless more text or sound comes first."""
        end, times = self._playout.end, [self.speaks_until, self._muting.flows_until]
        if self._line:
            times = [end, end + _BROKEN_OFF, self._give_up]
        later = [time for time in times if time > self._time and self.lines]
        return min(self._playout.due, super().due, *later)

    def hear(self, sound: Sound | None, time: float) -> None:
        """Take the next piece of sound, or None at the end of a sentence."""
        if sound is None or not self._muting.drops(sound, time):
            self._playout.add(sound)

    def hush(self) -> None:
        """Stop, and drop all that is waiting, and what is still on its way from the TTS."""
        super().hush()
        if self._name and self._time < max(self._playout.end, self._posed):
            self._output.stop(self._name)
        self._cut(owed=False)

    def _speak(self, time: float) -> None:
        self._time = time
        if self._line and self._guess and time >= self._playout.end and not self._playout.waiting:
            self._run_dry(self._guess)
        self._give_sentences()
        for stretch in self._playout.release(time, max(-self._output.offset, 0.0)):
            self._play(stretch)
        if self._line and time >= self._playout.end and not self._playout.waiting:
            self._wait(self._line)

    def _all_sent(self, line: Line) -> bool:
        if line is not self._line:
            return line.exhausted
        follower, time = self._follower, self._time
        quiet = time >= self._playout.end or follower.silence >= _BREATH
        return line.exhausted and not follower.ahead and follower.paused and quiet

    def _withdraw(self, line: Line) -> None:
        super()._withdraw(line)
        if line is self._line:
            self._cut(owed=self._follower.ahead > 0)

    def _finish(self, line: Line, problem: str) -> None:
        if line is self._line:
            self._line = self._expression = None
        super()._finish(line, problem)

    def _cut(self, owed: bool) -> None:
        self._muting.cut(self._time, owed)
        self._playout, self._guess, self._name = Playout(), None, ""
        self._spoke = self._posed = -math.inf

    @property
    def _give_up(self) -> float:
        patience = _LAST_WORDS if self._follower.in_last_sentence else PATIENCE
        return max(self._expecting, self._spoke) + patience if self._follower.ahead else math.inf

    def _give_sentences(self) -> None:
        if self._line is None:
            blocked = self._time < max(self.speaks_until, self._muting.flows_until)
            if not self.lines or blocked or self.lines[0].peek() is None:
                return
            self._line, self._follower = self.lines[0], TextFollower(STEP)
            self._name, self._guess = self._line.name, None
            self._muting.lift()
        while self._follower.ahead < _STOCK and (sentence := self._line.take()):
            if not self._follower.ahead:
                self._expecting = self._time
            self._follower.add(sentence)
            self._output.announce(self._line)

    def _wait(self, line: Line) -> None:
        """With no sound left, show what needs none, and judge whether more is to come."""
        follower, time = self._follower, self._time
        nearly = follower.ahead < _NEARLY and time >= self._playout.end + _BROKEN_OFF
        if follower.in_last_sentence and (nearly or time >= self._give_up):
            follower.skip_to_end()
        start = max(time, self._posed)
        if cues := self._reached(line, start, 0.0):
            self._output.utter(Utterance(cues=tuple(cues), id=line.name), start)
        self._expression = follower.expression
        if time >= self._give_up:
            self._line = None  # so that sound which is merely late is still played
            self.cancel(line, NO_SOUND)

    def _run_dry(self, guess: Stretch) -> None:
        """No sound has come in time, so its last moments were as guessed."""
        self._guess = None
        for shape in self._unheard(guess.poses, self._playout.end - guess.zero)[1]:
            self._follower.hear(shape)
        if self._follower.silence:
            self._follower.pause()

    def _play(self, stretch: Stretch) -> None:
        zero, poses = stretch.zero, stretch.poses
        if stretch.fresh:
            self._followed = -math.inf
        if not self._name or (stretch.fresh and not self._line):
            self._name = self._new_name()
        if stretch.sound:
            self._output.play(self._name, stretch.sound, stretch.start)
        if len(speech := (poses.voiced > _VOICED).nonzero()[0]):
            self._spoke = zero + poses.start + STEP * (int(speech[-1]) + 1)
        self._guess = stretch if stretch.guess and not stretch.ends_sentence else None
        cues = []
        if self._line:
            self._sustain(self._line, zero + poses.start)
            cues = self._follow(self._line, stretch)
        if len(poses.values) and (cues or abs(poses.values).max() > _AT_REST):
            utterance = replace(poses.utterance(), cues=tuple(cues), id=self._name)
            self._output.utter(utterance, zero + poses.start)
            self._posed = self._sustained = zero + poses.end

    def _follow(self, line: Line, stretch: Stretch) -> list[Cue]:
        """The cues of the words in a stretch. Those in a guess wait until it is certain."""
        follower, poses, cues = self._follower, stretch.poses, []
        last = self._playout.end - stretch.zero if stretch.ends_sentence else math.inf
        first, steps = (0, []) if self._guess else self._unheard(poses, last)
        shown = [follower.expression] * first
        for number, shape in enumerate(steps, first):
            follower.hear(shape)
            cues += self._reached(line, stretch.zero + poses.start, number * STEP)
            shown.append(follower.expression)
        if stretch.ends_sentence:
            follower.end_sentence()
            cues += self._reached(line, stretch.zero + poses.start, len(shown) * STEP)
        shown += [follower.expression] * (len(poses.values) - len(shown))
        end = 0.0
        for expression, run in groupby(shown):
            start, end = end, end + STEP * len(list(run))
            if expression:
                cues.append(replace(expression, start=start, end=end))
        self._expression = follower.expression
        if follower.place:
            line.until = max(line.until, self._spoke)
        return sorted(cues, key=lambda cue: cue.start)

    def _unheard(self, poses: Poses, until: float) -> tuple[int, list[int | None]]:
        """The first of some poses that the follower has not had, and the shapes from there on."""
        count = len(poses.voiced)
        first, stop = (
            round(within((time - poses.start) / STEP, 0, count)) for time in (self._followed, until)
        )
        self._followed = max(self._followed, poses.start + stop * STEP)
        steps = zip(shapes_of(poses.values[first:stop]), poses.voiced[first:stop], strict=True)
        return first, [int(shape) if voiced > _VOICED else None for shape, voiced in steps]

    def _reached(self, line: Line, origin: float, at: float) -> list[Cue]:
        """The cues that the follower has come to, `at` seconds into an utterance from `origin`."""
        cues = [replace(cue, start=at, end=at + cue.end) for cue in self._follower.take_cues()]
        for cue in cues:
            line.until = max(line.until, origin + cue.end)
            if cue.kind == "word":
                line.words.append((origin + at, cue.value))
        return cues
