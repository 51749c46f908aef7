"""`face-behaviour solve`."""

from __future__ import annotations

import math
from pathlib import Path

import click

from face_behaviour.cli import options
from face_behaviour.cli.gaps import frame_count, write_with_gaps
from face_behaviour.cli.outputs import Output, check_outputs
from face_behaviour.cli.writing import Destination, report, to_option
from face_behaviour.face.anatomy import MILLIMETRE
from face_behaviour.face.camera import Lens
from face_behaviour.face.mesh_rig import load_landmark_basis
from face_behaviour.recordings.conversion.head_solve import solve_for_head
from face_behaviour.recordings.options import ReadOptions
from face_behaviour.recordings.read import locate_recording, read_recording


@click.command()
@click.argument("recording", type=options.FILE)
@options.output("The frames: .csv, .fap, .gif, or .glb for the --head itself, animated.")
@to_option
@click.option(
    "--head", type=options.FILE, help="A glTF head with ARKit shapes. Default: the built-in rig."
)
@click.option("--landmarks", type=options.FILE, help="Where the 68 landmarks are on that head.")
@click.option(
    "--fov",
    type=options.Number(1, 170),
    metavar="DEGREES",
    help="The camera's view across the picture's width, for landmarks without depth.",
)
@click.option(
    "--size",
    type=(options.POSITIVE, options.POSITIVE),
    metavar="WIDTH HEIGHT",
    help="The picture's size. Default: the face is taken to be in its middle.",
)
@options.together(options.servos, options.force, options.as_json)
@options.reading
def solve(
    recording: Path,
    output: Path,
    to: str | None,
    head: Path | None,
    landmarks: Path | None,
    fov: float | None,
    size: tuple[float, float] | None,
    servos: Path | None,
    force: bool,
    as_json: bool,
    reading: ReadOptions,
) -> None:
    """Find the blendshape weights and head angles that make a RECORDING's landmarks."""
    if landmarks and not head:
        raise click.UsageError("--landmarks places the landmarks on a head; give --head too")
    holds_head = to == "glb" if to else output.suffix.lower() == ".glb"
    destination = Destination(output, to, servos, head if holds_head else None)
    source = locate_recording(recording)
    check_outputs([Output(output, destination.kind)], [source, head, landmarks, servos], force)
    basis = load_landmark_basis(head, landmarks) if head else None
    lens = Lens(None if fov is None else math.radians(fov), size)
    frames, metres, own, gaps = solve_for_head(read_recording(source, reading), basis, lens)
    written, seconds = write_with_gaps(destination, frames, gaps), frames[-1].time
    misfit = metres / MILLIMETRE
    result = {
        "output": str(output),
        **written,
        "seconds": seconds,
        "misfit_mm": misfit,
        "rest": "head" if own else "first frame",
    }
    rest = "the head's own rest" if own else "rest in the first frame"
    sentence = f"{frame_count(result)}, {seconds:.2f} s, a misfit of {misfit:.2f} mm from {rest}"
    report(as_json, result, f"{output}: {sentence}")
