"""A character that runs in the server itself, without ROS."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable

from face_behaviour.mind.character_file import parse_mind_map
from face_behaviour.runtime.character import Character
from face_behaviour.runtime.parts.servos import SimulatedServosPart
from face_behaviour.runtime.parts.voice import LiveVoicePart
from face_behaviour.servos.head import Head
from face_behaviour.speech.voices.synthesist import Synthesist
from face_behaviour.web import events
from face_behaviour.web.backend import Backend
from face_behaviour.web.commands import Command
from face_behaviour.web.relay import PageRelay


class LocalBackend(Backend):
    """Hosts the character on the event loop, until `stopped` says so. A page plays its sound."""

    def __init__(
        self,
        character: Character,
        head: Head,
        synthesist: Synthesist,
        rate: float,
        stopped: Callable[[], bool],
    ) -> None:
        super().__init__(character.animator.graph, character.mind.map, rate)
        self._host, self._voice = character.host, LiveVoicePart(synthesist)
        self._stopped, self._began = stopped, time.monotonic()
        self._host.warn = lambda _topic, text: self.hub.send(events.notice(text))
        self._host.restart(self._voice)
        self._host.add(SimulatedServosPart(head, self.graph.space.rig.neutral))
        self._host.add(PageRelay(self, lambda call, *arguments: call(*arguments)))
        self.hub.send(events.limits(head.limits_by_joint))

    def obey(self, command: Command) -> None:
        """Carry out a checked command."""
        self._host.send(command.topic, command.value, self._now())

    async def apply(self, text: str) -> None:
        """Make the running character that of some YAML."""
        mind_map = await asyncio.to_thread(parse_mind_map, text, "the character")
        with self._host.at(self._now()):
            self._host.mind.adopt(mind_map)

    async def run(self) -> None:
        """Make frames at the rate. Those that are missed are skipped."""
        try:
            while not self._stopped():
                self._host.sample(self._voice, now := self._now())
                self._host.frame(now)
                await asyncio.sleep((1 - self._now() * self.rate % 1) / self.rate)
        finally:
            self._voice.close()

    def _now(self) -> float:
        return time.monotonic() - self._began
