"""The arguments of replay.launch.py, checked before any process starts."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from face_behaviour.bags.reader import Bag
from face_behaviour.errors import FileError, InputError
from face_behaviour.files.text import expanded
from face_behaviour.names import require
from face_behaviour.nodes.launching import ARGUMENTS, flag, number
from face_behaviour.replay.cast import Cast, Choices
from face_behaviour.replay.excerpt import write_excerpt
from face_behaviour.replay.inputs import Inputs, Source, time_span
from face_behaviour.replay.recorded import Recorded

_FILES = ("character", "rules", "recogniser", "graph")
_CLOCK_RATE = 250  # Hz, well above the frame rate
_DISCOVERY = 5  # seconds for the nodes to start and find the player

REPLAY_ARGUMENTS = {
    "bag": ("", "The bag whose inputs are played."),
    "output": ("", "A new folder to record the character's topics in. Empty: none."),
    "from": ("", "raw or stimuli. Empty: the stimuli that were perceived, if any."),
    "speed": ("1", "Times real time."),
    "loop": ("false", "Start again at the end."),
    **{name: ("", f"Another {name}. Empty: the bag's.") for name in (*_FILES, "seed", "namespace")},
    **{name: ARGUMENTS[name] for name in ("servos", "urdf", "rate", "composed")},
}


class ReplaySettings:
    """What the arguments and the bag ask for. The files that this takes go into `folder`.

    Attributes:
        face: The arguments of face.launch.py.
        play: The command that plays the inputs.
        record: The one that records the outputs, if any.
    """

    def __init__(self, given: Mapping[str, str], folder: Path) -> None:
        if not given["bag"]:
            raise InputError("bag is empty; give one, as in bag:=study_03")
        output = expanded(given["output"]).absolute() if given["output"] else None
        if output and output.exists():
            raise FileError(output, "exists already; name a new folder")
        speed, loop = number(given, "speed", float, 0.01, 100), flag(given, "loop")
        seed = int(number(given, "seed", int, 0, 2**63 - 1)) if given["seed"] else None
        files: dict[str, Any] = {name: Path(given[name]) for name in _FILES if given[name]}
        wanted = given["from"] or ("raw" if files.keys() & {"rules", "recogniser"} else "")
        sources: dict[str, Source] = {"raw": "raw", "stimuli": "stimuli"}
        source = sources[require("value of from", wanted, sources)] if wanted else None
        with Bag(given["bag"]) as bag:
            recorded = Recorded.read(bag, given["namespace"] or None, bag.start)
            cast = Cast(recorded, replace(Choices(seed=seed), **files))
            inputs = Inputs(bag, recorded, cast.rule_set(), source, time_span(bag))
            write_excerpt(inputs, folder / "inputs")
        self.face = {name: given.get(name, default) for name, (default, _) in ARGUMENTS.items()}
        for name, file in cast.files.items():
            self.face[name] = file.path
            if file.text is not None:
                self.face[name] = str(folder / f"{name}.yaml")
                Path(self.face[name]).write_text(file.text, encoding="utf-8")
        self.face |= {
            "seed": str(cast.seeds[0]),
            "namespace": recorded.namespace,
            "peers": ",".join(recorded.peers),
            "frame": recorded.frame,
            "use_sim_time": "true",
        }
        self.play = ["ros2", "bag", "play", str(folder / "inputs"), "--clock", str(_CLOCK_RATE)]
        self.play += ["--rate", str(speed), "--delay", str(_DISCOVERY), *["--loop"] * loop]
        own = f"^{re.escape(recorded.namespace.rstrip('/'))}/"
        recording = ["--output", str(output), "--regex", own, "--use-sim-time"]
        self.record = ["ros2", "bag", "record", *recording] if output else None
