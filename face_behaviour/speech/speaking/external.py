"""Speaking through another TTS: sentences go out, and the face follows the sound that returns."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

from face_behaviour.speech.lips.from_sound import STEP
from face_behaviour.speech.sound import Sound
from face_behaviour.speech.speaking.follower import TextFollower
from face_behaviour.speech.speaking.line import Line
from face_behaviour.speech.speaking.muting import Muting
from face_behaviour.speech.speaking.playout import VOICED, Playout, Stretch
from face_behaviour.speech.speaking.speaker import Output, Speaker
from face_behaviour.speech.speaking.spelling import shapes_of
from face_behaviour.speech.utterance import Cue, Utterance

PATIENCE = 10.0  # seconds without the sound of a sentence, after which its text is given up
NO_SOUND = f"no sound came back for {PATIENCE:g} s; is a TTS taking the topic sentences?"

_STOCK = 30.0  # seconds of words that the TTS has in hand at most, as they cannot be taken back
_BREATH = 0.5  # seconds of silence after which speech is over, if no more words are expected
_BROKEN_OFF = 1.0  # seconds without speech, after which a sentence's last word is taken to be over
_NEARLY = 1.0  # seconds of words that may be left then
_LAST_WORDS = 3.0  # seconds without speech that end the last sentence, however much seems left
_DOUBT = 6.0  # the same before the last sentence, if there has been speech enough for all of them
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
        self._new_name = new_name
        self._name = ""  # the id of what is playing, by which all of it can be stopped
        self._playout, self._muting = Playout(), Muting(PATIENCE)
        self._line: Line | None = None  # the text that is with the TTS
        self._follower = TextFollower(STEP)
        self._time = -math.inf  # of the last tick
        self._expecting = -math.inf  # since when the TTS has owed sound
        self._posed = -math.inf  # when the poses that have been sent end

    @property
    def busy(self) -> bool:
        """Whether it has anything to say, or any sound to send."""
        return bool(self.lines) or self._playout.due < math.inf

    @property
    def speaks_until(self) -> float:
        """When the speech that has come so far will have been played."""
        return self._playout.speaks_until

    @property
    def due(self) -> float:
        """When `tick` next has something to do, unless more text or sound comes first."""
        times = [self.speaks_until, self._muting.speaks_until]
        if self._line:
            times += [self._playout.end, self._playout.spoke + _BROKEN_OFF, self._give_up]
        later = [time for time in times if time > self._time and self.lines]
        return min(self._playout.due, super().due, *later)

    def hear(self, sound: Sound | None, time: float) -> None:
        """Take the next piece of sound, or None at the end of a sentence."""
        if sound is None or not self._muting.drops(sound, time):
            self._playout.add(sound)

    def hush(self) -> None:
        """Stop, and drop all that is waiting, and what is still on its way from the TTS."""
        super().hush()
        if self._name:
            self._output.stop(self._name)
        self._cut(owed=False)

    def _speak(self, time: float) -> None:
        self._time = time
        if (last := self._playout.run_dry(time)) and self._line:
            for shape in _shapes(last):
                self._follower.hear(shape)
            if self._follower.silence:
                self._follower.pause()
        played = self._playout.end + max(self._output.offset, 0.0)
        if not self._line and time > max(played, self._posed):
            self._name = ""
        for stretch in self._playout.release(time, max(-self._output.offset, 0.0)):
            self._play(stretch)
        self._give_sentences()
        if self._line and time >= self.speaks_until:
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
        self._playout, self._name, self._posed = Playout(), "", -math.inf

    @property
    def _give_up(self) -> float:
        patience = _DOUBT if self._follower.may_be_behind else PATIENCE
        patience = _LAST_WORDS if self._follower.in_last_sentence else patience
        since = max(self._expecting, self._playout.spoke)
        return since + patience if self._follower.ahead else math.inf

    def _give_sentences(self) -> None:
        if self._line is None:
            blocked = self._time < max(self.speaks_until, self._muting.speaks_until)
            if not self.lines or blocked or self.lines[0].peek() is None:
                return
            self._line, self._follower = self.lines[0], TextFollower(STEP)
            self._name = self._line.name
            self._muting.lift()
        while self._follower.ahead < _STOCK and (sentence := self._line.take()):
            if not self._follower.ahead:
                self._expecting = self._time
            self._follower.add(sentence)
            self._output.announce(self._line)

    def _wait(self, line: Line) -> None:
        """With no speech left to play, show what needs none, and judge whether more is to come."""
        follower, time = self._follower, self._time
        nearly = follower.ahead < _NEARLY and time >= self._playout.spoke + _BROKEN_OFF
        ended = time >= self._give_up and (follower.in_last_sentence or follower.may_be_behind)
        if ended or (nearly and follower.in_last_sentence):
            follower.skip_to_end()
        start = max(time, self._posed)
        if cues := self._reached(line, start, 0.0):
            self._output.utter(Utterance(cues=tuple(cues), id=line.name), start)
        self._expression = follower.expression
        if time >= self._give_up:
            self._line = None  # so that sound which is merely late is still played
            self.cancel(line, NO_SOUND)
            self._speak(time)

    def _play(self, stretch: Stretch) -> None:
        poses, cues = stretch.poses, []
        self._name = self._name or self._new_name()
        if stretch.sound:
            self._output.play(self._name, stretch.sound, stretch.sound_start)
        if self._line:
            self._sustain(self._line, stretch.start)
            cues = self._follow(self._line, stretch)
        if len(poses.values) and (cues or abs(poses.values).max() > _AT_REST):
            utterance = replace(poses.utterance(), cues=tuple(cues), id=self._name)
            self._output.utter(utterance, stretch.start)
            self._posed = self._sustained = stretch.start + STEP * len(poses.values)

    def _follow(self, line: Line, stretch: Stretch) -> list[Cue]:
        """The cues of the words in a stretch, and the expressions over all of it."""
        follower, cues = self._follower, []
        shown = [follower.expression] * stretch.settled.start  # for each pose
        for shape in _shapes(stretch):
            follower.hear(shape)
            cues += self._reached(line, stretch.start, len(shown) * STEP)
            shown.append(follower.expression)
        if stretch.ends_sentence:
            follower.end_sentence()
            cues += self._reached(line, stretch.start, len(shown) * STEP)
        shown += [follower.expression] * (len(stretch.poses.values) - len(shown))
        end = 0.0
        for expression, run in groupby(shown):
            start, end = end, end + STEP * len(list(run))
            if expression:
                cues.append(replace(expression, start=start, end=end))
        self._expression = follower.expression
        if follower.place:
            line.until = max(line.until, self._playout.spoke)
        return sorted(cues, key=lambda cue: cue.start)

    def _reached(self, line: Line, origin: float, at: float) -> list[Cue]:
        """The cues that the follower has come to, `at` seconds into an utterance from `origin`."""
        cues = [replace(cue, start=at, end=at + cue.end) for cue in self._follower.take_cues()]
        for cue in cues:
            # Only the sound tells how long words take. An expression with none has its own time.
            line.until = max(line.until, origin + (cue.end if cue.kind == "expression" else at))
            if cue.kind == "word":
                line.words.append((origin + at, cue.value))
        return cues


def _shapes(stretch: Stretch) -> list[int | None]:
    """The shape of the lips at each settled step, or None where no speech sounds."""
    poses, settled = stretch.poses, stretch.settled
    steps = zip(shapes_of(poses.values[settled]), poses.voiced[settled], strict=True)
    return [int(shape) if voiced > VOICED else None for shape, voiced in steps]
