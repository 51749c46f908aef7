import numpy as np
import pytest
from kit.talk import MAYBE, timed
from scipy.optimize import minimize

from face_behaviour.animation.scheduler import Scheduler
from face_behaviour.speech.lips import babble
from face_behaviour.speech.lips.articulation import LEAD, Articulation, goals
from face_behaviour.speech.lips.coarticulation import STEP, solve
from face_behaviour.speech.lips.loudness import LevelFollower
from face_behaviour.speech.lips.passage import Passage
from face_behaviour.speech.lips.visemes import ACCELERATION, SLUGGISHNESS

REST = np.zeros((len(ACCELERATION), 2))


def by_slsqp(asked, row):
    """The problem as the module's docstring states it, with dense matrices."""
    target, dominance, lag = asked.targets[row], asked.dominances[row], SLUGGISHNESS[row] / STEP
    first, second = (np.diff(np.eye(len(target)), n, axis=0)[:, 2:] for n in (1, 2))
    cost = np.diag(dominance[2:]) + 2 * lag**2 * first.T @ first + lag**4 * second.T @ second
    pull, both = (dominance * target)[2:], np.vstack([second, -second])
    limit = ACCELERATION[row] * STEP**2
    return minimize(
        lambda x: (x @ cost @ x / 2 - pull @ x, cost @ x - pull),
        np.zeros(len(pull)),
        jac=True,
        method="SLSQP",
        bounds=list(zip(asked.lowest[row, 2:], asked.highest[row, 2:], strict=True)),
        constraints={"type": "ineq", "fun": lambda x: limit + both @ x, "jac": lambda _: both},
        options={"ftol": 1e-12, "maxiter": 300},
    ).x


@pytest.mark.filterwarnings("ignore:Values in x were outside bounds")  # an older scipy's SLSQP
@pytest.mark.parametrize("speed", [1.3, 2.5])
def test_the_solver_agrees_with_a_general_one(speed):
    passage = Passage(timed("B AA1 M UW1 F AE1 P TH", speed), 0.1)
    asked = goals(passage.segments(0, 1), 0.0, 56)
    paths = solve(asked, REST)
    for row, path in enumerate(paths):
        assert path[2:] == pytest.approx(by_slsqp(asked, row), abs=1e-3)
    strain = np.abs(np.diff(paths, 2)).max(axis=1) / STEP**2 / ACCELERATION
    assert strain.max() == pytest.approx(1.0, abs=1e-3)  # the limit is reached, and kept


@pytest.mark.parametrize("seed", range(4))
def test_no_change_of_plan_breaks_the_limit_on_acceleration(seed):
    rng, mouth, poses = np.random.default_rng(seed), Articulation(), []
    scheduler = Scheduler([mouth])
    for now in np.arange(0, 8, 1 / 120):
        scheduler.advance(now)
        if rng.random() < 0.03:
            said = timed(" ".join(babble.phrase(rng).symbols), rng.choice([0.5, 1, 3, 20]))
            mouth.add(Passage(said, now + rng.uniform(-0.3, 0.4)), now)
        if rng.random() < 0.008:
            mouth.cancel("", now)
        scheduler.reschedule()
        pose = mouth.pose(scheduler.advance(now))
        poses.append(REST[:, 0] if pose is None else pose)
    strain = np.abs(np.diff(poses, 2, axis=0)) * 120**2 / ACCELERATION
    assert 0.9 < strain.max() < 1.001


@pytest.mark.parametrize("every", [1, 4, 12])
def test_no_level_breaks_the_limit_on_acceleration(every):
    rng, mouth, poses = np.random.default_rng(every), LevelFollower(), []
    scheduler = Scheduler([mouth])
    for number in range(1200):
        now = scheduler.advance(number / 120)
        if number % every == 0 and number % 300 < 200:
            mouth.hear(rng.choice([0.0, 1.0, rng.random()]), now)
            scheduler.reschedule()
        pose = mouth.pose(now)
        poses.append(REST[:, 0] if pose is None else pose)
    strain = np.abs(np.diff(poses, 2, axis=0)) * 120**2 / ACCELERATION
    assert 0.9 < strain.max() < 1.001


def test_windows_leave_no_seams():
    passage, mouth, knots = Passage(timed(" ".join([MAYBE] * 4)), LEAD), Articulation(), 600
    mouth.add(passage, 0.0)
    whole = solve(goals(passage.segments(0, 9), -STEP / 2, knots + 40), REST).T
    scheduler = Scheduler([mouth])
    played = [mouth.pose(scheduler.advance(n * STEP)) for n in range(knots)]
    assert played == pytest.approx((whole[:knots] + whole[1 : knots + 1]) / 2, abs=0.01)
