"""The launch arguments, checked before any process starts, so that a mistake is one line."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from face_behaviour.avatars import vmc
from face_behaviour.core.errors import FaceBehaviourError, FileError, InputError
from face_behaviour.core.random_streams import DEFAULT_NAMESPACE
from face_behaviour.core.ros_names import token
from face_behaviour.files.text import expanded
from face_behaviour.nodes.joints.messages import check_output
from face_behaviour.nodes.launching.parameters import (
    LISTS,
    NODE_PARAMETERS,
    RCLPY_PARAMETERS,
    Value,
    checked,
)
from face_behaviour.nodes.launching.params_file import PARAMETERS_KEY, Override
from face_behaviour.nodes.launching.scope import LaunchScope, full_name
from face_behaviour.nodes.main import NODES
from face_behaviour.nodes.parameters import DRAWN_SEED
from face_behaviour.servos import load_head
from face_behaviour.servos.head import DESCRIPTION
from face_behaviour.tracking.aim import MOUNTS, NUMBERS, Camera
from face_behaviour.tracking.detector import MOST_FACES
from face_behaviour.web.site import HOST, PORT, TOKEN_VARIABLE

# Each argument's default and description.
ARGUMENTS = {
    "params_file": ("", "A ROS 2 parameter file. An argument that is given wins over it."),
    "character": (
        "",
        "A character file, or the name of a shipped one. Empty: the built-in character.",
    ),
    "graph": ("", "A motion graph from `face-behaviour train`. Empty: the built-in synthetic one."),
    "servos": ("", "A servo file, or the name of a shipped head. Empty: a small generic head."),
    "urdf": ("", f"The robot's limits: a URDF file, or {DESCRIPTION}. Empty: the servo file's."),
    "rules": ("", "The perception rules. Empty: the shipped ones."),
    "recogniser": ("", "A model from `face-behaviour train-recogniser`. Empty: the shipped one."),
    "appraiser": ("", "Another package's appraiser of what is said. Empty: the sentiment."),
    "layers": ("", "Other packages' layers of animation, with commas between."),
    "outputs": ("", "Other packages' outputs, which take each frame, with commas between."),
    "memory": ("", "An SQLite file in which the character remembers people. Empty: none."),
    "peers": ("", "Namespaces of characters to react to, with commas between."),
    "voice": ("true", "A Piper voice, espeak-ng, or none; false if another node speaks."),
    "language": ("en", "Of what is said, for a voice that is not Piper's."),
    "speaker": ("", "Which of a Piper voice's speakers."),
    "sound_device": ("", "Part of its name, or none. Empty: the default one."),
    "sound_offset": ("0.0", "Seconds by which the sound comes after the mouth."),
    "frame": ("", "The frame of tf2 at the sellion of the head at rest. Empty: face."),
    "live_link": ("", "Send to Unreal: true for this machine, or HOST[:PORT]. Empty: off."),
    "vmc": ("", "Send to a VMC renderer: true for this machine, or HOST[:PORT]. Empty: off."),
    "vmc_names": ("arkit", f"The VMC avatar's names for its shapes: {', '.join(vmc.NAMINGS)}."),
    "camera": ("", "An Image or CompressedImage topic in which to find faces. Empty: none."),
    "mount": (Camera.mount, f"What the camera turns with: {', '.join(MOUNTS)}."),
    "camera_position": ("", "x,y,z in metres from the base of the neck. Empty: between the eyes."),
    **{
        name: (str(getattr(Camera, name)), f"{meaning}, in {unit}.")
        for name, (_, _, unit, meaning) in NUMBERS.items()
    },
    "most_faces": (str(MOST_FACES), "How many faces the tracker follows at once."),
    "skin_points": ("false", "The tracker also follows points on the cheeks and the forehead."),
    "model": ("", "A face_landmarker.task for the tracker. Empty: the model inside MediaPipe."),
    "web": ("false", "Serve the face, the console and the editor."),
    "web_host": (HOST, f"Any other needs a token: set {TOKEN_VARIABLE}, or one is drawn."),
    "web_port": (str(PORT), "0 takes a free one."),
    "web_names": ("", "Further host names to answer to, with commas between."),
    "head": ("", "A glTF or VRM head with ARKit shapes, for the page. Empty: the drawn face."),
    "looks": ("", "The drawn face's colours and proportions."),
    "seed": ("-1", "Makes the behaviour repeatable; -1 draws a seed."),
    "rate": ("60", "Frames and joint commands a second."),
    "use_sim_time": ("false", "Follow /clock."),
    "namespace": (
        DEFAULT_NAMESPACE.lstrip("/"),
        "One namespace is one character. Without a leading slash, it goes under a pushed one.",
    ),
    "composed": ("false", "Run the nodes in one process."),
    "respawn": ("true", "Start a node again if it dies."),
}
CROWD_ARGUMENTS = {
    "characters": (
        "cheerful,grumpy,shy",
        "Files or shipped names, with commas between; each may be NAME=FILE.",
    ),
    "memory": ("", "A folder for a memory file of each character. Empty: none."),
    **{
        name: ARGUMENTS[name]
        for name in (
            "params_file",
            "graph",
            "servos",
            "urdf",
            "rules",
            "appraiser",
            "layers",
            "live_link",
            "seed",
            "rate",
            "use_sim_time",
            "respawn",
        )
    },
    "composed": ("true", "Run each character's nodes in one process."),
}

# A character's nodes must agree on these, so a node that a file gives none takes another's.
_SHARED = ("character", "graph", "seed")
_NO_SEED = ARGUMENTS["seed"][0]


class Settings:
    """What the launch arguments ask of one character.

    A value comes from the first that has it: `given`, `scope`, `defaults`, and `ARGUMENTS`.

    Args:
        given: The arguments of face.launch.py that were given.
        scope: The pushed namespace and the parameter files.
        defaults: Another launch file's own.

    Attributes:
        namespace: An absolute one.
        executables: One for each process.
        parameters: By node, and then by name.
    """

    def __init__(
        self,
        given: Mapping[str, str],
        scope: LaunchScope | None = None,
        defaults: Mapping[str, str] | None = None,
    ) -> None:
        self._given, self._scope = given, scope or LaunchScope()
        self._defaults = {name: default for name, (default, _) in ARGUMENTS.items()}
        self._defaults.update(defaults or {})
        self._checked = cache(checked)  # several nodes read one file
        self.namespace = self._scope.resolve(given.get("namespace", self._defaults["namespace"]))
        wanted = {
            "voice": self._value("voice", "voice") != "false",
            "avatar": any(self._value("avatar", name) for name in ("live_link", "vmc")),
            "tracker": self._value("tracker", "camera"),
        }
        nodes = (*NODES, *(node for node, runs in wanted.items() if runs))
        web = ("web",) if self._value("web", "web") else ()
        self.respawn = bool(self._value("mind", "respawn"))
        # The web server has its own process, so that viewers delay no frame.
        self.executables = (("composed",) if self._value("mind", "composed") else nodes) + web
        # `composed` starts an optional node unless its parameters switch it off.
        self.parameters: dict[str, dict[str, Value]] = {
            "voice": {"voice": "false"},
            "avatar": {"live_link": "", "vmc": ""},
            "tracker": {"camera": ""},
            **{node: self._parameters(node) for node in nodes + web},
        }
        servos, urdf = (str(self.parameters["servos"][name]) for name in ("servos", "urdf"))
        if servos or urdf:  # they are checked against each other
            load_head(servos or None, check_output, urdf or None)

    def params_file_text(self) -> str:
        """The parameter file for every process. In JSON, no text can be read as another type."""
        sections = {
            full_name(self.namespace, node): {PARAMETERS_KEY: parameters}
            for node, parameters in self.parameters.items()
        }
        return json.dumps(sections, indent=2, ensure_ascii=False)

    def _parameters(self, node: str) -> dict[str, Value]:
        known = {*self._defaults, *self._scope.overrides(self.namespace, node)}
        names = [name for name in (*NODE_PARAMETERS[node], *RCLPY_PARAMETERS) if name in known]
        if node == "avatar" and not self._value(node, "vmc"):
            names.remove("vmc_names")  # its check needs a library that Live Link does not
        parameters = {name: self._value(node, name) for name in names}
        if parameters.get("seed") == int(_NO_SEED):
            parameters["seed"] = DRAWN_SEED
        return parameters

    def _value(self, node: str, name: str) -> Value:
        if name in self._given:
            return self._check(name, self._given[name])
        if (override := self._override(node, name)) is None:
            return self._check(name, self._defaults[name])
        try:
            return self._check(name, _text(name, override.value))
        except FaceBehaviourError as error:
            raise override.error(str(error)) from None

    def _override(self, node: str, name: str) -> Override | None:
        if name not in _SHARED:
            return self._scope.overrides(self.namespace, node).get(name)
        found = (self._scope.overrides(self.namespace, n).get(name) for n in (node, *NODES, "web"))
        return next((one for one in found if one and one.value not in ("", _NO_SEED)), None)

    def _check(self, name: str, text: str) -> Value:
        if name == "peers":
            peers = filter(None, map(str.strip, text.split(",")))
            return ",".join(map(self._scope.resolve, peers))
        # An empty text, as `ros2 param dump` writes one, stands for the default.
        return self._checked(name, text or self._defaults.get(name, ""))


def _text(name: str, value: str | list[object]) -> str:
    """A file's value as an argument would give it."""
    if isinstance(value, str):
        return value
    if name not in LISTS:
        raise InputError(f"{name} must be one value, not a list")
    return ",".join(map(str, value))


def face(given: Mapping[str, str], scope: LaunchScope) -> list[Settings]:
    """The one character that the arguments of face.launch.py ask for."""
    settings = Settings(given, scope)
    scope.check_unused([settings.namespace])
    return [settings]


def crowd(given: Mapping[str, str], scope: LaunchScope) -> list[Settings]:
    """The characters that the arguments of crowd.launch.py ask for."""
    files = _character_files(given.get("characters", CROWD_ARGUMENTS["characters"][0]))
    folder = given.get("memory")
    if folder and not os.path.isdir(expanded(folder)):  # noqa: PTH112 - never raises
        raise FileError(folder, "is not a folder; make it, for the characters' memories")
    members = []
    for name, file in files.items():
        own = {**given, "namespace": name}
        if "characters" in given:
            own["character"] = file
        if folder:
            own["memory"] = str(Path(folder, f"{name}.db"))
        composed = CROWD_ARGUMENTS["composed"][0]
        defaults = {"character": file, "peers": ",".join(files), "composed": composed}
        members.append(Settings(own, scope, defaults))
    memories = [str(member.parameters["mind"]["memory"]) for member in members]
    if shared := next((path for path in memories if path and memories.count(path) > 1), None):
        raise FileError(shared, "is the memory of two characters; give a folder, with memory:=")
    scope.check_unused([member.namespace for member in members])
    return members


def _character_files(characters: str) -> dict[str, str]:
    """By the name of each character."""
    files: dict[str, str] = {}
    for entry in filter(None, map(str.strip, characters.split(","))):
        named, _, file = entry.rpartition("=")
        name = token(named or re.sub(r"\W", "_", Path(file).stem))
        if name in files:
            raise InputError(f"two characters are called {name}; name one, as in other={file}")
        files[name] = file
    if not files:
        raise InputError("characters is empty; give some, as in characters:=cheerful,grumpy")
    return files
