"""The voice's part: texts and another TTS's sound in, timed utterances and their sound out."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from itertools import count

from face_behaviour.core.errors import InputError
from face_behaviour.files.extent import parse_json
from face_behaviour.runtime.host import Part
from face_behaviour.runtime.messages import TimedSound, TimedUtterance
from face_behaviour.speech.agenda import AHEAD
from face_behaviour.speech.markup import SentenceReader
from face_behaviour.speech.sound import Sound
from face_behaviour.speech.speaking.external import NO_SOUND, ExternalSpeaker
from face_behaviour.speech.speaking.instant import InstantSpeaker
from face_behaviour.speech.speaking.line import CANCELLED, INTERRUPTED, Line
from face_behaviour.speech.speaking.live import LiveSpeaker
from face_behaviour.speech.speaking.speaker import Speaker
from face_behaviour.speech.speaking.stream import TokenStream
from face_behaviour.speech.utterance import Utterance
from face_behaviour.speech.voices.loudspeaker import Loudspeaker
from face_behaviour.speech.voices.spoken import Spoken, Voice, check_speed
from face_behaviour.speech.voices.synthesist import Synthesist

PERIOD = 0.02  # seconds between samples of a live voice, which tell each word as it begins

_URGENT = 0.005  # the same, while a listener waits for the sentence that is being made
_SEAM = 1e-4  # seconds between two sounds that are pieces of one
_SPEAKS_TWICE = (
    "the character's own voice is speaking; for another TTS, launch with voice:=external"
)


class VoicePart(Part):
    """Orders all that is said. Its own voice works at once, which suits a clock that can wait.

    A sentence goes to the animator `AHEAD` seconds before its start. The speakers' time is the
    clock's, plus whatever that has jumped back.

    Attributes:
        offset: Seconds by which the sound comes after the mouth.
        stream: The reply that is coming in pieces.
        has_tts: Says whether another TTS is to say the next text.
        repertoire: Gives the `expressions` and the `gestures` that a text may name.
    """

    role = "voice"

    def __init__(self, origin: str | None = None, prefix: str = "say") -> None:
        super().__init__()
        self.offset = 0.0
        self.has_tts: Callable[[], bool] = lambda: False
        self.repertoire: Callable[[], Mapping[str, list[str]]] = dict
        self.stream = TokenStream(
            self._new_reader,
            lambda reader: self._add(self._line("say_stream", reader)),
            self.cancel,
            lambda text: self.host.warn("say_stream", text),
        )
        self._origin, self._new_name = origin, partial(next, (f"{prefix}-{n}" for n in count(1)))
        self._own: Speaker = InstantSpeaker(self)
        self._external = ExternalSpeaker(self, self._new_name)
        self._unsent: deque[tuple[float, Utterance]] = deque()
        self._tts_answers = False  # sound has come for a text, so the next will wait for its own
        self._lost = 0.0  # seconds by which the clock has jumped back

    @property
    def busy(self) -> bool:
        """Whether it has anything to say, or to send."""
        return self.due < math.inf or self._own.busy or self._external.busy

    def on_say(self, text: str, _now: float) -> None:
        """Say a text, after any that it is still saying."""
        self.add(self.line(text))

    def on_say_stream(self, piece: str, _now: float) -> None:
        """Take the next piece of a reply. An empty one ends it."""
        try:
            self.stream.write(piece, self._time)
        finally:
            self._run()

    def on_speech_audio(self, timed: TimedSound, _now: float) -> None:
        """Play another TTS's sound, and follow it. A mouth that moves in silence gives way."""
        audible = bool(timed.sound and timed.sound.audible)
        if any(line.sounds for line in self._own.lines):
            if audible:
                raise InputError(_SPEAKS_TWICE)
            return
        if audible and self._own.busy:
            self._external.lines.extend(self._own.hand_over())
            self._tts_answers = True
            self._run()
        self._external.hear(timed.sound, self._time)
        self._run()

    def on_hush(self, _: None, _now: float) -> None:
        """Stop speaking, also by an utterance from elsewhere, and drop what is waiting."""
        self.hush()
        self.stop("")

    def on_repertoire(self, text: str, _now: float) -> None:
        """Learn the names of what the animator can show."""
        try:
            names = {kind: list(map(str, some)) for kind, some in parse_json(text).items()}
        except (ValueError, AttributeError, TypeError, InputError):
            raise InputError("a repertoire is JSON: a list of names for each kind") from None
        self.repertoire = lambda: names

    def line(self, text: str, speed: float = 1.0) -> Line:
        """A whole text, checked and ready for `add`."""
        check_speed(speed)
        reader = self._new_reader()
        reader.write(text)
        reader.close()
        return self._line("say", reader, speed)

    def add(self, line: Line, interrupt: bool = False) -> None:
        """Say a text after the others, or in their place."""
        if interrupt:
            self.hush()
        self._add(line)
        self._run()

    def say_now(self, text: str, voice: Voice | None, speed: float) -> list[tuple[float, Spoken]]:
        """As `on_say`, and return the sentences that could be made at once, with their starts."""
        line, timed = self.line(text, speed), []
        line.voice = voice
        line.on_made = lambda spoken, start: timed.append((start - self._lost, spoken))
        self.add(line)
        return timed.copy()

    def cancel(self, line: Line) -> None:
        """Stop or drop a text, unless it is over."""
        self._external.tick(self._time)
        self._own.cancel(line)
        self._external.cancel(line)

    def hush(self) -> None:
        """Stop speaking, and drop what is waiting, with the rest of a streamed reply."""
        self._external.tick(self._time)
        self._own.hush()
        self._external.hush()
        self._run()

    def tick(self, now: float) -> None:
        """Go on with what is being said."""
        self._run(self.due + self._lost)

    def rewind(self, seconds: float, now: float) -> None:
        """Let the speakers' time go on unbroken."""
        super().rewind(seconds, now)
        self._lost += seconds

    def utter(self, utterance: Utterance, start: float) -> None:
        """Send an utterance to the animator, once its start is near."""
        if utterance.symbols or utterance.cues:
            self._unsent.append((start, utterance))

    def play(self, name: str, sound: Sound, start: float) -> None:
        """Publish the sound of the utterance that starts then."""
        self.host.publish("sound", TimedSound(name, start + self.offset - self._lost, sound))

    def stop(self, name: str) -> None:
        """Stop the mouth and the sound of a text."""
        self._unsent = deque(entry for entry in self._unsent if entry[1].id != name)
        self.host.publish("utterance", TimedUtterance(Utterance(id=name), None, self._origin))
        self.host.publish("sound", TimedSound(name, self.host.time))

    def announce(self, line: Line) -> None:
        """Publish the words of the sentences that have been taken from a text."""
        for words in line.unannounced():
            self.host.publish("sentences", words)

    @property
    def _time(self) -> float:
        return self.host.time + self._lost

    def _new_reader(self) -> SentenceReader:
        names = self.repertoire()
        return SentenceReader(names.get("expressions", ()), names.get("gestures", ()))

    def _line(self, topic: str, reader: SentenceReader, speed: float = 1.0) -> Line:
        def refuse(problem: str) -> None:
            if problem not in ("", INTERRUPTED, CANCELLED):
                self.host.refuse(topic, InputError(f"the text was not said in full: {problem}"))

        warn = partial(self.host.warn, topic)
        return Line(self._new_name(), reader, speed, on_end=refuse, on_warning=warn)

    def _add(self, line: Line) -> Line:
        """A text goes to the speaker that has the others, so that they stay in order."""
        external = not self._own.lines and (
            self._external.lines or (not line.voice and (self._tts_answers or self.has_tts()))
        )
        (self._external if external else self._own).add(line)
        return line

    def _run(self, at_least: float = -math.inf) -> None:
        """Tick all that keep time. A host may call a tick a hair before it is due."""
        time, waiting = max(self._time, at_least), list(self._external.lines)
        self.stream.tick(time)
        self._external.tick(time)
        self._tts_answers &= not any(line.problem == NO_SOUND for line in waiting)
        self._own.not_before = self._external.speaks_until
        self._own.tick(time)
        while self._unsent and self._unsent[0][0] - AHEAD <= time:
            start, utterance = self._unsent.popleft()
            timed = TimedUtterance(utterance, start - self._lost, self._origin)
            self.host.publish("utterance", timed)
        sending = self._unsent[0][0] - AHEAD if self._unsent else math.inf
        self.due = min(sending, self.stream.due, self._own.due, self._external.due) - self._lost


class LiveVoicePart(VoicePart):
    """Has its sentences synthesised in another process, so that no frame waits for them.

    Args:
        synthesist: Makes the sentences.
        loudspeaker: Plays their sound, if this machine is to.
        origin: The node's name.
        prefix: Of its utterances' ids.
    """

    def __init__(
        self,
        synthesist: Synthesist,
        loudspeaker: Loudspeaker | None = None,
        origin: str | None = None,
        prefix: str = "say",
    ) -> None:
        super().__init__(origin, prefix)
        self._synthesist, self._loudspeaker = synthesist, loudspeaker
        self._own: LiveSpeaker = LiveSpeaker(self, synthesist)
        self._warned, self._sound_ends = "", -math.inf

    @property
    def period(self) -> float:
        """Seconds within which it must be sampled again; infinite while its own voice is idle."""
        return _URGENT if self._own.awaited else PERIOD if self._own.busy else math.inf

    @property
    def silence(self) -> str:
        """Why there is no sound, if that is so."""
        why = self._synthesist.silence
        if not why or self.has_tts():
            why = self._loudspeaker.problem if self._loudspeaker else ""
        return f"the mouth moves in silence, as {why}" if why else ""

    def on_hush(self, _: None, _now: float) -> None:
        """Stop speaking, and drop what is waiting. Other nodes' utterances are their own affair."""
        self.hush()

    def sample(self, now: float) -> None:
        """Collect what has been synthesised, and ask for more."""
        self._run()
        if self.silence not in ("", self._warned):
            self._warned = self.silence
            self.host.warn("say", self._warned)

    def play(self, name: str, sound: Sound, start: float) -> None:
        """Publish a sound, and play it on the device."""
        super().play(name, sound, start)
        joined, self._sound_ends = abs(start - self._sound_ends) < _SEAM, start + sound.duration
        if self._loudspeaker:
            self._loudspeaker.play(name, sound, start + self.offset - self._time, joined)

    def stop(self, name: str) -> None:
        """Stop the mouth and the sound of a text, on the device too."""
        super().stop(name)
        if self._loudspeaker:
            self._loudspeaker.stop(name)

    def close(self) -> None:
        """Stop the mouth, the synthesis and the sound."""
        self.hush()
        self._synthesist.close()
        if self._loudspeaker:
            self._loudspeaker.close()
