"""The parameters of the nodes. Nodes declare theirs from this table, and launch files offer them.

Every node imports the table, so it imports neither ROS nor the code that a parameter sets.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from face_behaviour.core.errors import InputError, UnknownNameError, quote
from face_behaviour.core.names import fold
from face_behaviour.core.random_streams import settle_seed
from face_behaviour.core.ros_names import topic_name
from face_behaviour.files.yaml_tree import BOOLEANS

DRAWN_SEED = settle_seed(None)  # for `seed: -1`, in all the nodes of a process or a launch


@dataclass(frozen=True)
class Parameter:
    """One row of the table.

    Attributes:
        name: It is also the name of the launch argument.
        nodes: The nodes that declare it, with spaces between. With none, only a launch reads it.
        description: For `ros2 param describe` and `ros2 launch --show-args`.
        default: Its type is the parameter's type. An empty text stands for the default.
        limits: The least and the greatest value of a number.
        unit: Of a number.
        is_list: It is a text with commas between its items, or a list in a parameter file.
        any_type: It is a text that may look like `true` or a number, so any type is taken.
    """

    name: str
    nodes: str
    description: str
    default: str | float | bool = ""
    limits: tuple[float, float] | None = None
    unit: str = ""
    is_list: bool = False
    any_type: bool = False

    @property
    def default_text(self) -> str:
        """The default, as a command line would give it."""
        return str(self.default).lower() if isinstance(self.default, bool) else str(self.default)

    @property
    def help(self) -> str:
        """The description, with the limits and the unit of a number."""
        return f"{self.description} It is {self.valid}." if self.unit else self.description

    @property
    def valid(self) -> str:
        """The values that it takes, in words that can follow "must be"."""
        if self.limits is None:
            return "true or false" if isinstance(self.default, bool) else "text"
        kind = "whole number" if isinstance(self.default, int) else "number"
        return f"a {kind} from {self.limits[0]} to {self.limits[1]} {self.unit}".rstrip()

    def parse(self, text: str) -> Any:
        """Convert a text to the parameter's type, and check a number against its limits."""
        text = text or self.default_text
        if isinstance(self.default, bool):
            if (flag := {**BOOLEANS, "1": True, "0": False}.get(fold(text))) is None:
                raise UnknownNameError(f"value of {self.name}", text, ("true", "false"))
            return flag
        if self.limits is None:
            return text
        with suppress(ValueError):
            number: Any = type(self.default)(text)
            if self.limits[0] <= number <= self.limits[1]:
                return number
        raise InputError(f"{self.name} must be {self.valid}, not {quote(text)}")


_ADDRESS = "true for this machine, or HOST[:PORT]. Empty: off."
_ROWS = (
    Parameter("params_file", "", "A ROS 2 parameter file. An argument that is given wins over it."),
    Parameter("character", "mind animator web", "A character's file or name. Empty: built in."),
    Parameter("graph", "animator servos web crowd", "A trained motion graph. Empty: built in."),
    Parameter("servos", "servos sweep", "A servo file or a shipped head. Empty: a generic head."),
    Parameter("urdf", "servos sweep", "A URDF, or robot_description. Empty: the servo file's."),
    Parameter("rules", "perception", "The perception rules. Empty: the shipped ones."),
    Parameter("recogniser", "perception", "A trained emotion recogniser. Empty: the shipped one."),
    Parameter("appraiser", "perception", "Another package's appraiser of what is said."),
    Parameter(
        "skills",
        "perception",
        "The namespace of ROS4HRI's skills, or false to serve none.",
        "/skill",
        any_type=True,
    ),
    Parameter("layers", "animator", "Other packages' layers, with commas between.", is_list=True),
    Parameter("outputs", "animator", "Other packages' outputs, with commas between.", is_list=True),
    Parameter("memory", "mind", "An SQLite file in which to remember people. Empty: none."),
    Parameter("peers", "mind", "Namespaces to react to, with commas between.", is_list=True),
    Parameter(
        "voice",
        "voice",
        "A Piper voice, espeak-ng, none, or external for another TTS; false starts no voice node.",
        "true",
        any_type=True,
    ),
    Parameter("language", "voice", "Of the texts, unless Piper speaks.", "en", any_type=True),
    Parameter("speaker", "voice", "Which of a Piper voice's speakers.", any_type=True),
    Parameter("sound_device", "voice", "Part of the device's name, or none.", any_type=True),
    Parameter(
        "sound_offset", "voice", "The sound's delay after the mouth.", 0.0, (-2, 2), "seconds"
    ),
    Parameter(
        "stream_timeout", "voice", "Finishes a reply that has no end.", 5.0, (0.5, 600), "seconds"
    ),
    Parameter("speech_audio_type", "voice", "A message of audio_common. Empty: Sound."),
    Parameter(
        "speech_audio_rate", "voice", "Of sound that gives none.", 16000, (1000, 768_000), "Hz"
    ),
    Parameter("frame", "animator perception", "The tf2 frame at the resting sellion.", "face"),
    Parameter("live_link", "avatar", f"Send to Unreal: {_ADDRESS}", any_type=True),
    Parameter("vmc", "avatar", f"Send to a VMC renderer: {_ADDRESS}", any_type=True),
    Parameter("vmc_names", "avatar", "VMC shape names: arkit, capitalised, vrm0.", "arkit"),
    Parameter("camera", "tracker", "An Image or CompressedImage topic in which to find faces."),
    Parameter("mount", "tracker", "What the camera turns with: fixed, head or eyes.", "fixed"),
    Parameter(
        "camera_position",
        "tracker",
        "x,y,z in metres from the base of the neck. Empty: between the eyes.",
        is_list=True,
    ),
    Parameter("field_of_view", "tracker", "Across the image.", 1.05, (0.1, 3), "radians"),
    Parameter("camera_tilt", "tracker", "Positive is downwards.", 0.0, (-1.5, 1.5), "radians"),
    Parameter(
        "servo_lag", "tracker", "The camera's longest lag behind `head`.", 0.5, (0, 3), "seconds"
    ),
    Parameter("most_faces", "tracker", "How many faces the tracker follows at once.", 4, (1, 16)),
    Parameter("skin_points", "tracker", "Also follow the cheeks and the forehead.", False),
    Parameter("model", "tracker", "A face_landmarker.task. Empty: the model inside MediaPipe."),
    Parameter("web", "", "Serve the face, the console and the editor.", False),
    Parameter(
        "web_host",
        "web",
        "Any other address needs a token: set FACE_BEHAVIOUR_TOKEN, or one is drawn.",
        "127.0.0.1",
    ),
    Parameter("web_port", "web", "The port to listen on; 0 takes a free one.", 8642, (0, 65535)),
    Parameter("web_names", "web", "More names to answer to, with commas between.", is_list=True),
    Parameter("head", "web", "A glTF or VRM head with ARKit shapes. Empty: the drawn face."),
    Parameter("looks", "web", "The drawn face's colours and proportions."),
    Parameter("seed", "mind animator crowd", "Repeats a run; -1 draws one.", -1, (-1, 2**63 - 1)),
    Parameter("rate", "animator servos web sweep", "Frames a second.", 60.0, (1, 500), "Hz"),
    Parameter("use_sim_time", "", "Follow /clock.", False),  # rclpy declares it for every node
    Parameter("namespace", "", "The character's. A relative one goes under a pushed one.", "face"),
    Parameter("composed", "", "Run a character's nodes in one process.", False),
    Parameter("respawn", "", "Start a node again if it dies.", True),
)
_CROWD_ROWS = (  # no launch file starts the `crowd` node
    Parameter("characters", "crowd", "Files or shipped names, with commas between."),
    Parameter("size", "crowd", "How many members the crowd has.", 20, (1, 10_000)),
    Parameter("rate", "crowd", "Frames a second.", 30.0, (1, 500), "Hz"),
)
ARGUMENTS = {row.name: row for row in _ROWS}  # of face.launch.py


def skills_namespace(text: str) -> str:
    """The namespace that the parameter `skills` names. It is empty if they are switched off."""
    switch = False if fold(text) == "none" else BOOLEANS.get(fold(text))
    if switch is None:
        return topic_name(text.rstrip("/") or text)
    return ARGUMENTS["skills"].default_text if switch else ""


def parameters_of(node: str) -> dict[str, Parameter]:
    """The parameters that a node, such as `mind`, declares."""
    return {row.name: row for row in (*_ROWS, *_CROWD_ROWS) if node in row.nodes.split()}
