"""How a launch checks the parameters that name something, such as a file or an address.

Each check returns the text for the node, in which a path is absolute. It reads a file, so that a
mistake in it is found before any node starts.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from face_behaviour.avatars import live_link, vmc
from face_behaviour.avatars.udp import parse_address
from face_behaviour.core.names import fold, require
from face_behaviour.core.ros_names import topic_name
from face_behaviour.files.shipped import locate
from face_behaviour.files.text import expanded
from face_behaviour.files.yaml_tree import BOOLEANS
from face_behaviour.graph.model import MotionGraph
from face_behaviour.mind.character_file import load_mind_map, locate_character
from face_behaviour.nodes.hosting.message_types import check_field
from face_behaviour.nodes.parameters import skills_namespace
from face_behaviour.perception.recognition import Recogniser
from face_behaviour.perception.rules_file import load_rules
from face_behaviour.runtime.plugins import Kind, find_plugins
from face_behaviour.servos.head import DESCRIPTION
from face_behaviour.tracking.aim import MOUNTS, parse_position
from face_behaviour.tracking.detector import read_model
from face_behaviour.web.site import checked_head


def _absolute(path: str) -> str:
    return str(expanded(path).absolute())


def _file(read: Callable[[Path], object], name: str, find: Callable[[str], Path] = expanded) -> str:
    read(path := find(name).absolute())
    return str(path)


def _voice(name: str) -> str:
    if (switch := BOOLEANS.get(fold(name))) is not None:
        return str(switch).lower()
    return _absolute(name) if expanded(name).exists() else name


def _camera(topic: str) -> str:
    """A command line cannot give an empty value, so `none` switches off the camera of a file."""
    return "" if fold(topic) == "none" or BOOLEANS.get(fold(topic)) is False else topic_name(topic)


def _address(name: str, port: int, text: str) -> str:
    return str(parse_address(name, text, port) or "")


def _plugins(kind: Kind, names: str) -> str:
    return ",".join(point.name for point in find_plugins(kind, names))


def _vmc_names(naming: str) -> str:
    vmc.VmcEncoder(naming)  # refuses wrong names, or a missing library
    return naming


CHECKS: dict[str, Callable[[str], str]] = {
    "character": partial(_file, load_mind_map, find=locate_character),
    "graph": partial(_file, MotionGraph.load),
    "rules": partial(_file, partial(load_rules, inspect=check_field)),
    "recogniser": partial(_file, Recogniser.load),
    "model": partial(_file, read_model),
    "layers": partial(_plugins, "layer"),
    "appraiser": partial(_plugins, "appraiser"),
    "outputs": partial(_plugins, "output"),
    "memory": _absolute,
    "looks": _absolute,
    "head": lambda name: str(checked_head(name)),
    "servos": lambda name: str(locate(name, "robots").absolute()),
    "urdf": lambda name: name if name.strip("/") == DESCRIPTION else _absolute(name),
    "skills": lambda text: skills_namespace(text) or "false",
    "voice": _voice,
    "live_link": partial(_address, "live_link", live_link.PORT),
    "vmc": partial(_address, "vmc", vmc.PORT),
    "vmc_names": _vmc_names,
    "camera": _camera,
    "mount": lambda name: require("mount", name, MOUNTS),
    "camera_position": lambda text: ",".join(map(str, parse_position(text))),
}
