"""The gaze layer: the eyes lead, the head follows, and the eyes hold their target meanwhile."""

from __future__ import annotations

import math
from collections.abc import Callable
from enum import Enum
from typing import Any

import numpy as np

from face_behaviour.animation import channels
from face_behaviour.animation.layers.inputs import LayerInputs
from face_behaviour.animation.layers.sway import Sway
from face_behaviour.animation.moves import Angles, Moves
from face_behaviour.animation.scheduler import first_after
from face_behaviour.animation.target import Target
from face_behaviour.core.arrays import Floats, within

SACCADE = (0.021, 0.0022)  # seconds, and seconds more for each degree: the main sequence
HEAD_LAG = (0.05, 0.14)  # seconds after the eyes

_FIXATION = (0.9, 0.5)  # seconds: the median, and the deviation of its logarithm
_GLANCE_EVERY = 7.0  # seconds; a speaker looks away twice as often as a listener
_GLANCE_LASTS, _GLANCE_SIZE = (0.4, 1.1), (0.14, 0.3)  # seconds, radians
_SCAN = 0.03  # radians: a face's eyes and mouth, at the distance of a conversation
_WANDER = (0.11, 0.05)  # radians: the deviation of yaw and pitch, with nothing to look at
_AVERSION = 0.5  # the share of a posture's averted gaze that is left with a person to look at
_PURSUIT = (0.05, 0.12)  # a target that has moved fewer radians is followed, in so many seconds
_PURSUIT_GAP = 0.01  # seconds between two such moves at least, however fast the points come

_HEAD_TIME = (0.35, 0.6)  # seconds, and seconds more for each radian
_HEAD_SHARE = (0.25, 0.45)  # of a look aside that the head makes, with a target and without
_HEAD_SLACK = 0.02  # radians that are left to the eyes
_ROOM_TO_TALK = 0.12  # radians, about as far as the head moves with a phrase
_AHEAD = (0.0, 0.0)
_OWN_ANGLES = slice(channels.OWN_HEAD.start, channels.OWN_GAZE.stop)


class Mode(Enum):
    """How free the eyes are."""

    FREE = "free"
    STEADY = "steady"  # a state says where they look
    ASLEEP = "asleep"


class Gaze:
    """Plans fixations, saccades and turns of the head, and adds them to the expression's angles.

    Args:
        rng: Its own random stream.
        inputs: The character's settings and mood.
        sway: Its motion is the head's too, and the eyes make up for it.
        shifted: Is told the size and the time of each saccade.

    Attributes:
        asked: Where anyone has asked it to look.
        attended: Where the person is who has the attention. It counts while nothing is asked.
        eyes_only: Where the eyes look, while the head keeps to the other two.
        due: Whoever changes a target or the mode sets this to the time of the change.
    """

    def __init__(
        self,
        rng: np.random.Generator,
        inputs: LayerInputs,
        sway: Sway,
        shifted: Callable[[float, float], None],
    ) -> None:
        self.asked, self.attended, self.mode = Target(inputs), Target(inputs), Mode.FREE
        self.eyes_only = Target(inputs)
        self._rng, self._inputs, self._sway, self._shifted = rng, inputs, sway, shifted
        self._eyes, self._head = Moves(), Moves()  # both from the body
        self._target: Angles | None = None
        self._faced: Angles | None = None  # the head's target
        self._aside: Angles = (0.0, 0.0)  # from the target, with the head's help
        self._averted: Angles = (0.0, 0.0)  # further, by a posture, which has the head already
        self._told_until = 0.0  # when the last glance that was asked for ends
        self._glancing, self._mode = False, Mode.FREE
        self._next = self._fixation()  # when the eyes move on by themselves
        self._landed = self.due = 0.0  # when the last saccade ends
        self._asked_at: float | None = None  # the last event, if `asked` held then
        self._glance: tuple[Angles, float] | None = None  # that waits for the eyes to land

    def glance(self, aside: Angles, time: float, until: float) -> None:
        """Look aside from the target for a while."""
        if self.mode is not Mode.ASLEEP:
            self._glance, self._told_until, self.due = (aside, until), until, time

    def refixate(self, time: float) -> None:
        """Look anew at once, as the manner has changed. A glance that was asked for goes on."""
        if time >= self._told_until:
            self._next = self.due = time

    def plan(self, time: float) -> None:
        """Start whichever move of the eyes is next. None starts while a saccade is under way."""
        self._eyes.forget(time)
        self._head.forget(time)
        if self._asked_at is not None:
            # A camera in the head may be turned away from the person, who has not left for that.
            self.attended.prolong(self._asked_at, time)
        self._asked_at = time if self.asked.at(time) else None
        if self._glance and time >= self._landed:
            (self._aside, self._next), self._glancing, self._glance = self._glance, True, None
            self._averted = (0.0, 0.0)
            self._shift(time)
        if time >= max(self._next, self._landed):
            self._move_on(time)
        if free := time >= self._landed:
            self._retarget(time)
        moving_on = max(self._next, self._landed) if free else self._landed
        lapses = self.asked.lapses, self.attended.lapses, self.eyes_only.lapses
        self.due = first_after(time, moving_on, *lapses)

    def apply(self, time: float, face: Floats) -> None:
        """Turn the head and the eyes of the channels, in place."""
        life, (yaw, pitch) = self._inputs.life, self._head.at(time)
        sway, eyes = self._sway.at(time), self._eyes.at(time)
        values: Any = face.data  # a memoryview is far quicker than numpy for single values
        angles, own = values[channels.ANGLES], values[_OWN_ANGLES]
        yaw = _limited(angles[0], yaw + sway[0] + own[0], life.head_limits[0])
        pitch = _limited(angles[1], pitch + sway[1] + own[1], life.head_limits[1])
        angles[0] += yaw
        angles[1] += pitch
        angles[2] += sway[2] + own[2]
        angles[3] += _limited(angles[3], eyes[0] + own[3] - yaw, life.gaze_limits[0])
        angles[4] += _limited(angles[4], eyes[1] + own[4] - pitch, life.gaze_limits[1])

    def _retarget(self, time: float) -> None:
        asleep, same_mode = self.mode is Mode.ASLEEP, self.mode is self._mode
        faced = None if asleep else self.asked.at(time) or self.attended.at(time)
        old, new = self._target, None if asleep else self.eyes_only.at(time) or faced
        if same_mode and old == new and faced == self._faced:
            return
        self._target, self._faced, self._mode = new, faced, self.mode
        if same_mode and old and new and math.dist(old, new) < _PURSUIT[0]:
            self._eyes.go(self._sight(), time, _PURSUIT[1])
            self._landed = time + _PURSUIT_GAP
            self._follow(time)
        else:
            self._aside, self._glancing, self._next = (0.0, 0.0), False, time + self._fixation()
            self._averted = self._aversion(time)
            self._shift(time)

    def _move_on(self, time: float) -> None:
        inputs, rng, lasts = self._inputs, self._rng, self._fixation()
        life, manner, free = inputs.life, inputs.manner, self._mode is Mode.FREE
        urge = life.glances * (1 + inputs.talking) * manner.glances * lasts / _GLANCE_EVERY
        self._glancing = free and not self._glancing and rng.random() < urge
        amount = life.gaze * manner.wander * (self._mode is not Mode.ASLEEP)
        if self._glancing:
            size, turn = rng.uniform(*_GLANCE_SIZE), rng.uniform(0, math.tau)
            self._aside = size * math.cos(turn), 0.6 * size * math.sin(turn)
            lasts = rng.uniform(*_GLANCE_LASTS) / manner.tempo
        elif self._target or not free:
            yaw, pitch = rng.uniform(-_SCAN, _SCAN, 2).tolist()
            self._aside = amount * yaw, amount * pitch
        else:
            yaw, pitch = rng.standard_normal(2).tolist()
            self._aside = amount * _WANDER[0] * yaw, amount * _WANDER[1] * pitch
        self._averted, self._next = self._aversion(time), time + lasts
        self._shift(time)

    def _aversion(self, time: float) -> Angles:
        """How far the posture takes the eyes. They leave a point of `look_at` only to glance."""
        manner, life = self._inputs.manner, self._inputs.life
        share = min(life.gaze, 1.0) * (self._mode is Mode.FREE)
        if self._target and not self._glancing:
            share *= 0.0 if self.asked.at(time) or self.eyes_only.at(time) else _AVERSION
        return share * manner.gaze_yaw, share * manner.gaze_pitch

    def _fixation(self) -> float:
        median = _FIXATION[0] * math.exp(-0.4 * self._inputs.arousal)
        return max(median * math.exp(_FIXATION[1] * self._rng.standard_normal()), 0.25)

    def _sight(self) -> Angles:
        """Where the eyes are to point, as far as they and the head can."""
        life, (yaw, pitch) = self._inputs.life, self._target or _AHEAD
        reach = [
            h * bool(life.head) + g for h, g in zip(life.head_limits, life.gaze_limits, strict=True)
        ]
        yaw += self._aside[0] + self._averted[0]
        pitch += self._aside[1] + self._averted[1]
        return within(yaw, -reach[0], reach[0]), within(pitch, -reach[1], reach[1])

    def _shift(self, time: float) -> None:
        sight = self._sight()
        if size := math.dist(sight, self._eyes.goal):
            duration = SACCADE[0] + SACCADE[1] * math.degrees(size)
            self._eyes.go(sight, time, duration)
            self._landed = time + duration
            self._shifted(size, time)
        self._follow(time)

    def _follow(self, time: float) -> None:
        life, share = self._inputs.life, _HEAD_SHARE[self._target is None]
        centre, room = (
            self._faced or _AHEAD,
            _ROOM_TO_TALK * bool(self._inputs.talking and life.talk),
        )
        goal = []
        for axis, limit in enumerate(life.head_limits):
            # While it talks, the head keeps clear of its limit, as far as the eyes can make up.
            reach = max(limit - room, limit / 2, abs(centre[axis]) + room - life.gaze_limits[axis])
            reach = min(reach, limit)
            turn = min(life.head, 1.0) * (centre[axis] + share * self._aside[axis])
            goal.append(within(turn, -reach, reach))
        yaw, pitch = goal
        size = math.dist((yaw, pitch), self._head.goal)
        if size > _HEAD_SLACK or (size and not (yaw or pitch)):
            duration = (_HEAD_TIME[0] + _HEAD_TIME[1] * size) / self._inputs.manner.tempo
            self._head.go((yaw, pitch), time + self._rng.uniform(*HEAD_LAG), duration)


def _limited(posed: float, more: float, limit: float) -> float:
    """As much of `more` as keeps the sum within a limit, which a pose itself may pass."""
    if -limit <= posed + more <= limit:
        return more
    return within(more, min(-limit - posed, 0.0), max(limit - posed, 0.0))
