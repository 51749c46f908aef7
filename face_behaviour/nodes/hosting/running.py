"""Starting and stopping rclpy."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.logging import get_logging_directory
from rclpy.signals import SignalHandlerOptions


@contextmanager
def running(arguments: list[str] | None = None) -> Iterator[SingleThreadedExecutor]:
    """An executor, whose nodes are destroyed at the end. Signals are left to the caller.

    It has one thread: rclpy's multi-threaded executor stalls timers and burns CPU. A command
    gives no `arguments`, as a list, so that its own are not read as ROS's.
    """
    given = sys.argv if arguments is None else arguments
    rclpy.init(args=[*given, *_log_arguments()], signal_handler_options=SignalHandlerOptions.NO)
    executor = SingleThreadedExecutor()
    try:
        yield executor
    finally:
        nodes = executor.get_nodes()
        executor.shutdown()
        for node in nodes:
            node.destroy_node()
        rclpy.try_shutdown()


def wind_down(executor: SingleThreadedExecutor) -> None:
    """Let the package's nodes finish what they must, such as bringing a head to rest."""
    nodes = executor.get_nodes()
    for node in nodes:
        node.wind_down()
    while not all(node.wound_down for node in nodes):
        executor.spin_once(timeout_sec=0.02)


def _log_arguments() -> list[str]:
    """Do without a log file where none can be made, as rclpy would not start."""
    folder = Path(get_logging_directory())
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
            trial.write(b"\n")
    except OSError as error:
        problem = f"{folder}: cannot be written: {error.strerror}"
        print(f"warning: {problem}; no log file is kept, so set ROS_LOG_DIR", file=sys.stderr)
        return ["--ros-args", "--disable-external-lib-logs"]
    return []
