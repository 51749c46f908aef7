"""Between messages and the core's own types, for rclpy's classes and a bag's alike.

A message is any object with the right fields. What comes in is checked by the core's types.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from face_behaviour.animation.player import Playback
from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError
from face_behaviour.core.names import fold
from face_behaviour.mind.events import Mood, Reaction, Step, Stimulus
from face_behaviour.speech.utterance import Cue, Utterance

OWN = "face_behaviour/msg/"
_REACTION, _INSIGHT, _DRAWN = 0, 1, -1.0  # the constants of Reaction.msg and Step.msg
_OTHER_CLOCK = 600.0  # seconds; an utterance that is further from now has its stamp from one


def to_seconds(stamp: Any) -> float:
    """A stamp in seconds."""
    return float(stamp.sec + stamp.nanosec / 1e9)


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


def from_stimulus(message: Any, spare_id: str) -> Stimulus:
    """The stimulus of a message. It gets `spare_id` if it has no id."""
    return Stimulus(
        label=message.label,
        source=message.source,
        intensity=message.intensity,
        weights=paired(message.emotions, message.weights, "emotions and weights"),
        id=message.id or spare_id,
        anonymous=message.anonymous,
        formerly=message.formerly,
    )


def from_reaction(message: Any, spare_id: str) -> Reaction:
    """The reaction of a message. It gets `spare_id` if it has no id."""
    if message.kind not in (_REACTION, _INSIGHT):
        raise InputError(f"kind must be REACTION (0) or INSIGHT (1), not {message.kind}")
    return Reaction(
        name=message.name,
        steps=tuple(
            Step(s.expression, s.intensity, None if s.hold < 0 else s.hold, s.share)
            for s in message.steps
        ),
        insight=message.kind == _INSIGHT,
        time=to_seconds(message.header.stamp),
        cause=message.cause,
        source=message.source,
        explanation=message.explanation,
        seed=message.seed,
        id=message.id or spare_id,
        stimulus_id=message.stimulus_id,
        hops=message.hops,
    )


def from_utterance(message: Any, now: float) -> tuple[Utterance, float]:
    """The utterance of a message, and the seconds from `now` to its start."""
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
    stamp = to_seconds(message.header.stamp)
    return utterance, stamp - now if stamp and abs(stamp - now) < _OTHER_CLOCK else 0.0


class Messages:
    """Makes messages.

    Args:
        make: Gives a message of a type, such as `std_msgs/msg/Header`, with the given fields.
        epoch: The stamp, in nanoseconds, of time 0.
    """

    def __init__(self, make: Callable[..., Any], epoch: int = 0) -> None:
        self._make, self._epoch = make, epoch

    def nanoseconds(self, seconds: float) -> int:
        """The stamp of a time."""
        return max(self._epoch + round(seconds * 1e9), 0)

    def header(self, seconds: float) -> Any:
        """A header with the stamp of a time."""
        whole, rest = divmod(self.nanoseconds(seconds), 10**9)
        stamp = self._make("builtin_interfaces/msg/Time", sec=whole, nanosec=rest)
        return self._make("std_msgs/msg/Header", stamp=stamp)

    def stimulus(self, stimulus: Stimulus, now: float, origin: str) -> Any:
        """The message of a stimulus."""
        return self._make(
            OWN + "Stimulus",
            header=self.header(now),
            id=stimulus.id,
            origin=origin,
            label=stimulus.label,
            source=stimulus.source,
            anonymous=stimulus.anonymous,
            formerly=stimulus.formerly,
            intensity=float(stimulus.intensity),
            emotions=list(stimulus.weights),
            weights=[float(weight) for weight in stimulus.weights.values()],
        )

    def mood(self, mood: Mood, now: float) -> Any:
        """The message of a mood."""
        return self._make(
            OWN + "Mood",
            header=self.header(now),
            emotions=list(mood.weights),
            weights=list(mood.weights.values()),
            dominant=mood.dominant,
            pleasure=mood.pleasure,
            arousal=mood.arousal,
            dominance=mood.dominance,
        )

    def reaction(self, reaction: Reaction, origin: str) -> Any:
        """The message of a reaction."""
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
        return self._make(
            OWN + "Reaction",
            header=self.header(reaction.time),
            id=reaction.id,
            stimulus_id=reaction.stimulus_id,
            origin=origin,
            kind=_INSIGHT if reaction.insight else _REACTION,
            name=reaction.name,
            cause=reaction.cause,
            source=reaction.source,
            explanation=reaction.explanation,
            seed=reaction.seed,
            hops=reaction.hops,
            steps=steps,
        )

    def utterance(self, utterance: Utterance, start: float, origin: str) -> Any:
        """The message of an utterance."""
        return self._make(
            OWN + "Utterance",
            header=self.header(start),
            id=utterance.id,
            origin=origin,
            text=utterance.text,
            alphabet=utterance.alphabet,
            symbols=list(utterance.symbols),
            starts=list(map(float, utterance.starts)),
            ends=list(map(float, utterance.ends)),
            cues=[
                self._make(
                    OWN + "Cue",
                    kind=cue.kind,
                    start=float(cue.start),
                    end=float(cue.end),
                    value=cue.value,
                    intensity=float(cue.intensity),
                )
                for cue in utterance.cues
            ],
        )

    def point(self, point: Sequence[float], now: float, frame: str = "") -> Any:
        """The message of a point to look at."""
        header, (x, y, z) = self.header(now), map(float, point)
        header.frame_id = frame
        place = self._make("geometry_msgs/msg/Point", x=x, y=y, z=z)
        return self._make("geometry_msgs/msg/PointStamped", header=header, point=place)

    def playback(self, playback: Playback, now: float) -> Any:
        """The message of a change of phase, with the time of the first frame that shows it."""
        return self._make(
            OWN + "Playback",
            header=self.header(now),
            reaction_id=playback.reaction.id,
            stimulus_id=playback.reaction.stimulus_id,
            name=playback.reaction.name,
            expression=playback.expression,
            phase=playback.phase.value,
        )
