"""The expression layer: plays a reaction's steps, holds each apex, and returns to rest."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple, Protocol

import numpy as np

from face_behaviour.animation import channels
from face_behaviour.animation.layers.inputs import LayerInputs
from face_behaviour.animation.performer import Performer
from face_behaviour.animation.track import Track
from face_behaviour.core.arrays import Floats, smoothstep
from face_behaviour.core.names import NEUTRAL
from face_behaviour.graph.synthesise import AT_REST, Goal
from face_behaviour.mind.body_language import Posture
from face_behaviour.mind.events import Reaction, Step
from face_behaviour.mind.mind_map import Expression

APEX_HOLD = (0.2, 2.0)  # seconds (Serra 2017, 4.4)
INSIGHT_HOLD = (0.3, 0.9)

_POSE_SPREAD = 0.07  # standard deviation of a posed channel, as a share of its way from 0 or 1
_POSTURE_SPREAD = 0.15  # standard deviation of each angle of a posture, as a share of it
_ONSET_SHARE = 0.6  # of a given length, by which the apex is reached so that it can be seen
_QUICKEST_ONSET = 0.25  # seconds, however short that length; about a person's quickest
_TEMPO_SHARE = 0.35  # the power of the mood's tempo by which the face, too, is quicker or slower


class Phase(str, Enum):
    """Where a reaction has got to."""

    ONSET = "onset"
    APEX = "apex"
    OFFSET = "offset"
    IDLE = "idle"  # it is over, and the face is at rest
    DROPPED = "dropped"  # it was refused, or cut short by another


@dataclass(frozen=True)
class Playback:
    """A reaction entering a phase. If it is dropped for another's sake, that is `by`."""

    time: float
    reaction: Reaction
    expression: str
    phase: Phase
    by: Reaction | None = None


StepAndLook = tuple[Step, Expression]  # a step, and its expression in the graph's labels


class Body(Protocol):
    """Whatever moves with the face."""

    def gesture(self, look: Expression, intensity: float, time: float) -> float:
        """Make the gestures of a step that starts now, and return when they end."""

    def carry(self, posture: Posture, amount: float, cover: float, time: float) -> None:
        """Move in the way of an expression that starts now."""


class _Move(NamedTuple):
    track: Track
    goal: Goal
    pose: Floats  # that the graph's motion ends on


class Player:
    """Each phase is one track, synthesised when it starts from whatever is then on display.

    Args:
        performer: Makes the motion.
        inputs: The character's settings and mood.
        body: Is told of every move.
        rng: For the motion into and out of states, and for a reaction without a seed of its own.
        report: Is told of every change of phase.
    """

    def __init__(
        self,
        performer: Performer,
        inputs: LayerInputs,
        body: Body,
        rng: np.random.Generator,
        report: Callable[[Playback], None],
    ) -> None:
        self._performer, self._space = performer, performer.graph.space
        self._inputs, self._body = inputs, body
        self._own_rng = self._rng = rng
        self._report = report
        still = np.zeros(performer.size)
        self._track = Track(0.0, math.inf, still[None], still)
        self._phase = Phase.IDLE
        self._reaction: Reaction | None = None
        self._steps: deque[StepAndLook] = deque()
        self._step = Step(NEUTRAL)
        self._gesture_end: float | None = None  # if that step is only a gesture, when it ends
        self._home, self._home_cover = Expression(), 0.0
        self._tempo = 1.0  # of the mood in which the reaction began
        self._lets_go: float | None = None  # when, if that is not left to the steps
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
            self._stay(end, self._hold(end))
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

    def play(
        self,
        reaction: Reaction,
        steps: Sequence[StepAndLook],
        time: float,
        length: float | None = None,
        follows: bool = False,
    ) -> None:
        """Start a reaction. It cuts short any other that is under way.

        Args:
            reaction: Is named in the reports.
            steps: Are shown in turn.
            time: Seconds.
            length: Seconds until it lets go, in place of its step's hold. It may be infinite.
            follows: It has waited for the one under way, which is reported as over, not dropped.
        """
        if self._reaction is not None:
            phase, by = (Phase.IDLE, None) if follows else (Phase.DROPPED, reaction)
            self._report(Playback(time, self._reaction, self._step.expression, phase, by))
        self._lets_go = None if length is None else time + length
        self._rng = np.random.default_rng(reaction.seed) if reaction.seed else self._own_rng
        self._reaction, self._steps, self._ready = reaction, deque(steps), None
        self._tempo = self._inputs.mood_tempo**_TEMPO_SHARE
        self._next_step(time)

    def release(self, reaction: Reaction | None, time: float) -> None:
        """End a reaction's hold, if it is the one on display."""
        if reaction is self._reaction and self.reacting:
            self._go_home(time)

    def rest_on(self, home: Expression, cover: float, time: float) -> None:
        """Make an expression the face's rest, where it hides that share of the mood.

        A real reaction first has its apex.
        """
        if (home, cover) == (self._home, self._home_cover):
            return
        self._home, self._home_cover, self._ready = home, cover, None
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
        look = None
        if self._steps:
            self._step, look = self._steps.popleft()
            end = self._body.gesture(look, self._step.intensity, time)
            self._gesture_end = None if look.facial else end
        if look and look.facial:
            amount = self._step.intensity * self._step.share
            self._body.carry(look.posture, amount, self._cover(self._step), time)
        else:
            self._body.carry(self._home.posture._replace(gesture=""), 1.0, self._home_cover, time)
        if look or self._phase is not Phase.OFFSET:
            self._enter(Phase.ONSET if look else Phase.OFFSET, time)

    def _following(self, time: float) -> _Move:
        """The way to the next step. It leads home after the last, and under a mere gesture."""
        if self._steps and self._steps[0][1].facial:
            step, look = self._steps[0]
            under = self._home if self._hinting else None
            return self._move(time, look, step, self._cover(step), under)
        return self._move(time, self._home, Step(NEUTRAL), self._home_cover, None)

    @property
    def _hinting(self) -> bool:
        return self._reaction is not None and self._reaction.insight

    def _cover(self, step: Step) -> float:
        """A reaction hides as much of the mood as it shows of itself. An insight comes on top."""
        return self._home_cover if self._hinting else step.intensity * step.share

    def _go_home(self, time: float) -> None:
        self._steps.clear()
        self._ready = None
        self._next_step(time)

    def _enter(self, phase: Phase, time: float) -> None:
        self._phase = phase
        if self._reaction is not None:
            self._report(Playback(time, self._reaction, self._step.expression, phase))

    def _hold(self, time: float) -> float:
        if self._gesture_end is not None:
            return max(self._gesture_end - time, 0.0)
        if self._lets_go is not None:
            return max(self._lets_go - time, 0.0)
        if self._step.hold is not None:
            return self._step.hold
        return self._rng.uniform(*(INSIGHT_HOLD if self._hinting else APEX_HOLD))

    def _stay(self, time: float, duration: float) -> None:
        self._track = Track(time, duration, self._track.at(time)[None], self._track.velocity(time))

    def _move(
        self, time: float, look: Expression, step: Step, cover: float, under: Expression | None
    ) -> _Move:
        """The way to `look`, keeping the pose of `under`."""
        shown, life = self._track.at(time), self._inputs.life
        blend = {label: weight * step.intensity for label, weight in look.blend.items()}
        duration, knots, goal, pose = self._performer.move(
            shown, self.goal, blend, step.share, life.recorded_head * life.head, self._rng
        )
        # The graph knows nothing of poses and postures, so they are eased out and in beside it.
        posed = self._posed(look) * (step.intensity * step.share)
        if under:
            posed += self._posed(under)
        posed[channels.COVER] = cover
        eased = smoothstep(np.arange(len(knots)) / (len(knots) - 1))[:, None]
        knots += (shown - knots[0]) * (1 - eased) + posed * eased
        duration /= self._tempo
        if self._steps and self._lets_go is not None:
            duration = min(duration, max(_ONSET_SHARE * (self._lets_go - time), _QUICKEST_ONSET))
        track = Track(time, duration, knots, self._track.velocity(time))
        return _Move(track, goal, pose)

    def _posed(self, look: Expression) -> Floats:
        """A pose and a posture, a little different each time. A weight of 1 stays: shut is shut."""
        life = self._inputs.life
        posed: Floats = np.zeros(self._performer.size)
        if look.pose:
            posed = channels.from_names(look.pose, self._space)
            named = posed[: channels.ANGLES.stop]
            room = np.minimum(np.abs(named), np.abs(1 - named))
            named += room * self._rng.normal(0.0, _POSE_SPREAD, len(named))
        if any(head := look.posture[:3]):
            sizes = self._rng.normal(1.0, _POSTURE_SPREAD, len(head))
            posed[channels.OWN_HEAD] = life.posture * life.head * sizes * head
        return posed
