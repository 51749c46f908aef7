"""`face-behaviour retarget`."""

from __future__ import annotations

from pathlib import Path

import click
import numpy as np

from face_behaviour.avatars.retargeting.animation import write_retargeted
from face_behaviour.avatars.retargeting.markers import MarkerFit
from face_behaviour.cli import kinds, options
from face_behaviour.cli.gaps import frame_count, tell_of_gaps
from face_behaviour.cli.outputs import Output, check_outputs, check_suffix
from face_behaviour.cli.writing import report
from face_behaviour.core.errors import FileError
from face_behaviour.face import anatomy
from face_behaviour.face.layout import IBUG68
from face_behaviour.face.meshes.mesh import Mesh
from face_behaviour.face.region_file import load_layout
from face_behaviour.files.atomic import replacing
from face_behaviour.recordings.conversion.frames import as_frames
from face_behaviour.recordings.options import ReadOptions
from face_behaviour.recordings.read import read_recording


@click.command()
@click.argument("recording", type=options.FILE)
@click.option("--mesh", type=options.FILE, required=True, help="The face to move: .glb or .gltf.")
@options.output("The animated mesh: .glb.")
@click.option(
    "--landmarks",
    type=options.FILE,
    help="Where the landmarks or markers are on the mesh. Default: placed automatically.",
)
@click.option(
    "--rest", type=click.IntRange(0), help="A frame, from 0, at rest. Default: the first."
)
@options.together(options.regions, options.force, options.as_json)
@options.reading
def retarget(
    recording: Path,
    mesh: Path,
    output: Path,
    landmarks: Path | None,
    rest: int | None,
    regions: Path | None,
    force: bool,
    as_json: bool,
    reading: ReadOptions,
) -> None:
    """Move a mesh that has no blendshapes by a RECORDING's landmarks or markers."""
    check_suffix(output, kinds.ANIMATED_HEAD)
    check_outputs(
        [Output(output, kinds.ANIMATED_HEAD)], [recording, mesh, landmarks, regions], force
    )
    head, read = Mesh(mesh), read_recording(recording, reading)
    if rest is not None and rest >= len(read.times):
        raise FileError(recording, f"--rest: its frames are 0 to {len(read.times) - 1}")
    from_weights = read.landmarks is None
    layout = load_layout(regions) if regions and not from_weights else None
    converted = as_frames(read, layout)
    frames, gaps = list(converted), converted.gaps
    if rest is not None and frames[rest].held is not None:
        raise FileError(recording, f"--rest: tracking failed in frame {rest}; choose another")
    resting = anatomy.NEUTRAL if from_weights and rest is None else frames[rest or 0].landmarks
    frames = list(gaps.without_glides(frames))
    times = np.array([frame.time for frame in frames])
    if from_weights or (layout is None and read.points == IBUG68.points):
        layout = IBUG68
    faces, angles = np.array([f.landmarks for f in frames]), np.array([f.angles for f in frames])
    names, matches = (layout.points, layout.matches) if layout else (read.points, {})
    fit = MarkerFit(head, resting, names, matches, landmarks)
    with replacing(output) as stream:
        bones, targets = write_retargeted(stream, head, fit, times, faces, angles)
    by = f"{bones} bones" if bones else f"{targets} morph targets"
    result = {"output": str(output), "frames": len(frames), "bones": bones, "targets": targets}
    result |= tell_of_gaps(gaps, output, "glb")
    report(as_json, result, f"{output}: {frame_count(result)}, by {by}")
