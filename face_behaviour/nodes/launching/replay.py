"""The arguments of replay.launch.py, checked before any process starts."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from face_behaviour.bags.reader import Bag
from face_behaviour.core.errors import FileError, InputError
from face_behaviour.core.names import require
from face_behaviour.files.shipped import BUILT_IN, built_in
from face_behaviour.files.text import expanded
from face_behaviour.nodes.launching.scope import LaunchScope
from face_behaviour.nodes.launching.settings import Settings
from face_behaviour.nodes.parameters import ARGUMENTS, Parameter
from face_behaviour.studies.replay.inputs import Inputs, time_span
from face_behaviour.studies.replay.recorded import RecordedRun
from face_behaviour.studies.replay.setup import Overrides, ReplaySetup

# Each file that a bag tells of, and a node that reads it.
_FILES = {
    "character": "mind",
    "rules": "perception",
    "recogniser": "perception",
    "graph": "animator",
}
_PERCEPTION_FILES = {"rules", "recogniser"}
# Runs the command after it so that only the owner can read the files that it makes.
_PRIVATELY = ("sh", "-c", 'umask 077 && exec "$@"', "sh")

_ROWS = (
    Parameter("bag", "", "The bag whose inputs are played."),
    Parameter("output", "", "A new folder to record the character's topics in. Empty: none."),
    Parameter("from", "", "raw or stimuli. Empty: the stimuli that were perceived, if any."),
    Parameter("speed", "", "Times real time.", 1.0, (0.01, 100)),
    Parameter("loop", "", "Start again at the end.", False),
    Parameter("plugins", "", "Use the layers and the appraiser that the run had.", True),
    *(Parameter(n, "", f"Another {n}. Empty: the bag's.") for n in (*_FILES, "seed", "namespace")),
    *(ARGUMENTS[name] for name in ("params_file", "servos", "urdf", "rate", "composed")),
)
REPLAY_ARGUMENTS = {row.name: row for row in _ROWS}


class ReplaySettings:
    """What the arguments and the bag ask for. The files that this takes go into `folder`.

    Args:
        given: The arguments that were given.
        scope: Its parameter files win over the bag. A pushed namespace has no effect, since the
            bag's topics are absolute, and a character's random draws depend on its namespace.

    Attributes:
        face: The character's nodes.
        play: The command that plays the inputs, and exits when the last reaction is over.
        record: The command that records the outputs, if any.
    """

    def __init__(self, given: Mapping[str, str], scope: LaunchScope, folder: Path) -> None:
        own = {name: row.parse(given.get(name, "")) for name, row in REPLAY_ARGUMENTS.items()}
        if not own["bag"]:
            raise InputError("bag is empty; give one, as in bag:=study_03")
        output = expanded(own["output"]).absolute() if own["output"] else None
        if output and output.exists():
            raise FileError(output, "exists already; name a new folder")
        with Bag(own["bag"]) as bag:
            span = time_span(bag)
            recorded = RecordedRun.read(bag, own["namespace"] or None, span)
            arguments = {name: text for name, text in given.items() if text} | _fixed(recorded)
            for name in ("graph", "recogniser"):
                if arguments.get(name) == BUILT_IN:
                    arguments[name] = str(built_in(name))
            asked = Settings(arguments, scope).parameters
            files: dict[str, Any] = {
                name: Path(path) for name, node in _FILES.items() if (path := asked[node][name])
            }
            source: Any = own["from"] and require("value of from", own["from"], ("raw", "stimuli"))
            source = source or ("raw" if files.keys() & _PERCEPTION_FILES else None)
            inputs = Inputs(bag, recorded, files.get("rules"), source, span)
        setup = ReplaySetup(
            recorded, Overrides(**files, plugins=own["plugins"]), inputs.source == "raw"
        )
        if "character" not in files:  # running nodes are not told to load the next one
            setup.require_unchanged("mind", "character", "character:=")
        self.face = Settings(arguments, scope, _recorded_arguments(setup, folder))
        scope.check_unused([recorded.namespace])

        self.play = [sys.executable, "-m", "face_behaviour", "replay", str(bag.path.absolute())]
        self.play += ["--live", "--from", inputs.source, "--namespace", recorded.namespace]
        self.play += ["--rate", str(own["speed"]), *["--loop"] * own["loop"]]
        if "rules" in files:
            self.play += ["--rules", str(files["rules"])]
        topics = f"^{re.escape(recorded.namespace.rstrip('/'))}/"
        recording = ["--output", str(output), "--regex", topics, "--use-sim-time"]
        self.record = [*_PRIVATELY, "ros2", "bag", "record", *recording] if output else None


def _fixed(recorded: RecordedRun) -> dict[str, str]:
    """What no parameter file can change.

    The robot's own file must not feed its camera or its skills' goals to a replay, nor let a
    replay write its memory.
    """
    return {
        "namespace": recorded.namespace,
        "peers": ",".join(recorded.peers),
        "frame": recorded.frame,
        "use_sim_time": "true",
        "camera": "",
        "skills": "false",
        "memory": "",
    }


def _recorded_arguments(setup: ReplaySetup, folder: Path) -> dict[str, str]:
    """The bag's seed, plug-ins and files. A file whose text it has is written into `folder`."""
    arguments = {"seed": str(setup.seeds[0])}
    arguments |= {"layers": setup.plugins["layer"], "appraiser": setup.plugins["appraiser"]}
    for name, file in setup.files.items():
        arguments[name] = file.path
        if file.text is not None:
            arguments[name] = str(folder / f"{name}.yaml")
            Path(arguments[name]).write_text(file.text, encoding="utf-8")
    return arguments
