"""The topics and messages of ROS4HRI (REP 155). A message is any object with the right fields."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import InputError
from face_behaviour.core.names import NEUTRAL, loose
from face_behaviour.core.ros_names import is_topic_name
from face_behaviour.face import ibug
from face_behaviour.face.facs import ACTION_UNITS
from face_behaviour.mind import pad
from face_behaviour.mind.events import check_name
from face_behaviour.mind.mind_map import EMOTIONS
from face_behaviour.perception.percept import Place
from face_behaviour.perception.recognition.model import UNSURE
from face_behaviour.perception.roster import Kind
from face_behaviour.tracking.aim import Camera

COMMAND = "/robot_face/expression"
EYES = "/robot_face/look_at"
KINDS: tuple[Kind, ...] = ("faces", "voices", "persons")
MOST_FOLLOWED = 16  # ids of one kind whose own topics are subscribed

_TOPIC = re.compile(r"/humans/(faces|voices|persons)/(?:tracked|([^/]+)/(\w+))")
_EMOTIONS = {
    "happy": "happiness",
    "sad": "sadness",
    "surprised": "surprise",
    "angry": "anger",
    "scared": "fear",
    "disgusted": "disgust",
}
_ENGAGED = {1: False, 2: True, 3: True, 4: False}  # by level; 0 is unknown
_LEAST_CONFIDENCE = 0.3  # exactly 0 is a field that was not filled in
_CALM = 0.15  # of valence and arousal, within which a face is neutral
_CENTRAL = (ibug.SELLION, 30)  # the stock detector without its mesh has only the tip of the nose
_DISTANCE = 1.0  # metres; from between the eyes, it makes no difference
_USUAL_IMAGE = (640, 480)  # only its shape matters


class Input(NamedTuple):
    """A topic's message type. One that may be `latched` needs a subscription of each kind."""

    message_type: str
    latched: bool = False


_TEXT = Input("std_msgs/msg/String", latched=True)
_PARTS: dict[str, dict[str, Input]] = {
    "faces": {
        "landmarks": Input("hri_msgs/msg/FacialLandmarks"),
        "facs": Input("hri_msgs/msg/FacialActionUnits"),
        "expression": Input("hri_msgs/msg/Expression"),
    },
    "voices": {
        "speech": Input("hri_msgs/msg/LiveSpeech"),
        "is_speaking": Input("std_msgs/msg/Bool"),
    },
    "persons": {
        "face_id": _TEXT,
        "voice_id": _TEXT,
        "alias": _TEXT,
        "anonymous": Input("std_msgs/msg/Bool", latched=True),
        "engagement_status": Input("hri_msgs/msg/EngagementLevel"),
    },
}
_FIXED = {
    COMMAND: Input("hri_msgs/msg/Expression"),
    EYES: Input("geometry_msgs/msg/PointStamped"),
    **{f"/humans/{k}/tracked": Input("hri_msgs/msg/IdsList", k == "persons") for k in KINDS},
}


def topics(known: Callable[[Kind], list[str]]) -> Iterator[tuple[str, Input]]:
    """Yield the topics to subscribe to, given a function that lists the ids of a kind.

    An id that starts with a digit has no topics: ROS 2 refuses their names.
    """
    yield from _FIXED.items()
    for kind in KINDS:
        usable = [name for name in known(kind) if has_topics(name)]
        for name in usable[:MOST_FOLLOWED]:
            for part, wanted in _PARTS[kind].items():
                yield f"/humans/{kind}/{name}/{part}", wanted


def input_of(topic: str) -> Input | None:
    """Return a ROS4HRI topic's type, or None if perception does not read that topic."""
    parsed = None if topic in _FIXED else parse_topic(topic)
    return _PARTS[parsed[0]][parsed[2]] if parsed else _FIXED.get(topic)


def has_topics(name: str) -> bool:
    """Whether an id can be part of a topic's name."""
    return "/" not in name and is_topic_name(f"/humans/persons/{name}/engagement_status")


def parse_topic(topic: str) -> tuple[Kind, str, str] | None:
    """Split a topic that is read into its kind, its id and its last part. A list has no id."""
    match = _TOPIC.fullmatch(topic)
    if match is None or (match[2] and match[3] not in _PARTS[match[1]]):
        return None
    return next(kind for kind in KINDS if kind == match[1]), match[2] or "", match[3] or "tracked"


def landmarks(message: Any) -> tuple[Floats, Floats]:
    """Read the pixels (68, 2) and the confidences (68,) of a `FacialLandmarks`."""
    if len(message.landmarks) < ibug.COUNT:
        raise InputError(f"it has {len(message.landmarks)} landmarks, and {ibug.COUNT} are needed")
    points = np.array([(p.x, p.y, p.c) for p in message.landmarks[: ibug.COUNT]], dtype=float)
    points[points[:, 2] == 0] = 0.0
    if not np.isfinite(points).all():
        raise InputError("a landmark is not finite")
    size = (message.width, message.height)
    return points[:, :2] * (size if all(size) else _USUAL_IMAGE), points[:, 2]


def place(message: Any, field_of_view: float) -> Place | None:
    """Locate the face of a `FacialLandmarks`, for a camera between the eyes that looks ahead."""
    found = [message.landmarks[index] for index in _CENTRAL if message.landmarks[index].c > 0]
    if not found:
        return None
    width, height = (message.width, message.height) if message.width else _USUAL_IMAGE
    across = 2 * _DISTANCE * math.tan(field_of_view / 2)
    offset = _DISTANCE, across * (0.5 - found[0].x), across * (0.5 - found[0].y) * height / width
    return Place(tuple(own + more for own, more in zip(Camera.position, offset, strict=True)))


def point(message: Any) -> Place:
    """Read a `PointStamped` to look at."""
    xyz = message.point.x, message.point.y, message.point.z
    _check_finite("the point", *xyz)
    return Place(xyz, message.header.frame_id)


def action_units(message: Any) -> dict[int, float]:
    """Read the intensities of a `FacialActionUnits`, by the number of each unit."""
    intensity = np.asarray(message.intensity, dtype=float)
    units = {unit: float(intensity[unit]) for unit in ACTION_UNITS if unit < len(intensity)}
    _check_finite("an intensity", *units.values())
    return units


def expression(message: Any) -> tuple[str, float]:
    """Read an `Expression`'s name and strength: as given, or from its valence and arousal."""
    _check_finite(
        "valence, arousal or confidence", message.valence, message.arousal, message.confidence
    )
    check_name("an expression", f"saw_{message.expression}", required=False)
    if name := loose(message.expression):
        return name, 1.0
    strength = min(math.hypot(message.valence, message.arousal), 1.0)
    if strength < _CALM:
        return NEUTRAL, 1.0

    def alignment(emotion: str) -> float:
        valence, arousal, _ = pad.POINTS[emotion]
        along: float = valence * message.valence + arousal * message.arousal
        return along / math.hypot(valence, arousal)

    return max(EMOTIONS[1:], key=alignment), strength


def seen_expression(message: Any) -> str:
    """Return the recogniser's label for an `Expression` that was seen on a person's face."""
    name, _ = expression(message)
    return UNSURE if 0 < message.confidence < _LEAST_CONFIDENCE else _EMOTIONS.get(name, name)


def speech(message: Any) -> tuple[str, str]:
    """Read a `LiveSpeech`'s final text, if any, and its locale (in Humble, its language)."""
    _check_finite("confidence", message.confidence)
    doubtful = 0 < message.confidence < _LEAST_CONFIDENCE
    locale = getattr(message, "locale", "") or getattr(message, "language", "")
    return "" if doubtful else message.final.strip(), locale


def engaged(message: Any) -> bool | None:
    """Whether an `EngagementLevel` is engaged, or on its way there. None is unknown."""
    return _ENGAGED.get(message.level)


def _check_finite(what: str, *values: float) -> None:
    if not all(map(math.isfinite, values)):
        raise InputError(f"{what} is not finite")
