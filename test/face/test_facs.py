import numpy as np
import pytest
from kit.faces import from_units

from face_behaviour.face import arkit
from face_behaviour.face.facs import ACTION_UNITS, UNITS, to_action_units


def shown(weights):
    units = zip(UNITS, to_action_units(weights), strict=True)
    return {unit: value for unit, value in units if value > 1e-9}


@pytest.mark.parametrize("unit", [unit for unit in UNITS if unit != 27])
def test_a_unit_alone_comes_back_alone(unit):
    assert shown(0.7 * ACTION_UNITS[unit]) == pytest.approx({unit: 0.7})


def test_the_jaw_drops_until_half_open_and_then_stretches():
    assert shown(arkit.vector({"jawOpen": 0.25})) == pytest.approx({26: 0.5})
    assert shown(arkit.vector({"jawOpen": 0.9})) == pytest.approx({26: 1.0, 27: 0.4})


def test_a_unit_on_one_side_counts_half():
    assert shown(arkit.vector({"mouthSmileLeft": 0.8})) == pytest.approx({12: 0.4})


def test_any_face_that_units_can_make_is_made_again_by_its_units():
    weights = from_units(np.random.default_rng(0).uniform(0, 0.6, (5, 40, len(UNITS))))
    assert from_units(to_action_units(weights)) == pytest.approx(weights)


def test_intensities_stay_from_0_to_1():
    units = to_action_units(np.random.default_rng(0).integers(0, 2, (200, 52)).astype(float))
    assert (units.min(), units.max()) == (0.0, 1.0)
