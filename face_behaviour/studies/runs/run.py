"""What a bag holds of one character."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from face_behaviour.mind.mind_map import MindMap
from face_behaviour.runtime.conditions import Conditions
from face_behaviour.studies.runs.series import Series

FRAME_TOPICS = ("blendshapes", "landmarks", "head")


@dataclass(frozen=True)
class PhaseChange:
    """A reaction entering a phase on the face."""

    time: float
    phase: str
    expression: str


@dataclass(eq=False)
class RecordedReaction:
    """A reaction, and what the face made of it.

    Attributes:
        steps: Each one's expression and intensity. None if only its playback was recorded.
    """

    time: float
    name: str
    id: str
    stimulus_id: str
    cause: str = ""
    source: str = ""
    insight: bool = False
    steps: tuple[tuple[str, float], ...] | None = None
    seed: int = 0
    changes: list[PhaseChange] = field(default_factory=list)

    @property
    def onset(self) -> float | None:
        """The time of its first frame. None if it had none."""
        onsets = [change.time for change in self.changes if change.phase == "onset"]
        cut = [change.time for change in self.changes if change.phase == "dropped"]
        return onsets[0] if onsets and not (cut and cut[0] <= onsets[0]) else None


@dataclass(eq=False)
class RecordedStimulus:
    """A stimulus, and the reactions that answer it."""

    time: float
    label: str
    source: str
    id: str
    reactions: list[RecordedReaction] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Run:
    """Times are seconds from the start of the bag, on the nodes' clock.

    Attributes:
        topics: Those of the character's that the bag has, without the namespace.
        end: The time of the last of their messages.
        states: When each was entered; an empty name releases it.
        speech: From when until when it spoke. The spans may overlap.
        series: Mood, frames and joint commands, by topic. A missing topic's is empty.
        conditions: The last of each role.
        limits: By joint, as in `Conditions`.
        wandering: The joints that follow the head or the gaze.
        unreadable: How many messages were passed over.
    """

    path: Path
    namespace: str
    topics: frozenset[str]
    end: float
    stimuli: list[RecordedStimulus]
    reactions: list[RecordedReaction]
    states: list[tuple[float, str]]
    speech: list[tuple[float, float]]
    series: Mapping[str, Series]
    conditions: Mapping[str, Conditions]
    mind_map: MindMap | None
    limits: Mapping[str, Mapping[str, float]]
    wandering: frozenset[str]
    unreadable: int

    @property
    def frames(self) -> dict[str, Series]:
        """The topics of a frame that show any motion: those with two messages or more."""
        return {topic: self.series[topic] for topic in FRAME_TOPICS if len(self.series[topic]) > 1}

    @property
    def title(self) -> str:
        """The character and the seed, or else the bag's name."""
        told = self.described()
        seed = "" if told["seed"] is None else f", seed {told['seed']}"
        return f"{told['character'] or self.path.name}{seed}"

    def described(self) -> dict[str, Any]:
        """The conditions that matter to a reader. What the bag does not tell is None."""
        mind, animator = self.conditions.get("mind"), self.conditions.get("animator")
        seeded = mind or animator
        return {
            "character": self.mind_map.name if self.mind_map else None,
            "seed": seeded.seed if seeded else None,
            "rules": self._file("perception", "rules"),
            "graph": self._file("animator", "graph"),
            "rate": animator.parameters.get("rate") if animator else None,
            "version": ", ".join(sorted({c.version for c in self.conditions.values()})) or None,
        }

    def _file(self, role: str, name: str) -> str | None:
        file = self.conditions[role].files.get(name) if role in self.conditions else None
        if file is None:
            return None
        return (file.path or "built-in") + (f" ({file.sha256[:8]})" if file.sha256 else "")
