"""The editor's routes."""

from __future__ import annotations

from pathlib import Path

from aiohttp import web

from face_behaviour.web.stage import Stage


def add_routes(app: web.Application, stage: Stage, path: Path | None) -> None:
    """Serve the editor's requests."""
