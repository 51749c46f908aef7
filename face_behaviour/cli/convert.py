"""`face-behaviour convert`."""

from __future__ import annotations

from pathlib import Path

import click

from face_behaviour.cli import options
from face_behaviour.cli.gaps import frame_count, write_with_gaps
from face_behaviour.cli.outputs import Output, check_outputs
from face_behaviour.cli.writing import Destination, format_options, report
from face_behaviour.face.region_file import load_layout
from face_behaviour.recordings.conversion.frames import as_frames
from face_behaviour.recordings.options import ReadOptions
from face_behaviour.recordings.read import locate_recording, read_recording


@click.command()
@click.argument("recording", type=options.FILE)
@options.output("The frames: .csv, .fap, .glb or .gif.")
@format_options
@options.together(options.regions, options.servos, options.force, options.as_json)
@options.reading
def convert(
    recording: Path,
    output: Path,
    to: str | None,
    head: Path | None,
    looks: Path | None,
    regions: Path | None,
    servos: Path | None,
    force: bool,
    as_json: bool,
    reading: ReadOptions,
) -> None:
    """Turn a RECORDING of any known format, or a video, into frames, at its own times."""
    destination = Destination(output, to, servos, head, looks)
    source = locate_recording(recording)
    inputs = [source, regions, servos, head, looks]
    check_outputs([Output(output, destination.kind)], inputs, force)
    read = read_recording(source, reading)
    frames = as_frames(read, load_layout(regions) if regions else None)
    written = write_with_gaps(destination, frames, frames.gaps)
    seconds = float(read.times[-1])
    result = {"output": str(output), **written, "seconds": seconds}
    report(as_json, result, f"{output}: {frame_count(result)}, {seconds:.2f} s")
