"""The text of message definitions, for the bags that do not bring their own."""

from __future__ import annotations

import os
import re
from functools import cache
from pathlib import Path
from typing import Any

from face_behaviour.bags.libraries import typesys
from face_behaviour.core.errors import InputError, quote
from face_behaviour.files.shipped import shipped_message
from face_behaviour.files.text import read_bytes

LARGEST_DEFINITION = 2**18  # bytes
SEPARATOR = "=" * 80 + "\n"

_TYPE_NAME = re.compile(r"(\w+)/msg/(\w+)")
_NESTED = re.compile(r"^[ \t]*(?:(\w+)/(?:msg/)?)?([A-Z]\w*)(?:\[.*?\])?[ \t]+\w", re.MULTILINE)
_HEADER = "std_msgs/Header header\n"
_SPEECH = _HEADER + "string incremental\nstring final\nfloat64 confidence\nstring locale\n"

# ROS4HRI (REP 155). Humble's bags hold no definitions, and hri_msgs is seldom installed.
_HRI = {
    "EngagementLevel": _HEADER + "uint8 level\n",
    "Expression": _HEADER
    + "string expression\nfloat32 valence\nfloat32 arousal\nfloat32 confidence\n",
    "FacialActionUnits": _HEADER + "float32[] intensity\nfloat32[] confidence\n",
    "FacialLandmarks": _HEADER
    + "NormalizedPointOfInterest2D[] landmarks\nuint32 height\nuint32 width\n",
    "IdsList": _HEADER + "string[] ids\n",
    "LiveSpeech": _SPEECH,
    "NormalizedPointOfInterest2D": "float32 x\nfloat32 y\nfloat32 c\n",
}
# hri_msgs 2.1 has both fields. In 2.0 `language` stands where `locale` is now, and is read as it.
_OTHER_RELEASES = {"hri_msgs/msg/LiveSpeech": (_SPEECH, _SPEECH + "string language\n")}
# rosbags keeps no default values, and of the common types only this one has any.
_STANDARD = {"geometry_msgs/msg/Quaternion": "float64 x 0\nfloat64 y 0\nfloat64 z 0\nfloat64 w 1\n"}


@cache
def standard_types() -> Any:
    """The types that come with ROS 2 Jazzy, as a store of rosbags."""
    return typesys().get_typestore(typesys().Stores.ROS2_JAZZY)


def own_text(message_type: str) -> str:
    """One type's .msg: ours, a standard one, an installed one, or ROS4HRI's, in that order."""
    if parts := _TYPE_NAME.fullmatch(message_type):
        package, name = parts.groups()
        if package == "face_behaviour" and shipped_message(name).is_file():
            return shipped_message(name).read_text("utf-8")
        if message_type in standard_types().fielddefs:
            whole: str = standard_types().generate_msgdef(message_type, ros_version=2)[0]
            return _STANDARD.get(message_type, whole.partition(SEPARATOR)[0])
        for prefix in filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)):
            file = Path(prefix, "share", package, "msg", f"{name}.msg")
            if os.path.isfile(file):  # noqa: PTH113 - never raises
                return read_bytes(file, LARGEST_DEFINITION).decode(errors="replace")
        if package == "hri_msgs" and name in _HRI:
            return _HRI[name]
    raise InputError(
        f"the definition of {quote(message_type)} is unknown; source the workspace that has it"
    )


def full_text(message_type: str, text: str | None = None) -> str:
    """A type's definition followed by those of the types within it, as bags embed them."""
    texts = {message_type: own_text(message_type) if text is None else text}
    waiting = [message_type]
    for owner in waiting:
        for package, name in _NESTED.findall(texts[owner]):
            nested = f"{package or owner.partition('/')[0]}/msg/{name}"
            if nested not in texts:
                texts[nested] = own_text(nested)
                waiting.append(nested)
    titles = ["", *(f"{SEPARATOR}MSG: {name.replace('/msg/', '/')}\n" for name in waiting[1:])]
    return "".join(
        f"{title}{texts[name].rstrip()}\n" for title, name in zip(titles, waiting, strict=True)
    )


def candidates(message_type: str) -> list[str]:
    """The definitions with which a message of this type may have been written, likeliest first."""
    return [
        full_text(message_type, text) for text in (None, *_OTHER_RELEASES.get(message_type, ()))
    ]
