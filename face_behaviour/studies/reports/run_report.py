"""Runs side by side on one self-contained page: no script, and nothing to fetch."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import starmap, zip_longest
from pathlib import Path

import numpy as np

from face_behaviour.files.atomic import replacing
from face_behaviour.studies.figures.comparison import Comparison
from face_behaviour.studies.figures.definitions import FIGURES, Figure
from face_behaviour.studies.figures.evaluation import Evaluation
from face_behaviour.studies.figures.expectations import Result
from face_behaviour.studies.figures.outcomes import Outcome
from face_behaviour.studies.reports.canvas import clock_time
from face_behaviour.studies.reports.faces import Apex, apexes
from face_behaviour.studies.reports.report_style import STYLE
from face_behaviour.studies.reports.timeline import colour, timeline
from face_behaviour.studies.runs.reading import read_run

_MOST_FACES, _MOST_ANSWERS, _MOST_FINDINGS = 120, 20, 25  # of each run
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_LANES = (
    "A reaction is coloured by its expression, and is solid at its apex; a thin one is an insight. "
    "Each joint moves in a band from its min to its max. Point at a mark for its details."
)


def write_report(bags: Sequence[Path], path: Path, namespace: str | None = None) -> None:
    """Judge the bags, and write their report."""
    Report([Evaluation(read_run(bag, namespace)) for bag in bags]).save(path)


class Report:
    """All text from a bag or a file is escaped where it enters the markup.

    Args:
        evaluations: One for each column.
        results: Those of the expectations, for each of the first so many runs.
        comparisons: Of each of the first so many runs with the last.
    """

    def __init__(
        self,
        evaluations: Sequence[Evaluation],
        results: Sequence[Sequence[Result]] = (),
        comparisons: Sequence[Comparison] = (),
    ) -> None:
        self._evaluations, self._results, self._comparisons = evaluations, results, comparisons
        self._apexes = [apexes(evaluation.run) for evaluation in evaluations]
        titles = [evaluation.run.title for evaluation in evaluations]
        self._titles = [
            escape(title if titles.count(title) == 1 else f"{title} ({evaluation.run.path})")
            for title, evaluation in zip(titles, evaluations, strict=True)
        ]

    def save(self, path: Path) -> None:
        """Write the page."""
        count = len(self._titles)
        title = f"A run of {self._titles[0]}" if count == 1 else f"{count} runs side by side"
        span = max(evaluation.run.end for evaluation in self._evaluations)
        charts = (
            timeline(j, a, span) for j, a in zip(self._evaluations, self._apexes, strict=True)
        )
        overviews = starmap(_overview, zip_longest(self._evaluations, self._results))
        parts = [
            '<!doctype html><html lang="en"><meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{title}</title><style>{STYLE}</style><main><h1>{title}</h1>",
            f'<div class="cards">{self._cards(overviews)}</div>',
            self._expectations(),
            self._partings(),
            self._answers(),
            _section("Timeline", _LANES, self._cards(charts)),
            _section("Faults", "", self._cards(_faults(j) for j in self._evaluations)),
            _section("Figures", "", _table(["", *self._titles, ""], self._figures(), numbers=True)),
            _section("The face at each apex", "", self._cards(map(_gallery, self._apexes))),
            "</main></html>",
        ]
        with replacing(path) as stream:
            stream.write("\n".join(parts).encode(errors="replace"))

    def _cards(self, bodies: Iterable[str]) -> str:
        """One card for each run that has something to show."""
        titled = len(self._titles) > 1
        return "".join(
            f'<div class="card">{f"<h3>{title}</h3>" if titled else ""}{body}</div>'
            for title, body in zip(self._titles, bodies, strict=True)
            if body
        )

    def _expectations(self) -> str:
        rows = [
            f"<tr><th>{escape(results[0].expectation)}</th>"
            + "".join(
                f"<td>{_pill('held' if r.passed else 'failed', r.passed)}"
                f"<small>{escape(r.happened)}</small></td>"
                for r in results
            )
            + "</tr>"
            for results in zip(*self._results, strict=True)
        ]
        return _section("Expectations", "", _table(["", *self._titles[: len(self._results)]], rows))

    def _partings(self) -> str:
        cards = []
        for title, comparison in zip(self._titles, self._comparisons, strict=False):
            lines = (
                f"<li>{name}: {escape(line)}</li>" for name, line in comparison.lines().items()
            )
            pill = _pill("different" if comparison.first else "the same", not comparison.first)
            cards.append(
                f'<div class="card"><h3>{title} against {self._titles[-1]}</h3>'
                f"<p>{pill}{comparison.summary}</p><ul>{''.join(lines)}</ul></div>"
            )
        return _section("Comparison", "", "".join(cards))

    def _answers(self) -> str:
        """Only for several runs of the same stimuli."""
        labels = {tuple(stimulus.label for stimulus in j.run.stimuli) for j in self._evaluations}
        if len(self._evaluations) < 2 or len(labels) > 1:
            return ""
        rows = [
            f"<tr><th>{escape(outcomes[0].stimulus.label)}<br>"
            f"<small>{clock_time(outcomes[0].stimulus.time)}</small></th>"
            + "".join(map(_answer, outcomes, self._apexes))
            + "</tr>"
            for outcomes in zip(
                *(j.outcomes[:_MOST_ANSWERS] for j in self._evaluations), strict=True
            )
        ]
        total = len(self._evaluations[0].outcomes)
        note = f"The first {len(rows)} of {total:,} stimuli." if total > len(rows) else ""
        return _section("How each answered", note, _table(["", *self._titles], rows))

    def _figures(self) -> Iterator[str]:
        for name, figures in FIGURES.items():
            groups = [evaluation.groups[name] for evaluation in self._evaluations]
            reasons = "; ".join(dict.fromkeys(group.reason for group in groups if group.reason))
            yield (
                f'<tr class="group"><th colspan="{len(groups) + 1}">{name.title()}</th>'
                f'<td class="note"><i>{escape(reasons)}</i></td></tr>'
            )
            if name != "mood":
                for key, figure in figures.items():
                    values = [group.figures.get(key) for group in groups]
                    yield _row(figure.label, figure, values, figure.meaning)
                continue
            moods = [group.figures.get("seconds", {}) for group in groups]
            meaning = figures["seconds"].meaning
            for emotion in dict.fromkeys(e for mood in moods for e, time in mood.items() if time):
                values = [mood.get(emotion, 0.0) if mood else None for mood in moods]
                yield _row(emotion, figures["seconds"], values, meaning)
                meaning = ""


def _section(title: str, note: str, body: str) -> str:
    told = f'<p class="note">{note}</p>' if note else ""
    return f"<section><h2>{title}</h2>{told}{body}</section>" if body else ""


def _table(heads: Sequence[str], rows: Iterable[str], numbers: bool = False) -> str:
    style = ' class="number"' if numbers else ""
    head = "".join(f"<th{style}>{head}</th>" for head in heads) if sum(map(bool, heads)) > 1 else ""
    body = "".join(rows)
    return body and f'<div class="card"><table><thead><tr>{head}</thead>{body}</table></div>'


def _row(label: str, figure: Figure, values: Iterable[float | None], meaning: str) -> str:
    cells = "".join(
        f'<td class="number{" bad" if figure.fault and value else ""}">'
        f"{'–' if value is None else figure.show(value)}</td>"
        for value in values
    )
    return f'<tr><th>{escape(label)}</th>{cells}<td class="note">{meaning}</td></tr>'


def _pill(text: str, good: bool | None) -> str:
    style = "" if good is None else " good" if good else " bad"
    return f'<span class="pill{style}">{text}</span>'


def _overview(evaluation: Evaluation, results: Sequence[Result] | None) -> str:
    run, pills = evaluation.run, []
    for name, group in evaluation.groups.items():
        if not group.findings and name != "mood":
            pills.append(_pill(f"{name}: not judged", None))
        for key, found in group.findings.items():
            if found:
                pills.append(_pill(f"{name}, {FIGURES[name][key].label}: {len(found):,}", False))
    if not evaluation.findings:
        pills.insert(0, _pill("no fault found", True))
    if results:
        held = sum(result.passed for result in results)
        pills.insert(0, _pill(f"{held} of {len(results)} expectations held", held == len(results)))
    facts = {"bag": run.path.name, "namespace": run.namespace, "length": clock_time(run.end)}
    facts |= run.described()
    if run.unreadable:
        pills.append(_pill(f"{run.unreadable:,} unreadable messages", False))
    items = (
        f"<div><dt>{key}</dt><dd>{'–' if value is None else escape(str(value))}</dd></div>"
        for key, value in facts.items()
    )
    return f"<p>{''.join(pills)}</p><dl>{''.join(items)}</dl>"


def _faults(evaluation: Evaluation) -> str:
    findings = evaluation.findings
    lines = [str(finding) for finding in findings[:_MOST_FINDINGS]]
    if len(findings) > len(lines):
        lines.append(f"and {len(findings) - len(lines):,} more")
    return f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in lines)}</ul>" if lines else ""


def _answer(outcome: Outcome, faces: Sequence[Apex]) -> str:
    reactions = outcome.stimulus.reactions
    apex = next((apex for apex in faces if apex.reaction in reactions), None)
    image = f'<img alt="" src="{apex.picture}">' if apex else ""
    names = escape(", ".join(reaction.name for reaction in reactions))
    detail = outcome.why if outcome.latency is None else f"after {outcome.latency * 1000:.0f} ms"
    return (
        f'<td><div class="answer">{image}'
        f"<div><b>{names or '–'}</b><br><small>{escape(detail)}</small></div></div></td>"
    )


def _gallery(faces: Sequence[Apex]) -> str:
    chosen = np.linspace(0, len(faces) - 1, min(len(faces), _MOST_FACES)).round().astype(int)
    figures = []
    for apex in (faces[index] for index in chosen):
        reaction = apex.reaction
        cause = "insight" if reaction.insight else reaction.cause
        figures.append(
            f'<figure><img alt="{escape(apex.expression)}" src="{apex.picture}"'
            f' style="border-color: {colour(apex.expression)}"><figcaption>'
            f"<b>{escape(reaction.name)}</b>{clock_time(apex.time)}"
            f"{escape(cause and f' · {cause}')}</figcaption></figure>"
        )
    note = f'<p class="note">{len(figures)} of {len(faces):,}, evenly spread.</p>'
    grid = f'<div class="faces">{"".join(figures)}</div>' if figures else ""
    return (note if len(figures) < len(faces) else "") + grid
