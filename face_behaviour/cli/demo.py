"""`face-behaviour demo`."""

from __future__ import annotations

import os
import secrets
from pathlib import Path

import click

from face_behaviour.cli import options
from face_behaviour.cli.outputs import Output, check_outputs
from face_behaviour.cli.writing import Destination
from face_behaviour.core.random_streams import settle_seed
from face_behaviour.files.text import expanded
from face_behaviour.graph.model import MotionGraph
from face_behaviour.mind.character_file import load_mind_map, locate_character
from face_behaviour.nodes.hosting.loopback import LAST_DOMAIN, loopback
from face_behaviour.web.site import PORT


@click.command()
@click.option(
    "-o",
    "--output",
    type=options.FILE,
    default="demo.gif",
    show_default=True,
    help="What came back on the topics.",
)
@click.option(
    "--domain",
    type=click.IntRange(0, LAST_DOMAIN),
    help="The ROS_DOMAIN_ID. Default: a random one.",
)
@click.option("--web", is_flag=True, help="Serve the console in place of the story, until Ctrl-C.")
@click.option("--port", type=click.IntRange(0, 65535), default=PORT, help="For --web.")
@options.together(options.graph, options.character, options.seed, options.force)
def demo(
    web: bool,
    port: int,
    output: Path,
    domain: int | None,
    graph: Path | None,
    character: Path | None,
    seed: int | None,
    force: bool,
) -> None:
    """Start the nodes, tell them a short story, and draw what comes back. Needs ROS 2."""
    options.require_ros("the demo")
    destination = Destination(output)
    check_outputs([Output(None if web else output, destination.kind)], [graph, character], force)
    MotionGraph.load(graph)  # so that a wrong file is one line, before any process starts
    load_mind_map(character)
    os.environ.update(
        loopback(domain if domain is not None else 1 + secrets.randbelow(LAST_DOMAIN))
    )

    from face_behaviour.nodes.demo.show import run_show, run_web  # noqa: PLC0415 - needs ROS

    files = {"graph": graph, "character": character and locate_character(character)}
    parameters = {name: str(expanded(path).resolve()) for name, path in files.items() if path}
    parameters["seed"] = str(settle_seed(seed))
    if web:
        run_web(parameters | {"web_port": str(port)})
        return
    frames, captions = run_show(parameters)
    click.echo(f"Drawing {len(frames)} frames that came back on the topics…")
    destination.write(frames, captions.at)
    click.echo(f"Wrote {output}")
