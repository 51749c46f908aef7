"""Reading a servo file. docs/robots.md describes it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FileError, InputError
from face_behaviour.core.names import find, fold
from face_behaviour.core.ros_names import message_type, topic_name
from face_behaviour.face import arkit
from face_behaviour.face.frame import ANGLES
from face_behaviour.files.document import Document
from face_behaviour.files.field_path import FieldPath
from face_behaviour.files.shipped import locate, shipped
from face_behaviour.files.text import PathLike, expanded, read_bytes
from face_behaviour.files.yaml_tree import Keys
from face_behaviour.servos import urdf
from face_behaviour.servos.drive import Drive, signal
from face_behaviour.servos.head import DESCRIPTION, Controller, Head, Output
from face_behaviour.servos.limiter import UNLIMITED, Coupling, Limits

_FULL_TURN = 6.3  # radians, as people round 2π

# Raises `InputError` unless the output's message can hold its constants, and both these values.
Inspector = Callable[[Output, float, float], None]


def load_head(
    path: PathLike | None = None,
    inspect: Inspector | None = None,
    description: PathLike | None = None,
) -> Head:
    """Read a servo file, a shipped head by name, or the generic head.

    Args:
        path: A servo file, or the name of a shipped head. None gives the generic head.
        inspect: Checks each joint's own output against its message type.
        description: A URDF file, or `robot_description`, in place of the file's own `urdf`.
    """
    file = locate(path, "robots") if path else shipped("servos.yaml")
    head = read_head(load_servo_file(file), file.parent, description)
    if inspect:
        inspect_outputs(head, inspect)
    return head


def load_servo_file(file: Path) -> Document:
    """Read a servo file, and refuse one that seems to be in degrees but has no `units`."""
    document = Document.load("servos", file)
    for joint, row in () if "units" in document.data else document.data["joints"].items():
        for keys, value in _positions(row):
            if abs(value) > _FULL_TURN:
                raise document.error(
                    ("joints", joint, *keys),
                    f"{value:g} is over a full turn in radians; add `units: degrees` to the file, "
                    "or `units: radians` if that is meant",
                )
    return document


def _positions(row: dict[str, Any]) -> Iterator[tuple[Keys, float]]:
    """The values of a joint that say where it goes. A speed may be large to mean no limit."""
    yield from (((key,), row[key]) for key in ("rest", "min", "max") if key in row)
    if "curve" in row:
        yield from ((("curve", index), point[1]) for index, point in enumerate(row["curve"]))
    elif not {"min", "max"} <= set(row):  # within its own range, a large gain only saturates
        for name, gain in row["drive"].items():
            if find(name, arkit.NAMES):
                yield ("drive", name), gain


def read_head(document: Document, folder: Path, description: PathLike | None = None) -> Head:
    """The head of a servo file whose `urdf` is relative to `folder`."""
    head, given = _Reader(document).head(), str(description or document.data.get("urdf", ""))
    _refuse_clashes(head, document)
    if given.strip("/") == DESCRIPTION:
        return replace(head, awaits_description=True)
    if not given:
        return urdf.checked(head)
    place = (Path() if description else folder) / expanded(given.replace("\\", "/"))
    text = read_bytes(place, urdf.LARGEST_URDF).decode("utf-8-sig", errors="replace")
    return urdf.tightened(head, text, str(place))


def inspect_outputs(head: Head, inspect: Inspector) -> None:
    """Check each joint's own output, at both ends of its range as far as that is known."""
    for output in head.outputs:
        ends = head.limits.low[output.joint], head.limits.high[output.joint]
        try:
            inspect(
                output,
                *(output.value(e if abs(e) < UNLIMITED else head.rest[output.joint]) for e in ends),
            )
        except InputError as error:
            raise FileError(
                head.source, f"joints.{head.joints[output.joint]}.output: {error}"
            ) from None


def _refuse_clashes(head: Head, document: Document) -> None:
    topics = [controller.topic for controller in head.controllers]
    if len(set(topics)) < len(topics):
        raise document.error(("controllers",), "two of them have one topic")
    for index, output in enumerate(head.outputs):
        keys = ("joints", head.joints[output.joint], "output")
        if output.topic in topics:
            raise document.error(keys, f"{output.topic} is a controller's topic")
        for other in (other for other in head.outputs[:index] if other.topic == output.topic):
            name = head.joints[other.joint]
            if other.message_type != output.message_type:
                raise document.error(
                    keys,
                    f"{name} sends {other.message_type} on {other.topic}; a topic has one type",
                )
            if (other.field.parts, other.constants) == (output.field.parts, output.constants):
                raise document.error(
                    keys,
                    f"is the same as that of {name}; give it its own topic, field or constants",
                )


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._rows: dict[str, dict[str, Any]] = document.data["joints"]
        self._names = tuple(self._rows)
        self._unit = math.pi / 180 if document.data.get("units") == "degrees" else 1.0

    def head(self) -> Head:
        data, rest = self.document.data, self._each("rest", 0.0)
        limits = Limits(
            low=self._each("min", -UNLIMITED),
            high=self._each("max", UNLIMITED),
            velocity=self._each("max_velocity", UNLIMITED),
            acceleration=self._each("max_acceleration", UNLIMITED),
            deadband=self._each("deadband", 0.0),
            couplings=tuple(
                c
                for index in range(len(data.get("coupled", ())))
                for c in self._couplings(index, rest)
            ),
        )
        for name, low, middle, high in zip(self._names, limits.low, rest, limits.high, strict=True):
            if low >= high:
                raise self.document.error(
                    ("joints", name, "max"),
                    "must be more than min; to reverse a joint, negate its drive or its output",
                )
            if not low <= middle <= high:
                raise self.document.error(
                    ("joints", name), "rest, which is 0 by default, must be from min to max"
                )
        feedback = data.get("feedback", "/joint_states")
        curves = {
            i: self._curve(name)
            for i, name in enumerate(self._names)
            if "curve" in self._rows[name]
        }
        return Head(
            source=self.document.source,
            text=self.document.text,
            joints=self._names,
            rest=rest,
            drive=Drive.of([self._gains(name) for name in self._names], curves),
            limits=limits,
            stretch=np.array([row.get("stretch", True) for row in self._rows.values()]),
            feedback=None if fold(feedback) == "none" else self._topic(("feedback",), feedback),
            simulated=data.get("simulated", False),
            awaits_description=False,
            controllers=tuple(
                self._controller(index) for index in range(len(data.get("controllers", ())))
            ),
            outputs=tuple(
                self._output(name) for name in self._names if "output" in self._rows[name]
            ),
            unit=self._unit,
        )

    def _each(self, key: str, default: float) -> Floats:
        return np.array(
            [row[key] * self._unit if key in row else default for row in self._rows.values()]
        )

    def _joint(self, keys: Keys, name: str) -> int:
        return self._names.index(self.document.choose(keys, "joint", name, self._names))

    def _topic(self, keys: Keys, name: str) -> str:
        with self.document.blame(keys):
            return topic_name(name)

    def _gains(self, joint: str) -> dict[str, float]:
        gains = {}
        for name, gain in self._rows[joint]["drive"].items():
            with self.document.blame(("joints", joint, "drive", name)):
                known = signal(name)
            # From one angle to another a gain has no unit.
            gains[known] = gain if known in ANGLES else gain * self._unit
        return gains

    def _curve(self, joint: str) -> Floats:
        points: Floats = np.array(self._rows[joint]["curve"], dtype=float) * self._unit
        if (np.diff(points[:, 0]) <= 0).any():
            raise self.document.error(
                ("joints", joint, "curve"), "the first numbers of its points must rise"
            )
        return points

    def _couplings(self, index: int, rest: Floats) -> list[Coupling]:
        keys = ("coupled", index)
        row, weights = self.document.at(keys), np.zeros(len(rest))
        joints = [self._joint((*keys, "sum", name), name) for name in row["sum"]]
        weights[joints] = list(row["sum"].values())
        if not weights[joints].all() or not {"min", "max"} & set(row):
            raise self.document.error(keys, "needs min or max, and no weight of 0")
        bounds = [
            (way, row[key] * self._unit) for way, key in ((-1, "min"), (1, "max")) if key in row
        ]
        if any(way * (weights @ rest - bound) > 0 for way, bound in bounds):
            raise self.document.error(keys, "the joints break it at rest")
        return [Coupling(way * weights, way * bound, joints[0]) for way, bound in bounds]

    def _controller(self, index: int) -> Controller:
        keys = ("controllers", index)
        row = self.document.at(keys)
        trajectory = row["type"] == "JointTrajectory"
        if not trajectory and "joints" not in row:
            raise self.document.error(
                keys, "needs joints, in the controller's order: its messages have no names"
            )
        joints = [
            self._joint((*keys, "joints", i), name)
            for i, name in enumerate(row.get("joints", self._names))
        ]
        if len(set(joints)) < len(joints):
            raise self.document.error((*keys, "joints"), "a joint is listed twice")
        return Controller(
            self._topic((*keys, "topic"), row["topic"]), trajectory, tuple(joints), row.get("rate")
        )

    def _output(self, joint: str) -> Output:
        keys, own = ("joints", joint, "output"), self._rows[joint]
        row = own["output"]
        scale, offset = row.get("scale", 1.0), row.get("offset", 0.0)
        if "range" in row:
            if {"scale", "offset"} & set(row) or not {"min", "max"} <= set(own):
                raise self.document.error(
                    (*keys, "range"), "needs the joint's min and max, and no scale or offset"
                )
            scale = (row["range"][1] - row["range"][0]) / (own["max"] - own["min"])
            offset = row["range"][0] - scale * own["min"]
        with self.document.blame(keys):
            return Output(
                joint=self._names.index(joint),
                topic=topic_name(row["topic"]),
                message_type=message_type(row["type"]),
                field=FieldPath.parse(row.get("field", "data")),
                constants={
                    FieldPath.parse(path): text for path, text in row.get("constants", {}).items()
                },
                scale=scale / self._unit,
                offset=offset,
                rate=row.get("rate"),
            )
