"""Twenty viewers, one of them stalled, on the real nodes: python benchmarks/web.py."""

from __future__ import annotations

import asyncio
import os
import socket
import struct
import threading
from pathlib import Path

import aiohttp
import harness
import rclpy
from ament_index_python import get_package_prefix
from sensor_msgs.msg import JointState

from face_behaviour.messages import to_seconds
from face_behaviour.nodes import qos
from face_behaviour.nodes.loopback import LAST_DOMAIN, loopback

VIEWERS, SECONDS = 20, 120
_HANDSHAKE = (
    b"GET /ws HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


async def view(session: aiohttp.ClientSession, port: int, seen: set[float]) -> None:
    """Note the time of every frame."""
    async with session.ws_connect(f"http://127.0.0.1:{port}/ws") as connection:
        async for message in connection:
            if message.type is aiohttp.WSMsgType.BINARY:
                seen.add(struct.unpack_from("<d", message.data)[0])


async def measure(port: int, pid: int, stamps: list[float]) -> None:
    """First with no viewer, which is the baseline."""

    async def frames(seconds: float) -> list[float]:
        first = len(stamps)
        await asyncio.sleep(seconds)
        return stamps[first:]

    await asyncio.sleep(10)
    alone = len(await frames(20)) / 20
    harness.row("the animator, with no viewer", f"{alone:.2f} Hz")
    async with aiohttp.ClientSession() as session:
        seen: list[set[float]] = [set() for _ in range(VIEWERS - 1)]
        viewing = [asyncio.create_task(view(session, port, own)) for own in seen]
        with socket.create_connection(("127.0.0.1", port)) as stalled:
            stalled.sendall(_HANDSHAKE)
            await asyncio.sleep(3)
            made, sizes = [], [harness.megabytes(pid)]
            for _ in range(4):
                made += await frames(SECONDS / 4)
                sizes.append(harness.megabytes(pid))
            await asyncio.sleep(1)
        for task in viewing:
            task.cancel()
    rate, missed = len(made) / SECONDS, max(len(set(made) - own) for own in seen)
    harness.row(
        f"with {VIEWERS} viewers", f"{rate:.2f} Hz", "within 0.5%", abs(rate / alone - 1) < 0.005
    )
    harness.row("most frames missed by a viewer", f"{missed} of {len(made)}", "none", not missed)
    figure = ", ".join(f"{size:.1f}" for size in sizes)
    harness.row("the server's MB, at each quarter", figure, "within 2", max(sizes) - sizes[0] < 2)


def main() -> None:
    """Print the figures."""
    os.environ.update(loopback(1 + os.getpid() % LAST_DOMAIN))
    harness.machine()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    folder = Path(get_package_prefix("face_behaviour"), "lib", "face_behaviour")
    web = [str(folder / "web"), "--ros-args", "-p", f"web_port:={port}"]
    rclpy.init(args=[])
    node, stamps = rclpy.create_node("benchmark", namespace="/face"), []
    node.create_subscription(
        JointState, "head", lambda m: stamps.append(to_seconds(m.header.stamp)), qos.EVENTS
    )
    threading.Thread(target=rclpy.spin, args=(node,), daemon=True).start()
    with harness.processes([[str(folder / "composed")], web]) as (_, server):
        asyncio.run(measure(port, server.pid, stamps))


if __name__ == "__main__":
    main()
