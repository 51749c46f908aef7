"""The server: its pages, and a WebSocket to each."""

from __future__ import annotations

import asyncio
import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from aiohttp import WSMsgType, web

from face_behaviour.avatars.drawing import describe, load_looks
from face_behaviour.core.errors import FaceBehaviourError, InputError
from face_behaviour.face import arkit
from face_behaviour.face.frame import ANGLES
from face_behaviour.web import events
from face_behaviour.web.backend import Backend
from face_behaviour.web.commands import parse_command
from face_behaviour.web.editor.routes import add_routes
from face_behaviour.web.guard import Guard, Handler
from face_behaviour.web.hub import Viewer
from face_behaviour.web.site import Site

LARGEST_REQUEST = 4 * 2**20  # bytes
LARGEST_MESSAGE = 2**15  # bytes
MOST_VIEWERS = 100

_STATIC = Path(__file__).with_name("static")
_PAGES = {"/": "console.html", "/face": "face.html", "/editor": "editor.html"}
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
_HEAD = "/head.glb"
_HEARTBEAT = 10.0  # seconds
_CLOSING = 3.0  # seconds for the connections to end, when the server stops
_COMMAND_PAUSE = 0.005  # seconds after each, so that no page can crowd out the frames


def make_app(backend: Backend, site: Site, guard: Guard) -> web.Application:
    """Each file has a route of its own, so no path in a request ever names one."""
    looks = load_looks(site.looks)

    @web.middleware
    async def guarded(request: web.Request, handler: Handler) -> web.StreamResponse:
        guard.check(request)
        try:
            return await handler(request)
        except FaceBehaviourError as error:
            return web.json_response({"error": str(error)}, status=400)

    async def talk(request: web.Request) -> web.StreamResponse:
        return await _talk(request, backend)

    async def drawing(request: web.Request) -> web.StreamResponse:
        chosen = replace(looks, style=request.query.get("style") or looks.style)
        # Resolving takes longer than a frame lasts.
        return web.json_response(await asyncio.to_thread(describe, chosen, backend.graph.space.rig))

    async def cut_off(_: web.Application) -> None:
        for viewer in list(backend.hub.viewers):
            viewer.cut_off()

    app = web.Application(middlewares=[guarded], client_max_size=LARGEST_REQUEST)
    app.on_response_prepare.append(guard.finish)
    app.on_shutdown.append(cut_off)
    files = {
        f"/static/{f.relative_to(_STATIC).as_posix()}": f for f in _STATIC.rglob("*") if f.is_file()
    }
    files |= {route: _STATIC / name for route, name in _PAGES.items()}
    for route, file in (files | ({_HEAD: site.head} if site.head else {})).items():
        app.router.add_get(route, _file(file))
    app.router.add_get("/ws", talk)
    app.router.add_get("/api/looks", drawing)
    add_routes(app, backend, site.character)
    about = {"names": arkit.NAMES, "angles": ANGLES, "layout": backend.graph.space.rig.layout.name}
    backend.hub.send({"type": "hello", **about, "rate": backend.rate, "head": site.head and _HEAD})
    return app


async def serve(backend: Backend, site: Site, ready: Callable[[str], None]) -> None:
    """Serve for as long as the backend runs. `ready` is told the link to open."""
    guard = Guard(site.host, site.token, site.names)
    runner = web.AppRunner(make_app(backend, site, guard), access_log=None)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, site.host, site.port).start()
        except OSError as error:
            why = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
            raise InputError(
                f"cannot listen on {site.host}, port {site.port}: {why}; choose another"
            ) from None
        ready(guard.link(runner.addresses[0][1]))
        await backend.run()
    finally:
        with suppress(asyncio.TimeoutError):  # aiohttp would wait a minute for a stuck connection
            await asyncio.wait_for(runner.cleanup(), _CLOSING)


def _file(path: Path) -> Handler:
    kind = _TYPES.get(path.suffix) if path.is_relative_to(_STATIC) else "application/octet-stream"

    async def send(_: web.Request) -> web.StreamResponse:
        return web.FileResponse(path, headers={"Content-Type": kind or "text/plain"})

    return send


async def _talk(request: web.Request, backend: Backend) -> web.StreamResponse:
    if len(backend.hub.viewers) >= MOST_VIEWERS:
        raise web.HTTPServiceUnavailable(text=f"There are {MOST_VIEWERS} viewers already.")
    socket = web.WebSocketResponse(
        heartbeat=_HEARTBEAT, compress=False, max_msg_size=LARGEST_MESSAGE
    )
    await socket.prepare(request)
    transport = request.transport
    viewer = Viewer(lambda: transport.abort() if transport else None)
    backend.hub.join(viewer)
    sending = asyncio.create_task(_send(viewer, socket))
    try:
        async for message in socket:
            if message.type is WSMsgType.TEXT:
                _obey(message.data, viewer, backend)
            await asyncio.sleep(_COMMAND_PAUSE)
    finally:
        backend.hub.viewers.discard(viewer)
        sending.cancel()
        await socket.close()  # or aiohttp 3.8 would still ping a page that has vanished
    return socket


async def _send(viewer: Viewer, socket: web.WebSocketResponse) -> None:
    with suppress(ConnectionError):
        while True:
            packet = await viewer.get()
            await (
                socket.send_str(packet) if isinstance(packet, str) else socket.send_bytes(packet)
            )


def _obey(text: str, viewer: Viewer, backend: Backend) -> None:
    try:
        command = parse_command(text)
        if command.topic == "listen":
            viewer.listens = True
        else:
            backend.check(command)
            backend.obey(command)
    except FaceBehaviourError as error:
        viewer.put(json.dumps(events.notice(str(error))))
