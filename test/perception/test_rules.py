"""A rule reads fields of any object. test/nodes does the same with real messages."""

import json
import math
import re
from types import SimpleNamespace as Fields

import numpy as np
import pytest

from face_behaviour.core.errors import FileError, InputError
from face_behaviour.files.shipped import shipped
from face_behaviour.mind.character_file import load_mind_map
from face_behaviour.mind.events import Stimulus
from face_behaviour.perception.rules_file import load_rules


@pytest.fixture
def rule(write):
    def rule(keys, type_name="a_msgs/B"):
        label = "" if re.search("label|words|speaking", keys) else ", label: x"
        text = f"rules: [{{topic: t, type: {type_name}, {keys}{label}}}]"
        return load_rules(write("rules.yaml", text)).rules[0]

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


def test_a_cooldown_ends_with_time(rule):
    assert fires(rule("equals: true, cooldown: 2"), [True] * 4) == [1, 0, 1, 0]


def test_label_source_and_intensity_can_come_from_fields(rule):
    keys = (
        "label: {field: what}, source: {field: 'who[0].id'}, intensity: {field: d, from: 2, to: 1}"
    )
    message = Fields(what="wave", who=[Fields(id=7)], d=1.25)
    assert rule(keys).feed(message, 0.0) == [("stimulus", Stimulus("wave", "7", 0.75))]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("above: 1, below: 0", "only one of"),
        ("equals: 1, hysteresis: 1", "needs above or below"),
        ("field: 'a..b'", "not a field path"),
        ("intensity: {field: a, from: 1, to: 1}", "must differ"),
        ("to: mind", "unknown value 'mind'.*express"),
        ("to: state, source: sam", "no part in a rule that sends to state"),
        ("words: true, label: x", "found by words"),
        ("words: false", "'label' is missing"),
        ("label: ''", "only to release a state"),
        ("settle: 1, on_change: false", "needs on_change"),
        ("over: 1", "unknown key 'over'.*above"),
    ],
)
def test_a_wrong_rule_is_refused(rule, keys, message):
    with pytest.raises(FileError, match=message):
        rule(keys)


def test_the_built_in_character_knows_every_label_of_the_shipped_rules():
    labels = {label for rule in load_rules().rules for label in rule.labels}
    assert {"greeting", "bang"} < labels <= set(load_mind_map().stimuli)


def sent(rules, documents, every=1.0):
    """What rules send for a stream of JSON, with a stimulus as its label and source."""
    return [
        (value.label, value.source) if topic == "stimulus" else (topic, value)
        for number, document in enumerate(documents)
        for rule in rules
        for topic, value in rule.feed(Fields(data=json.dumps(document)), number * every)
    ]


def test_a_path_goes_on_into_json_and_what_that_lacks_sends_nothing(rule):
    keys = """label: {field: 'data.faces[0].what'}, source: {field: 'data["who is"].first-name'}"""
    whole = {"faces": [{"what": "wave"}], "who is": {"first-name": "sam"}}
    lacking = [{}, {"faces": []}, {"faces": None}, {"faces": 3}, {"faces": [{"what": None}]}, 7]
    assert sent([rule(keys)], [whole, *lacking]) == [("wave", "sam")]


def test_json_inside_json_and_numbers_as_text_are_read(rule):
    above = rule("field: data.inner.level, above: 2")
    assert sent([above], [{"inner": '{"level": 1}'}, {"inner": '{"level": "3"}'}]) == [("x", "")]


@pytest.mark.parametrize(
    "text",
    ["{'a': 1}", '{"a": NaN}', '{"a": 1e999}', '{"a": [1]}', '{"a": "loud"}', "[" * 100_000, "[1]"],
    ids=range(7),
)
def test_wrong_json_is_refused_and_the_next_message_works(rule, text):
    above = rule("field: data.a, above: 0")
    with pytest.raises(InputError):
        above.feed(Fields(data=text), 0.0)
    assert fires(above, ['{"a": 1}']) == [1]


def test_ignored_values_send_nothing_yet_part_one_visit_from_the_next(rule):
    names = ["none", "sam", "sam", "Unknown", "sam", "kim"]
    every = rule("source: {field: data}, ignore: [none, unknown]")
    changed = rule("source: {field: data}, ignore: [none, unknown], on_change: true")
    assert fires(every, names) == [0, 1, 1, 0, 1, 1]
    assert fires(changed, names) == [0, 1, 0, 0, 1, 1]


def test_on_change_watches_data_where_nothing_else_comes_from_the_message(rule):
    assert fires(rule("on_change: true"), [1, 1, 2, 2, 1]) == [1, 0, 1, 0, 1]


def test_a_growing_transcript_is_no_change(rule):
    texts = ["hi", "hi there", "", "hi"]
    assert fires(rule("contains: hi, on_change: true"), texts) == [1, 0, 0, 1]


def test_a_change_that_is_sent_once_fires_when_it_has_settled(rule):
    settled = rule("equals: open, settle: 0.5")
    assert settled.feed(Fields(data="open"), 0.0) == settled.tick(0.4) == []
    assert [len(settled.tick(now)) for now in (0.5, 0.6)] == [1, 0]


def test_speaking_follows_a_flag_or_a_level(rule):
    for keys, values in (("", [True, False]), (", above: 0.1", [0.5, 0.4, 0.0, 0.05])):
        speaking = rule(f"to: speaking{keys}")
        found = [p for value in values for p in speaking.feed(Fields(data=value), 0.0)]
        assert found == [("speaking", True), ("speaking", False)]


def test_the_example_of_a_face_recogniser_greets_once_through_the_flicker():
    def seen(name, emotion="neutral"):
        return [{"name": name, "emotion": emotion, "score": 0.9}]

    stream = seen("none") * 9 + (seen("sam") * 20 + seen("unknown")) * 3 + seen("sam", "happy") * 30
    rules = load_rules(shipped("rules/face_recognition.yaml")).rules
    assert sent(rules, stream, 1 / 30) == [("arrived", "sam"), ("saw_happiness", "sam")]


def test_the_example_of_a_dialogue_agent_drives_state_speech_and_expression():
    answer = {"status": "speaking", "reply": {"emotion": "happy"}}
    stream = [{"status": "listening"}, {"status": "thinking"}, answer, answer, {"status": "idle"}]
    *status, heard = load_rules(shipped("rules/dialogue.yaml")).rules
    assert sent(status, stream) == [
        *[("state", "listening"), ("speaking", False), ("state", "thinking")],
        *[("state", ""), ("speaking", True), ("reaction", "happy")],
        ("speaking", False),
    ]
    assert sent([heard], [{"speaker": "sam", "text": "Thank you"}]) == [("thanks", "sam")]


def test_settling_sees_through_steady_flicker_and_lets_faces_take_turns(rule):
    keys = "source: {field: data.name}, ignore: [none, unknown], settle: 0.5"
    for names, greeted in (
        (["sam"] * 9 + ["unknown"], ["sam"]),
        (["sam"] * 9 + ["kim"], ["sam"]),
        (["sam", "kim"], ["sam", "kim"]),
        ([None], []),
    ):
        stream = [{"name": name} for name in names] * 60
        assert [source for _, source in sent([rule(keys)], stream, 1 / 30)] == greeted


@pytest.mark.parametrize("keys", ["on_change: true, cooldown: 5", "field: data.score, above: 0.8"])
def test_one_source_does_not_silence_another(rule, keys):
    stream = [{"name": name, "score": 0.9} for name in ("sam", "sam", "kim", "kim")]
    found = sent([rule(f"source: {{field: data.name}}, {keys}")], stream)
    assert found == [("x", "sam"), ("x", "kim")]


def test_json_about_something_else_is_no_change_but_null_is(rule):
    stream = [{"event": "touch"}, {"battery": 3}, {"event": "touch"}, {"event": None}] * 2
    assert len(sent([rule("label: {field: data.event}, on_change: true")], stream)) == 2


def test_a_crossing_waits_for_an_intensity(rule):
    loud = rule("above: 80, intensity: {field: data, from: 85, to: 100}")
    assert fires(loud, [81, 95, 100]) == [0, 1, 0]
