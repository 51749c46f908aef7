"""Sending to every viewer, without waiting for any."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Callable
from typing import Any

BACKLOG = 600  # messages, or some 8 s, by which a viewer may fall behind before it is cut off
# The latest of each of these is given to a newcomer.
_LASTING = ("hello", "character", "limits", "mood", "state", "context", "reaction")

Packet = str | bytes


class Viewer:
    """One connection's queue.

    Attributes:
        listens: Whether the page has asked for sound.
    """

    def __init__(self, cut_off: Callable[[], None]) -> None:
        self.listens = False
        self.cut_off = cut_off
        self._queue = asyncio.Queue[Packet](BACKLOG)

    def put(self, packet: Packet) -> None:
        """Queue a message, or cut the connection off if it is too far behind. Pages reconnect."""
        try:
            self._queue.put_nowait(packet)
        except asyncio.QueueFull:
            self.cut_off()

    async def get(self) -> Packet:
        """Wait for the next message."""
        return await self._queue.get()


class Hub:
    """Broadcasts messages, each encoded once. Use it only on the server's event loop."""

    def __init__(self) -> None:
        self.viewers: set[Viewer] = set()
        self._last: dict[str, str] = {}

    def join(self, viewer: Viewer) -> None:
        """Add a viewer, and send it the latest message of each lasting kind."""
        self.viewers.add(viewer)
        for kind in _LASTING:
            if kind in self._last:
                viewer.put(self._last[kind])

    def send(self, event: dict[str, Any] | bytes) -> None:
        """Send an event, or a frame."""
        if isinstance(event, bytes):
            packet: Packet = event
            kind = "frame"
        else:
            packet, kind = json.dumps(event), event["type"]
            if kind in _LASTING and not event.get("insight"):
                self._last[kind] = (
                    json.dumps(event | {"past": True}) if kind == "reaction" else packet
                )
        for viewer in self.viewers:
            if kind != "sound" or viewer.listens:
                viewer.put(packet)
