"""`face-behaviour web`."""

from __future__ import annotations

import asyncio
from pathlib import Path
from typing import Any

import click

from face_behaviour.cli import options
from face_behaviour.nodes.hosting.stopping import stop_on_signal
from face_behaviour.runtime.character import Character
from face_behaviour.servos import load_head
from face_behaviour.speech.voices.synthesist import Synthesist
from face_behaviour.web.local import LocalBackend
from face_behaviour.web.server import serve
from face_behaviour.web.site import HOST, PORT, TOKEN_VARIABLE, Site, checked_head, editable


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=PORT, show_default=True)
@click.option("--host", default=HOST, show_default=True, help="Any other needs a token.")
@click.option(
    "--token", envvar=TOKEN_VARIABLE, show_envvar=True, help="Default: drawn, where one is needed."
)
@click.option("--allow-host", multiple=True, metavar="NAME", help="A further name to answer to.")
@click.option(
    "--character",
    type=options.FILE,
    help="A file for the editor to save, which may be new; or the name of a shipped character.",
)
@click.option("--head", type=options.FILE, help="A glTF or VRM head with ARKit shapes.")
@click.option("--looks", type=options.FILE, help="The drawn face's colours and proportions.")
@click.option("--servos", type=options.FILE, help="A servo file, whose joints the console shows.")
@click.option("--fps", type=options.Number(1, 240), default=60.0, show_default=True)
@options.voice("espeak-ng where it is installed")
@options.together(options.graph, options.seed)
def web(**given: Any) -> None:
    """Serve the face, the console and the editor, with a character of their own. Needs no ROS."""
    file: Path | None = editable(given["character"])
    new = file is not None and not file.exists()
    character = Character.load(
        None if new else given["character"], graph=given["graph"], seed=given["seed"]
    )
    site = Site(
        given["host"],
        given["port"],
        given["token"],
        given["allow_host"],
        file,
        checked_head(given["head"]),
        given["looks"],
    )
    voice = Synthesist(given["voice"] or "", given["language"], given["speaker"] or "")
    joints, stopped = load_head(given["servos"]), stop_on_signal().is_set
    backend = LocalBackend(character, joints, voice, given["fps"], stopped)
    if new:
        click.echo(f"{file} is new: the built-in character runs until the editor applies another.")
    asyncio.run(serve(backend, site, lambda link: click.echo(f"Open {link}")))
