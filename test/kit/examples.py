"""The character of the manual's first page, whose numbers can be worked out by hand."""

from pathlib import Path

import yaml

from face_behaviour.mind.character_file import parse_mind_map

ADA = "\n" + (Path(__file__).parents[1] / "stored" / "character_v1.yaml").read_text()


def ada_text(**changes):
    return yaml.safe_dump(yaml.safe_load(ADA) | changes, sort_keys=False)


def ada(**changes):
    return parse_mind_map(ada_text(**changes), "ada.yaml")
