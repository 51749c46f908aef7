"""Starting and stopping rclpy."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions


@contextmanager
def running(arguments: list[str] | None = None) -> Iterator[SingleThreadedExecutor]:
    """An executor, whose nodes are destroyed at the end. Signals are left to the caller.

    It has one thread: rclpy's multi-threaded executor stalls timers and burns CPU. A command
    gives no `arguments`, as a list, so that its own are not read as ROS's.
    """
    rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
    executor = SingleThreadedExecutor()
    try:
        yield executor
    finally:
        nodes = executor.get_nodes()
        executor.shutdown()
        for node in nodes:
            node.destroy_node()
        rclpy.try_shutdown()
