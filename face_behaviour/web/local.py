"""A character that runs in the server itself, without ROS."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from itertools import count

from face_behaviour.core.errors import InputError
from face_behaviour.mind import pacing
from face_behaviour.mind.character_file import parse_mind_map
from face_behaviour.mind.events import Reaction, Stimulus
from face_behaviour.runtime.character import Character
from face_behaviour.servos import Servos
from face_behaviour.speech.speaker import Line, Speaker
from face_behaviour.speech.utterance import Utterance
from face_behaviour.speech.voices.spoken import Spoken
from face_behaviour.speech.voices.synthesist import Synthesist
from face_behaviour.web import events
from face_behaviour.web.commands import Command
from face_behaviour.web.stage import JOINTS_EVERY, Stage


class LocalStage(Stage):
    """Its sound is played by the face's page. It runs until `stopped` says so."""

    def __init__(
        self,
        character: Character,
        servos: Servos,
        synthesist: Synthesist,
        rate: float,
        stopped: Callable[[], bool],
    ) -> None:
        super().__init__(character.animator.graph, character.mind.map, rate)
        self._character, self._servos, self._stopped = character, servos, stopped
        self._synthesist, self._speaker = synthesist, Speaker(synthesist, self._speak, self._hush)
        self._news, self._numbers = pacing.MoodNews(), count(1)
        self._began, self._told = time.monotonic(), -JOINTS_EVERY
        character.watchers.append(self._note)
        self.hub.send(events.limits(servos.head.limits_by_joint))

    def obey(self, command: Command) -> None:
        """Carry out a checked command."""
        (kind, value), character, now = command, self._character, self._now()
        if isinstance(value, Stimulus):
            character.perceive(value.label, now, value.source, value.intensity)
        elif isinstance(value, Reaction):
            character.animator.play(value, now)
            self._note("reaction", value, now)
        elif kind == "say":
            self._speaker.add(Line(f"say-{next(self._numbers)}", value, on_end=self._ended))
        elif kind == "hush":
            self._speaker.hush()
        elif kind == "context":
            character.set_context(value, now)
            self.show_context(value)
        else:
            (character.hold_state if kind == "state" else character.express)(value, now)

    async def apply(self, text: str) -> None:
        """Make the running character that of some YAML."""
        mind_map = await asyncio.to_thread(parse_mind_map, text, "the character")
        self._character.mind.adopt(mind_map)
        self._character.animator.adopt(mind_map)
        self.show(mind_map)
        self.hub.send(events.state(self._character.mind.state))

    async def run(self) -> None:
        """Make frames at the rate. Those that are missed are skipped."""
        try:
            while not self._stopped():
                self._tick(self._now())
                await asyncio.sleep((1 - self._now() * self.rate % 1) / self.rate)
        finally:
            self._synthesist.close()

    def _now(self) -> float:
        return time.monotonic() - self._began

    def _tick(self, now: float) -> None:
        if self._speaker.busy:
            self._speaker.tick(now)
        frame = self._character.frame(now)
        positions = self._servos.follow(frame).tolist()
        self.hub.send(events.frame(now, frame.weights, frame.angles, frame.landmarks))
        if now - self._told >= JOINTS_EVERY:
            self._told, mood = now, self._character.mood(now)
            self.hub.send(
                events.joints(dict(zip(self._servos.head.joints, positions, strict=True)))
            )
            if self._news.due(mood, now):
                self.hub.send(events.mood(mood.weights))

    def _note(self, topic: str, value: object, _time: float) -> None:
        if isinstance(value, Stimulus):
            self.hub.send(events.stimulus(value))
        elif isinstance(value, Reaction):
            self.hub.send(events.reaction(value))
        elif topic == "state":
            self.hub.send(events.state(self._character.mind.state))

    def _speak(self, spoken: Spoken, start: float) -> None:
        utterance, sound = spoken.utterance, spoken.sound
        if utterance.symbols or utterance.cues:
            self._character.utter(utterance, self._now(), start)
        if sound:
            self.hub.send(events.sound(utterance.id, start, sound.rate, sound.samples.tobytes()))
        try:
            self._character.animator.check(utterance)
        except InputError as error:
            self.hub.send(events.notice(str(error)))

    def _hush(self, name: str) -> None:
        self._character.utter(Utterance(id=name), self._now())
        self.hub.send(events.sound(name))

    def _ended(self, problem: str) -> None:
        if problem not in ("", "interrupted"):
            self.hub.send(events.notice(f"It was not said: {problem}"))
        elif not problem and self._synthesist.silence:
            self.hub.send(events.notice(f"There was no sound, as {self._synthesist.silence}"))
