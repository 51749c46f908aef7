"""What goes into a mind and what comes out. Each checks itself, whoever made it."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from face_behaviour.core.errors import InputError, quote
from face_behaviour.core.names import SURROGATE

LONGEST_NAME = 200  # characters of a label, a source or an id
LONGEST_HOLD = 3600.0  # seconds
MOST_STEPS = 32
MOST_EMOTIONS = 64

# The causes of reactions that no stimulus led to: a command, the editor's preview, and a cue.
EXPRESS, PREVIEW, TAG = "express", "preview", "tag"


def check_name(what: str, name: str, required: bool = True) -> None:
    """Refuse a name that is not text, is too long, or is missing."""
    fits = isinstance(name, str) and len(name) <= LONGEST_NAME and not SURROGATE.search(name)
    if not fits or (required and not name.strip()):
        raise InputError(
            f"{what} must be a name of up to {LONGEST_NAME} characters, not {quote(name)}"
        )


def check_range(what: str, value: float, most: float = 1.0) -> None:
    """Refuse a number outside 0 to `most`, which NaN always is."""
    if not 0.0 <= value <= most:
        raise InputError(f"{what} must be from 0 to {most:g}, not {value}")


@dataclass(frozen=True)
class Stimulus:
    """Something that happens to a character.

    Attributes:
        label: Its name in the mind map.
        source: Who caused it.
        intensity: From 0 to 1. It scales how far the mood moves.
        weights: Emotions and their weights, which teach a label that the mind map lacks.
        id: Lets a reaction name the stimulus that it answers.
        hops: How many characters' reactions in a row it follows.
        anonymous: The source is a temporary id. It is known until it has `left`, and never stored.
        formerly: The temporary id that the source had until now. What they did under it counts.
        time: When it happened, in the host's seconds. None is when it arrives.
        origin: The node that sent it.
    """

    label: str
    source: str = ""
    intensity: float = 1.0
    weights: Mapping[str, float] = field(default_factory=dict)
    id: str = ""
    hops: int = 0
    anonymous: bool = False
    formerly: str = ""
    time: float | None = None
    origin: str = ""

    def __post_init__(self) -> None:
        check_name("a stimulus's label", self.label)
        check_name("a stimulus's source", self.source, required=False)
        check_name("a stimulus's id", self.id, required=False)
        check_range("a stimulus's intensity", self.intensity)
        if len(self.weights) > MOST_EMOTIONS:
            raise InputError(
                f"a stimulus may have {MOST_EMOTIONS} weights, not {len(self.weights)}"
            )
        for emotion, weight in self.weights.items():
            check_name("a stimulus's emotion", emotion)
            check_range(f"a stimulus's weight for {quote(emotion)}", weight)


@dataclass(frozen=True)
class Step:
    """One expression of a reaction.

    Attributes:
        expression: A label of the graph, or a name from the character's `expressions`.
        intensity: From 0 to 1.
        hold: Seconds at the apex, or None to have them drawn.
        share: How much of the path to the peak is travelled, from 0 to 1.
    """

    expression: str
    intensity: float = 1.0
    hold: float | None = None
    share: float = 1.0

    def __post_init__(self) -> None:
        check_name("a step's expression", self.expression)
        check_range("a step's intensity", self.intensity)
        check_range("a step's share", self.share)
        check_range("a step's hold", self.hold or 0.0, LONGEST_HOLD)


@dataclass(frozen=True)
class Reaction:
    """What a character does. With no steps it is not facial, and is for other nodes to act on.

    Attributes:
        name: Its name in the mind map.
        steps: The expressions to show, in turn.
        insight: It only hints at the mood, and gives way to any other reaction.
        time: When it was decided, in the caller's seconds.
        cause: The label of the stimulus behind it.
        source: Who caused that.
        explanation: Why it was chosen, in a sentence.
        seed: Makes its motion repeatable. At 0 the animator draws one.
        hops: How many characters' reactions in a row it follows.
        origin: The node that sent it.
    """

    name: str
    steps: tuple[Step, ...] = ()
    insight: bool = False
    time: float = 0.0
    cause: str = ""
    source: str = ""
    explanation: str = ""
    seed: int = 0
    id: str = ""
    stimulus_id: str = ""
    hops: int = 0
    origin: str = ""

    def __post_init__(self) -> None:
        check_name("a reaction's name", self.name, required=False)
        if len(self.steps) > MOST_STEPS:
            raise InputError(f"a reaction may have {MOST_STEPS} steps, not {len(self.steps)}")
        if not math.isfinite(self.time):
            raise InputError(f"a reaction's time must be finite, not {self.time}")

    @property
    def commanded(self) -> bool:
        """Whether an operator asked for it, so that it outranks the character's own."""
        return self.cause in (EXPRESS, PREVIEW) and not self.stimulus_id


@dataclass(frozen=True)
class Mood:
    """A mood at one time: weights that sum to 1, and the same on three axes from -1 to 1."""

    weights: dict[str, float]
    pleasure: float
    arousal: float
    dominance: float

    @property
    def dominant(self) -> str:
        """The emotion with the most weight."""
        return max(self.weights, key=self.weights.__getitem__)

    def __getitem__(self, emotion: str) -> float:
        return self.weights[emotion]


@dataclass(frozen=True)
class Event:
    """A `stimulus`, a `reaction` or an `insight`, and the character's mood afterwards."""

    time: float
    type: str
    name: str
    source: str
    mood: Mood
    explanation: str = ""

    def plain(self, character: str = "", explained: bool = False) -> dict[str, Any]:
        """As a line of an events file."""
        fields = {"time": self.time, "type": self.type, "name": self.name, "source": self.source}
        who = {"character": character} if character else {}
        why = {"explanation": self.explanation} if explained else {}
        return {**fields, "mood": self.mood.weights, **who, **why}

    def sentence(self, character: str = "") -> str:
        """As a line for a person to read."""
        source = f" from {self.source}" if self.source and self.type == "stimulus" else ""
        why = f": {self.explanation}" if self.explanation else ""
        return f"{self.time:7.2f} s {character} {self.type:8} {self.name}{source}{why}"
