"""Waiting until a running character has finished its answer to a replay's last input."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable
from contextlib import suppress

from rclpy.node import Node

from face_behaviour import msg
from face_behaviour.core.errors import InputError
from face_behaviour.mind.overhearing import NOTICING
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.message_types import load_type
from face_behaviour.runtime.messages import read_message
from face_behaviour.runtime.stamps import UtteranceClock
from face_behaviour.runtime.topics import TOPICS

log = logging.getLogger(__name__)

_LONGEST_WAIT = 3600  # real seconds
_ANSWER = NOTICING + 0.4  # seconds within which a reaction starts; one to a peer is the latest
_DELIVERY = 1.0  # real seconds for an input to pass through the nodes, however fast the clock runs
_SYNTHESIS = 10.0  # real seconds for a voice to load and to time its first sentence
_SETTLE = 0.5  # seconds for the mouth to close, and for the joints to catch up with the face


class LastReaction:
    """Follows a character's reactions and speech. Only the nodes know how long those take.

    Args:
        node: Gets the subscriptions, and must be spun from before the first input.
        namespace: The character's.
        now: Reads the replay's clock, in seconds.
    """

    def __init__(self, node: Node, namespace: str, now: Callable[[], float]) -> None:
        self._node, self._now, self._prefix = node, now, namespace.rstrip("/") + "/"
        self._under_way: set[str] = set()  # ids of reactions
        self._awaited: set[str] = set()
        self._speech_ends: dict[str, float] = {}  # by the id of an utterance
        self._utterances = UtteranceClock()
        self._synthesis_ends = 0.0  # by the steady clock
        for topic in ("playback", "utterance", "say"):
            kind, callback = load_type(TOPICS[topic].type), getattr(self, f"_on_{topic}")
            # A lost `idle` would leave its reaction under way for ever.
            node.create_subscription(kind, self._prefix + topic, callback, qos.EVERY_EVENT)

    def wait(self, step: Callable[[], bool]) -> None:
        """Call this when the inputs have ended. It returns when the face is at rest.

        A reaction that starts later, such as an insight, is not waited for, as there is always
        another to come.

        Args:
            step: Spins the node for a moment while the clock runs. It returns False to give up.
        """
        began = time.monotonic()

        def until(condition: Callable[[], bool]) -> None:
            while not condition() and time.monotonic() < began + _LONGEST_WAIT and step():
                pass

        quiet_since = self._now(), began

        def answered() -> bool:
            nonlocal quiet_since
            now, real = self._now(), time.monotonic()
            if self._speaking:  # another text may follow, after a pause
                quiet_since = now, real
            return now > quiet_since[0] + _ANSWER and real > quiet_since[1] + _DELIVERY

        until(answered)
        self._awaited = set(self._under_way)
        until(lambda: not (self._awaited and self._has_publisher("playback")))
        settled = self._now() + _SETTLE
        until(lambda: self._now() > settled)
        if time.monotonic() > began + _LONGEST_WAIT:
            log.warning("the last reaction is cut short, %d s after the last input", _LONGEST_WAIT)
        self._speech_ends.clear()  # a loop sets the clock back

    @property
    def _speaking(self) -> bool:
        said = self._now() > max(self._speech_ends.values(), default=-1.0)
        return not said or time.monotonic() < self._synthesis_ends

    def _has_publisher(self, topic: str) -> bool:
        return bool(self._node.count_publishers(self._prefix + topic))

    def _on_playback(self, message: msg.Playback) -> None:
        if message.phase in (message.IDLE, message.DROPPED):
            self._under_way.discard(message.reaction_id)
            self._awaited.discard(message.reaction_id)
        else:
            self._under_way.add(message.reaction_id)

    def _on_say(self, _: object) -> None:
        if self._has_publisher("utterance"):
            self._synthesis_ends = time.monotonic() + _SYNTHESIS

    def _on_utterance(self, message: msg.Utterance) -> None:
        now, self._synthesis_ends = self._now(), 0.0
        with suppress(InputError):  # the animator drops it too, and says why
            utterance, stamp, sender = read_message(TOPICS["utterance"], message)
            ends = {name: end for name, end in self._speech_ends.items() if end > now}
            if utterance.symbols or utterance.cues:
                start = self._utterances.start(utterance, stamp, sender, now)
                ends[utterance.id] = start + utterance.duration
            else:  # it cancels those of its id, or all if it has none
                ends = {name: end for name, end in ends.items() if utterance.id not in ("", name)}
            self._speech_ends = ends
