"""Starting and stopping rclpy."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions


@contextmanager
def running() -> Iterator[SingleThreadedExecutor]:
    """An executor, whose nodes are destroyed at the end. Signals are left to the caller.

    It has one thread: rclpy's multi-threaded executor stalls timers and burns CPU.
    """
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    executor = SingleThreadedExecutor()
    try:
        yield executor
    finally:
        nodes = executor.get_nodes()
        executor.shutdown()
        for node in nodes:
            node.destroy_node()
        rclpy.try_shutdown()
