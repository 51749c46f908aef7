import numpy as np
import pytest

from face_behaviour.core.errors import InputError
from face_behaviour.perception.steady import Steady


def fed(*runs, rate=30.0, steady=None):
    """The (time, label) of each event in runs of (label or labels in turn, seconds)."""
    labels = [
        one for some, seconds in runs for one in np.resize(some, round(seconds * rate)).tolist()
    ]
    steady = steady or Steady()
    return [(n / rate, label) for n, label in enumerate(labels) if steady.feed(label, n / rate)]


@pytest.mark.parametrize(("rate", "within"), [(30.0, 0.3), (10.0, 0.31), (2.0, 0.5)])
def test_an_expression_is_told_once_and_soon(rate, within):
    steady = Steady()
    [(time, label)] = fed(("neutral", 1), ("happy", 5), rate=rate, steady=steady)
    assert label == steady.label == "happy"
    assert 1 < time <= 1 + within


@pytest.mark.parametrize("seed", range(10))
def test_a_flickering_smile_is_one_event(seed):
    flicker = np.random.default_rng(seed).choice(
        ["happy", "neutral", "unsure", "sad"], 150, p=[0.65, 0.2, 0.1, 0.05]
    )
    assert [label for _, label in fed(("neutral", 1), (flicker, 5), ("neutral", 1))] == ["happy"]


@pytest.mark.parametrize(
    ("rate", "pause", "count"), [(30, 0.4, 1), (30, 0.8, 2), (2, 0.5, 1), (2, 1.5, 2)]
)
def test_only_a_real_pause_parts_two_smiles(rate, pause, count):
    assert len(fed(("happy", 2), ("Neutral", pause), ("happy", 2), rate=rate)) == count


def test_what_passes_on_the_way_to_a_smile_is_not_told():
    assert [label for _, label in fed(("neutral", 1), ("disgust", 0.2), ("happy", 1))] == ["happy"]
    assert fed(("neutral", 1), ("angry", 0.5), ("neutral", 2), rate=2) == []


def test_one_expression_can_follow_another():
    assert [label for _, label in fed(("surprised", 1), ("happy", 1))] == ["surprised", "happy"]


def test_unsure_is_no_evidence_until_it_has_lasted():
    assert fed(("unsure", 5)) == []
    assert len(fed(("happy", 1), ("unsure", 2), ("happy", 1))) == 1
    steady = Steady()
    fed(("happy", 1), ("unsure", 4), steady=steady)
    assert steady.label == "neutral"


def test_gaps_and_a_clock_that_jumps_back_are_borne():
    steady = Steady()
    told = [steady.feed("happy", now) for now in (100.0, 101.5, 102.0, 3.0, 3.5)]
    assert told == [None, "happy", None, None, None]
    with pytest.raises(InputError, match="finite"):
        steady.feed("sad", float("nan"))
    assert steady.label == "happy"
