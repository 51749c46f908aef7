"""The topics of a character. Nodes, bags and the in-process host are all wired from this table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from face_behaviour.face import arkit
from face_behaviour.face.frame import ANGLES

OWN = "face_behaviour/msg/"
STIMULUS, REACTION, MOOD = OWN + "Stimulus", OWN + "Reaction", OWN + "Mood"
UTTERANCE, SOUND, PLAYBACK = OWN + "Utterance", OWN + "Sound", OWN + "Playback"
BLENDSHAPES, LANDMARKS = OWN + "Blendshapes", OWN + "Landmarks"
EXPRESS_GOAL, EXPRESS_STATUS = OWN + "ExpressGoal", OWN + "ExpressStatus"
STRING, BOOL, EMPTY = "std_msgs/msg/String", "std_msgs/msg/Bool", "std_msgs/msg/Empty"
FLOAT, POINT = "std_msgs/msg/Float32", "geometry_msgs/msg/PointStamped"
JOINT_STATE = "sensor_msgs/msg/JointState"


class Qos(Enum):
    """What a topic promises. `nodes.hosting.qos` has the DDS profile of each."""

    EVENTS = auto()  # every message counts
    FRAMES = auto()  # only the newest counts
    LATCHED = auto()  # the newest also goes to whoever subscribes later
    SENSOR = auto()  # it is taken from any publisher, reliable or not


@dataclass(frozen=True)
class Topic:
    """One row of the table.

    Attributes:
        name: Relative to the character's namespace.
        type: Its message type, such as `std_msgs/msg/String`.
        qos: Its quality of service.
        publishers: The roles that publish it, with spaces between. `anyone` makes it an input.
        subscribers: The roles that take it, each with a handler called `on_<name>`.
        on_demand: It is published only while someone subscribes, and `record` leaves it out.
        channels: For an array of named values, the order in which a part is given them.
    """

    name: str
    type: str
    qos: Qos
    publishers: str
    subscribers: str = ""
    on_demand: bool = False
    channels: Sequence[str] = ()

    @property
    def is_input(self) -> bool:
        """Whether other nodes may publish it, so that a replay plays it again."""
        return "anyone" in self.publishers.split()


_ROWS = (
    Topic("stimulus", STIMULUS, Qos.EVENTS, "anyone perception web", "mind"),
    Topic("express", STRING, Qos.EVENTS, "anyone perception web", "mind"),
    Topic("express_goal", EXPRESS_GOAL, Qos.EVENTS, "anyone mind", "mind"),
    Topic("state", STRING, Qos.EVENTS, "anyone perception web animator", "mind animator"),
    Topic("context", STRING, Qos.EVENTS, "anyone web", "mind"),
    Topic("say", STRING, Qos.EVENTS, "anyone web", "voice"),
    Topic("say_stream", STRING, Qos.EVENTS, "anyone", "voice"),
    Topic("speech_audio", SOUND, Qos.EVENTS, "anyone", "voice"),
    Topic("hush", EMPTY, Qos.EVENTS, "anyone web", "voice"),
    Topic("reaction", REACTION, Qos.EVENTS, "anyone perception mind web", "animator"),
    Topic("utterance", UTTERANCE, Qos.EVENTS, "anyone voice", "animator"),
    Topic("speaking", BOOL, Qos.SENSOR, "anyone perception animator", "animator"),
    Topic("speech_level", FLOAT, Qos.SENSOR, "anyone", "animator"),
    Topic("look_at", POINT, Qos.SENSOR, "anyone", "animator"),
    Topic("eyes_at", POINT, Qos.SENSOR, "anyone perception", "animator"),
    Topic("attended_at", POINT, Qos.SENSOR, "anyone perception tracker", "animator"),
    Topic("mirror", BLENDSHAPES, Qos.SENSOR, "anyone perception", "animator", channels=arkit.NAMES),
    Topic("attention", STRING, Qos.LATCHED, "perception", "tracker"),
    Topic("character", STRING, Qos.LATCHED, "mind", "animator web"),
    Topic("repertoire", STRING, Qos.LATCHED, "animator", "voice"),
    Topic("mood", MOOD, Qos.LATCHED, "mind", "animator servos web"),
    Topic("mood_text", STRING, Qos.LATCHED, "mind"),
    # The mind owns the state and the context. The animator keeps a copy for a restarted mind, and
    # sends a state again if the mind has not confirmed it. A goal's state is held, but not lasting.
    Topic("held_state", STRING, Qos.LATCHED, "mind", "animator web"),
    Topic("lasting_state", STRING, Qos.LATCHED, "mind", "animator"),
    Topic("held_context", STRING, Qos.LATCHED, "mind", "animator web"),
    Topic("kept_state", STRING, Qos.LATCHED, "animator", "mind"),
    Topic("kept_context", STRING, Qos.LATCHED, "animator", "mind"),
    # `ros2 topic pub --once` sends as soon as it has found one subscriber, which must be the node
    # that acts. So that node passes on what the others need of an input.
    Topic("accepted_goal", EXPRESS_GOAL, Qos.EVENTS, "mind", "animator"),
    Topic("express_status", EXPRESS_STATUS, Qos.EVENTS, "animator", "mind"),
    Topic("spoken_tags", UTTERANCE, Qos.EVENTS, "animator", "mind"),
    Topic("perceived", STIMULUS, Qos.EVENTS, "mind", "web", on_demand=True),
    Topic("played", REACTION, Qos.EVENTS, "animator", "web", on_demand=True),
    Topic("playback", PLAYBACK, Qos.EVENTS, "animator", "web"),
    Topic("sentences", STRING, Qos.EVENTS, "voice"),
    Topic("sound", SOUND, Qos.EVENTS, "voice", "web", on_demand=True),
    Topic("landmarks", LANDMARKS, Qos.FRAMES, "animator", "servos web"),
    Topic(
        "blendshapes",
        BLENDSHAPES,
        Qos.FRAMES,
        "animator",
        "servos avatar web",
        channels=arkit.NAMES,
    ),
    Topic("head", JOINT_STATE, Qos.FRAMES, "animator", "servos avatar web", channels=ANGLES),
    Topic("joint_commands", JOINT_STATE, Qos.FRAMES, "servos", "web"),
    Topic("conditions", STRING, Qos.LATCHED, "nodes", "web"),
)
TOPICS = {row.name: row for row in _ROWS}
ECHOED = {"perceived": "stimulus", "played": "reaction"}  # the input that each of them repeats
TO_THE_VOICE = ("say", "say_stream", "speech_audio", "hush")  # their outcome is in `utterance`
INPUTS = {row.name: row for row in _ROWS if row.is_input}


def published_by(role: str) -> dict[str, Topic]:
    """The topics that a role, such as `mind`, publishes."""
    return {row.name: row for row in _ROWS if role in row.publishers.split()}


def subscribed_by(role: str) -> dict[str, Topic]:
    """The topics that a role takes."""
    return {row.name: row for row in _ROWS if role in row.subscribers.split()}
