"""`face-behaviour evaluate bag`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import zip_longest
from pathlib import Path

import click

from face_behaviour.cli import options, writing
from face_behaviour.servos import load_head
from face_behaviour.studies.figures.comparison import Comparison, compare
from face_behaviour.studies.figures.definitions import FIGURES
from face_behaviour.studies.figures.evaluation import Evaluation
from face_behaviour.studies.figures.expectations import Result, check_all, load_expectations
from face_behaviour.studies.runs.reading import read_run

FAILED = 1
_MOST_FINDINGS = 3  # printed for each figure


@click.command()
@click.argument("bags", nargs=-1, required=True, type=options.FILE)
@click.option("--report", type=options.FILE, help="An HTML page to write, with all BAGS on it.")
@click.option("--expect", type=options.FILE, help="Expectations in YAML. A failure exits with 1.")
@click.option(
    "--compare", "other", type=options.FILE, help="Another run. A difference exits with 1."
)
@click.option(
    "--servos", type=options.FILE, help="A servo file, or a shipped head: the limits to judge by."
)
@click.option("--namespace", help="Which character, if a bag has several.")
@click.option("--force", is_flag=True, help="Replace a report that exists.")
@options.as_json
def bag(
    bags: tuple[Path, ...],
    report: Path | None,
    expect: Path | None,
    other: Path | None,
    servos: Path | None,
    namespace: str | None,
    force: bool,
    as_json: bool,
) -> int:
    """Judge what a character did in BAGS, which were replayed or recorded live."""
    if report:
        writing.check_file(report, writing.REPORT_SUFFIXES, force)
    expectations = load_expectations(expect) if expect else []
    head = load_head(servos) if servos else None
    evaluations = [Evaluation(read_run(path, namespace, head)) for path in bags]
    results = [check_all(expectations, evaluation) for evaluation in evaluations if expect]
    reference = read_run(other, namespace, head) if other else None
    comparisons = [compare(evaluation.run, reference) for evaluation in evaluations if reference]
    if report:
        from face_behaviour.studies.reports import run_report  # noqa: PLC0415 - slow to import

        shown = [*evaluations, *([Evaluation(reference)] if reference else [])]
        run_report.write_evaluations(shown, report, results, comparisons)

    runs, lines = [], []
    for evaluation, checked, comparison in zip_longest(evaluations, results, comparisons):
        passed = all(r.passed for r in checked or ()) and not (comparison and comparison.first)
        runs.append(
            evaluation.as_dict()
            | ({"expectations": [asdict(result) for result in checked]} if checked else {})
            | ({"comparison": {"with": str(other)} | comparison.as_dict()} if comparison else {})
            | ({"passed": passed} if checked or comparison else {})
        )
        lines += [*_figures(evaluation), *_verdicts(checked or (), comparison, other), ""]
    writing.report(
        as_json, runs[0] if len(runs) == 1 else {"runs": runs}, "\n".join(lines).rstrip()
    )
    return 0 if all(run.get("passed", True) for run in runs) else FAILED


def _figures(evaluation: Evaluation) -> Iterator[str]:
    run = evaluation.run
    told = ", ".join(f"{key} {value}" for key, value in run.setup.items() if value is not None)
    yield f"{run.path}: {run.namespace}, {run.end:.1f} s" + (f"; {told}" if told else "")
    for name, group in evaluation.groups.items():
        if name == "mood":
            shown = [f"{e} {s:.1f} s" for e, s in group.figures.get("seconds", {}).items() if s]
        else:
            shown = [
                f"{figure.label} {figure.show(group.figures[key])}"
                for key, figure in FIGURES[name].items()
                if key in group.figures
            ]
        yield f"  {name:11} " + "; ".join(filter(None, [", ".join(shown), group.reason]))
        for faults in group.faults.values():
            yield from (f"{'':16}{fault}" for fault in faults[:_MOST_FINDINGS])


def _verdicts(
    results: Sequence[Result], comparison: Comparison | None, other: Path | None
) -> Iterator[str]:
    for result in results:
        yield f"{'held' if result.passed else 'FAILED':6} {result.expectation}: {result.happened}"
    if comparison:
        yield f"Against {other}: {comparison.summary}"
        yield from (f"  {aspect:11} {line}" for aspect, line in comparison.lines().items())
