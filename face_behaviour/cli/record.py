"""`face-behaviour record`."""

from __future__ import annotations

import logging
from functools import partial
from pathlib import Path

import click

from face_behaviour.bags.media import Medium
from face_behaviour.bags.writer import BagWriter
from face_behaviour.cli import kinds, options
from face_behaviour.cli.outputs import Output, check_outputs
from face_behaviour.core.errors import FileError
from face_behaviour.core.random_streams import DEFAULT_NAMESPACE
from face_behaviour.core.ros_names import namespaces, topic_name

log = logging.getLogger(__name__)

_NOTHING = "no message arrived; check --namespace and ROS_DOMAIN_ID"


@click.command()
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    required=True,
    metavar="BAG",
    help="X.mcap, X.db3, or a folder to make.",
)
@click.option(
    "--namespace",
    default=DEFAULT_NAMESPACE,
    show_default=True,
    help="The character's; several with commas.",
)
@click.option("--topic", "topics", multiple=True, help="One more topic, such as a camera's.")
@click.option("--sound", is_flag=True, help="Also record sound, such as people's voices.")
@click.option("--images", is_flag=True, help="Also record images, such as of faces.")
@click.option("--duration", type=options.POSITIVE, help="Stop after this many seconds.")
@options.force
@click.option("--use-sim-time", is_flag=True, help="Time the messages by /clock.")
def record(
    output: Path,
    namespace: str,
    topics: tuple[str, ...],
    sound: bool,
    images: bool,
    duration: float | None,
    force: bool,
    use_sim_time: bool,
) -> None:
    """Record running nodes and their inputs to a bag, until Ctrl-C. Needs ROS 2, not rosbag2."""
    spaces = namespaces(namespace) if namespace.strip("/, ") else ["/"]
    named = {topic_name("/" + topic.lstrip("/")) for topic in topics}
    check_outputs([Output(output, kinds.BAG)], [], force)
    options.require_ros("recording")

    from face_behaviour.nodes import recorder  # noqa: PLC0415 - needs ROS

    asked: dict[Medium, bool] = {"sound": sound, "images": images}
    media = [medium for medium, wanted in asked.items() if wanted]
    node = partial(recorder.RecorderNode, spaces, named, media, use_sim_time)
    ready = partial(click.echo, f"Recording {', '.join(spaces)} to {output}; Ctrl-C stops.")
    with BagWriter(output, force, live=True) as out:
        counts = recorder.record(out, node, duration, ready)
    if not out.in_place:
        raise FileError(output, f"is left as it was, since {_NOTHING}")
    if not counts:
        log.warning(_NOTHING)
    elif silent := named - counts.keys():
        log.warning("no message arrived on %s", ", ".join(sorted(silent)))
    click.echo(f"{output}: {sum(counts.values())} messages on {len(counts)} topics")
