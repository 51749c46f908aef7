"""The `mind` node: stimuli in, mood and reactions out."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from itertools import count
from typing import Any

from rclpy.logging import LoggingSeverity
from std_msgs.msg import String

from face_behaviour import msg
from face_behaviour.core.errors import FileError
from face_behaviour.core.ros_names import namespaces
from face_behaviour.mind import pacing
from face_behaviour.mind.character_file import load_mind_map, load_mind_map_at_once
from face_behaviour.mind.database import Database
from face_behaviour.mind.events import Event, Reaction, Stimulus
from face_behaviour.mind.mind import Mind
from face_behaviour.mind.mind_map import MindMap
from face_behaviour.mind.rate_limiter import RateLimiter
from face_behaviour.nodes import qos
from face_behaviour.nodes.base import FaceNode
from face_behaviour.nodes.conversions import MESSAGES
from face_behaviour.nodes.held_state import HeldState
from face_behaviour.nodes.mind_services import MindServices
from face_behaviour.nodes.parameters import Change
from face_behaviour.nodes.peers import Peers
from face_behaviour.runtime.conditions import File
from face_behaviour.runtime.messages import from_stimulus, to_seconds


class MindNode(FaceNode):
    """Runs a `Mind`. Its timer only reads the mood: what the mood is depends on time alone."""

    def __init__(self, **options: Any) -> None:
        super().__init__("mind", **options)
        path = self.parameters.text("character", "The character file.", self._retune_character)
        mind_map = load_mind_map(path)
        seed = self.parameters.seed()
        watched = namespaces(
            self.parameters.text("peers", "Namespaces to react to, with commas between.") or ""
        )
        self._database, fault = self._open_memory(
            self.parameters.text("memory", "The memory's SQLite file.")
        )
        self._mind = mind = Mind(
            mind_map, seed, self.get_namespace(), self._database.memory if self._database else None
        )
        mind.listeners.append(self._log)
        self._numbers = count(1)
        self._news, self._gate = pacing.MoodNews(), RateLimiter[list[Reaction]]()
        self.health.limits_touched = lambda: {"flood": self._gate.held_back}
        self.health.trouble = lambda: self._database.trouble if self._database else fault
        self._reactions = self.create_publisher(msg.Reaction, "reaction", qos.EVENTS)
        self._moods = self.create_publisher(msg.Mood, "mood", qos.LATCHED)
        self._character = self.create_publisher(String, "character", qos.LATCHED)
        # Of messages that arrive together, those of the subscriptions made first are taken first.
        HeldState(self, mind.hold_state)
        self.listen(String, "context", lambda message: mind.set_context(message.data), qos.EVENTS)
        self.listen(msg.Stimulus, "stimulus", self._on_stimulus, qos.EVENTS)
        self.listen(String, "express", self._on_express, qos.EVENTS)
        self._peers = Peers(self, mind, watched, self._perceive)
        MindServices(self, mind, self._database, fault, self._announce, self._adopt)
        self.create_timer(pacing.TICK, self._tick)
        self._announce(seed=seed, files={"character": File.of(mind_map.text, path or "")})
        self.get_logger().info(
            f"{mind_map.name} knows {len(mind_map.stimuli)} stimuli; seed {seed}"
        )

    def destroy_node(self) -> None:
        """Write the last of the memory first."""
        if self._database:
            self._database.close()
        super().destroy_node()

    def _open_memory(self, path: str | None) -> tuple[Database | None, str]:
        """The database, or why it cannot be used."""
        try:
            return Database(path, self.get_logger().warning) if path else None, ""
        except FileError as error:
            self.get_logger().error(f"{error}; it is left untouched, and nothing will be stored")
            return None, str(error)

    def _on_stimulus(self, message: msg.Stimulus) -> None:
        stimulus: Stimulus | None = from_stimulus(message, f"stimulus-{next(self._numbers)}")
        if stimulus and not stimulus.weights and not self._mind.knows(stimulus.label):
            stimulus = self._peers.taught(stimulus, message.origin)
        if stimulus:
            self._perceive(stimulus, to_seconds(message.header.stamp))

    def _perceive(self, stimulus: Stimulus, stamp: float = 0.0) -> None:
        now = self._catch_up()
        self._answer(self._mind.perceive(stimulus, now - pacing.age(stamp, now)), now)

    def _on_express(self, message: String) -> None:
        now = self._catch_up()
        self._answer([self._mind.express(message.data, now)], now)

    def _answer(self, reactions: list[Reaction], now: float) -> None:
        if reactions and self._gate.admit(reactions, now):
            self._publish(reactions)
            self._publish_mood(now)

    def _retune_character(self, path: str) -> Change:
        return partial(self._adopt, load_mind_map_at_once(path), path)

    def _adopt(self, mind_map: MindMap, path: str) -> None:
        self._mind.adopt(mind_map)
        files = {"character": File.of(mind_map.text, path)}
        self._announce(files=files, loads=self.conditions.loads + 1)

    def _announce(self, **changes: Any) -> None:
        self.announce(**changes)
        self._character.publish(String(data=self._mind.map.text))
        self._tick()

    def _tick(self) -> None:
        self._peers.release()
        self._publish_mood(self._catch_up())

    def _catch_up(self) -> float:
        """Publish what has fallen due, and return the time."""
        now = self.now()
        self._publish(self._gate.release(now) or ())
        self._publish(due for due in self._mind.tick(now) if now - due.time < pacing.STALE)
        return now

    def _publish(self, reactions: Iterable[Reaction]) -> None:
        for reaction in reactions:
            self._reactions.publish(MESSAGES.reaction(reaction, self.origin))

    def _publish_mood(self, time: float) -> None:
        if self._news.due(mood := self._mind.mood(time), time):
            self._moods.publish(MESSAGES.mood(mood, time))

    def _log(self, event: Event) -> None:
        if self.get_logger().is_enabled_for(LoggingSeverity.DEBUG):
            self.get_logger().debug(event.sentence())
