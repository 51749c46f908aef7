"""A supervisor and the controller doubles in one loop, with no ROS and no real time."""

from types import SimpleNamespace

import numpy as np

from face_behaviour.servos import Servos
from face_behaviour.servos.feedback import Feedback
from face_behaviour.servos.supervisor import Supervisor
from kit.controllers import ForwardController

STEP = 1 / 300  # seconds; the rates of the node, the controller and the sensor all divide it


class ClosedLoop:
    """Its attributes are switches for a test: `sensing`, `listening`, `ticking`, `clock_rate`."""

    def __init__(
        self, head, motors, controller=None, compose=None, sensor_rate=50, control_rate=100
    ):
        self.head, self.motors = head, motors
        self.controller = controller or ForwardController(motors)
        self._compose = compose or (lambda _, positions: SimpleNamespace(data=positions))
        self._feedback = Feedback(head.joints)
        self.supervisor = Supervisor(head, self._feedback, Servos(head, period=1 / 60))
        self.sensing = self.listening = self.ticking = True
        self.clock_rate, self.now, self.steady, self._steps = 1.0, 0.0, 0.0, 0
        self._every = [round(1 / rate / STEP) for rate in (sensor_rate, control_rate)]
        self.last_sent, self._due = head.rest, 0.0
        self.times, self.commands, self.errors, self.positions, self.stalls = [], [], [], [], []
        self.setpoints = []

    def run(self, seconds, offsets=lambda time: 0.0):
        """Run for steady seconds, with targets by the steady clock, or None for no frames."""
        for _ in range(round(seconds / STEP)):
            self._steps += 1
            self.steady, self.now = self.steady + STEP, self.now + self.clock_rate * STEP
            self.motors.advance(STEP)
            if self.sensing and not self._steps % self._every[0]:
                readings = zip(self.head.joints, self.motors.read(), strict=True)
                self._feedback.note(readings, self.now if self.head.simulated else self.steady)
            if self.ticking and abs(self.now - self._due) > 1 / 60 - 1e-9:
                self._due = self.now
                self.tick(offsets)
            if not self._steps % self._every[1]:
                self.controller.update(self.steady)
                self.setpoints.append(self.motors.setpoint)
        return self

    def tick(self, offsets):
        if offsets:
            self.supervisor.servos.aim(offsets(self.steady) * np.ones(len(self.head.joints)))
        listening = np.full(len(self.head.joints), self.listening)
        if command := self.supervisor.step(
            self.now, self.steady, 1 / 60, listening, self.last_sent
        ):
            self.times.append(self.steady)
            self.commands.append(command.positions)
            self.positions.append(self.motors.position)
            self.errors.append(command.positions - self.motors.position)
            self.stalls.append(self.supervisor.stalled)
            if np.any(self.listening):
                last = np.where(command.restarted, command.positions, self.last_sent)
                self.controller.receive(self._compose(last, command.positions))
                self.last_sent = command.positions


def assert_within_limits(head, times, commands):
    limits, steps = head.limits, np.diff(times)[:, None]
    speeds = np.diff(commands, axis=0) / steps
    assert ((limits.low <= commands) & (commands <= limits.high)).all()
    assert (np.abs(speeds) <= limits.velocity + 1e-6).all()
    assert (np.abs(np.diff(speeds, axis=0)) / steps[1:] <= limits.acceleration + 1e-4).all()
    for coupling in limits.couplings:
        assert (commands @ coupling.weights <= coupling.most + 1e-9).all()
