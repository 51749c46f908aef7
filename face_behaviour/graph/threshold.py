"""Merging by a threshold on similarity, and the search for it (Serra 2017, 3.4.1 and 3.4.3)."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from face_behaviour.arrays import Floats, Indices

Candidates = Sequence[Sequence[tuple[float, int]]]

_TIE_BREAK = 1e-14


def candidates(others: Indices, similarities: Floats) -> Candidates:
    """For each item, the earlier items that it may merge into, the most similar first.

    Both arrays are (items, k); an infinite similarity rules a pair out.
    """
    # Equal poses would all merge at one threshold, and the search could not stop between them.
    similarities = similarities + _TIE_BREAK * np.arange(len(others))[:, None]
    order = np.argsort(similarities, axis=1, kind="stable")
    counts = np.isfinite(similarities).sum(axis=1).tolist()
    values = np.take_along_axis(similarities, order, axis=1).tolist()
    items = np.take_along_axis(others, order, axis=1).tolist()
    return [
        list(zip(v[:n], i, strict=False)) for v, i, n in zip(values, items, counts, strict=True)
    ]


def merge(choices: Candidates, threshold: float) -> list[int]:
    """Algorithm 1: each item joins the most similar node within the threshold, or founds one.

    Returns the founder of each item's node. A node is compared by its founder, so similarities
    are computed once however many thresholds are tried.
    """
    founders = list(range(len(choices)))
    for item, options in enumerate(choices):
        for value, other in options:
            if value > threshold:
                break
            if founders[other] == other:
                founders[item] = other
                break
    return founders


def merge_to(choices: Candidates, nodes: float, tolerance: float) -> list[int]:
    """Merge at the threshold that leaves `nodes` nodes, within a tolerance or as near as can be.

    Only a threshold equal to some similarity changes the result, so it bisects among those.
    """
    thresholds = [-1.0, *sorted(value for options in choices for value, _ in options)]
    low, high = 0, len(thresholds) - 1
    best, least = list(range(len(choices))), float("inf")
    while low <= high and least > tolerance:
        middle = (low + high) // 2
        founders = merge(choices, thresholds[middle])
        excess = len(set(founders)) - nodes
        if abs(excess) < least:
            best, least = founders, abs(excess)
        low, high = (middle + 1, high) if excess > 0 else (low, middle - 1)
    return best
