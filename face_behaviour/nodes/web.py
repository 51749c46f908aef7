"""The `web` node: the character's topics to browsers, and an operator's commands back."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from threading import Thread
from typing import Any

import numpy as np
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from face_behaviour import msg
from face_behaviour.face import arkit
from face_behaviour.face.frame import ANGLES
from face_behaviour.files.text import expanded
from face_behaviour.graph.model import MotionGraph
from face_behaviour.mind.character_file import load_mind_map, parse_mind_map
from face_behaviour.nodes import qos
from face_behaviour.nodes.base import FaceNode
from face_behaviour.nodes.remote_stage import RemoteStage
from face_behaviour.runtime import conditions
from face_behaviour.runtime.messages import (
    from_reaction,
    from_stimulus,
    ordered,
    paired,
    to_seconds,
)
from face_behaviour.web import events
from face_behaviour.web.server import serve
from face_behaviour.web.site import HOST, PORT, TOKEN_VARIABLE, Site, checked_head, editable
from face_behaviour.web.stage import JOINTS_EVERY

_EVERY_NODE = QoSProfile(depth=20, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_PARTS = 3  # topics of a frame
_MOST_PARTIAL = 8  # frames of which some part is yet to come


class WebNode(FaceNode):
    """The server has a thread of its own, to which the callbacks hand what they get."""

    def __init__(self, **options: Any) -> None:
        super().__init__("web", **options)
        character = self.parameters.text("character", "The character file, which the editor saves.")
        graph = MotionGraph.load(self.parameters.text("graph", "The motion graph."))
        site = self._site_parameters(character)
        self._stage = RemoteStage(self, graph, load_mind_map(character), self.parameters.rate())
        self._partial: dict[float, dict[str, Any]] = {}
        self._joints_told = 0.0
        self._loop = asyncio.new_event_loop()
        link: Future[str] = Future()
        self._server = Thread(target=self._serve, args=(site, link), name="server", daemon=True)
        self._server.start()
        print(f"Open {link.result()}", flush=True)  # not to /rosout, as it may have the token
        for kind, topic, callback, profile in (
            (msg.Blendshapes, "blendshapes", self._on_blendshapes, qos.EVENTS),
            (msg.Landmarks, "landmarks", self._on_landmarks, qos.EVENTS),
            (JointState, "head", self._on_head, qos.EVENTS),
            (JointState, "joint_commands", self._on_joints, qos.FRAMES),
            (msg.Mood, "mood", self._on_mood, qos.LATCHED),
            (msg.Stimulus, "stimulus", self._on_stimulus, qos.EVENTS),
            (msg.Reaction, "reaction", self._on_reaction, qos.EVENTS),
            (msg.Sound, "sound", self._on_sound, qos.EVENTS),
            (String, "held_state", lambda m: self._send(events.state(m.data)), qos.LATCHED),
            (String, "context", self._on_context, qos.EVENTS),
            (String, "character", self._on_character, qos.LATCHED),
            (String, conditions.TOPIC, self._on_conditions, _EVERY_NODE),
        ):
            self.listen(kind, topic, callback, profile)
        self.announce()

    def destroy_node(self) -> None:
        """Stop the server first."""
        self._later(self._stage.stop)
        self._server.join()
        super().destroy_node()

    def _site_parameters(self, character: str | None) -> Site:
        host = self.parameters.text("web_host", f"The address to listen on. Empty: {HOST}.")
        port = self.parameters.whole("web_port", PORT, (0, 65535), "0 takes a free one.")
        names = self.parameters.text(
            "web_names", "Further names to answer to, with commas between."
        )
        head = self.parameters.text("head", "A glTF or VRM head with ARKit shapes.")
        looks = self.parameters.text("looks", "The drawn face's colours and proportions.")
        return Site(
            host or HOST,
            port,
            os.environ.get(TOKEN_VARIABLE),  # any node can read a parameter, and bags keep them
            [name.strip() for name in (names or "").split(",") if name.strip()],
            editable(character),
            checked_head(head),
            expanded(looks) if looks else None,
        )

    def _serve(self, site: Site, link: Future[str]) -> None:
        try:
            self._loop.run_until_complete(serve(self._stage, site, link.set_result))
        except Exception as error:
            if link.done():
                raise
            link.set_exception(error)
        finally:
            self._loop.close()

    def _later(self, act: Callable[..., None], *arguments: Any) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(act, *arguments)

    def _send(self, event: events.Event | bytes) -> None:
        self._later(self._stage.hub.send, event)

    def _on_blendshapes(self, message: msg.Blendshapes) -> None:
        weights = paired(message.names, message.weights, "names and weights")
        self._join(message, weights=ordered(weights, arkit.NAMES))

    def _on_landmarks(self, message: msg.Landmarks) -> None:
        self._join(message, landmarks=np.nan_to_num(np.asarray(message.xyz), posinf=0, neginf=0))

    def _on_head(self, message: JointState) -> None:
        angles = paired(message.name, message.position, "name and position")
        self._join(message, angles=ordered(angles, ANGLES))

    def _join(self, message: Any, **part: Any) -> None:
        """The parts of a frame share a stamp."""
        stamp = to_seconds(message.header.stamp)
        parts = self._partial.setdefault(stamp, {})
        parts.update(part)
        if len(parts) == _PARTS:
            self._send(events.frame(stamp, **self._partial.pop(stamp)))
        elif len(self._partial) > _MOST_PARTIAL:
            del self._partial[next(iter(self._partial))]

    def _on_joints(self, message: JointState) -> None:
        if not 0 <= self.now() - self._joints_told < JOINTS_EVERY:
            self._joints_told = self.now()
            self._send(events.joints(paired(message.name, message.position, "name and position")))

    def _on_mood(self, message: msg.Mood) -> None:
        self._send(events.mood(paired(message.emotions, message.weights, "emotions and weights")))

    def _on_stimulus(self, message: msg.Stimulus) -> None:
        self._send(events.stimulus(from_stimulus(message, "")))

    def _on_reaction(self, message: msg.Reaction) -> None:
        self._send(events.reaction(from_reaction(message, "")))

    def _on_sound(self, message: msg.Sound) -> None:
        start = to_seconds(message.header.stamp)
        self._send(events.sound(message.id, start, message.rate, message.samples.tobytes()))

    def _on_context(self, message: String) -> None:
        self._later(self._stage.show_context, message.data)

    def _on_character(self, message: String) -> None:
        self._later(self._stage.show, parse_mind_map(message.data, "the character topic"))

    def _on_conditions(self, message: String) -> None:
        if (node := conditions.Conditions.parse(message.data)).role == "servos":
            self._send(events.limits(node.limits))
