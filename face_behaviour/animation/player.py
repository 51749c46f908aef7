"""The expression layer: plays a reaction's steps, holds each apex, and returns to rest."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from face_behaviour.animation import channels
from face_behaviour.animation.track import Track
from face_behaviour.core.arrays import Floats, smoothstep
from face_behaviour.core.names import NEUTRAL
from face_behaviour.graph.synthesise import AT_REST, Goal, Synthesiser
from face_behaviour.mind.events import Reaction, Step
from face_behaviour.mind.mind_map import Expression

APEX_HOLD = (0.2, 2.0)  # seconds (Serra 2017, 4.4)
INSIGHT_HOLD = (0.3, 0.9)

_KNOTS_PER_SECOND = 20
_FEWEST_KNOTS = 12
_POSE_SPREAD = 0.07  # standard deviation of a posed channel, as a share of its way from 0 or 1


class Phase(str, Enum):
    """Where a reaction has got to."""

    ONSET = "onset"
    APEX = "apex"
    OFFSET = "offset"
    IDLE = "idle"  # it is over, and the face is at rest
    DROPPED = "dropped"  # it was refused, or cut short by another


@dataclass(frozen=True)
class Playback:
    """A reaction entering a phase."""

    time: float
    reaction: Reaction
    expression: str
    phase: Phase


StepAndLook = tuple[Step, Expression]  # a step, and its expression in the graph's labels


class _Move(NamedTuple):
    track: Track
    goal: Goal
    pose: Floats  # that the graph's motion ends on


class Player:
    """Each phase is one track, synthesised when it starts from whatever is then on display.

    Args:
        synthesiser: Makes the motion.
        rng: For the motion into and out of states, and for a reaction without a seed of its own.
        report: Is told of every change of phase.
    """

    def __init__(
        self, synthesiser: Synthesiser, rng: np.random.Generator, report: Callable[[Playback], None]
    ) -> None:
        self._synthesiser, self._space = synthesiser, synthesiser.graph.space
        self._own_rng = self._rng = rng
        self._report = report
        still = np.zeros(channels.size(self._space))
        self._track = Track(0.0, math.inf, still[None], still)
        self._phase = Phase.IDLE
        self._reaction: Reaction | None = None
        self._steps: deque[StepAndLook] = deque()
        self._step = Step(NEUTRAL)
        self._home = Expression()
        # The move that follows the apex on display, and the generator's state once it is drawn.
        self._ready: tuple[_Move, Mapping[str, Any]] | None = None
        self.goal = AT_REST
        self.goal_pose: Floats = np.zeros(self._space.size)

    @property
    def busy(self) -> bool:
        """Whether any reaction is under way."""
        return self._reaction is not None

    @property
    def reacting(self) -> bool:
        """Whether a real reaction is on its way to an apex, or holding one."""
        under_way = self._phase in (Phase.ONSET, Phase.APEX)
        return under_way and self._reaction is not None and not self._reaction.insight

    @property
    def due(self) -> float:
        """When the phase on display ends."""
        return self._track.end

    def plan(self, time: float) -> None:
        """Enter the next phase. It starts when the last one ends, even if `time` is later."""
        end = self._track.end
        if self._phase is Phase.ONSET:
            self._stay(end, self._hold())
            self._enter(Phase.APEX, end)
        elif self._phase is Phase.APEX:
            self._next_step(end)
        else:
            self._stay(end, math.inf)
            self._enter(Phase.IDLE, end)
            self._reaction = None

    def prepare(self, time: float) -> None:
        """Synthesise now what follows an apex that ends by `time`."""
        if self._phase is Phase.APEX and self.due <= time and self._ready is None:
            # The random numbers are put back, in case something else comes first.
            generator = self._rng.bit_generator
            before = generator.state
            self._ready = self._following(self.due), generator.state
            generator.state = before

    def sample(self, time: float) -> Floats:
        """The expression's channels, as a new array."""
        return self._track.at(time)

    def play(self, reaction: Reaction, steps: Sequence[StepAndLook], time: float) -> None:
        """Start a reaction. An insight is dropped while any other is under way."""
        if reaction.insight and self._reaction is not None:
            self._report(Playback(time, reaction, steps[0][0].expression, Phase.DROPPED))
            return
        if self._reaction is not None:
            self._enter(Phase.DROPPED, time)
        self._rng = np.random.default_rng(reaction.seed) if reaction.seed else self._own_rng
        self._reaction, self._steps, self._ready = reaction, deque(steps), None
        self._next_step(time)

    def release(self, reaction: Reaction | None, time: float) -> None:
        """End a reaction's hold, if it is the one on display."""
        if reaction is self._reaction and self.reacting:
            self._go_home(time)

    def rest_on(self, home: Expression, time: float) -> None:
        """Make an expression the face's rest. A real reaction first has its apex."""
        self._home, self._ready = home, None
        if self._reaction is None:
            self._rng = self._own_rng
        if self._reaction is None or self._reaction.insight or self._phase is Phase.OFFSET:
            self._go_home(time)

    def _next_step(self, time: float) -> None:
        if self._ready:
            move, self._rng.bit_generator.state = self._ready
        else:
            move = self._following(time)
        (self._track, self.goal, self.goal_pose), self._ready = move, None
        if self._steps:
            self._step, _ = self._steps.popleft()
            self._enter(Phase.ONSET, time)
        elif self._phase is not Phase.OFFSET:
            self._enter(Phase.OFFSET, time)

    def _following(self, time: float) -> _Move:
        """The way to the next step, or else home."""
        if not self._steps:
            return self._move(time, self._home, Step(NEUTRAL), under=Expression())
        step, look = self._steps[0]
        hints = self._reaction is not None and self._reaction.insight
        return self._move(time, look, step, under=self._home if hints else Expression())

    def _go_home(self, time: float) -> None:
        self._steps.clear()
        self._ready = None
        self._next_step(time)

    def _enter(self, phase: Phase, time: float) -> None:
        self._phase = phase
        if self._reaction is not None:
            self._report(Playback(time, self._reaction, self._step.expression, phase))

    def _hold(self) -> float:
        if self._step.hold is not None:
            return self._step.hold
        return self._rng.uniform(
            *(INSIGHT_HOLD if self._reaction and self._reaction.insight else APEX_HOLD)
        )

    def _stay(self, time: float, duration: float) -> None:
        self._track = Track(time, duration, self._track.at(time)[None], self._track.velocity(time))

    def _move(self, time: float, look: Expression, step: Step, under: Expression) -> _Move:
        """The way to `look`, keeping the pose of `under`."""
        shown, space = self._track.at(time), self._space
        blend = {label: weight * step.intensity for label, weight in look.blend.items()}
        goal = self._synthesiser.choose(blend, self._rng, step.share, after=self.goal)
        motion = self._synthesiser.move(channels.to_pose(shown, space), self.goal, goal, self._rng)
        count = max(_FEWEST_KNOTS, round(motion.duration * _KNOTS_PER_SECOND))
        shares = np.arange(count) / (count - 1)
        knots = channels.from_poses(motion.at(shares * motion.duration), space)
        # The graph knows nothing of angles and poses, so they are eased out and in beside it.
        posed = self._posed(look) * (step.intensity * step.share) + self._posed(under)
        eased = smoothstep(shares)[:, None]
        knots += (shown - knots[0]) * (1 - eased) + posed * eased
        track = Track(time, motion.duration, knots, self._track.velocity(time))
        return _Move(track, goal, motion.end)

    def _posed(self, look: Expression) -> Floats | float:
        """A pose's channels, a little different each time. A weight of 1 stays 1: shut is shut."""
        if not look.pose:
            return 0.0
        posed = channels.from_names(look.pose, self._space)
        room = np.minimum(np.abs(posed), np.abs(1 - posed))
        return np.asarray(
            posed + room * self._rng.normal(0.0, _POSE_SPREAD, len(posed)), dtype=float
        )
