"""`face-behaviour calibrate`."""

from __future__ import annotations

from pathlib import Path

import click
import yaml

from face_behaviour.cli import kinds, options
from face_behaviour.cli.outputs import Output, check_outputs
from face_behaviour.cli.writing import report
from face_behaviour.files.atomic import replacing
from face_behaviour.files.document import Document
from face_behaviour.files.shipped import locate
from face_behaviour.graph.model import MotionGraph
from face_behaviour.servos import calibration_file
from face_behaviour.servos.head_file import load_servo_file, read_head


@click.command()
@click.argument("poses", type=options.FILE)
@options.output("The servo file to write: .yaml.")
@click.option("--servos", type=options.FILE, help="A servo file whose limits and outputs are kept.")
@options.together(options.graph, options.force, options.as_json)
def calibrate(
    poses: Path, output: Path, servos: Path | None, graph: Path | None, force: bool, as_json: bool
) -> None:
    """Solve a head's drive weights from POSES: its joint values in a few expressions."""
    check_outputs([Output(output, kinds.SERVO_FILE)], [poses, servos, graph], force)
    file = locate(servos, "robots") if servos else None
    base = load_servo_file(file).data if file else None
    result = calibration_file.calibrate(
        Document.load("calibration", poses), MotionGraph.load(graph), base
    )
    text = yaml.safe_dump(
        result.servos, sort_keys=False, default_flow_style=None, allow_unicode=True
    )
    guessed = (
        ""
        if base
        else "# The ranges are those of the poses, and the speeds are guesses: check both.\n"
    )
    read_head(Document("servos", text, "the calibrated head"), file.parent if file else Path())
    with replacing(output) as stream:
        stream.write((guessed + text).encode())
    drives = {joint: row["drive"] for joint, row in result.servos["joints"].items()}
    lines = [
        f"{joint}: {', '.join(f'{gain:g} {name}' for name, gain in drive.items()) or 'still'}"
        for joint, drive in drives.items()
    ]
    lines += [f"cannot show: {finding}" for finding in result.shortcomings]
    summary = {"output": str(output), "drive": drives, "shortcomings": result.shortcomings}
    report(as_json, summary, "\n".join([*lines, f"Wrote {output}"]))
