"""The editor's routes. The page holds the text, so a restart of the server loses no edit."""

from __future__ import annotations

import asyncio
from dataclasses import asdict
from pathlib import Path
from typing import Any

from aiohttp import web

from face_behaviour.core.errors import InputError
from face_behaviour.files.yaml_tree import too_large
from face_behaviour.web.backend import Backend
from face_behaviour.web.editor.edits import BLANK, edited
from face_behaviour.web.editor.outline import SOURCE, Outline
from face_behaviour.web.editor.problems import examine
from face_behaviour.web.editor.storage import ChangedOnDiskError, CharacterFile

ROOT = "/api/character"


def add_routes(app: web.Application, backend: Backend, path: Path | None) -> None:
    """Serve the editor's requests. With no `path`, nothing is read or written."""
    routes = _Routes(backend, CharacterFile(path) if path else None)
    app.router.add_get(ROOT, routes.open)
    app.router.add_get(f"{ROOT}/blank", routes.blank)
    app.router.add_get(f"{ROOT}/running", routes.running)
    app.router.add_post(f"{ROOT}/view", routes.view)
    app.router.add_post(f"{ROOT}/edit", routes.edit)
    app.router.add_post(f"{ROOT}/apply", routes.apply)
    app.router.add_post(f"{ROOT}/save", routes.save)


class _Routes:
    def __init__(self, backend: Backend, file: CharacterFile | None) -> None:
        self._backend, self._file = backend, file

    async def open(self, _: web.Request) -> web.Response:
        text, revision = await asyncio.to_thread(self._file.read) if self._file else (None, "")
        name = self._file.path.name if self._file else None
        text = self._backend.text if text is None else text if text.strip() else BLANK
        return web.json_response({"file": name, "revision": revision, "text": text})

    async def blank(self, _: web.Request) -> web.Response:
        return web.json_response({"text": BLANK})

    async def running(self, _: web.Request) -> web.Response:
        return web.json_response({"text": self._backend.text})

    async def view(self, request: web.Request) -> web.Response:
        body = await _body(request, text=str)
        return web.json_response(await asyncio.to_thread(self._describe, body["text"]))

    async def edit(self, request: web.Request) -> web.Response:
        body = await _body(request, text=str, edit=dict)
        text = await asyncio.to_thread(edited, body["text"], body["edit"])
        return web.json_response(await asyncio.to_thread(self._describe, text))

    async def apply(self, request: web.Request) -> web.Response:
        await self._backend.apply((await _body(request, text=str))["text"])
        return web.json_response({})

    async def save(self, request: web.Request) -> web.Response:
        body = await _body(request, text=str, revision=str)
        if self._file is None:
            raise InputError("the server was given no file; start it with --character FILE")
        await asyncio.to_thread(Outline, body["text"])  # unfinished work is saved, but only YAML
        try:
            revision = await asyncio.to_thread(self._file.save, body["text"], body["revision"])
        except ChangedOnDiskError as error:
            return web.json_response({"error": str(error)}, status=web.HTTPConflict.status_code)
        return web.json_response({"revision": revision})

    def _describe(self, text: str) -> dict[str, Any]:
        outline = Outline(text)
        problems, expressions = examine(outline, self._backend.graph.labels)
        return {
            "text": text,
            "map": outline.drawing(),
            "problems": [asdict(problem) for problem in problems],
            "expressions": expressions,
        }


async def _body(request: web.Request, **fields: type) -> dict[str, Any]:
    try:
        body = await request.json()
    except web.HTTPRequestEntityTooLarge:
        raise too_large(SOURCE) from None
    except (ValueError, LookupError, RecursionError):
        body = None
    if not isinstance(body, dict) or not all(isinstance(body.get(k), t) for k, t in fields.items()):
        raise InputError(f"send a JSON object with the keys {', '.join(fields)}")
    return body
