"""From the values that parts exchange to messages, for rclpy's classes and a bag's alike."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from typing import Any

from face_behaviour.animation.player import Playback
from face_behaviour.face.frame import MOOD_AXES
from face_behaviour.mind.events import Mood, Reaction, Stimulus
from face_behaviour.mind.goals import ExpressGoal, ExpressStatus
from face_behaviour.perception.percept import Place
from face_behaviour.runtime import topics
from face_behaviour.runtime.messages import KIND_INSIGHT, KIND_REACTION, TimedSound, TimedUtterance
from face_behaviour.runtime.topics import OWN, Topic

_DRAWN = -1.0  # the constant of Step.msg
_LAST_STAMP = 2**31 * 10**9 - 1  # nanoseconds


class MessageWriter:
    """Makes the message of a topic's value.

    Args:
        make: Gives a message of a type, such as `std_msgs/msg/Header`, with the given fields.
        epoch: The stamp, in nanoseconds, of time 0.
    """

    def __init__(self, make: Callable[..., Any], epoch: int = 0) -> None:
        self._make, self._epoch = make, epoch
        self._fields: dict[str, Callable[[Any, float], dict[str, Any]]] = {
            topics.STIMULUS: self._stimulus,
            topics.REACTION: self._reaction,
            topics.MOOD: self._mood,
            topics.UTTERANCE: self._utterance,
            topics.SOUND: self._sound,
            topics.POINT: self._point,
            topics.PLAYBACK: self._playback,
            topics.EXPRESS_GOAL: self._goal,
            topics.EXPRESS_STATUS: self._status,
            topics.EMPTY: lambda _value, _now: {},
        }

    def nanoseconds(self, seconds: float) -> int:
        """The stamp of a time."""
        return min(max(self._epoch + round(seconds * 1e9), 0), _LAST_STAMP)

    def header(self, seconds: float, frame: str = "") -> Any:
        """A header with the stamp of a time."""
        whole, rest = divmod(self.nanoseconds(seconds), 10**9)
        stamp = self._make("builtin_interfaces/msg/Time", sec=whole, nanosec=rest)
        return self._make("std_msgs/msg/Header", stamp=stamp, frame_id=frame)

    def write(self, topic: Topic, value: Any, now: float) -> Any:
        """The message of any value but a `Sample`, whose message a host makes once and refills."""
        fields = self._fields.get(topic.type)
        return self._make(topic.type, **(fields(value, now) if fields else {"data": value}))

    def _stimulus(self, stimulus: Stimulus, now: float) -> dict[str, Any]:
        return {
            "header": self.header(now if stimulus.time is None else stimulus.time),
            **_copied(stimulus, "id", "origin", "label", "source", "anonymous", "formerly"),
            "intensity": float(stimulus.intensity),
            "emotions": list(stimulus.weights),
            "weights": [float(weight) for weight in stimulus.weights.values()],
        }

    def _reaction(self, reaction: Reaction, _now: float) -> dict[str, Any]:
        steps = [
            self._make(
                OWN + "Step",
                expression=step.expression,
                intensity=float(step.intensity),
                hold=_DRAWN if step.hold is None else float(step.hold),
                share=float(step.share),
            )
            for step in reaction.steps
        ]
        return {
            "header": self.header(reaction.time),
            **_copied(reaction, "id", "stimulus_id", "origin", "name", "cause", "source"),
            **_copied(reaction, "explanation", "seed", "hops"),
            "kind": KIND_INSIGHT if reaction.insight else KIND_REACTION,
            "steps": steps,
        }

    def _mood(self, mood: Mood, now: float) -> dict[str, Any]:
        return {
            "header": self.header(now),
            "emotions": list(mood.weights),
            "weights": list(mood.weights.values()),
            **_copied(mood, "dominant", *MOOD_AXES),
        }

    def _goal(self, goal: ExpressGoal, now: float) -> dict[str, Any]:
        return {
            "header": self.header(now),
            **_copied(goal, "id", "expression", "state", "cancel"),
            "intensity": float(goal.intensity),
            "duration": float(goal.duration),
            "priority": int(goal.priority),
        }

    def _status(self, status: ExpressStatus, now: float) -> dict[str, Any]:
        return {
            "header": self.header(now),
            **_copied(status, "id", "phase", "message"),
            "outcome": status.outcome.value if status.outcome else "",
        }

    def _utterance(self, timed: TimedUtterance, now: float) -> dict[str, Any]:
        utterance = timed.utterance
        cues = [
            self._make(
                OWN + "Cue",
                kind=cue.kind,
                start=float(cue.start),
                end=float(cue.end),
                value=cue.value,
                intensity=float(cue.intensity),
            )
            for cue in utterance.cues
        ]
        return {
            "header": self.header(now if timed.start is None else timed.start),
            **_copied(utterance, "id", "text", "alphabet"),
            "origin": timed.origin or "",
            "symbols": list(utterance.symbols),
            "starts": list(map(float, utterance.starts)),
            "ends": list(map(float, utterance.ends)),
            "cues": cues,
        }

    def _sound(self, timed: TimedSound, _now: float) -> dict[str, Any]:
        fields = {"header": self.header(timed.start), "id": timed.id}
        if timed.sound:
            fields |= {
                "rate": timed.sound.rate,
                "samples": array("h", timed.sound.samples.tobytes()),
            }
        return fields

    def _point(self, value: Place | Sequence[float], now: float) -> dict[str, Any]:
        point, frame = value if isinstance(value, Place) else (value, "")
        x, y, z = map(float, point)
        place = self._make("geometry_msgs/msg/Point", x=x, y=y, z=z)
        return {"header": self.header(now, frame), "point": place}

    def _playback(self, playback: Playback, now: float) -> dict[str, Any]:
        """A change of phase bears the time of the first frame that shows it."""
        return {
            "header": self.header(now),
            "reaction_id": playback.reaction.id,
            **_copied(playback.reaction, "stimulus_id", "name"),
            "expression": playback.expression,
            "phase": playback.phase.value,
        }


def _copied(value: object, *fields: str) -> dict[str, Any]:
    return {field: getattr(value, field) for field in fields}
