"""Keeping each command near its joint's measured position."""

from __future__ import annotations

import math

import numpy as np

from face_behaviour.core.arrays import Floats, Mask, clip
from face_behaviour.servos.feedback import Feedback
from face_behaviour.servos.joint_monitor import JointMonitor
from face_behaviour.servos.limiter import Bounds, Limits

# Shares of a joint's stride.
_LEAD = 0.8  # that a command may lead by; the rest is a margin for the sensor's noise
_TOO_FAR = 0.9  # from which a command is brought back; the gap keeps noise from moving it
_NEAR = 0.5  # to which a trial brings it back

# Seconds.
_PROMPT_LAG = 0.1  # up to this lag, sensor and network included, a joint gets no extra lead
_LONGEST_LAG = 0.6  # of its own motion, that a slow joint's command may lead by
_STILL = 0.3  # without moving, after which a joint has come to a stop


class Leash:
    """Bounds the commands, so that a motor that begins to act on them never has far to go.

    An inactive controller, a motor without torque and a blocked joint all look the same: the joint
    stays where it is. Any of them can end at any moment, so the leash does not wait to detect one.
    A command is always within a stride of the measured position, and brakes in time to stay so.

    Two kinds of healthy joint need more than that:

    - The reading of a slow one trails its command, so it gets a longer lead while it is moving.
    - One that sags, or whose sensor is off, retreats from a command that comes back to it, and
      would be chased without end. So a command goes along with a joint only within the range, and
      only if the joint has settled near it before, or is too far away for that explanation.
      Otherwise there is a trial: the command comes back once, and waits. If the error is then as
      before, it is the joint's offset, and is allowed for.

    Attributes:
        monitor: What the readings say of the joints.
    """

    def __init__(self, limits: Limits) -> None:
        self._limits, self.monitor = limits, JointMonitor(limits)
        self._largest_offset = np.maximum(0.1 * (limits.high - limits.low), 2 * limits.stride)
        self.reset(np.zeros(len(limits.low)))

    def reset(self, measured: Floats) -> None:
        """Go on from a reading that comes after a gap."""
        self.monitor.reset(measured)
        zeros = np.zeros(len(measured))
        self._offset: Floats = zeros  # of the command from the reading, when both are at rest
        self._pace: Floats = zeros  # the recent speed, which carries a slow joint through a turn
        self._too_far_for: Floats = zeros
        self._goes_along: Mask = zeros > 0
        self._on_trial: Mask = zeros > 0
        self._trial_goal: Floats = zeros
        self._trial_error: Floats = zeros  # when it began
        self._trial_waited: Floats = zeros  # seconds since the command got to the goal

    def too_far(self, command: Floats) -> Mask:
        """Return a mask (joints,) of the joints whose commands must come back towards them."""
        distance = np.abs(command - self._offset - self.monitor.position)
        return distance > _TOO_FAR * self._limits.stride

    def bounds(self, command: Floats, feedback: Feedback, seconds: float) -> Bounds:
        """Return the bounds of the next commands, given the last ones and the newest readings."""
        monitor, limits, lead = self.monitor, self._limits, _LEAD * self._limits.stride
        measured = feedback.position
        monitor.update(command - self._offset, measured, seconds)
        self._offset = np.where(monitor.stalled, 0.0, self._offset)
        raw, filtered = measured + self._offset, monitor.position + self._offset
        error, still = command - filtered, monitor.still_for > _STILL
        self._goes_along |= monitor.alive & still & (np.abs(error) < _NEAR * limits.stride)

        # A filtered reading is late for a joint that moves, and a raw one too noisy for any other.
        centre = np.where(monitor.alive, raw, filtered)
        excess = monitor.lag + feedback.interval / 2 - _PROMPT_LAG  # just before the next reading
        # Thrice the excess lag leaves room to brake in, and for a speed that is measured late.
        reach = lead + self._pace * clip(3 * excess, 0.0, _LONGEST_LAG)
        lower, upper = np.minimum(centre - reach, command), np.maximum(centre + reach, command)

        too_far = self.too_far(command) & (np.abs(command - raw) > lead)
        self._too_far_for = np.where(too_far, self._too_far_for + seconds, 0.0)
        stuck = still & (self._too_far_for > _STILL)
        too_far &= stuck | ((excess <= 0) & (error * monitor.speed <= 0))  # else it is merely late
        fading = self._pace * math.exp(-seconds / _LONGEST_LAG)
        self._pace = np.where(too_far, 0.0, np.maximum(np.abs(monitor.speed), fading))
        if not (too_far | self._on_trial).any():
            return lower, upper
        self._goes_along |= too_far & (np.abs(error) > self._largest_offset)
        nearer = filtered + np.sign(error) * lead
        allowed = clip(nearer, np.minimum(limits.low, command), np.maximum(limits.high, command))
        self._try(stuck & ~(self._goes_along & (allowed == nearer)), command, seconds)
        lower = np.where(too_far & self._goes_along & (error < 0), allowed, lower)
        upper = np.where(too_far & self._goes_along & (error > 0), allowed, upper)
        goal = self._trial_goal
        return np.where(self._on_trial, goal, lower), np.where(self._on_trial, goal, upper)

    def _try(self, joints: Mask, command: Floats, seconds: float) -> None:
        """Begin a trial for those joints, and end each one whose joint has had time to answer."""
        stride, error = self._limits.stride, command - self.monitor.position
        begins = joints & ~self._on_trial
        goal = self.monitor.position + np.sign(error) * _NEAR * stride
        self._trial_goal = np.where(begins, goal, self._trial_goal)
        self._trial_error = np.where(begins, error, self._trial_error)
        arrived = self._on_trial & (np.abs(command - self._trial_goal) < 0.01 * stride)
        self._trial_waited = np.where(arrived, self._trial_waited + seconds, 0.0)
        ends = (self._trial_waited > _LONGEST_LAG) & (self.monitor.still_for > _STILL)
        as_before = np.abs(error - self._trial_error) < 0.15 * (stride + np.abs(error))
        self._offset = np.where(ends, error * as_before, self._offset)
        self._on_trial = (self._on_trial | begins) & ~ends
