"""The limits in a robot's URDF."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
from defusedxml import DefusedXmlException, ElementTree

from face_behaviour.core.errors import FileError, unknown
from face_behaviour.files.extent import check_xml
from face_behaviour.servos.head import Head
from face_behaviour.servos.limiter import UNLIMITED

LARGEST_URDF = 16 * 2**20  # bytes


def tightened(head: Head, urdf: str, source: str) -> Head:
    """Copy a head, with the tighter of its own limits and those in a URDF's text."""
    joints, sliding = _limits(urdf, source)
    for name in head.joints:
        if name not in joints:
            raise FileError(
                head.source, f"joints.{name}: in {source}, {unknown('joint', name, joints)}"
            )
        if name in sliding and head.unit != 1:
            raise FileError(
                head.source, f"joints.{name}: it slides, so its file cannot be in degrees"
            )
    low, high, velocity = np.array([joints[name] for name in head.joints]).T
    limits = replace(
        head.limits,
        low=np.maximum(head.limits.low, low),
        high=np.minimum(head.limits.high, high),
        velocity=np.minimum(head.limits.velocity, velocity),
    )
    for name, rest, least, most in zip(
        head.joints, head.rest, limits.low, limits.high, strict=True
    ):
        if least >= most:
            raise FileError(head.source, f"joints.{name}: {source} leaves it no range to move in")
        if not least <= rest <= most:
            allowed = f"{least / head.unit:g} to {most / head.unit:g}"
            raise FileError(
                head.source, f"joints.{name}: rest is outside what {source} allows, {allowed}"
            )
    return checked(replace(head, limits=limits, awaits_description=False))


def checked(head: Head) -> Head:
    """Return the head, or raise `FileError` if a joint lacks a limit of position or speed."""
    limits = head.limits
    for key, values in (
        ("min", -limits.low),
        ("max", limits.high),
        ("max_velocity", limits.velocity),
    ):
        if values.max() >= UNLIMITED:
            name = head.joints[int(values.argmax())]
            raise FileError(
                head.source, f"joints.{name}: the key {key!r} is missing, and no URDF gives it"
            )
    return head


def _limits(urdf: str, source: str) -> tuple[dict[str, tuple[float, float, float]], set[str]]:
    """The range and the most speed of each joint that can be commanded, and those that slide."""
    if len(urdf) > LARGEST_URDF:
        raise FileError(source, f"is larger than {LARGEST_URDF // 2**20} MiB")
    check_xml(urdf, source)
    try:
        robot = ElementTree.fromstring(urdf.strip())
    except (ElementTree.ParseError, DefusedXmlException) as error:
        raise FileError(source, f"is not plain, valid XML: {error}") from None
    if robot.tag != "robot" or any("xacro" in str(element.tag) for element in robot.iter()):
        raise FileError(source, "is not a URDF; if it is xacro, expand it first")
    limits = {}
    for joint in robot.findall("joint"):
        name, limit = joint.get("name", ""), joint.find("limit")
        if joint.get("type") not in ("revolute", "continuous", "prismatic"):
            continue
        given = {} if limit is None else limit.attrib
        try:
            low, high, velocity = (
                float(given.get(key, 0)) for key in ("lower", "upper", "velocity")
            )
        except ValueError:
            low = high = velocity = math.nan
        if math.isnan(low + velocity) or not low <= high:
            raise FileError(source, f"the limits of the joint {name!r} are not numbers in order")
        if joint.get("type") == "continuous" or limit is None:
            low, high = -UNLIMITED, UNLIMITED
        limits[name] = (low, high, velocity if velocity > 0 else UNLIMITED)  # exporters write 0
    return limits, {joint.get("name") for joint in robot.findall("joint[@type='prismatic']")}
