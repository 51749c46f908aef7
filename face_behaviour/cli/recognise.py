"""`face-behaviour recognise`."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import Any

import click

from face_behaviour.cli import options
from face_behaviour.cli.writing import report
from face_behaviour.core.errors import FileError
from face_behaviour.files.shipped import BUILT_IN
from face_behaviour.perception.recognition import NEUTRAL, Recogniser, clips
from face_behaviour.perception.recognition.features import brow_lift
from face_behaviour.recordings import foreign
from face_behaviour.recordings.clip import Recording
from face_behaviour.recordings.options import ReadOptions
from face_behaviour.recordings.photo import read_photo
from face_behaviour.recordings.read import read_recording

log = logging.getLogger(__name__)


def load_model(path: Path | None) -> Recogniser:
    """The recogniser that `--model` names."""
    return Recogniser.load(None if path is None or str(path) == BUILT_IN else path)


def _read(path: Path, reading: ReadOptions) -> Recording:
    read = read_photo if foreign.kind_of(path) is foreign.PHOTO else read_recording
    return read(path, reading)


@click.command()
@click.argument("recording", type=options.FILE)
@click.option(
    "--model", type=options.FILE, help="From `train-recogniser`. Default: the synthetic one."
)
@click.option(
    "--mode",
    type=click.Choice(["differential", "static"]),
    help="Read the change from the first frames, or the peak alone. Default: the change, if any.",
)
@click.option(
    "--rest",
    type=options.FILE,
    help="A photo or a recording of the same face at rest, to compare with.",
)
@click.option("--lower-face", is_flag=True, help="Ignore the eyes, and estimate the brows.")
@options.as_json
@options.reading
def recognise(
    recording: Path,
    model: Path | None,
    mode: str | None,
    rest: Path | None,
    lower_face: bool,
    as_json: bool,
    reading: ReadOptions,
) -> None:
    """Name the emotion that the face in RECORDING, or in a photo, shows at its peak."""
    if rest and mode == "static":
        raise click.UsageError("--mode static reads the peak alone; leave out it or --rest")
    recogniser, seen = load_model(model), _read(recording, reading)
    if rest:
        resting = _read(rest, reading)
        # Weights are drawn on the built-in face, whose proportions would be read as an expression.
        if (seen.landmarks is None) != (resting.landmarks is None):
            problem = f"cannot be compared with {recording}, as only one of them has landmarks"
            raise FileError(rest, f"{problem}; give a --rest from the same tracker")
        found = clips.recognise_against(recogniser, seen, resting, lower_face)
    else:
        found = clips.recognise(recogniser, seen, mode == "static" if mode else None, lower_face)
    said = found.reading
    if said.label == NEUTRAL and len(seen.times) == 1 and not rest:
        log.warning(
            "%s: in one picture a frown can look neutral; give the same face at rest with --rest",
            recording,
        )
    scores = sorted(said.scores.items(), key=lambda pair: -pair[1])
    result: dict[str, Any] = {
        "label": said.label,
        "scores": dict(scores),
        "intensity": said.intensity,
        "frame": found.frame,
        "mode": "static" if found.static else "differential",
        "lower_face": found.lower_face,
    }
    if said.change is None:
        report(as_json, result, f"{said.label}: no frame has a face that is turned to the camera")
        return
    lines = [f"{said.label} (frame {found.frame}, intensity {said.intensity:.2f})"]
    lines += [f"  {label:12} {score:.2f}" for label, score in scores]
    if found.lower_face:
        inner, outer = brow_lift(said.change).tolist()
        result["brows"] = {"inner": inner, "outer": outer}
        lines.append(f"estimated brows: inner {inner * 1000:+.1f} mm, outer {outer * 1000:+.1f} mm")
    report(as_json, result, "\n".join(lines))
