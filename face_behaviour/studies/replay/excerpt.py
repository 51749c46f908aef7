"""A bag of another bag's inputs alone, for a player that cannot tell them by their `origin`."""

from __future__ import annotations

from pathlib import Path

from face_behaviour.bags.types import make
from face_behaviour.bags.writer import BagWriter
from face_behaviour.studies.replay.inputs import Inputs

INPUTS_ENDED = "/face_behaviour_replay/inputs_ended"  # a latched std_msgs/Bool

_BOOL = "std_msgs/msg/Bool"


def write_excerpt(inputs: Inputs, path: Path, speed: float, tail: int) -> None:
    """Write what running nodes are to be sent, at the times of their clock.

    The clock of `ros2 bag play` runs only from a bag's first message to its last. So the excerpt
    has false on `INPUTS_ENDED` at the start of the recording, and true from its end on.

    Args:
        inputs: What to write.
        path: The new bag.
        speed: Times real time, at which it will be played.
        tail: Real seconds for which the clock is to run past the end. Each gets a message, since
            Humble's player sleeps through Ctrl-C until its next one is due.
    """
    topics = set(inputs.for_nodes)
    with BagWriter(path) as bag:

        def write(topic: str, seconds: float, message: object) -> None:
            bag.write(topic, inputs.epoch + round(seconds * 1e9), message)

        bag.add(INPUTS_ENDED, _BOOL, latched=True)
        write(INPUTS_ENDED, 0.0, make(_BOOL, data=False))
        for entry, time, _ in inputs:
            if entry.topic in topics:
                bag.add(entry.topic, entry.message_type, inputs.latched(entry.topic))
                write(entry.topic, time, entry.cdr())
        ended = make(_BOOL, data=True)
        for second in range(tail + 1):
            write(INPUTS_ENDED, inputs.duration + second * speed, ended)
