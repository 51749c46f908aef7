"""What one character did in a bag: its stimuli, reactions, mood, frames and joint commands."""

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
    """A `Playback` message: a reaction enters a phase, such as its onset, on the face."""

    time: float
    phase: str
    expression: str
    name: str
    reaction_id: str
    stimulus_id: str


@dataclass(eq=False)
class RecordedReaction:
    """A reaction, and the phases that it went through on the face.

    Attributes:
        steps: The expression and intensity of each step. None if only its playback was recorded.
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
        """The time of the first frame that showed the reaction, or None if none did."""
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
    """One character's part of a bag. Times are seconds from its start, on the nodes' clock.

    Attributes:
        topics: The character's topics that the bag has, without the namespace.
        end: The time of the last message on those.
        states: Each change of state, as (time, name). An empty name means no state.
        speech: The (start, end) of each stretch of speech. They may overlap.
        series: Mood, frames and joint commands, by topic. A missing topic has an empty series.
        conditions: The last `conditions` message of each node, by its role.
        limits: The limits of each joint, such as `limits["jaw"]["max_velocity"]`.
        gaze_joints: The joints that follow the head's angles or the gaze.
        unreadable: How many messages were skipped.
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
    gaze_joints: frozenset[str]
    unreadable: int

    @property
    def frames(self) -> dict[str, Series]:
        """The series of those `FRAME_TOPICS` that have two messages or more."""
        return {topic: self.series[topic] for topic in FRAME_TOPICS if len(self.series[topic]) > 1}

    @property
    def title(self) -> str:
        """The character and the seed, or else the bag's name."""
        setup = self.setup
        seed = "" if setup["seed"] is None else f", seed {setup['seed']}"
        return f"{setup['character'] or self.path.name}{seed}"

    @property
    def setup(self) -> dict[str, Any]:
        """The character, seed, files and rate that the run used. What the bag lacks is None."""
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
