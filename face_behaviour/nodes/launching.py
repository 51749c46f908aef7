"""The launch arguments, checked before any process starts, so that a mistake is one line."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from face_behaviour.chance import DEFAULT_NAMESPACE, settle_seed
from face_behaviour.errors import FileError, InputError, UnknownNameError
from face_behaviour.files.shipped import locate
from face_behaviour.files.text import expanded
from face_behaviour.files.yaml_tree import BOOLEANS
from face_behaviour.graph.model import MotionGraph
from face_behaviour.mind.character_file import load_mind_map, locate_character
from face_behaviour.names import fold
from face_behaviour.nodes.joint_messages import check_output
from face_behaviour.nodes.main import NODES
from face_behaviour.nodes.message_types import check_field
from face_behaviour.nodes.parameters import LARGEST_SEED, RATES
from face_behaviour.outputs import live_link, vmc
from face_behaviour.outputs.servos import load_head
from face_behaviour.outputs.servos.head import DESCRIPTION
from face_behaviour.outputs.udp import parse_address
from face_behaviour.perception.recognition import Recogniser
from face_behaviour.perception.rules_file import load_rules
from face_behaviour.ros_names import namespaces, token, topic_name
from face_behaviour.speech.agenda import LONGEST_OFFSET
from face_behaviour.tracking.aim import MOUNTS, NUMBERS, Camera, parse_position
from face_behaviour.tracking.detector import FACE_COUNTS, MOST_FACES, read_model
from face_behaviour.web.site import HOST, PORT, TOKEN_VARIABLE, checked_head

# Each argument's default and description.
ARGUMENTS = {
    "character": (
        "",
        "A character file, or the name of a shipped one. Empty: the built-in character.",
    ),
    "graph": ("", "A motion graph from `face-behaviour train`. Empty: the built-in synthetic one."),
    "servos": ("", "A servo file, or the name of a shipped head. Empty: a small generic head."),
    "urdf": ("", f"The robot's limits: a URDF file, or {DESCRIPTION}. Empty: the servo file's."),
    "rules": ("", "The perception rules. Empty: the shipped ones."),
    "recogniser": ("", "A model from `face-behaviour train-recogniser`. Empty: the shipped one."),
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
    "namespace": (DEFAULT_NAMESPACE, "One namespace is one character."),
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
            "graph",
            "servos",
            "urdf",
            "rules",
            "live_link",
            "seed",
            "rate",
            "use_sim_time",
            "respawn",
        )
    },
    "composed": ("true", "Run each character's nodes in one process."),
}

_READERS: dict[str, Callable[[Path], object]] = {
    "character": load_mind_map,
    "graph": MotionGraph.load,
    "rules": partial(load_rules, inspect=check_field),
    "recogniser": Recogniser.load,
}


def crowd(given: Mapping[str, str]) -> list[dict[str, str]]:
    """The arguments of face.launch.py for each of a crowd's characters."""
    files: dict[str, str] = {}
    for entry in filter(None, map(str.strip, given["characters"].split(","))):
        named, _, file = entry.rpartition("=")
        name = token(named or re.sub(r"\W", "_", Path(file).stem))
        if name in files:
            raise InputError(f"two characters are called {name}; name one, as in other={file}")
        files[name] = file
    if not files:
        raise InputError("characters is empty; give some, as in characters:=cheerful,grumpy")
    if given["memory"] and not os.path.isdir(expanded(given["memory"])):  # noqa: PTH112 - never raises
        raise FileError(given["memory"], "is not a folder; make it, for the characters' memories")
    shared = {name: default for name, (default, _) in ARGUMENTS.items()} | {
        name: given[name] for name in CROWD_ARGUMENTS
    }
    members = []
    for name, file in files.items():
        memory = given["memory"] and str(Path(given["memory"], f"{name}.db"))
        members.append(
            shared
            | {
                "namespace": f"/{name}",
                "character": file,
                "peers": ",".join(files),
                "memory": memory,
            }
        )
    return members


class Settings:
    """What the launch arguments ask for."""

    def __init__(self, given: Mapping[str, str]) -> None:
        self._given = given
        name = given["namespace"].rstrip("/")
        self.namespace = topic_name(name) if name else "/"
        avatars, tracker = self._avatars(), self._tracker()
        voice = self._voice()
        optional = {"voice": voice["voice"] != "false", "avatar": avatars, "tracker": tracker}
        nodes = (*NODES, *(node for node, parameters in optional.items() if parameters))
        self.executables: tuple[str, ...] = ("composed",) if flag(given, "composed") else nodes
        self.respawn, web = flag(given, "respawn"), self._web()
        self.executables += ("web",) if web else ()  # in its own process, so viewers delay no frame
        seed = int(number(given, "seed", int, -1, LARGEST_SEED))
        self.parameters: dict[str, str | float | bool] = {
            "seed": settle_seed(None if seed < 0 else seed),  # one for all, to be given next time
            "rate": number(given, "rate", float, *RATES),
            "use_sim_time": flag(given, "use_sim_time"),
            **voice,
            **web,
            **avatars,
            **tracker,
            **self._robot(),
        }
        if given["memory"]:
            self.parameters["memory"] = str(expanded(given["memory"]).absolute())
        if peers := namespaces(given["peers"]):
            self.parameters["peers"] = ",".join(peers)
        for name, read in _READERS.items():
            if given[name]:
                find = locate_character if name == "character" else expanded
                path = find(given[name]).absolute()
                read(path)
                self.parameters[name] = str(path)

    def _voice(self) -> dict[str, str | float]:
        """The parameters of the voice node, and the animator's frame."""
        given, name = self._given, self._given["voice"]
        switch = BOOLEANS.get(fold(name))
        if switch is not None:
            name = str(switch).lower()
        elif name and expanded(name).exists():
            name = str(expanded(name).absolute())
        texts = ("language", "speaker", "sound_device", "frame")
        return {
            "voice": name or "true",
            "sound_offset": number(given, "sound_offset", float, -LONGEST_OFFSET, LONGEST_OFFSET),
            **{key: given[key] for key in texts if given[key]},
        }

    def _web(self) -> dict[str, str | float]:
        """The parameters of the web node; none if it is not asked for."""
        given = self._given
        if not flag(given, "web"):
            return {}
        return {
            "web_host": given["web_host"] or HOST,
            "web_port": number(given, "web_port", int, 0, 65535),
            **({"web_names": given["web_names"]} if given["web_names"] else {}),
            **({"head": str(checked_head(given["head"]))} if given["head"] else {}),
            **({"looks": str(expanded(given["looks"]).absolute())} if given["looks"] else {}),
        }

    def _avatars(self) -> dict[str, str]:
        """The parameters of the avatar node; none if it is not asked for."""
        parameters = {
            name: str(address)
            for name, port in (("live_link", live_link.PORT), ("vmc", vmc.PORT))
            if (address := parse_address(name, self._given[name], port))
        }
        if "vmc" in parameters:
            parameters["vmc_names"] = self._given["vmc_names"]
            vmc.VmcEncoder(parameters["vmc_names"])  # refuses wrong names, or a missing library
        return parameters

    def _tracker(self) -> dict[str, str | float]:
        """The parameters of the tracker node; none without a camera."""
        given = self._given
        if not given["camera"]:
            return {}
        numbers = {
            name: number(given, name, float, low, high, f" {unit}")
            for name, (low, high, unit, _) in NUMBERS.items()
        }
        camera = Camera(fold(given["mount"]), parse_position(given["camera_position"]), **numbers)
        parameters: dict[str, str | float] = {
            "camera": topic_name(given["camera"]),
            "mount": camera.mount,
            "camera_position": ",".join(map(str, camera.position)),
            "most_faces": number(given, "most_faces", int, *FACE_COUNTS),
            **numbers,
        }
        if given["model"]:
            read_model(given["model"])
            parameters["model"] = str(expanded(given["model"]).absolute())
        return parameters

    def _robot(self) -> dict[str, str]:
        """The servo file and the URDF, which are checked against each other."""
        parameters = {}
        if servos := self._given["servos"]:
            parameters["servos"] = str(locate(servos, "robots").absolute())
        if urdf := self._given["urdf"]:
            is_topic = urdf.strip("/") == DESCRIPTION
            parameters["urdf"] = urdf if is_topic else str(expanded(urdf).absolute())
        if parameters:
            load_head(parameters.get("servos"), check_output, parameters.get("urdf"))
        return parameters


def flag(given: Mapping[str, str], name: str) -> bool:
    """An argument that is true or false."""
    value = {**BOOLEANS, "1": True, "0": False}.get(fold(given[name]))
    if value is None:
        raise UnknownNameError(f"value of {name}", given[name], ("true", "false"))
    return value


def number(
    given: Mapping[str, str],
    name: str,
    kind: Callable[[str], float],
    low: float,
    high: float,
    unit: str = "",
) -> float:
    """An argument that is a number within a range."""
    try:
        if low <= (value := kind(given[name])) <= high:
            return value
    except ValueError:
        pass
    raise InputError(f"{name} must be a number from {low:g} to {high:g}{unit}, not {given[name]!r}")
