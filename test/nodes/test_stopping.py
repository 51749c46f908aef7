"""Signals that come at the worst moments."""

import subprocess
import sys

import pytest

from face_behaviour.nodes.hosting.stopping import Stop

# A signal before each line that runs, in the handler of the first signal or in the waiting.
PESTERED = """
import signal, sys
from face_behaviour.nodes.hosting.stopping import stop_on_signal

def pester(*_):
    signal.raise_signal(signal.SIGINT)
    return pester

stop = stop_on_signal()
sys.settrace(pester)
{}
sys.settrace(None)
print(stop.is_set())
"""


@pytest.mark.parametrize("doing", ["stop.set()", "stop.wait(60)"])
def test_a_signal_at_any_line_stops_and_never_hangs(doing):
    command = [sys.executable, "-c", PESTERED.format(doing)]
    assert subprocess.check_output(command, timeout=30, text=True) == "True\n"


def test_waiting_says_whether_to_stop():
    stop = Stop()
    assert not stop.wait(0.01)
    stop.set()
    assert stop.wait(3600)
