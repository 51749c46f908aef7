"""The process of replay.launch.py that exits when the last reaction is over, to end the launch."""

from __future__ import annotations

import signal
import sys

from face_behaviour.nodes.stopping import stop_on_signal


def main(namespace: str) -> None:
    """Wait for the character in that namespace, or for a signal."""
    stop = stop_on_signal()
    # Imported here, where Ctrl-C is already quiet.
    from face_behaviour.nodes.replay.excerpt_end import wait_for_end  # noqa: PLC0415

    wait_for_end(namespace, stop)
    # Under `ros2 launch` Ctrl-C comes twice, the second perhaps while Python is closing.
    signal.signal(signal.SIGINT, signal.SIG_IGN)


if __name__ == "__main__":
    main(sys.argv[1])
