"""From messages to the values that parts exchange, for rclpy's classes and a bag's alike.

A message is any object with the right fields. What comes in is checked by the core's own types.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from face_behaviour.animation.player import Phase, Playback
from face_behaviour.core.arrays import Floats, finite
from face_behaviour.core.errors import InputError
from face_behaviour.core.names import fold, require
from face_behaviour.face.frame import MOOD_AXES
from face_behaviour.mind.events import Mood, Reaction, Step, Stimulus
from face_behaviour.mind.goals import ExpressGoal, ExpressStatus, Outcome
from face_behaviour.perception.percept import Place
from face_behaviour.runtime import topics
from face_behaviour.runtime.topics import Topic
from face_behaviour.speech.sound import Sound
from face_behaviour.speech.utterance import Cue, Utterance

# The fields of a `Sample`'s message that hold its labels and its values.
ARRAY_FIELDS = {
    topics.BLENDSHAPES: ("names", "weights"),
    topics.JOINT_STATE: ("name", "position"),
    topics.LANDMARKS: ("layout", "xyz"),
}

KIND_REACTION, KIND_INSIGHT = 0, 1  # the constants of Reaction.msg
_GOAL_FIELDS = ("id", "expression", "state", "intensity", "duration", "priority")


class Sample(NamedTuple):
    """A flat array at a time. `labels` are its values' names, or the landmarks' layout."""

    time: float
    values: Floats
    labels: Any


class TimedUtterance(NamedTuple):
    """An utterance and its start; None is on arrival.

    `origin` is the node whose clock gave the start. It is None where that is the host's own clock.
    """

    utterance: Utterance
    start: float | None = None
    origin: str | None = None


class TimedSound(NamedTuple):
    """The sound of the utterance with an id, and its start. With no sound, that id is to stop."""

    id: str
    start: float
    sound: Sound | None = None


def to_seconds(stamp: Any) -> float:
    """A stamp in seconds."""
    return float(stamp.sec + stamp.nanosec / 1e9)


def _paired(names: Sequence[str], values: Sequence[float], fields: str) -> dict[str, float]:
    """Two arrays of a message, which must be equally long and hold finite values, as a mapping."""
    if len(names) != len(values):
        raise InputError(f"{fields} must be equally long, not {len(names)} and {len(values)}")
    if not finite(np.asarray(values)):
        raise InputError(f"{fields} hold a value that is not finite")
    return dict(zip(names, values, strict=True))


def read_message(topic: Topic, message: Any, shift: float = 0.0) -> Any:
    """The value of a topic's message. `shift` is the seconds to add to its stamp."""
    if topic.type not in _READERS and topic.type not in ARRAY_FIELDS:
        return None if topic.type == topics.EMPTY else message.data
    stamp = to_seconds(message.header.stamp)
    time = stamp + shift if stamp else None
    if topic.type in ARRAY_FIELDS:
        return _read_sample(topic, message, time or 0.0)
    return _READERS[topic.type](message, time)


def _read_sample(topic: Topic, message: Any, time: float) -> Sample:
    labels, values = (getattr(message, field) for field in ARRAY_FIELDS[topic.type])
    if topic.type == topics.LANDMARKS:
        if not finite(xyz := np.asarray(values, dtype=float)):
            raise InputError("xyz holds a value that is not finite")
        return Sample(time, xyz, labels)
    named = _paired(labels, values, " and ".join(ARRAY_FIELDS[topic.type]))
    names = topic.channels or list(named)
    return Sample(time, np.array([named.get(name, 0.0) for name in names]), names)


def _read_stimulus(message: Any, time: float | None) -> Stimulus:
    return Stimulus(
        label=message.label,
        source=message.source,
        intensity=message.intensity,
        weights=_paired(message.emotions, message.weights, "emotions and weights"),
        id=message.id,
        anonymous=message.anonymous,
        formerly=message.formerly,
        time=time,
        origin=message.origin,
    )


def _read_reaction(message: Any, time: float | None) -> Reaction:
    if message.kind not in (KIND_REACTION, KIND_INSIGHT):
        raise InputError(f"kind must be REACTION (0) or INSIGHT (1), not {message.kind}")
    return Reaction(
        name=message.name,
        steps=tuple(
            Step(s.expression, s.intensity, None if s.hold < 0 else s.hold, s.share)
            for s in message.steps
        ),
        insight=message.kind == KIND_INSIGHT,
        time=time or 0.0,
        cause=message.cause,
        source=message.source,
        explanation=message.explanation,
        seed=message.seed,
        id=message.id,
        stimulus_id=message.stimulus_id,
        hops=message.hops,
        origin=message.origin,
    )


def _read_mood(message: Any, _time: float | None) -> Mood:
    axes = _paired(MOOD_AXES, [getattr(message, axis) for axis in MOOD_AXES], "the mood's axes")
    return Mood(_paired(message.emotions, message.weights, "emotions and weights"), **axes)


def _read_playback(message: Any, time: float | None) -> Playback:
    reaction = Reaction(message.name, id=message.reaction_id, stimulus_id=message.stimulus_id)
    phase = require("phase", message.phase, [phase.value for phase in Phase])
    return Playback(time or 0.0, reaction, message.expression, Phase(phase))


def _read_goal(message: Any, _time: float | None) -> ExpressGoal:
    if message.cancel:  # its other fields are unused, and so may be anything
        return ExpressGoal(message.id, cancel=True)
    return ExpressGoal(**{field: getattr(message, field) for field in _GOAL_FIELDS})


def _read_status(message: Any, _time: float | None) -> ExpressStatus:
    known = [outcome.value for outcome in Outcome]
    outcome = Outcome(require("outcome", message.outcome, known)) if message.outcome else None
    return ExpressStatus(message.id, message.phase, outcome, message.message)


def _read_utterance(message: Any, time: float | None) -> TimedUtterance:
    utterance = Utterance(
        symbols=tuple(message.symbols),
        starts=tuple(message.starts.tolist()),
        ends=tuple(message.ends.tolist()),
        alphabet=fold(message.alphabet) or "arpabet",
        cues=tuple(
            Cue(c.kind, c.start, c.end or c.start, c.value, c.intensity) for c in message.cues
        ),
        text=message.text,
        id=message.id,
    )
    return TimedUtterance(utterance, time, message.origin)


def _read_sound(message: Any, time: float | None) -> TimedSound:
    samples = np.asarray(message.samples, dtype=np.int16)
    return TimedSound(
        message.id, time or 0.0, Sound(samples, message.rate) if samples.size else None
    )


def _read_point(message: Any, _time: float | None) -> Place:
    return Place((message.point.x, message.point.y, message.point.z), message.header.frame_id)


_READERS: dict[str, Callable[[Any, float | None], Any]] = {
    topics.STIMULUS: _read_stimulus,
    topics.REACTION: _read_reaction,
    topics.MOOD: _read_mood,
    topics.PLAYBACK: _read_playback,
    topics.EXPRESS_GOAL: _read_goal,
    topics.EXPRESS_STATUS: _read_status,
    topics.UTTERANCE: _read_utterance,
    topics.SOUND: _read_sound,
    topics.POINT: _read_point,
}
