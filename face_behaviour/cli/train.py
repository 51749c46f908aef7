"""`face-behaviour train`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from face_behaviour.cli import kinds, options
from face_behaviour.cli.outputs import Output, check_outputs, check_suffix, keep_apart
from face_behaviour.cli.training import Training, training
from face_behaviour.cli.writing import report
from face_behaviour.files.text import expanded
from face_behaviour.graph.model import MotionGraph
from face_behaviour.studies.figures.graph import summary


@click.command()
@options.output("The graph, a .npz file.")
@click.option(
    "--extend",
    type=options.FILE,
    help="A graph to add the recordings to. It may also be the output.",
)
@click.option(
    "--report", "page", type=options.FILE, help="Also write a page of pictures and curves: .html."
)
@options.together(options.force, options.as_json)
@training
def train(
    training: Training,
    output: Path,
    extend: Path | None,
    page: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Build a motion graph from RECORDINGS.

    RECORDINGS is a manifest (a CSV with the columns file and label), a folder with a folder for
    each label, a CK+ folder, or one long take with --labels.
    """
    if extend and (training.regions or training.space):
        raise click.UsageError("--extend keeps the graph's own regions and space; leave those out")
    check_suffix(output, kinds.GRAPH)
    check_suffix(page, kinds.REPORT)
    outputs = [Output(output, kinds.GRAPH), Output(page, kinds.REPORT)]
    check_outputs(outputs, training.inputs, force)
    keep_apart(outputs[1:], [extend])
    prepared, graph, sources = training.run(MotionGraph.load(extend) if extend else None)
    keep_apart(outputs, sources)
    if page:
        from face_behaviour.studies.reports import graph_report  # noqa: PLC0415 - slow to import

        graph_report.write_report(graph, prepared, page)
    graph.save(output)
    result = {"output": str(output), **summary(graph), "left_out": list(prepared.left_out)}
    if not as_json:
        _print_tables(result)
    size = f"{expanded(output).stat().st_size / 1000:.0f} kB"
    sentence = f"{output}: {result['clips']} clips of {result['space']}, {result['poses']} poses"
    report(as_json, result, f"{sentence}, compression {result['node_compression']:.3f}, {size}")


def _print_tables(result: dict[str, Any]) -> None:
    for part, heading in (("labels", "label"), ("regions", "region")):
        rows = result[part]
        table = Table(heading, box=box.SIMPLE_HEAD, show_edge=False)
        for column in next(iter(rows.values())):
            table.add_column(column.replace("_", " "), justify="right")
        for name, row in rows.items():
            table.add_row(Text(name), *(f"{round(value, 2):g}" for value in row.values()))
        Console().print(table, "")
