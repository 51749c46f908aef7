"""From ROS4HRI's streams to a few stimuli. test/nodes does the same over real topics."""

import gc
import math
import tracemalloc
from types import SimpleNamespace as Fields

import numpy as np
import pytest
from kit.humans import SMILE, Room, expression, landmarks, pixels, speech

from face_behaviour.core.errors import FileError, InputError
from face_behaviour.face import arkit
from face_behaviour.mind.expression_file import common
from face_behaviour.perception.rules_file import load_rules
from face_behaviour.runtime.character import Character


@pytest.fixture
def room():
    return Room()


def enter(room, *names):
    """Each person has a face and a voice named after them."""
    room.track("persons", *names)
    room.track("faces", *(f"f_{name}" for name in names))
    room.track("voices", *(f"v_{name}" for name in names))
    for name in names:
        room.person(name, f"f_{name}", f"v_{name}")
    room.wait(0.5)


def test_a_face_at_10_hz_is_a_stimulus_within_a_second(room):
    room.wait(1, lambda: room.track("faces", "a"), rate=10)
    assert room.stimuli == ["arrived a?"]


def test_a_face_lost_for_half_a_second_has_not_left(room):
    for seconds, ids in ((1, ["a"]), (0.5, []), (1, ["a"])):
        room.wait(seconds, lambda ids=ids: room.track("faces", *ids))
    assert room.stimuli == ["arrived a?"]
    room.wait(2, lambda: room.track("faces"))
    assert room.stimuli == ["arrived a?", "left a?"]
    assert room.sent("attention") == ["a", ""]


def test_a_false_detection_now_and_then_is_nobody(room):
    for _ in range(5):
        room.wait(1 / 30, lambda: room.track("faces", "ghost"))
        room.wait(0.5, lambda: room.track("faces"))
    assert room.stimuli == []


@pytest.mark.parametrize(
    ("shapes", "x", "arrivals"), [(None, 660, 1), (None, 200, 2), ({"jawOpen": 1}, 640, 2)]
)
def test_a_face_found_again_under_a_new_id_is_known_by_its_place_and_shape(
    room, shapes, x, arrivals
):
    room.show(1, "a")
    room.wait(0.5, lambda: room.track("faces"))
    room.show(3, "b", shapes, x)
    assert sum(s.startswith("arrived") for s in room.stimuli) == arrivals


def test_everyone_leaves_when_a_detector_that_streamed_has_died(room):
    room.wait(1, lambda: room.track("faces", "a"))
    room.wait(7)
    assert room.stimuli == ["arrived a?", "left a?"]


def test_a_list_that_is_sent_on_change_holds(room):
    enter(room, "sam")
    room.wait(60, rate=2)
    assert room.stimuli == ["arrived sam"]


@pytest.mark.parametrize("face", ["f1", "959e0"])
@pytest.mark.parametrize("links_after", [0.0, 0.6])
def test_a_person_and_their_face_arrive_once_by_the_lasting_id(room, face, links_after):
    room.track("faces", face)
    room.track("persons", "sam")
    room.wait(links_after)
    room.person("sam", face)
    room.wait(2)
    assert room.stimuli == ["arrived sam"]
    assert not any("959e0" in topic for topic in room.perceiver.inputs())


def test_a_person_whose_own_id_starts_with_a_digit_is_not_counted_twice(room):
    room.track("faces", "f1")
    room.track("persons", "7abc")
    room.wait(2)
    assert room.stimuli == ["arrived 7abc"]


@pytest.mark.parametrize("lists_first", [True, False])
def test_an_anonymous_person_who_is_recognised_goes_on_under_the_alias(room, lists_first):
    room.track("persons", "tmp")
    room.person("tmp", "f1", "v1", anonymous=True)
    room.track("voices", "v1")
    room.wait(1)
    if lists_first:
        room.track("persons", "sam")
    room.send("persons/tmp/alias", "sam")
    room.track("persons", "sam")
    room.person("sam", "f1", "v1")
    room.wait(3)
    room.send("voices/v1/speech", speech("thank you"))
    room.track("persons")
    room.wait(2)
    assert room.stimuli == ["arrived tmp?", "recognised sam", "thanks sam", "left sam"]


def test_aliases_are_followed_in_a_chain_and_a_loop_ends(room):
    room.track("persons", "a")
    room.person("a")
    for name, alias in (("a", "b"), ("b", "c"), ("c", "a")):
        room.send(f"persons/{name}/alias", alias)
    room.person("c")
    room.wait(1)
    assert room.stimuli == ["arrived c"]


def test_engagement_is_told_as_it_changes_and_flicker_is_not(room):
    enter(room, "sam")
    for level, seconds in ((1, 1), (2, 0.5), (3, 1), (4, 0.1), (0, 0.1), (3, 1), (4, 0.5), (1, 1)):
        message = Fields(level=level)
        room.wait(seconds, lambda m=message: room.send("persons/sam/engagement_status", m), rate=10)
    assert room.stimuli == ["arrived sam", "engaged sam", "disengaged sam"]


def test_the_attention_goes_to_who_speaks_and_does_not_flit(room):
    enter(room, "sam")
    enter(room, "sam", "kim")
    room.wait(3)
    assert room.sent("attention") == ["sam"]
    room.send("voices/v_kim/is_speaking", True)
    room.wait(0.1)
    room.send("voices/v_kim/is_speaking", False)
    room.send("voices/v_sam/speech", speech("hello"))
    room.wait(1)
    assert room.sent("attention") == ["sam", "kim"]
    enter(room, "sam")
    room.wait(2)
    assert room.sent("attention") == ["sam", "kim", "sam"]
    assert room.stimuli == ["arrived sam", "arrived kim", "greeting sam", "left kim"]


def test_only_finished_speech_counts_and_once(room):
    enter(room, "sam")
    for message in (speech("", "you idi"), speech("", "you idiot"), *[speech("you idiot")] * 2):
        room.send("voices/v_sam/speech", message)
    assert room.stimuli == ["arrived sam", "insult sam"]


@pytest.mark.parametrize(
    ("names", "source"),
    [((), ""), (("sam",), "sam"), (("sam", "kim"), "")],
)
def test_the_stock_recognisers_one_voice_is_nobody_and_blames_nobody(room, names, source):
    room.track("persons", "anonymous_person_x", *names)
    room.person("anonymous_person_x", voice="anonymous_speaker", anonymous=True)
    for name in names:
        room.person(name)
    room.track("voices", "anonymous_speaker")
    room.wait(1)
    room.send("voices/anonymous_speaker/speech", speech("idiot"))
    assert room.stimuli == [*(f"arrived {name}" for name in names), f"insult {source}"]


def test_a_flickering_smile_is_one_stimulus(room):
    room.show(2, "a")
    for _ in range(10):
        room.show(0.3, "a", SMILE)
        room.show(1 / 30, "a")
    room.show(2, "a")
    assert room.stimuli == ["arrived a?", "saw_happiness a?"]


def test_a_smile_that_three_topics_report_is_one_stimulus(room):
    for name, shapes, unit in (("neutral", None, 0.0), ("happy", SMILE, 0.9)):
        for _ in range(5):
            room.show(0.5, "a", shapes)
            room.send("faces/a/expression", expression(name))
            room.send("faces/a/facs", Fields(intensity=[unit * (n in (6, 12)) for n in range(99)]))
    assert room.stimuli == ["arrived a?", "saw_happiness a?"]


@pytest.mark.parametrize("full", [1.0, 5.0])
def test_action_units_alone_show_a_smile_on_either_scale(room, full):
    room.track("faces", "a")
    for strength in (0.0, 0.8 * full):
        message = Fields(intensity=[strength * (n in (6, 12)) for n in range(99)])
        room.wait(2, lambda m=message: room.send("faces/a/facs", m))
    assert room.stimuli == ["arrived a?", "saw_happiness a?"]
    assert room.sent("mirror")[-1][arkit.INDEX["mouthSmileLeft"]] == pytest.approx(0.8, abs=0.2)


def test_each_named_expression_is_a_stimulus_that_any_character_can_learn(room):
    names = list(common().expressions)[:24]
    assert (names[0], names[-1]) == ("happy", "excited")
    enter(room, "sam")
    for name in names:
        for shown in (name.upper(), "neutral"):
            room.wait(3, lambda n=shown: room.send("faces/f_sam/expression", expression(n)), rate=2)
    seen = room.sent("stimulus")[1:]
    assert len({stimulus.label for stimulus in seen}) == len(seen) == 24
    for character in (Character.load(seed=1), Character.load("occ", seed=1)):
        for number, s in enumerate(seen):
            assert character.perceive(s.label, 30.0 * number, weights=s.weights), s.label


def test_the_trackers_faces_are_people_too(room):
    for shapes in (None, SMILE):
        faces = [
            Fields(id=name, xyz=np.pad(pixels(own, x), ((0, 0), (0, 1))).ravel())
            for name, own, x in (("one", None, 300), ("two", shapes, 900))
        ]
        room.wait(2, lambda faces=faces: room.send("faces", Fields(faces=faces)))
    assert room.stimuli == ["arrived one?", "arrived two?", "saw_happiness two?"]


def test_a_value_that_is_not_finite_is_refused_as_if_it_had_never_come(room):
    room.show(2, "a")
    for topic, message in (
        ("faces/a/landmarks", landmarks(pixels() * math.nan)),
        ("faces/a/landmarks", Fields(landmarks=[])),
        ("faces/a/facs", Fields(intensity=[math.inf] * 99)),
        ("faces/a/expression", expression(valence=math.nan)),
        ("faces", Fields(faces=[Fields(id="b", xyz=[0.0])])),
        ("faces/tracked", Fields(ids=["x" * 1000])),
    ):
        with pytest.raises(InputError):
            room.send(topic, message)
    room.show(1, "a", SMILE)
    assert room.stimuli == ["arrived a?", "saw_happiness a?"]


def test_a_clock_that_jumps_back_loses_nobody(room):
    room.show(1, "a")
    room.now = 0.0
    room.show(1, "a")
    room.wait(2, lambda: room.track("faces"))
    assert room.stimuli == ["arrived a?", "left a?"]


def test_the_robots_own_expression_is_passed_on_by_name_or_by_valence_and_arousal(room):
    messages = [expression("SAD")] * 5 + [expression("", 0.5, 0.3), expression("", -0.6, -0.5)]
    for message in [*messages, expression()]:
        room.wait(0.1, lambda m=message: room.send("/robot_face/expression", m))
    assert room.sent("express") == ["sad", "happiness:0.6", "sadness:0.8", "neutral"]
    for name in room.sent("express"):
        Character.load(seed=0).express(name, 0.0)


def test_a_point_for_the_robots_eyes_is_passed_on_with_its_frame_unless_it_is_not_finite(room):
    def point(y):
        return Fields(header=Fields(frame_id="base_link"), point=Fields(x=1.0, y=y, z=0.0))

    with pytest.raises(InputError, match="the point is not finite"):
        room.send("/robot_face/look_at", point(float("inf")))
    room.send("/robot_face/look_at", point(0.5))
    assert room.sent("eyes_at") == [((1.0, 0.5, 0.0), "base_link")]


def test_a_thousand_faces_leave_nothing_behind(room):
    before, message, sizes = room.perceiver.inputs(), landmarks(pixels()), []
    arrivals = 0
    tracemalloc.start()
    for crowd in range(100):
        ids = [f"f{crowd}_{number}" for number in range(10)]
        room.track("faces", *ids)
        room.send(f"faces/{ids[0]}/landmarks", message)
        room.wait(1, rate=2)
        room.track("faces")
        room.wait(2, rate=1)
        arrivals += sum(s.startswith("arrived") for s in room.stimuli)
        room.percepts.clear()
        if crowd in (9, 99):
            gc.collect()
            sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert arrivals == 1000
    assert room.perceiver.inputs() == before
    assert sizes[1] - sizes[0] < 9000  # ten bytes a face


def test_an_anonymous_source_is_known_until_it_leaves_and_never_stored():
    milo = Character.load(seed=1)
    for now in range(5):
        milo.perceive("insult", now, "f1", anonymous=True)
    assert milo.perceive("greeting", 100, "f1", anonymous=True).steps[0].expression == "anger"
    milo.perceive("left", 200, "f1", anonymous=True)
    assert milo.perceive("greeting", 300, "f1", anonymous=True).steps[0].expression == "happiness"
    assert not milo.mind.memory.people


def test_ros4hri_can_be_switched_off(write):
    path = write("rules.yaml", "people: {ros4hri: false}")
    assert not load_rules(path).rules
    assert list(Room(path).perceiver.inputs()) == ["faces"]


def test_a_rule_may_read_faces_as_another_type_but_no_topic_of_ros4hri(write):
    room = Room(write("a.yaml", "rules: [{topic: faces, type: std_msgs/String, label: touch}]"))
    room.send("faces", "sam")
    assert room.stimuli == ["touch "]
    with pytest.raises(FileError, match="ROS4HRI has hri_msgs/msg/IdsList"):
        Room(write("b.yaml", "rules: [{topic: /humans/faces/tracked, type: a/B, label: x}]"))


def test_someone_lost_who_comes_back_as_a_stranger_has_not_left(room):
    enter(room, "sam")
    enter(room)
    room.track("persons", "tmp")
    room.person("tmp", "f2", anonymous=True)
    room.wait(1.5)
    room.send("persons/tmp/alias", "sam")
    room.wait(3)
    assert room.stimuli == ["arrived sam", "arrived tmp?", "recognised sam"]


def test_what_a_stranger_did_counts_against_who_they_turn_out_to_be(room):
    room.track("persons", "tmp")
    room.person("tmp", "f1", "v1", anonymous=True)
    room.track("voices", "v1")
    for _ in range(5):
        room.wait(2)
        room.send("voices/v1/speech", speech("idiot"))
    room.send("persons/tmp/alias", "sam")
    room.person("sam", "f1", "v1")
    mind = Character.load(seed=1).mind
    for now, stimulus in enumerate(room.sent("stimulus")):
        mind.perceive(stimulus, now)
    assert list(mind.memory.people) == ["sam"]
    assert mind.memory.people["sam"].affection["anger"] > 0.6
    assert not mind.forget("tmp")


def test_a_voice_that_goes_in_mid_speech_gives_up_the_attention(room):
    enter(room, "sam", "kim")
    room.send("voices/v_sam/is_speaking", True)
    room.wait(3)
    room.track("voices", "v_kim")
    room.wait(3, lambda: room.send("voices/v_kim/is_speaking", True))
    assert room.sent("attention")[-2:] == ["sam", "kim"]


def test_another_voice_is_not_that_of_someone_who_has_their_own(room):
    enter(room, "sam")
    room.track("voices", "v_sam", "other")
    room.send("voices/other/speech", speech("idiot"))
    assert room.stimuli == ["arrived sam", "insult other?"]


def test_persons_whose_topics_cannot_be_read_arrive_once_each(room):
    for count in (1, 3):
        room.track("faces", *(f"f{number}" for number in range(count)))
        room.track("persons", *(f"{number}p" for number in range(count)))
        room.wait(3)
    assert room.stimuli == ["arrived 0p", "arrived 1p", "arrived 2p"]


def test_a_repeat_or_two_do_not_make_a_list_a_stream(room):
    for ids in ([], [], ["a"], ["a"]):
        room.track("faces", *ids)
    room.wait(10, rate=2)
    assert room.stimuli == ["arrived a?"]


def test_an_unsure_recogniser_leaves_it_to_the_landmarks(room):
    for shapes in [None] * 4 + [SMILE] * 4:
        room.show(0.5, "a", shapes)
        room.send("faces/a/expression", expression("sad", confidence=0.2))
    assert room.stimuli == ["arrived a?", "saw_happiness a?"]


def test_a_smile_that_is_held_over_gaps_in_its_stream_is_one(room):
    enter(room, "sam")
    for _ in range(3):
        room.wait(2, lambda: room.send("faces/f_sam/expression", expression("happy")), rate=2)
        room.wait(4)
    assert room.stimuli == ["arrived sam", "saw_happiness sam"]


@pytest.mark.parametrize("locate", ["image", "tf"])
def test_attended_at_is_left_to_the_tracker_while_that_sees_a_face(write, locate):
    room = Room(write("rules.yaml", f"version: 1\npeople: {{locate: {locate}}}"))
    tracked = Fields(id="t", xyz=np.pad(pixels(x=200), ((0, 0), (0, 1))).ravel())

    def points_sent(seconds, faces):
        room.percepts.clear()
        for _ in range(round(seconds * 10)):
            room.send("faces", Fields(faces=faces))
            room.show(0.1, "a")
        return len(room.sent("attended_at"))

    assert points_sent(1, []) > 0
    assert points_sent(2, [tracked]) == 0
    assert points_sent(1, []) == 0  # the tracker may only have missed it
    assert points_sent(1, []) > 0
