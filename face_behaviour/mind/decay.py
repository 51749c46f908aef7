"""How a mood returns to the personality (Serra 2017, 4.3.2)."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

_STEEPNESS = 10.0  # of the logistic curve: 90% of the decay falls in the middle 56% of its time
_AT_THE_END = math.tanh(_STEEPNESS / 4)


def _sigmoid(share: float) -> float:
    return 0.5 + 0.5 * math.tanh(_STEEPNESS * (share - 0.5) / 2) / _AT_THE_END


# Each goes from 0 to 1 as the share of the duration does.
CURVES: dict[str, Callable[[float], float]] = {
    "linear": lambda share: share,
    "quadratic": lambda share: share * share,
    "sigmoid": _sigmoid,
}


@dataclass(frozen=True)
class Decay:
    """The decay's length and curve. The mood does not depend on how often it is read."""

    duration: float = 20.0  # seconds
    curve: str = "sigmoid"

    def progress(self, elapsed: float) -> float:
        """How far the mood has returned, from 0 to 1, `elapsed` seconds after a stimulus."""
        if elapsed >= self.duration:
            return 1.0
        return CURVES[self.curve](elapsed / self.duration if elapsed > 0 else 0.0)
