"""Ctrl-C and SIGTERM as a flag, in place of an exception at any point."""

from __future__ import annotations

import signal
import time

_GLANCE = 0.02  # seconds between looks at the flag


class Stop:
    """Whether a signal has come.

    It is no `threading.Event`: a handler runs between any two steps of the main thread, also
    inside another handler, and would wait for ever for a lock that was held there.
    """

    def __init__(self) -> None:
        self._asked = False

    def set(self, *_: object) -> None:
        """Ask to stop. It serves as a signal's handler."""
        self._asked = True

    def is_set(self) -> bool:
        """Whether to stop."""
        return self._asked

    def wait(self, seconds: float) -> bool:
        """Sleep that long, or until it is set. Returns whether it is."""
        end = time.monotonic() + seconds
        while not self._asked and (left := end - time.monotonic()) > 0:
            time.sleep(min(left, _GLANCE))
        return self._asked


def stop_on_signal() -> Stop:
    """A flag that Ctrl-C or SIGTERM sets."""
    stop = Stop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop.set)
    return stop
