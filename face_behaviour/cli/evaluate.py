"""`face-behaviour evaluate`."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np

from face_behaviour.cli import options
from face_behaviour.cli.evaluate_bag import bag
from face_behaviour.cli.recognise import load_model
from face_behaviour.cli.training import Training, progress_bar, training
from face_behaviour.cli.writing import Destination, report
from face_behaviour.core.errors import FileError
from face_behaviour.face.frame import ANGLES, Frame
from face_behaviour.files.scratch import using_scratch
from face_behaviour.graph.model import MotionGraph
from face_behaviour.graph.space import Space
from face_behaviour.perception.recognition.examples import examples_of
from face_behaviour.recordings.collection import read_clips
from face_behaviour.recordings.options import ReadOptions
from face_behaviour.studies.figures.graph import Resynthesis, figures, resynthesise, variety
from face_behaviour.studies.figures.recognition import as_text, assess, raters


@click.group(no_args_is_help=False)
def evaluate() -> None:
    """Measure the product against recordings."""


evaluate.add_command(bag)


@evaluate.command()
@click.option(
    "--dump",
    type=options.FILE,
    help="A folder for each clip's aligned, cleaned and synthesised frames.",
)
@options.as_json
@training
def graph(training: Training, dump: Path | None, as_json: bool) -> None:
    """Train on RECORDINGS, synthesise each clip from the saved graph, and report the error."""
    prepared, trained, _ = training.run()
    with using_scratch(), tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "graph.npz")
        trained.save(file)
        saved, size = MotionGraph.load(file), file.stat().st_size
    moves = list(resynthesise(saved, prepared.samples))
    if dump:
        _dump(moves, saved.space, dump)
    counts = {"clips": len(prepared.samples), "poses": saved.pose_count, "graph_bytes": size}
    result = figures(saved, moves) | counts
    varied = variety(saved, np.random.default_rng(training.seed))
    lines = [f"{key:28} {round(value, 3):g}" for key, value in result.items()]
    for label, row in varied.items():
        lines.append(f"{label:28} " + ", ".join(f"{key} {value:.2f}" for key, value in row.items()))
    report(as_json, {**result, "variety": varied}, "\n".join(lines))


@evaluate.command()
@click.argument("recordings", type=options.FILE)
@click.option("--model", type=options.FILE, help="A recogniser to try, or `built-in`.")
@click.option("--labels", type=options.FILE, help="A label list that cuts one long take.")
@options.as_json
@options.reading
def recognition(
    recordings: Path, model: Path | None, labels: Path | None, as_json: bool, reading: ReadOptions
) -> None:
    """Report how well the emotions in RECORDINGS are named.

    Without --model, each subject is read by a recogniser that was trained on the others.
    """
    given = load_model(model) if model else None
    with progress_bar() as progress:
        examples = examples_of(read_clips(recordings, reading, labels, progress))
        result = assess(examples, given, progress)
    if not labels and (people := raters(recordings)):
        result["human_raters"] = people
    report(as_json, result, as_text(result))


def _dump(moves: Sequence[Resynthesis], space: Space, folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(folder, f"cannot be made: {error.strerror}") from None
    for move in moves:
        for stage in ("aligned", "cleaned", "synthesised"):
            poses = getattr(move, stage)
            landmarks = space.rig.neutral + space.displacements(poses).reshape(len(poses), -1, 3)
            still = np.zeros((len(poses), len(ANGLES)))
            frames = map(Frame, move.times.tolist(), landmarks, space.weights(poses), still)
            Destination(folder / f"{move.name}.{stage}.csv").write(frames)
