"""The `mind` node: stimuli in, mood and reactions out."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count
from typing import Any

from std_msgs.msg import String

from face_behaviour import msg
from face_behaviour.mind.character_file import load_mind_map
from face_behaviour.mind.events import Reaction
from face_behaviour.mind.mind import Mind, Mood
from face_behaviour.nodes import qos
from face_behaviour.nodes.base import FaceNode
from face_behaviour.nodes.conversions import from_stimulus, to_mood, to_reaction, to_seconds

_TICK = 0.1  # seconds between readings of a decaying mood
_HEARTBEAT = 1.0  # seconds between those of a settled one
_STALE = 2.0  # seconds; an older stamp is from another clock, and an older insight is moot


class MindNode(FaceNode):
    """Runs a `Mind`. Its timer only reads the mood: what the mood is depends on time alone."""

    def __init__(self, **options: Any) -> None:
        super().__init__("mind", **options)
        mind_map = load_mind_map(self.file_parameter("character", "The character file."))
        seed = self.seed_parameter()
        self._mind = Mind(mind_map, seed, self.get_namespace())
        self._numbers = count(1)
        self._published: tuple[float, Mood] | None = None
        self._reactions = self.create_publisher(msg.Reaction, "reaction", qos.EVENTS)
        self._moods = self.create_publisher(msg.Mood, "mood", qos.LATCHED)
        self._character = self.create_publisher(String, "character", qos.LATCHED)
        self.listen(msg.Stimulus, "stimulus", self._on_stimulus, qos.EVENTS)
        self.listen(String, "express", self._on_express, qos.EVENTS)
        self.listen(
            String, "state", lambda message: self._mind.hold_state(message.data), qos.EVENTS
        )
        self.create_timer(_TICK, self._tick)
        self._character.publish(String(data=mind_map.text))
        self._tick()
        self.get_logger().info(
            f"{mind_map.name} knows {len(mind_map.stimuli)} stimuli; seed {seed}"
        )

    def _on_stimulus(self, message: msg.Stimulus) -> None:
        stimulus = from_stimulus(message, f"stimulus-{next(self._numbers)}")
        now, stamp = self._catch_up(), to_seconds(message.header.stamp)
        time = stamp if stamp and 0 <= now - stamp < _STALE else now
        self._publish(self._mind.perceive(stimulus, time))
        self._publish_mood(now)

    def _on_express(self, message: String) -> None:
        self._publish([self._mind.express(message.data, self._catch_up())])

    def _tick(self) -> None:
        self._publish_mood(self._catch_up())

    def _catch_up(self) -> float:
        """Publish the insights that are due, and return the time."""
        now = self.now()
        self._publish(insight for insight in self._mind.tick(now) if now - insight.time < _STALE)
        return now

    def _publish(self, reactions: Iterable[Reaction]) -> None:
        for reaction in reactions:
            self._reactions.publish(to_reaction(reaction, self.origin))
            self.get_logger().debug(f"{reaction.name}: {reaction.explanation}")

    def _publish_mood(self, time: float) -> None:
        mood, last = self._mind.mood(time), self._published
        if last is None or mood != last[1] or not 0 <= time - last[0] < _HEARTBEAT:
            self._moods.publish(to_mood(mood, time))
            self._published = (time, mood)
