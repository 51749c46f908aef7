"""Twenty viewers, one of them stalled, on the real nodes."""

from __future__ import annotations

import asyncio
import socket
import struct
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import harness
from probe import Probe, command, probing

VIEWERS, SECONDS = 20, 120
_SETTLING, _BASELINE = 10, 20  # seconds
_STALL = 15  # seconds; by then the server has dropped a stalled viewer, so another takes its place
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


@contextmanager
def stalled(port: int) -> Iterator[None]:
    """A viewer that reads nothing after its welcome, and has little room for it to pile up in."""
    with socket.socket() as connection:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        connection.connect(("127.0.0.1", port))
        connection.sendall(_HANDSHAKE)
        if b" 101 " not in connection.recv(16):
            raise SystemExit("the server refused the stalled viewer")
        yield


async def measure(probe: Probe, port: int, pid: int) -> None:
    """First with no viewer, which is the baseline."""
    stamps = probe.stamps()

    async def frames(seconds: float) -> list[float]:
        first = len(stamps)
        await asyncio.to_thread(probe.spin, seconds)
        return stamps[first:]

    await frames(_SETTLING)
    alone = _rate(await frames(_BASELINE))
    harness.row("the animator, with no viewer", f"{alone:.2f} Hz")
    async with aiohttp.ClientSession() as session:
        seen: list[set[float]] = [set() for _ in range(VIEWERS - 1)]
        viewing = [asyncio.create_task(view(session, port, own)) for own in seen]
        await frames(_SETTLING)
        made, sizes, used = list[float](), [harness.heap_megabytes(pid)], harness.cpu_seconds(pid)
        for _ in range(SECONDS // _STALL):
            with stalled(port):
                made += await frames(_STALL)
                sizes.append(harness.heap_megabytes(pid))
        load = (harness.cpu_seconds(pid) - used) / SECONDS
        await frames(1)
        for task in viewing:
            task.cancel()
    rate, missed = _rate(made), max(len(set(made) - own) for own in seen)
    kept = abs(rate / alone - 1) < 0.005
    harness.row(f"with {VIEWERS} viewers", f"{rate:.2f} Hz", "within 0.5%", kept)
    harness.row("most frames missed by a viewer", f"{missed} of {len(made)}", "none", not missed)
    figure = f"{sizes[0]:.1f} MB, then at most {max(sizes):.1f}"
    harness.row("the server's memory", figure, "within 2 MB", max(sizes) - sizes[0] < 2)
    harness.row("the server's CPU", f"{load:.0%} of a core")


def _rate(stamps: list[float]) -> float:
    return (len(stamps) - 1) / (stamps[-1] - stamps[0])


def main() -> None:
    """Print the figures."""
    harness.machine()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    commands = [command("composed"), command("web", web_port=port)]
    with probing() as probe, harness.processes(commands) as (_, server):
        asyncio.run(measure(probe, port, server.pid))


if __name__ == "__main__":
    main()
