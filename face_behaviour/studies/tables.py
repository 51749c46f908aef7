"""Lays figures out as plain text, for the terminal."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from face_behaviour.studies.figures.definitions import FIGURES
from face_behaviour.studies.figures.evaluation import Evaluation

_MOST_FAULTS = 3  # printed for each figure


def run_lines(evaluation: Evaluation) -> Iterator[str]:
    """A line for each group of a run's figures, with its first faults beneath it."""
    run = evaluation.run
    setup = ", ".join(f"{key} {value}" for key, value in run.setup.items() if value is not None)
    yield f"{run.path}: {run.namespace}, {run.end:.1f} s" + (f"; {setup}" if setup else "")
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
            yield from (f"{'':16}{fault}" for fault in faults[:_MOST_FAULTS])


def recognition_lines(result: Mapping[str, Any]) -> list[str]:
    """A recogniser's accuracy in each mode, and its confusion matrix."""
    how = f", cross-validated in {result['folds']} folds" if result["folds"] else ""
    lines = [f"{result['examples']} examples{how}", "", f"{'':14}  accuracy  balanced"]
    for name, row in result.items():
        if isinstance(row, Mapping) and "balanced_accuracy" in row:
            shown = name.replace("_", " ")
            lines.append(f"{shown:14}  {row['accuracy']:8.1%}  {row['balanced_accuracy']:8.1%}")
    columns = list(next(iter(result["confusion"].values())))
    width = max(14, *map(len, columns))
    lines += ["", "  ".join([f"{'shown / named':{width}}", *(f"{c:>5}" for c in columns)])]
    for label, counts in result["confusion"].items():
        cells = (f"{count:{max(len(column), 5)}}" for column, count in counts.items())
        lines.append("  ".join([f"{label:{width}}", *cells]))
    return lines
