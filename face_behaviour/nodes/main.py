"""The entry point of every node's executable."""

from __future__ import annotations

import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from face_behaviour.core.errors import FaceBehaviourError, InputError
from face_behaviour.nodes.hosting.stopping import Stop, stop_on_signal

NODES = ("perception", "mind", "animator", "servos")
OPTIONAL_NODES = ("voice", "avatar", "tracker")  # these run only if their parameters let them
WRONG_INPUT = 2  # the exit status of a node that was given a wrong file or parameter

_COMPOSED = {"tracker": {"topic": None}}  # alone, it has a topic to watch by default
_LONGEST_WAIT = 0.1  # seconds; Python sees a signal only when the executor's wait returns


class NotAskedForError(InputError):
    """One of `OPTIONAL_NODES` has nothing to do."""


def main(executable: str) -> int:
    """Run one node, or all of them for `composed`, until a signal comes."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # threads only slow down small matrices
    stop = stop_on_signal()
    try:
        _spin(NODES + OPTIONAL_NODES if executable == "composed" else (executable,), stop)
    except FaceBehaviourError as error:
        print(f"error: {error}", file=sys.stderr)
        return WRONG_INPUT
    finally:
        # Under `ros2 launch` Ctrl-C comes twice, the second perhaps while Python is closing.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    return 0


def _spin(names: Sequence[str], stop: Stop) -> None:
    # Imported here, where Ctrl-C is already quiet and the number of BLAS threads is set.
    from face_behaviour.nodes.hosting.running import running, wind_down  # noqa: PLC0415

    with running() as executor:
        for name in names:
            module = import_module(f"face_behaviour.nodes.{name}")
            options = _COMPOSED.get(name, {}) if len(names) > 1 else {}
            try:
                executor.add_node(getattr(module, f"{name.title()}Node")(**options))
            except NotAskedForError:
                if len(names) == 1:
                    raise
        gc.freeze()  # a full collection of all that has been loaded would take several frames
        while not stop.is_set():
            executor.spin_once(timeout_sec=_LONGEST_WAIT)
        wind_down(executor)
