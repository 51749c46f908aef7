import re

import pytest
from kit.manual import ROOT

from face_behaviour.runtime.parts.animator import AnimatorPart
from face_behaviour.runtime.parts.avatar import AvatarPart
from face_behaviour.runtime.parts.mind import MindPart
from face_behaviour.runtime.parts.servos import ServosPart
from face_behaviour.runtime.parts.voice import VoicePart
from face_behaviour.runtime.topics import INPUTS, TOPICS, subscribed_by
from face_behaviour.web.relay import PageRelay


@pytest.mark.parametrize(
    "part", [MindPart, VoicePart, AnimatorPart, ServosPart, AvatarPart, PageRelay]
)
def test_a_part_has_a_handler_for_each_topic_that_the_table_gives_it(part):
    assert [topic for topic in subscribed_by(part.role) if not hasattr(part, f"on_{topic}")] == []


def test_an_input_has_one_subscriber_so_that_a_single_message_reaches_the_node_that_acts():
    shared = [name for name, row in INPUTS.items() if len(row.subscribers.split()) != 1]
    assert shared == ["state"]  # which each of its two passes on to the other


def test_the_reference_lists_every_topic():
    rows = re.findall(r"^\| (`.*?) \|", (ROOT / "docs" / "reference.md").read_text(), re.MULTILINE)
    assert TOPICS.keys() - set(re.findall(r"`(\w+)`", " ".join(rows))) == set()
