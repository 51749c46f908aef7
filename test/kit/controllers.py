"""Test doubles of ros2_control's controllers, and of the motors behind them. They need no ROS.

They model what ros2_controllers does on its `humble` and `jazzy` branches, with default parameters
and a position interface. Messages are read by their fields' names.
"""

from collections import deque

import numpy as np


class Motors:
    """Joints that approach their setpoints with a first-order lag, and a late, noisy sensor."""

    def __init__(
        self, position, lag=0.04, noise=0.0, delay=0.0, top_speed=np.inf, dead_zone=0.0, seed=0
    ):
        self.position = np.array(position, dtype=float)
        self.setpoint = self.position.copy()
        self.sag, self._dead_zone = 0.0, dead_zone
        self.stuck = False  # blocked, or without torque
        self._lag, self._noise, self._delay, self._top_speed = lag, noise, delay, top_speed
        self._random, self._time = np.random.default_rng(seed), 0.0
        self._past = deque([(0.0, self.position)])

    def advance(self, seconds):
        if not self.stuck:
            error = self.setpoint - self.sag - self.position
            error -= np.clip(error, -self._dead_zone, self._dead_zone)
            way = error * -np.expm1(-seconds / self._lag)
            most = self._top_speed * max(seconds, 1e-9)
            self.position = self.position + np.clip(way, -most, most)
        self._time += seconds
        self._past.append((self._time, self.position))
        while len(self._past) > 1 and self._past[1][0] <= self._time - self._delay:
            self._past.popleft()

    def read(self):
        return self._past[0][1] + self._noise * self._random.standard_normal(len(self.position))


class ForwardController:
    """It subscribes once it is configured, and drops what comes until it is activated."""

    def __init__(self, motors, active=True):
        self.motors, self.active, self._newest = motors, active, None

    def activate(self):
        self.active, self._newest = True, None

    def deactivate(self):
        self.active = False

    def receive(self, message):
        """Return the positions that the message asks for, or None if it is dropped."""
        if not self.active or len(message.data) != len(self.motors.position):
            return None
        self._newest = np.array(message.data)
        return self._newest

    def update(self, now):
        if self.active and self._newest is not None:
            self.motors.setpoint = self._newest


class TrajectoryController(ForwardController):
    """Each message replaces the last, and starts at the next update from the measured state.

    Humble commands the trajectory's value at the time of the update, so the first update of a
    trajectory that begins later commands the measured position. Jazzy looks one update ahead.
    """

    def __init__(self, motors, joints, release, rate, active=True):
        super().__init__(motors, active)
        self._joints, self._ahead = list(joints), {"humble": 0.0, "jazzy": 1 / rate}[release]
        self._start = None

    def activate(self):
        super().activate()
        self.motors.setpoint = self.motors.read()  # it begins by holding its position

    def receive(self, message):
        points = message.points
        times = [_seconds(point.time_from_start) for point in points]
        valid = (
            sorted(message.joint_names) == sorted(self._joints)
            and points
            and (np.diff(times) > 0).all()
            and all(len(point.positions) == len(self._joints) for point in points)
            and not any(points[-1].velocities)
        )
        if not (self.active and valid):
            return None
        assert not _seconds(message.header.stamp), "a stamp is not modelled"
        assert not any(len(point.velocities) for point in points), "splines are not modelled"
        order = [list(message.joint_names).index(joint) for joint in self._joints]
        positions = np.array([point.positions for point in points])[:, order]
        self._newest, self._start = (times, positions), None
        return positions[-1]

    def update(self, now):
        if not self.active or self._newest is None:
            return
        times, positions = self._newest
        if self._start is None:
            self._start = now
            if times[0] > 0:
                times, positions = [0.0, *times], np.vstack([self.motors.read(), positions])
                self._newest = times, positions
        elapsed = now - self._start + self._ahead
        self.motors.setpoint = np.array([np.interp(elapsed, times, p) for p in positions.T])


def reversals(trace, least=1e-4):
    """How often a joint's trace (samples,) turns back by more than `least`."""
    count, way, extreme = 0, 0, trace[0]
    for value in trace:
        if way * (value - extreme) > 0:
            extreme = value
        elif abs(value - extreme) > least:
            count, way, extreme = count + abs(way), int(np.sign(value - extreme)), value
    return count


def _seconds(duration):
    return duration.sec + duration.nanosec / 1e9
