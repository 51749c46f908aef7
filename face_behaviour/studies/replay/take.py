"""Writing a character's topics to a bag, as its nodes would have published them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from face_behaviour.animation.animator import Animator
from face_behaviour.bags.types import make
from face_behaviour.bags.writer import BagWriter
from face_behaviour.core.arrays import Floats
from face_behaviour.face import arkit
from face_behaviour.face.frame import ANGLES, Frame
from face_behaviour.mind import pacing
from face_behaviour.mind.events import Reaction, Stimulus
from face_behaviour.mind.mind import Mind
from face_behaviour.runtime import conditions
from face_behaviour.runtime.conditions import Conditions, File
from face_behaviour.runtime.messages import OWN, Messages
from face_behaviour.servos import Servos
from face_behaviour.servos.head import Head
from face_behaviour.studies.replay.inputs import INPUTS
from face_behaviour.studies.replay.recorded import STRING

_JOINTS = "sensor_msgs/msg/JointState"


class Take:
    """One character's part of a bag. Times are seconds from `epoch`, a stamp in nanoseconds."""

    def __init__(self, bag: BagWriter, namespace: str, head: Head, epoch: int = 0) -> None:
        self._bag, self._prefix = bag, namespace.rstrip("/") + "/"
        self._messages, self._servos = Messages(make, epoch), Servos(head)
        self._news, self._mood_read = pacing.MoodNews(), -pacing.TICK
        self._streams: list[Callable[[int, Floats], None]] = []
        self._written = 0

    def describe(
        self,
        seeds: tuple[int, int],
        fps: float,
        files: Mapping[str, File],
        now: float,
        of_mind: Mapping[str, Any],
    ) -> None:
        """Write the conditions. The seeds are the mind's and the animator's."""

        def used(*names: str) -> dict[str, File]:
            return {name: files[name] for name in names if name in files}

        head = self._servos.head
        roles: dict[str, dict[str, Any]] = {
            "perception": {"files": used("rules", "recogniser")},
            "mind": {"files": used("character"), "seed": seeds[0], **of_mind},
            "animator": {"files": used("graph"), "seed": seeds[1], "parameters": {"rate": fps}},
            "servos": {"files": {"servos": File.of(head.text)}, "limits": head.limits_by_joint},
        }
        for role, fields in roles.items():
            if fields["files"]:
                text = Conditions(self._prefix + role, role, **fields).to_json()
                self._write(conditions.TOPIC, STRING, now, make(STRING, data=text), True)
        self._write("character", STRING, now, make(STRING, data=files["character"].text), True)

    def note(self, topic: str, value: Any, now: float, origin: str | None = None) -> None:
        """Write an event. By default a reaction is the mind's, and a stimulus is nobody's."""
        if isinstance(value, Stimulus):
            message = self._messages.stimulus(value, now, origin or "")
            self._write(topic, OWN + "Stimulus", now, message)
            self._mood_read = -pacing.TICK
        elif isinstance(value, Reaction):
            mind = self._prefix + "mind"
            message = self._messages.reaction(value, mind if origin is None else origin)
            self._write(topic, OWN + "Reaction", now, message)
        elif topic == "utterance":
            self._write(topic, INPUTS[topic], now, self._messages.utterance(value[0], value[1], ""))
        elif topic in ("look_at", "attended_at"):
            self._write(topic, INPUTS[topic], now, self._messages.point(value, now))
        elif topic == "mirror":
            fields = {"names": list(arkit.NAMES), "weights": value}
            message = make(INPUTS[topic], header=self._messages.header(now), **fields)
            self._write(topic, INPUTS[topic], now, message)
        else:
            kind = INPUTS.get(topic, STRING)
            self._write(topic, kind, now, make(kind, data=value), topic == "attention")

    def frame(self, frame: Frame, mind: Mind, animator: Animator) -> None:
        """Write a frame, and what goes with it: the joints, the mood, and the changes of phase."""
        now = frame.time
        if now - self._mood_read >= pacing.TICK - 1e-9:
            self._mood_read, mood = now, mind.mood(now)
            if self._news.due(mood, now):
                self._write("mood", OWN + "Mood", now, self._messages.mood(mood, now), True)
        values = frame.landmarks.ravel(), frame.weights, frame.angles, self._servos.follow(frame)
        self._streams = self._streams or self._open(animator, values)
        stamp = self._in_order(now)
        for write, array in zip(self._streams, values, strict=True):
            write(stamp, array)
        for change in animator.playback():
            self._write("playback", OWN + "Playback", now, self._messages.playback(change, now))

    def _open(
        self, animator: Animator, values: Iterable[Floats]
    ) -> list[Callable[[int, Floats], None]]:
        topics: tuple[tuple[str, str, str, dict[str, Any]], ...] = (
            (
                "landmarks",
                OWN + "Landmarks",
                "xyz",
                {"layout": animator.graph.space.rig.layout.name},
            ),
            ("blendshapes", OWN + "Blendshapes", "weights", {"names": list(arkit.NAMES)}),
            ("head", _JOINTS, "position", {"name": list(ANGLES)}),
            ("joint_commands", _JOINTS, "position", {"name": list(self._servos.head.joints)}),
        )
        streams = []
        for (topic, kind, field, fixed), array in zip(topics, values, strict=True):
            self._bag.add(self._prefix + topic, kind)
            message = make(kind, **fixed, **{field: array})
            streams.append(self._bag.stream(self._prefix + topic, message, field))
        return streams

    def _write(
        self, topic: str, kind: str, now: float, message: object, latched: bool = False
    ) -> None:
        self._bag.add(self._prefix + topic, kind, latched=latched)
        self._bag.write(self._prefix + topic, self._in_order(now), message)

    def _in_order(self, now: float) -> int:
        """An event may bear an earlier stamp than the last message, but is stored after it."""
        self._written = max(self._messages.nanoseconds(now), self._written)
        return self._written
