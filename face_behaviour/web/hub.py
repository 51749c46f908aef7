"""Sending to every viewer, without waiting for any."""

from __future__ import annotations

import asyncio
import json
from collections import deque
from collections.abc import Callable
from typing import Any

BACKLOG = 600  # messages, or some 8 s, by which a viewer may fall behind before it is cut off
# The latest of each of these is given to a newcomer.
_LASTING = ("hello", "character", "limits", "mood", "state", "context", "reaction")

Packet = str | bytes


class Viewer:
    """One connection's queue.

    Attributes:
        listens: It has asked for sound.
    """

    def __init__(self, cut_off: Callable[[], None]) -> None:
        self.listens = False
        self.cut_off = cut_off
        self._waiting: deque[Packet] = deque()
        self._some = asyncio.Event()

    def put(self, packet: Packet) -> None:
        """Queue a message. A page that is cut off connects again, and starts afresh."""
        if len(self._waiting) >= BACKLOG:
            self._waiting.clear()
            self.cut_off()
        self._waiting.append(packet)
        self._some.set()

    async def get(self) -> Packet:
        """The next message."""
        while not self._waiting:
            self._some.clear()
            await self._some.wait()
        return self._waiting.popleft()


class Hub:
    """Is used only on the server's event loop. Each message is encoded once."""

    def __init__(self) -> None:
        self.viewers: set[Viewer] = set()
        self._last: dict[str, str] = {}

    def join(self, viewer: Viewer) -> None:
        """Add a viewer, and tell it how things stand."""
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
