"""Between messages and the core's own types. What comes in is checked by those types."""

from __future__ import annotations

from array import array
from collections.abc import Mapping, Sequence

import numpy as np
from builtin_interfaces.msg import Time
from std_msgs.msg import Header

from face_behaviour import msg
from face_behaviour.animation.player import Playback
from face_behaviour.arrays import Floats
from face_behaviour.errors import InputError
from face_behaviour.mind.events import Mood, Reaction, Step, Stimulus


def to_seconds(stamp: Time) -> float:
    """A stamp in seconds."""
    return float(stamp.sec + stamp.nanosec / 1e9)


def to_header(seconds: float) -> Header:
    """A header with that stamp."""
    whole, nanoseconds = divmod(round(max(seconds, 0.0) * 1e9), 10**9)
    return Header(stamp=Time(sec=whole, nanosec=nanoseconds))


def to_float32(values: Floats) -> array[float]:
    """An array in the form that rclpy takes without checking each element."""
    return array("f", values.astype(np.float32).tobytes())


def paired(names: Sequence[str], values: Sequence[float], fields: str) -> dict[str, float]:
    """Two arrays of a message, which must be equally long and hold finite values, as a mapping."""
    if len(names) != len(values):
        raise InputError(f"{fields} must be equally long, not {len(names)} and {len(values)}")
    if not np.isfinite(values).all():
        raise InputError(f"{fields} hold a value that is not finite")
    return dict(zip(names, values, strict=True))


def ordered(values: Mapping[str, float], names: Sequence[str]) -> Floats:
    """Values by name as an array, with 0 for a name that is missing."""
    return np.array([values.get(name, 0.0) for name in names])


def from_stimulus(message: msg.Stimulus, spare_id: str) -> Stimulus:
    """The stimulus of a message. It gets `spare_id` if it has no id."""
    weights = paired(message.emotions, message.weights, "emotions and weights")
    return Stimulus(
        message.label,
        message.source,
        message.intensity,
        weights,
        message.id or spare_id,
        anonymous=message.anonymous,
    )


def to_stimulus(stimulus: Stimulus, now: float, origin: str) -> msg.Stimulus:
    """The message of a stimulus."""
    return msg.Stimulus(
        header=to_header(now),
        id=stimulus.id,
        origin=origin,
        label=stimulus.label,
        source=stimulus.source,
        anonymous=stimulus.anonymous,
        intensity=float(stimulus.intensity),
        emotions=list(stimulus.weights),
        weights=[float(weight) for weight in stimulus.weights.values()],
    )


def to_mood(mood: Mood, now: float) -> msg.Mood:
    """The message of a mood."""
    return msg.Mood(
        header=to_header(now),
        emotions=list(mood.weights),
        weights=list(mood.weights.values()),
        dominant=mood.dominant,
        pleasure=mood.pleasure,
        arousal=mood.arousal,
        dominance=mood.dominance,
    )


def from_reaction(message: msg.Reaction, spare_id: str) -> Reaction:
    """The reaction of a message. It gets `spare_id` if it has no id."""
    if message.kind not in (msg.Reaction.REACTION, msg.Reaction.INSIGHT):
        raise InputError(f"kind must be REACTION (0) or INSIGHT (1), not {message.kind}")
    return Reaction(
        name=message.name,
        steps=tuple(
            Step(s.expression, s.intensity, None if s.hold < 0 else s.hold, s.share)
            for s in message.steps
        ),
        insight=message.kind == msg.Reaction.INSIGHT,
        time=to_seconds(message.header.stamp),
        cause=message.cause,
        source=message.source,
        explanation=message.explanation,
        seed=message.seed,
        id=message.id or spare_id,
        stimulus_id=message.stimulus_id,
        hops=message.hops,
    )


def to_reaction(reaction: Reaction, origin: str) -> msg.Reaction:
    """The message of a reaction."""
    steps = [
        msg.Step(
            expression=step.expression,
            intensity=float(step.intensity),
            hold=msg.Step.DRAWN if step.hold is None else float(step.hold),
            share=float(step.share),
        )
        for step in reaction.steps
    ]
    return msg.Reaction(
        header=to_header(reaction.time),
        id=reaction.id,
        stimulus_id=reaction.stimulus_id,
        origin=origin,
        kind=msg.Reaction.INSIGHT if reaction.insight else msg.Reaction.REACTION,
        name=reaction.name,
        cause=reaction.cause,
        source=reaction.source,
        explanation=reaction.explanation,
        seed=reaction.seed,
        hops=reaction.hops,
        steps=steps,
    )


def to_playback(playback: Playback, header: Header) -> msg.Playback:
    """The message of a change of phase, with the header of the first frame that shows it."""
    return msg.Playback(
        header=header,
        reaction_id=playback.reaction.id,
        stimulus_id=playback.reaction.stimulus_id,
        name=playback.reaction.name,
        expression=playback.expression,
        phase=playback.phase.value,
    )
