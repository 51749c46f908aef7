"""The voice's part: texts in, timed utterances and their sound out. It owns `say` and `hush`."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterable
from itertools import count

from face_behaviour.core.errors import InputError
from face_behaviour.runtime.host import Part
from face_behaviour.runtime.messages import TimedSound, TimedUtterance
from face_behaviour.speech.agenda import AHEAD, sentences
from face_behaviour.speech.lips.articulation import LEAD
from face_behaviour.speech.speaker import INTERRUPTED, Line, Speaker
from face_behaviour.speech.utterance import Utterance
from face_behaviour.speech.voice import open_voice
from face_behaviour.speech.voices.loudspeaker import Loudspeaker
from face_behaviour.speech.voices.spoken import Spoken
from face_behaviour.speech.voices.synthesist import Synthesist


class VoicePart(Part):
    """Times each text at once, which suits a host whose clock can wait.

    A sentence goes to the animator `AHEAD` seconds before its start.
    """

    role = "voice"

    def __init__(self, origin: str | None = None, prefix: str = "say") -> None:
        super().__init__()
        self._origin, self._names = origin, (f"{prefix}-{number}" for number in count(1))
        self._unsent: deque[tuple[float, Utterance]] = deque()
        self._silent_from = -math.inf

    def new_name(self) -> str:
        """The id for the utterances of the next text."""
        return next(self._names)

    def on_say(self, text: str, now: float) -> None:
        """Say a text without sound, after any that it is still saying."""
        self.queue(sentences(text, open_voice(), self.new_name()), now)

    def on_hush(self, _: None, now: float) -> None:
        """Stop speaking, and drop what is waiting."""
        self._silent_from = -math.inf
        self._cancel("")

    def queue(self, spoken: Iterable[Spoken], now: float) -> list[tuple[float, Spoken]]:
        """Say sentences after any that are waiting, and return each with its start."""
        timed, start = [], max(now + LEAD, self._silent_from)
        for sentence in spoken:
            timed.append((start, sentence))
            self._schedule(sentence.utterance, start)
            self._silent_from = start = start + sentence.duration
        return timed

    def tick(self, now: float) -> None:
        """Hand the next sentence to the animator."""
        start, utterance = self._unsent.popleft()
        self.host.publish("utterance", TimedUtterance(utterance, start, self._origin))
        self._set_due()

    def rewind(self, seconds: float, now: float) -> None:
        """Move the start of all that is still to be said."""
        self._unsent = deque((start - seconds, utterance) for start, utterance in self._unsent)
        self._silent_from -= seconds
        self._set_due()

    def _schedule(self, utterance: Utterance, start: float) -> None:
        if utterance.symbols or utterance.cues:
            self._unsent.append((start, utterance))
            self._set_due()

    def _cancel(self, name: str) -> None:
        """Only one text is scheduled at a time, or else all are cancelled."""
        self._unsent.clear()
        self._set_due()
        self.host.publish("utterance", TimedUtterance(Utterance(id=name), None, self._origin))

    def _set_due(self) -> None:
        self.due = self._unsent[0][0] - AHEAD if self._unsent else math.inf


class LiveVoicePart(VoicePart):
    """Has its sentences synthesised in another process, so that no frame waits for them.

    Args:
        synthesist: Makes the sentences.
        loudspeaker: Plays their sound, if this machine is to.
        origin: The node's name.
        prefix: Of its utterances' ids.

    Attributes:
        speaker: The queue of texts. While it is busy, the part must be sampled 50 times a second.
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
        self.speaker = Speaker(synthesist, self._send, self._stop)
        self._warned = ""

    @property
    def silence(self) -> str:
        """Why there is no sound, if that is so."""
        why = self._synthesist.silence or (self._loudspeaker and self._loudspeaker.problem)
        return f"the mouth moves in silence, as {why}" if why else ""

    def on_say(self, text: str, now: float) -> None:
        """Say a text after the others."""
        self.speaker.add(Line(self.new_name(), text, on_end=self._note_end))

    def on_hush(self, _: None, now: float) -> None:
        """Stop speaking, and drop what is waiting."""
        self.speaker.hush()

    def sample(self, now: float) -> None:
        """Collect what has been synthesised, and ask for more."""
        self.speaker.tick(now)
        if self.silence not in ("", self._warned):
            self._warned = self.silence
            self.host.warn("say", self._warned)

    def close(self) -> None:
        """Stop the mouth, the synthesis and the sound."""
        self.speaker.hush()
        self._synthesist.close()
        if self._loudspeaker:
            self._loudspeaker.close()

    def _note_end(self, problem: str) -> None:
        if problem not in ("", INTERRUPTED):
            self.host.refuse("say", InputError(f"the text was not said in full: {problem}"))

    def _send(self, spoken: Spoken, start: float) -> None:
        self._schedule(spoken.utterance, start)
        if spoken.sound:
            timed = TimedSound(spoken.utterance.id, start + self.speaker.offset, spoken.sound)
            self.host.publish("sound", timed)
            if self._loudspeaker:
                self._loudspeaker.play(timed.id, spoken.sound, timed.start - self.host.time)

    def _stop(self, name: str) -> None:
        self._cancel(name)
        self.host.publish("sound", TimedSound(name, self.host.time))
        if self._loudspeaker:
            self._loudspeaker.stop(name)
