"""The launch arguments, checked before any process starts, so that a mistake is one line."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from face_behaviour.core.errors import FaceBehaviourError, FileError, InputError
from face_behaviour.core.ros_names import token
from face_behaviour.files.text import expanded
from face_behaviour.nodes.joints.messages import check_output
from face_behaviour.nodes.launching.checks import CHECKS
from face_behaviour.nodes.launching.params_file import PARAMETERS_KEY, Override
from face_behaviour.nodes.launching.scope import RCLPY_PARAMETERS, LaunchScope, full_name
from face_behaviour.nodes.main import NODES
from face_behaviour.nodes.parameters import ARGUMENTS, DRAWN_SEED, Parameter, parameters_of
from face_behaviour.servos import load_head

_FOR_ALL = "params_file graph servos urdf rules appraiser layers live_link seed rate use_sim_time"
_CROWD_ROWS = (
    Parameter(
        "characters",
        "",
        "Files or shipped names, with commas between; each may be NAME=FILE.",
        "cheerful,grumpy,shy",
    ),
    Parameter("memory", "", "A folder for a memory file of each character. Empty: none."),
    *(ARGUMENTS[name] for name in _FOR_ALL.split()),
    ARGUMENTS["respawn"],
    replace(ARGUMENTS["composed"], default=True),
)
CROWD_ARGUMENTS = {row.name: row for row in _CROWD_ROWS}

_SETTABLE = {name: Parameter(name, "", "", False) for name in RCLPY_PARAMETERS} | ARGUMENTS
# A character's nodes must agree on these, so a node that a file gives none takes another's.
_SHARED = ("character", "graph", "seed")
_NO_SEED = "-1"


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
        self._defaults = {name: row.default_text for name, row in ARGUMENTS.items()}
        self._defaults.update(defaults or {})
        self._check = cache(self._parse)  # several nodes read one file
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
        self.parameters: dict[str, dict[str, Any]] = {
            "voice": {"voice": "false"},
            "avatar": {"live_link": "", "vmc": ""},
            "tracker": {"camera": ""},
            **{node: self._parameters(node) for node in nodes + web},
        }
        servos, urdf = (self.parameters["servos"][name] for name in ("servos", "urdf"))
        if servos or urdf:  # they are checked against each other
            load_head(servos or None, check_output, urdf or None)

    def params_file_text(self) -> str:
        """The parameter file for every process. In JSON, no text can be read as another type."""
        sections = {
            full_name(self.namespace, node): {PARAMETERS_KEY: parameters}
            for node, parameters in self.parameters.items()
        }
        return json.dumps(sections, indent=2, ensure_ascii=False)

    def _parameters(self, node: str) -> dict[str, Any]:
        known = {*self._defaults, *self._scope.overrides(self.namespace, node)}
        names = [name for name in (*parameters_of(node), *RCLPY_PARAMETERS) if name in known]
        if node == "avatar" and not self._value(node, "vmc"):
            names.remove("vmc_names")  # its check needs a library that Live Link does not
        parameters = {name: self._value(node, name) for name in names}
        if parameters.get("seed") == int(_NO_SEED):
            parameters["seed"] = DRAWN_SEED
        return parameters

    def _value(self, node: str, name: str) -> Any:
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

    def _parse(self, name: str, text: str) -> Any:
        if name == "peers":
            peers = filter(None, map(str.strip, text.split(",")))
            return ",".join(map(self._scope.resolve, peers))
        # An empty text, as `ros2 param dump` writes one, stands for the default.
        value = _SETTABLE[name].parse(text or self._defaults.get(name, ""))
        return CHECKS[name](value) if value and name in CHECKS else value


def _text(name: str, value: str | list[object]) -> str:
    """A file's value as an argument would give it."""
    if isinstance(value, str):
        return value
    if not _SETTABLE[name].is_list:
        raise InputError(f"{name} must be one value, not a list")
    return ",".join(map(str, value))


def face(given: Mapping[str, str], scope: LaunchScope) -> list[Settings]:
    """The one character that the arguments of face.launch.py ask for."""
    settings = Settings(given, scope)
    scope.check_unused([settings.namespace])
    return [settings]


def crowd(given: Mapping[str, str], scope: LaunchScope) -> list[Settings]:
    """The characters that the arguments of crowd.launch.py ask for."""
    files = _character_files(given.get("characters", CROWD_ARGUMENTS["characters"].default_text))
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
        composed = CROWD_ARGUMENTS["composed"].default_text
        defaults = {"character": file, "peers": ",".join(files), "composed": composed}
        defaults["skills"] = "skill"  # under its own namespace, as an action can have one server
        members.append(Settings(own, scope, defaults))
    memories = [member.parameters["mind"]["memory"] for member in members]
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
