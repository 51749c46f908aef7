"""A rule reads fields of any object. test/nodes does the same with real messages."""

import math
from types import SimpleNamespace as Fields

import numpy as np
import pytest

from face_behaviour.errors import FileError, InputError
from face_behaviour.mind.character_file import load_mind_map
from face_behaviour.mind.events import Stimulus
from face_behaviour.perception.rules_file import load_rules


@pytest.fixture
def rule(write):
    def rule(keys, type_name="a_msgs/B"):
        label = "" if "label" in keys else ", label: x"
        text = f"rules: [{{topic: t, type: {type_name}, {keys}{label}}}]"
        return load_rules(write("rules.yaml", text))[0]

    return rule


def fires(rule, values):
    return [bool(rule.feed(Fields(data=value), now)) for now, value in enumerate(values)]


def test_above_fires_once_until_the_value_has_come_back_by_the_hysteresis(rule):
    values = [70, 81, 90, 75, 85, 69, 81]
    assert fires(rule("above: 80, hysteresis: 10"), values) == [0, 1, 0, 0, 0, 0, 1]
    assert fires(rule("above: 80"), values) == [0, 1, 0, 0, 1, 0, 1]


def test_a_range_sensor_that_sees_nothing_arms_below_again(rule):
    below = rule("below: 0.3, hysteresis: 0.1", "sensor_msgs/Range")
    assert fires(below, [0.2, 0.35, 0.2, math.inf, -math.inf]) == [1, 0, 0, 0, 1]


@pytest.mark.parametrize("bad", [math.nan, math.inf])
def test_a_value_that_is_not_finite_is_refused_as_if_it_had_never_come(rule, bad):
    above = rule("above: 80")
    with pytest.raises(InputError, match="data is"):
        above.feed(Fields(data=bad), 0.0)
    assert fires(above, [90]) == [1]


@pytest.mark.parametrize(
    ("written", "yes", "no"),
    [
        ("true", True, False),
        ("on", "ON", "true"),
        ("3", 3, 4),
        ("007", "007", "7"),
        ("0.1", np.float32(0.1), 0.1001),
        ("[a, b]", "b", "c"),
    ],
)
def test_equals_reads_its_value_as_the_fields_own_type(rule, written, yes, no):
    assert fires(rule(f"equals: {written}"), [yes, no]) == [1, 0]


def test_contains_matches_whole_words_in_any_case(rule):
    texts = ["Hi!", "this", "oh, THANK  you", "thank your aunt", "don’t"]
    assert fires(rule("contains: [hi, thank you, don't]"), texts) == [1, 0, 1, 0, 1]


def test_a_cooldown_ends_with_time_or_with_a_clock_that_jumps_back(rule):
    touch = rule("equals: true, cooldown: 2")
    times = [10, 11, 12, 13, 0]
    assert [bool(touch.feed(Fields(data=True), now)) for now in times] == [1, 0, 1, 0, 1]


def test_label_source_and_intensity_can_come_from_fields(rule):
    keys = (
        "label: {field: what}, source: {field: 'who[0].id'}, intensity: {field: d, from: 2, to: 1}"
    )
    message = Fields(what="wave", who=[Fields(id=7)], d=1.25)
    assert rule(keys).feed(message, 0.0) == Stimulus("wave", "7", 0.75)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("above: 1, below: 0", "only one of"),
        ("equals: 1, hysteresis: 1", "needs above or below"),
        ("field: 'a..b'", "not a field path"),
        ("intensity: {field: a, from: 1, to: 1}", "must differ"),
        ("over: 1", "unknown key 'over'.*above"),
    ],
)
def test_a_wrong_rule_is_refused(rule, keys, message):
    with pytest.raises(FileError, match=message):
        rule(keys)


def test_the_built_in_character_knows_every_label_of_the_shipped_rules():
    assert {rule.label for rule in load_rules()} <= set(load_mind_map().stimuli)
