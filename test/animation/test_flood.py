import numpy as np

from face_behaviour import Character
from face_behaviour.mind import rate_limiter

LABELS = ("gift", "bang", "insult", "bad_news", "bad_smell")


def onsets(changes):
    return [p for p in changes if p.phase == "onset" and not p.reaction.insight]


def test_in_a_flood_the_face_makes_whole_expressions_and_then_answers_the_newest(built_in):
    milo, rng = Character.load(graph=built_in, seed=1), np.random.default_rng(0)
    changes, weights = [], []
    milo.host.watch(["playback"], lambda _topic, change, _now: changes.append(change))
    for tick in range(5000):
        last = milo.perceive(LABELS[rng.integers(len(LABELS))], tick / 1000)
        if tick % 20 == 0:
            weights.append(milo.frame(tick / 1000).weights)
    later = [onset.time for onset in onsets(changes) if onset.time > 0.1]
    assert 3 <= len(later) <= 6
    assert np.diff(later).min() > 0.5
    assert np.ptp(weights, axis=0).max() > 0.3
    changes.clear()
    milo.frame(5.1)
    assert [onset.reaction.id for onset in onsets(changes)] == [last.id]


def test_a_burst_and_a_brisk_stream_are_no_flood():
    gate = rate_limiter.RateLimiter()
    assert all(gate.admit(n, 0.0) for n in range(rate_limiter.LONGEST_BURST))
    assert all(gate.admit(n, 1 + n / 10) for n in range(100))
    assert (gate.release(20.0), gate.held_back) == (None, 0)


def test_what_waits_is_released_when_the_clock_goes_back():
    gate = rate_limiter.RateLimiter()
    for number in range(50):
        gate.admit(number, 10.0)
    assert [gate.release(10.0), gate.release(0.0), gate.release(0.1)] == [None, 49, None]
