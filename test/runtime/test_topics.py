import re

import pytest
from kit.manual import ROOT

from face_behaviour.runtime.parts.animator import AnimatorPart
from face_behaviour.runtime.parts.avatar import AvatarPart
from face_behaviour.runtime.parts.mind import MindPart
from face_behaviour.runtime.parts.servos import ServosPart
from face_behaviour.runtime.parts.voice import VoicePart
from face_behaviour.runtime.topics import TOPICS, subscribed_by
from face_behaviour.web.relay import PageRelay


@pytest.mark.parametrize(
    "part", [MindPart, VoicePart, AnimatorPart, ServosPart, AvatarPart, PageRelay]
)
def test_a_part_has_a_handler_for_each_topic_that_the_table_gives_it(part):
    assert [topic for topic in subscribed_by(part.role) if not hasattr(part, f"on_{topic}")] == []


def test_the_reference_lists_every_topic():
    rows = re.findall(r"^\| (`.*?) \|", (ROOT / "docs" / "reference.md").read_text(), re.MULTILINE)
    assert TOPICS.keys() - set(re.findall(r"`(\w+)`", " ".join(rows))) == set()
