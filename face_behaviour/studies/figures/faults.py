"""Faults, each with its place in a run."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from face_behaviour.core.arrays import Mask


@dataclass(frozen=True)
class Fault:
    """Something that was wrong from `time` until `end`, in seconds."""

    time: float
    end: float
    what: str

    def __str__(self) -> str:
        return f"at {self.time:.2f} s, {self.what}"


def merged(findings: Iterable[Fault], within: float = 0.0) -> list[Fault]:
    """Findings in order, with those that overlap or lie within so many seconds as one."""
    result: list[Fault] = []
    for finding in sorted(findings, key=lambda finding: finding.time):
        if result and finding.time <= result[-1].end + within:
            result[-1] = replace(result[-1], end=max(result[-1].end, finding.end))
        else:
            result.append(finding)
    return result


def stretches(mask: Mask) -> Iterator[tuple[int, int]]:
    """The first index of each stretch that is true, and the one after its last."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return zip(edges[::2], edges[1::2], strict=True)
