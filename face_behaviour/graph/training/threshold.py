"""Merging by a threshold on similarity, and the search for it (Serra 2017, 3.4.1 and 3.4.3)."""

from __future__ import annotations

import numpy as np

from face_behaviour.core.arrays import Floats, Indices

_TIE_BREAK = 1e-14


class Candidates:
    """For each item, the earlier items that it may merge into.

    Args:
        others: (items, k) of those items.
        similarities: (items, k). An infinite one rules a pair out.
    """

    def __init__(self, others: Indices, similarities: Floats) -> None:
        # Equal poses would all merge at one threshold, and the search could not stop between them.
        values = similarities + _TIE_BREAK * np.arange(len(others))[:, None]
        rows, order = np.arange(len(others))[:, None], np.argsort(values, axis=1, kind="stable")
        self._values = values[rows, order]
        self._others: list[list[int]] = others[rows, order].tolist()

    def merge(self, threshold: float) -> list[int]:
        """Algorithm 1: each item joins the most similar node under the threshold, or founds one.

        Returns the founder of each item's node. A node is compared by its founder, so
        similarities are computed once however many thresholds are tried.
        """
        founders = list(range(len(self._others)))
        for item, count in enumerate((self._values < threshold).sum(axis=1).tolist()):
            for other in self._others[item][:count]:
                if founders[other] == other:
                    founders[item] = other
                    break
        return founders

    def merge_to(self, nodes: float, tolerance: float) -> list[int]:
        """Merge at the threshold that leaves `nodes` nodes, within a tolerance if any does.

        The result changes only as the threshold passes a similarity, so it bisects among those.
        """
        thresholds = np.unique(np.append(self._values, np.inf))
        low, high = 0, len(thresholds) - 1
        best, least = list[int](), float("inf")
        while low <= high and least > tolerance:
            middle = (low + high) // 2
            founders = self.merge(thresholds[middle])
            excess = len(set(founders)) - nodes
            if abs(excess) < least:
                best, least = founders, abs(excess)
            low, high = (middle + 1, high) if excess > 0 else (low, middle - 1)
        return best
