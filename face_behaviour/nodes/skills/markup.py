"""ROS4HRI's multi-modal markup, such as `<set expression(happy)>`, in this package's tags."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

from face_behaviour.core.names import NEUTRAL, loose

_QUOTED = r""""[^"]{0,200}"|'[^']{0,200}'"""
_ARGUMENTS = rf"""\((?P<arguments>(?:{_QUOTED}|[^()<>"']){{0,500}})\)"""
_TIMEOUT = r"(?:\s+timeout\s*=\s*[^\s<>]+)?"
# After its arguments an action is beyond doubt, so there its closing bracket may be missing.
_ACTION = re.compile(
    r"<\s*(?:(?P<verb>set|start|do|wait|stop)\s+(?P<name>\w+)|pause(?=\s*\())"
    rf"(?:\s*{_ARGUMENTS}{_TIMEOUT}(?:\s*>)?|{_TIMEOUT}\s*>)"
)
_ARGUMENT = re.compile(rf"(?:(\w+)\s*=\s*)?(?:@[\w.]+\|)?({_QUOTED}|[^,\s]+)")
_VARIABLE = re.compile(rf"@[\w.]+\|({_QUOTED})")
_POSITIONAL = {"look_at": ("x", "y", "z", "frame")}  # any other action's first is its `name`
_MOTIONS = ("nod", "shake")
_NEUTRAL_TAG = f'<expression name="{NEUTRAL}"/>'
_ASIDE = 0.2  # radians from straight ahead, beyond which a point is to the left or to the right


class Translation(NamedTuple):
    """A text for the voice, and whether the original sets an expression."""

    text: str
    sets_expression: bool


def translate(text: str) -> Translation:
    """Turn the actions that a face can do into tags, and leave out the others.

    A variable, such as `@user.name|"there"`, becomes its default.
    """
    sets_expression = False

    def replace(action: re.Match[str]) -> str:
        nonlocal sets_expression
        name = action["name"] or "pause"
        if action["verb"] in ("wait", "stop"):
            return " "
        sets_expression |= name == "expression"
        return f" {_tag(name, _arguments(name, action['arguments'] or ''))} "

    text = _VARIABLE.sub(lambda variable: variable[1][1:-1], _ACTION.sub(replace, text)).strip()
    # The face lets go as the text ends, and a tag with no words after it would add a silence.
    return Translation(text.removesuffix(_NEUTRAL_TAG).rstrip() or text, sets_expression)


def _arguments(action: str, text: str) -> dict[str, str]:
    order = iter(_POSITIONAL.get(action, ("name",)))
    return {key or next(order, ""): value.strip("\"'") for key, value in _ARGUMENT.findall(text)}


def _tag(action: str, given: dict[str, str]) -> str:
    name = loose(given.get("name", NEUTRAL))
    if action == "expression" and re.fullmatch(r"\w+", name):
        return f'<expression name="{name}"/>'
    if action == "motion" and name in _MOTIONS:
        return f"<{name}/>"
    if action == "pause" and (seconds := _number(next(iter(given.values()), ""))) > 0:
        return f'<break time="{seconds:.3f}s"/>'
    if action == "look_at" and given.get("frame", "base_link") == "base_link":
        bearing = math.atan2(_number(given.get("y", "0")), _number(given.get("x", "1")))
        if abs(bearing) > _ASIDE:
            return f'<look direction="{"left" if bearing > 0 else "right"}"/>'
    return ""


def _number(text: str) -> float:
    """NaN, which passes no comparison, for anything but a finite number."""
    try:
        number = float(text)
    except ValueError:
        return math.nan
    return number if math.isfinite(number) else math.nan
