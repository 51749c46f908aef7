"""`evaluate bag`: expectations, comparisons and the report."""

import json
from html.parser import HTMLParser

import matplotlib
import numpy as np
import pytest
from kit.runs import FRAMES, as_if_live

from face_behaviour.files.shipped import shipped
from face_behaviour.studies.figures.evaluation import Evaluation
from face_behaviour.studies.figures.expectations import check_all, load_expectations
from face_behaviour.studies.reports.run_report import write_report
from face_behaviour.studies.runs.reading import read_run


class Markup(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def judged(clean):
    return Evaluation(read_run(clean))


@pytest.fixture(scope="module")
def grumpy(simulated):
    return simulated("grumpy.mcap", "--seed", 2, "--character", "grumpy")


def test_the_shipped_expectations_hold(run, simulated):
    bag = simulated("visit.mcap", "--seed", 5, scenario=shipped("scenario.yaml"))
    status, out, _ = run("evaluate", "bag", bag, "--expect", shipped("expectations.yaml"))
    assert (status, out.count("\nheld ")) == (0, 11)
    assert "a valid expectations file" in run("check", shipped("expectations.yaml"))[1]


@pytest.mark.parametrize(
    ("entry", "passed", "happened"),
    [
        ("after: Insult, expression: anger, within: 0.5", True, "all 2 times"),
        ("after: gift, expression: anger", False, "was happiness, and anger came only after 3.0"),
        ("after: gift, source: sam, reaction: [smile, beam]", True, "came after 0.00 s"),
        ("after: gift, source: ada, reaction: smile", False, "no such stimulus"),
        ("after: gift, mood: happiness, within: 0.2", True, "happiness came"),
        ("after: gift, mood: neutral, within: 0.2", False, "there was happiness"),
        ("after: bang, expression: fear", False, "ignored while asleep"),
        ("after: bang, expression: fear, never: true", True, "there was no expression"),
        ("expression: anger, never: true", False, "anger came after 3.5"),
        ("expression: angerr, never: true", False, "did you mean 'anger'"),
        ("expression: [contempt, curious, shake], never: true", True, "there was happiness"),
        ("figure: limits.broken, at_most: 0", True, "it is 0"),
        ("figure: frames.rate, at_least: 50", False, "it is 30"),
        ("figure: mood.share.anger, at_least: 0.1", True, "it is 0."),
        ("figure: mood.share.bliss, at_most: 0.1", False, "unknown emotion"),
    ],
)
def test_an_expectation_says_what_happened(judged, write, entry, passed, happened):
    file = write("e.yaml", f"expectations: [{{{entry}}}]")
    (result,) = check_all(load_expectations(file), judged)
    assert result.passed == passed
    assert happened in result.happened


def test_what_cannot_be_known_fails_with_status_1(run, tape, path, write):
    tape.keep("stimulus", "mood").write(path)
    file = write("e.yaml", "expectations: [{figure: limits.broken, at_most: 0}, {expression: anger, never: true}]")  # fmt: skip
    status, out, _ = run("evaluate", "bag", path, "--expect", file, "--json")
    assert (status, json.loads(out)["passed"]) == (1, False)
    assert ["not known" in e["happened"] for e in json.loads(out)["expectations"]] == [True, True]


@pytest.mark.parametrize(
    ("entry", "told"),
    [
        ("after: gift", "needs exactly one of"),
        ("figure: limit.broken, at_most: 0", "did you mean 'limits.broken'"),
        ("figure: limits.broken", "needs at_least or at_most"),
        ("figure: frames.rate, at_least: 2, at_most: 1", "is more than at_most"),
        ("mood: fear, at_most: 1", "does not go with mood"),
        ("mood: fear, within: 1", "needs `after`"),
    ],
)
def test_a_wrong_expectation_is_one_line(run, clean, write, entry, told):
    write("e.yaml", f"expectations:\n  - {{{entry}}}")
    status, out, err = run("evaluate", "bag", clean, "--expect", "e.yaml")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "e.yaml:2" in err
    assert told in err


def test_one_of_several_characters_must_be_picked(run, tape, path):
    tape.keep("stimulus").write(path, ("/ada", "/crowd/bo"))
    assert "--namespace: /ada, /crowd/bo" in run("evaluate", "bag", path)[2]
    assert "unknown namespace" in run("evaluate", "bag", path, "--namespace", "eve")[2]
    _, out, _ = run("evaluate", "bag", path, "--namespace", "crowd/bo", "--json")
    assert json.loads(out)["stimuli"]["total"] == 4


def test_a_bag_without_a_run_lists_its_topics(run, tape, path):
    status, _, err = run("evaluate", "bag", tape.keep("state").write(path))
    assert status == 2
    assert "/face/state" in err


def test_a_report_never_takes_the_place_of_a_bag(run, clean):
    status, _, err = run("evaluate", "bag", clean, "--report", clean)
    assert status == 2
    assert "unknown suffix" in err


def test_a_report_is_replaced_only_by_force(run, tape, path, write):
    page, bag = write("r.html", "mine"), tape.keep("stimulus").write(path)
    status, out, err = run("evaluate", "bag", bag, "--report", page)
    assert (status, out, page.read_text()) == (2, "", "mine")
    assert "--force" in err
    assert run("evaluate", "bag", bag, "--report", page, "--force")[0] == 0
    assert "<h1>" in page.read_text()


@pytest.mark.parametrize(("looks", "parted"), [(0.8, []), (-0.8, ["frames"])])
def test_glances_do_not_part_two_runs_but_another_target_does(run, simulated, write, looks, parted):
    def bag(start, side):
        events = [
            {"time": start, "stimulus": "gift"},
            {"time": start + 12, "look_at": [1, side, 0]},
        ]
        scenario = write("s.yaml", json.dumps({"duration": start + 14, "events": events}))
        return simulated(f"{start}{looks}.mcap", "--seed", 1, scenario=scenario)

    out = run("evaluate", "bag", bag(1, 0.8), "--compare", bag(3.337, looks), "--json")[1]
    partings = json.loads(out[out.index("{") :])["comparison"]["partings"]
    assert [aspect for aspect, parting in partings.items() if parting] == parted


def test_a_run_agrees_with_a_live_one_like_it(run, clean, tape, path):
    for sent in tape.on(*FRAMES, "joint_commands", "reaction", "playback", "mood"):
        sent.delay(0.04)
    as_if_live(tape, np.random.default_rng(1))
    status, out, _ = run("evaluate", "bag", tape.write(path), "--compare", clean)
    assert status == 0
    assert "agree, allowing for jitter" in out


def test_two_replays_part_at_the_smallest_difference(run, clean, tape, path):
    tape.on("joint_commands", start=5)[0].values[0] += 0.001
    status, out, _ = run("evaluate", "bag", tape.write(path), "--compare", clean, "--json")
    partings = json.loads(out)["comparison"]["partings"]
    assert (status, partings.pop("joints")["time"]) == (1, pytest.approx(4.5))
    assert partings == dict.fromkeys(("stimuli", "reactions", "mood", "frames"))


def test_another_character_parts_through_any_jitter(run, grumpy, tape, path):
    as_if_live(tape, np.random.default_rng(2))
    status, out, _ = run("evaluate", "bag", tape.write(path), "--compare", grumpy, "--json")
    comparison = json.loads(out)["comparison"]
    assert (status, comparison["exact"], comparison["partings"].pop("stimuli")) == (1, False, None)
    assert all(comparison["partings"].values())


def test_runs_stand_side_by_side_with_a_face_at_each_apex(clean, grumpy, tmp_path):
    write_report([clean, grumpy], tmp_path / "report.html")
    page = Markup(tmp_path / "report.html")
    reactions = [reaction for bag in (clean, grumpy) for reaction in read_run(bag).reactions]
    assert page.tags.count("figure") == sum(c.phase == "apex" for r in reactions for c in r.changes)
    assert page.tags.count("svg") == 2
    assert all(text in page.text for text in ("milo, seed 1", "grumpy, seed 2", "neck_yaw"))


def test_the_report_fetches_nothing_and_labels_stay_text(run, tape, path, tmp_path, write):
    label = '$\\a$笑"><img src=x onerror=alert(1)><script>'
    for sent in tape.on("stimulus", "reaction", "playback"):
        for key in {"label", "name", "cause", "source", "expression"} & set(dir(sent.message)):
            setattr(sent.message, key, label)
    for topic, key in (("mood", "emotions"), ("joint_commands", "name")):
        for sent in tape.on(topic):
            getattr(sent.message, key)[0] = label
    file = write("e.yaml", json.dumps({"expectations": [{"after": label, "mood": label}]}))
    run("evaluate", "bag", tape.write(path), path, "--expect", file, "--report", "r.html")
    page = Markup(tmp_path / "r.html")
    assert label in page.text
    assert label[:23] + "…" in page.text  # on the timeline
    assert f"0.50 s: {label} {label}; answered" in page.text  # a tooltip there
    assert "script" not in page.tags
    assert not [key for key, _ in page.attributes if key.startswith("on")]
    links = [value for key, value in page.attributes if key.endswith(("src", "href"))]
    assert all(link.startswith(("data:", "#")) for link in links)


def test_the_same_bag_gives_the_same_report_whatever_matplotlibs_settings(tape, path, tmp_path):
    tape.keep("stimulus", "mood", "joint_commands").write(path)
    write_report([path], tmp_path / "one.html")
    with matplotlib.rc_context({"text.usetex": True, "lines.linewidth": 9}):
        write_report([path], tmp_path / "other.html")
    assert (tmp_path / "one.html").read_bytes() == (tmp_path / "other.html").read_bytes()
