"""`face-behaviour sweep`."""

from __future__ import annotations

from pathlib import Path

import click

from face_behaviour.cli import options
from face_behaviour.core.names import require
from face_behaviour.core.random_streams import DEFAULT_NAMESPACE
from face_behaviour.core.ros_names import topic_name
from face_behaviour.servos import load_head


@click.command()
@click.argument("joint")
@click.option("--servos", type=options.FILE, help="The servo file, or the name of a shipped head.")
@click.option("--urdf", help="A URDF file, or robot_description, in place of the servo file's.")
@click.option(
    "--seconds", type=options.POSITIVE, default=4.0, show_default=True, help="From min to max."
)
@click.option("--namespace", default=DEFAULT_NAMESPACE, show_default=True, help="The character's.")
def sweep(
    joint: str, servos: Path | None, urdf: str | None, seconds: float, namespace: str
) -> None:
    """Move one JOINT of the robot slowly through its range, to check its direction. Needs ROS 2.

    It takes the place of the servos node, so stop that first. The other joints stay where they
    are, unless a coupling needs them out of the way.
    """
    head = load_head(servos, description=urdf)
    index = head.joints.index(require("joint", joint, head.joints))
    options.require_ros("a sweep")

    from face_behaviour.nodes.sweep import run_sweep  # noqa: PLC0415 - needs ROS

    parameters = {"servos": str(servos or ""), "urdf": urdf or ""}
    run_sweep(index, seconds, topic_name(namespace), parameters, click.echo)
