"""Every example in the manual runs, and every link in it leads somewhere."""

import re
from importlib import import_module

import click
import pytest
import yaml
from kit import manual
from kit.examples import ADA
from kit.manual import PAGES, ROOT, blocks, commands

from face_behaviour.cli.main import COMMANDS
from face_behaviour.files.document import kind_of

SERVING = {"web", "record", "sweep", "demo", "--live"}  # the tests of the nodes and pages run these
# A fragment of a file is tried within a whole one.
WHOLE = {
    "character": yaml.safe_load(ADA),
    "servos": {
        "joints": {
            name: {"drive": {"jawOpen": 1}, "min": 0, "max": 30, "max_velocity": 1}
            for name in ("lid", "eyes_pitch")
        }
    },
}


def pages(having):
    return pytest.mark.parametrize("page", list(filter(having, PAGES)), ids=lambda page: page.name)


@pages(lambda page: commands(page, "face-behaviour"))
def test_the_commands_run(page, run):
    for words in commands(page, "face-behaviour"):
        manual.provide(" ".join(words))
        if SERVING & set(words):
            command = getattr(import_module(f"face_behaviour.cli.{words[0]}"), words[0])
            assert isinstance(command.make_context(words[0], words[1:]), click.Context)
        else:
            status, _, errors = run(*words)
            assert status == 0, f"{words}: {errors}"


@pages(lambda page: blocks(page, "python"))
def test_the_python_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    values = manual.own_values()
    given = set(values)
    for example in blocks(page, "python"):
        manual.provide(example)
        exec(compile(example, page.name, "exec"), values)
    assert values.keys() - given - {"__builtins__"}


@pages(lambda page: blocks(page, "yaml"))
def test_the_yaml_is_valid(page, run, write):
    for example in blocks(page, "yaml"):
        own = example.replace("my_msgs/SetPosition", "std_msgs/Int16")  # stands for the reader's
        own = own.replace("field: position, constants: {id: 3}, ", "")
        kind = kind_of(write("example.yaml", own))
        whole = WHOLE.get(kind, {}) | yaml.safe_load(own)
        status, _, errors = run("check", write("example.yaml", yaml.safe_dump(whole)))
        assert status == 0, f"{example}{errors}"


def test_the_poses_calibrate_the_head_on_their_page(run, write):
    head, *_, poses = blocks(ROOT / "docs" / "robots.md", "yaml")
    files = write("poses.yaml", poses), "--servos", write("head.yaml", head)
    status, _, errors = run("calibrate", *files, "-o", "new.yaml")
    assert status == 0, errors


@pages(lambda page: commands(page, "ros2"))
def test_the_ros2_commands_name_what_exists(page):
    pytest.importorskip("rclpy")
    from face_behaviour.nodes.hosting.message_types import load_type  # noqa: PLC0415
    from face_behaviour.nodes.launching.replay import REPLAY_ARGUMENTS  # noqa: PLC0415
    from face_behaviour.nodes.launching.settings import CROWD_ARGUMENTS  # noqa: PLC0415
    from face_behaviour.nodes.parameters import ARGUMENTS  # noqa: PLC0415

    declared = {"face": ARGUMENTS, "crowd": CROWD_ARGUMENTS, "replay": REPLAY_ARGUMENTS}
    for words in commands(page, "ros2"):
        if words[0] == "launch":
            given = {word.partition(":=")[0] for word in words[3:] if ":=" in word}
            assert given <= declared[words[2].partition(".")[0]].keys()
        elif words[:2] == ["topic", "pub"]:
            fields = load_type(words[-2]).get_fields_and_field_types()
            assert yaml.safe_load(words[-1]).keys() <= fields.keys()
        elif words[0] == "run":
            assert words[2] in (ROOT / "CMakeLists.txt").read_text()


@pages(bool)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", manual.prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", manual.prose(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page_and_the_reference_every_command():
    readme, reference = PAGES[0].read_text(), (ROOT / "docs" / "reference.md").read_text()
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
    assert [name for name in COMMANDS if f"`{name}" not in reference] == []
