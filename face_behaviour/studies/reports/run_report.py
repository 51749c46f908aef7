"""The page of `evaluate bag --report`, which shows one run, or several side by side."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import starmap, zip_longest
from pathlib import Path

import numpy as np

from face_behaviour.studies.figures.comparison import Comparison
from face_behaviour.studies.figures.definitions import FIGURES, Figure
from face_behaviour.studies.figures.evaluation import Evaluation
from face_behaviour.studies.figures.expectations import Result
from face_behaviour.studies.figures.outcomes import Outcome
from face_behaviour.studies.reports import page
from face_behaviour.studies.reports.faces import Apex, apexes
from face_behaviour.studies.reports.page import card, join, section, table, tag
from face_behaviour.studies.reports.plotting import colour
from face_behaviour.studies.reports.timeline import timeline
from face_behaviour.studies.runs.reading import read_run

_MOST_FACES, _MOST_ANSWERS, _MOST_FAULTS = 120, 20, 25  # of each run
_LANES = (
    "A reaction is coloured by its expression, and is solid at its apex; a thin one is an insight. "
    "Each joint moves in a band from its min to its max. Point at a mark for its details."
)


def write_report(bags: Sequence[Path], path: Path) -> None:
    """Evaluate the bags, and write their report."""
    write_evaluations([Evaluation(read_run(bag)) for bag in bags], path)


def write_evaluations(
    evaluations: Sequence[Evaluation],
    path: Path,
    results: Sequence[Sequence[Result]] = (),
    comparisons: Sequence[Comparison] = (),
) -> None:
    """Write a report with a column for each evaluation.

    Args:
        evaluations: The runs. If they were compared with another, that one comes last.
        path: The HTML file.
        results: How the expectations fared in each run that was checked.
        comparisons: The comparison of each run with the last.
    """
    runs = [evaluation.run for evaluation in evaluations]
    names = [run.title for run in runs]
    titles = [r.title if names.count(r.title) == 1 else f"{r.title} ({r.path})" for r in runs]
    heads = titles if len(runs) > 1 else [""]
    faces, span = [apexes(run) for run in runs], max(run.end for run in runs)

    def cards(bodies: Iterable[str]) -> str:
        return join(*(card(body, title=head) for head, body in zip(heads, bodies, strict=True)))

    expectations = ([row[0].expectation, *map(_result, row)] for row in zip(*results, strict=True))
    compared = (
        card(_comparison(comparison), title=f"{title} against {titles[-1]}")
        for title, comparison in zip(titles, comparisons, strict=False)
    )
    timelines = (timeline(e, own, span) for e, own in zip(evaluations, faces, strict=True))
    page.write_page(
        path,
        f"{len(runs)} runs side by side" if len(runs) > 1 else f"A run of {titles[0]}",
        tag("div", cards(starmap(_overview, zip_longest(evaluations, results))), class_="cards"),
        section("Expectations", table(["", *heads[: len(results)]], expectations)),
        section("Comparison", *compared),
        _answers(evaluations, faces, titles),
        section("Timeline", cards(timelines), note=_LANES),
        section("Faults", cards(map(_faults, evaluations))),
        section("Figures", table(["", *heads, ""], _figures(evaluations))),
        section("The face at each apex", cards(map(_gallery, faces))),
    )


def _clock_time(seconds: float) -> str:
    """Format a time as `4.5 s` or `0:02:05`."""
    return f"{round(seconds, 1):g} s" if seconds < 120 else str(timedelta(seconds=round(seconds)))


def _pill(text: str, good: bool | None) -> str:
    return tag("span", text, class_={True: "pill good", False: "pill bad", None: "pill"}[good])


def _overview(evaluation: Evaluation, results: Sequence[Result] | None) -> str:
    run, pills = evaluation.run, []
    if results:
        held = sum(result.passed for result in results)
        pills.append(_pill(f"{held} of {len(results)} expectations held", held == len(results)))
    if not evaluation.faults:
        pills.append(_pill("no fault found", True))
    for name, group in evaluation.groups.items():
        if not group.faults and name != "mood":
            pills.append(_pill(f"{name}: not judged", None))
        for key, faults in group.faults.items():
            if faults:
                pills.append(_pill(f"{name}, {FIGURES[name][key].label}: {len(faults):,}", False))
    if run.unreadable:
        pills.append(_pill(f"{run.unreadable:,} unreadable messages", False))
    facts = {"bag": run.path.name, "namespace": run.namespace, "length": _clock_time(run.end)}
    items = (
        tag("div", tag("dt", key), tag("dd", "–" if value is None else str(value)))
        for key, value in (facts | run.setup).items()
    )
    return join(tag("p", *pills), tag("dl", *items))


def _result(result: Result) -> str:
    verdict = _pill("held" if result.passed else "failed", result.passed)
    return join(verdict, tag("small", result.happened))


def _comparison(comparison: Comparison) -> str:
    verdict = _pill("different" if comparison.first else "the same", not comparison.first)
    lines = [f"{aspect}: {line}" for aspect, line in comparison.lines().items()]
    return join(tag("p", verdict, comparison.summary), page.bullets(lines))


def _answers(evaluations: Sequence[Evaluation], faces: list[list[Apex]], titles: list[str]) -> str:
    """A table of each run's answer to each stimulus, if several runs had the same stimuli."""
    labels = {tuple(stimulus.label for stimulus in e.run.stimuli) for e in evaluations}
    if len(evaluations) < 2 or len(labels) > 1:
        return ""
    stimuli, rows = evaluations[0].run.stimuli, []
    for number, stimulus in enumerate(stimuli[:_MOST_ANSWERS]):
        name = join(tag("b", stimulus.label), tag("small", _clock_time(stimulus.time)))
        rows.append([name, *map(_answer, (e.outcomes[number] for e in evaluations), faces)])
    note = f"The first {len(rows)} of {len(stimuli):,} stimuli." if len(stimuli) > len(rows) else ""
    return section("How each answered", table(["", *titles], rows), note=note)


def _answer(outcome: Outcome, faces: Sequence[Apex]) -> str:
    reactions = outcome.stimulus.reactions
    face = next((page.image(apex.picture, "") for apex in faces if apex.reaction in reactions), "")
    names = ", ".join(reaction.name for reaction in reactions) or "–"
    detail = outcome.why if outcome.latency is None else f"after {outcome.latency * 1000:.0f} ms"
    return join(face, tag("b", names), tag("small", detail))


def _faults(evaluation: Evaluation) -> str:
    lines = [str(fault) for fault in evaluation.faults]
    if len(lines) > _MOST_FAULTS:
        lines[_MOST_FAULTS:] = [f"and {len(lines) - _MOST_FAULTS:,} more"]
    return page.bullets(lines)


def _figures(evaluations: Sequence[Evaluation]) -> Iterator[list[str]]:
    """Yield the table's rows: a label, a value for each run, and a remark."""
    for name, figures in FIGURES.items():
        groups = [evaluation.groups[name] for evaluation in evaluations]
        reasons = "; ".join(dict.fromkeys(group.reason for group in groups if group.reason))
        yield [tag("b", name.title()), *[""] * len(groups), tag("small", tag("i", reasons))]
        if name == "mood":
            moods = [group.figures.get("seconds", {}) for group in groups]
            for emotion in dict.fromkeys(e for mood in moods for e, time in mood.items() if time):
                times = (mood.get(emotion, 0.0) if mood else None for mood in moods)
                yield _row(emotion, figures["seconds"], times)
        else:
            for key, figure in figures.items():
                yield _row(figure.label, figure, (group.figures.get(key) for group in groups))


def _row(label: str, figure: Figure, values: Iterable[float | None]) -> list[str]:
    cells = []
    for value in values:
        text = "–" if value is None else figure.show(value)
        cells.append(_pill(text, False) if figure.fault and value else text)
    return [label, *cells, tag("small", figure.meaning)]


def _gallery(faces: Sequence[Apex]) -> str:
    figures = []
    for index in np.linspace(0, len(faces) - 1, min(len(faces), _MOST_FACES)):
        apex = faces[round(index)]
        cause = "insight" if apex.reaction.insight else apex.reaction.cause
        when = " · ".join(filter(None, [_clock_time(apex.time), cause]))
        underline = f"border-bottom: 4px solid {colour(apex.expression)}"
        caption = tag("figcaption", tag("b", apex.reaction.name), when)
        figures.append(tag("figure", page.image(apex.picture, apex.expression, underline), caption))
    note = f"{len(figures)} of {len(faces):,}, evenly spread." if len(figures) < len(faces) else ""
    return join(note, tag("div", *figures, class_="faces")) if figures else ""
