import json
import re

import numpy as np
import pytest
from kit.bags import EPOCH, reaction, reactions, read, stimulus, text, write_bag
from kit.examples import ADA

from face_behaviour.bags.types import make
from face_behaviour.files.shipped import shipped
from face_behaviour.runtime.conditions import Conditions, File

END = (6, "/unrelated", text(""))
PERCEIVED = "/face/perception"


@pytest.fixture
def replay(run, tmp_path):
    """Replays rows, and gives the events but for insights, each as "type name"."""

    def replay(rows, *options):
        bag = tmp_path / "in.mcap"
        bag.unlink(missing_ok=True)
        write_bag(bag, [(0, "/unrelated", text("")), *rows])
        words = ("-o", "out.mcap", "--events", "out.jsonl", "--force", *options)
        status, _, replay.errors = run("replay", bag, *words)
        assert status == 0, replay.errors
        replay.events = list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines()))
        return [f"{e['type']} {e['name']}" for e in replay.events if e["type"] != "insight"]

    return replay


def said(time, role, **fields):
    return time, "conditions", text(Conditions(f"/face/{role}", role, **fields).to_json())


def stimuli(events):
    return [event.removeprefix("stimulus ") for event in events if event.startswith("stimulus")]


@pytest.mark.parametrize(("bag", "source"), [("1p_AA_eng_1", "rorql"), ("bag_1_engaged", "f00000")])
def test_the_character_greets_the_person_in_a_real_bag(run, data, bag, source):
    assert run("replay", data / "bags" / bag, "-o", "out", "--seed", 1)[::2] == (0, "")
    assert [(s.label, s.source) for s in read("out", "stimulus")] == [("arrived", source)]
    assert reactions("out")[0][:4] == ("smile", 0, "arrived", source)
    smiles = [m.weights[m.names.index("mouthSmileLeft")] for m in read("out", "blendshapes")]
    assert max(smiles) > 0.4
    assert len(read("out", "joint_commands")) == len(smiles)


def test_a_simulation_replays_to_the_same_frames_and_a_replay_to_the_same_bytes(run, tmp_path):
    run(
        "simulate", shipped("scenario.yaml"), "-o", "a.mcap", "--character", "cheerful", "--seed", 4
    )
    for name in ("b.mcap", "c.mcap"):
        assert run("replay", "a.mcap", "-o", name)[0] == 0
    assert (tmp_path / "b.mcap").read_bytes() == (tmp_path / "c.mcap").read_bytes()
    assert reactions("a.mcap") == reactions("b.mcap") != []
    first, again = ([m.weights for m in read(name, "blendshapes")] for name in ("a.mcap", "b.mcap"))
    assert np.array(again[: len(first)]) == pytest.approx(np.array(first), abs=1e-6)
    assert run("evaluate", "bag", "a.mcap", "--compare", "b.mcap")[0] == 0
    run("replay", "a.mcap", "-o", "d.mcap", "--seed", 5, "--report", "d.html")
    assert "cheerful" in (tmp_path / "d.html").read_text()
    assert reactions("d.mcap") != reactions("a.mcap")


def test_every_kind_of_input_reaches_the_character(replay):
    rows = [
        (1, "heard", text("hello")),
        (2, "stimulus", stimulus("bang")),
        (3, "express", text("curious")),
        (4, "reaction", reaction("disgust", origin="/wizard")),
        (5, "state", text("asleep")),
        (5.5, "stimulus", stimulus("gift")),
    ]
    events = replay(rows, "--seed", 1)
    assert stimuli(events) == ["greeting", "bang", "gift"]
    assert events[-2:] == ["reaction curious", "stimulus gift"]
    assert "disgust" in [p.expression for p in read("out.mcap", "playback")]
    last = read("out.mcap", "blendshapes")[-1]
    assert last.weights[last.names.index("eyeBlinkLeft")] > 0.9


@pytest.mark.parametrize(
    ("options", "labels"),
    [((), ["thanks", "bang"]), (("--from", "raw"), ["greeting", "bang"])],
)
def test_nothing_counts_twice_in_a_bag_of_everything(replay, options, labels):
    rows = [
        (1, "heard", text("hello")),
        (1.001, "stimulus", stimulus("thanks", origin=PERCEIVED)),
        (1.002, "reaction", reaction("happiness", origin="/face/mind")),
        (3, "stimulus", stimulus("bang", origin="/mine")),
    ]
    assert stimuli(replay(rows, *options)) == labels
    assert [r.cause for r in read("out.mcap", "reaction") if r.kind == 0] == labels


@pytest.mark.parametrize("source", ["raw", "stimuli"])
@pytest.mark.parametrize("lag", [0.002, -0.002])
def test_what_a_rule_sent_without_an_origin_counts_once(replay, source, lag):
    rules = "rules: [{topic: /tone, type: std_msgs/String, to: express, label: {field: data}}]"
    rows = [
        said(0, "perception", files={"rules": File.of(rules)}),
        (1, "/tone", text("sad")),
        (1 + lag, "express", text("sad")),
        (3, "express", text("sad")),  # an operator's
    ]
    assert replay(rows, "--from", source) == ["reaction sad"] * 2


@pytest.mark.parametrize("source", ["raw", "stimuli"])
def test_a_rules_reaction_counts_once_and_holds_off_no_other(replay, source):
    rules = "rules: [{topic: /tone, type: std_msgs/String, to: reaction, label: {field: data}}]"
    step = make("face_behaviour/msg/Step", expression="sad", intensity=1.0, hold=-1.0, share=1.0)
    fields = {"name": "sad", "steps": [step], "origin": "/face/perception"}
    rows = [
        said(0, "perception", files={"rules": File.of(rules)}),
        (1, "/tone", text("sad")),
        (1.01, "reaction", ("face_behaviour/msg/Reaction", fields)),
        (1.5, "stimulus", ("face_behaviour/msg/Stimulus", {"label": "gift", "intensity": 1.0})),
        END,
    ]
    replay(rows, "--from", source)
    onsets = [one.expression for one in read("out.mcap", "playback") if one.phase == "onset"]
    assert onsets[:2] == ["sad", "happiness"]


@pytest.mark.parametrize("source", ["raw", "stimuli"])
def test_a_point_for_the_robots_eyes_counts_once(replay, source):
    place = make("geometry_msgs/msg/Point", x=1.0, y=0.4, z=0.17)
    point = "geometry_msgs/msg/PointStamped", {"point": place}
    rows = [said(0, "perception"), (1, "/robot_face/look_at", point), (1.01, "eyes_at", point), END]
    replay(rows, "--from", source)
    assert [message.point.y for message in read("out.mcap", "eyes_at")] == [0.4]
    head_yaw, _, _, gaze_yaw, _ = np.median([m.position for m in read("out.mcap", "head")], axis=0)
    assert gaze_yaw > 0.25 > abs(head_yaw)


def test_the_bags_conditions_are_used_unless_others_are_given(replay, run):
    rules = "rules: [{topic: knock, type: std_msgs/String, label: bang}]"
    rows = [
        said(0, "mind", seed=9, files={"character": File.of(ADA)}),
        said(0, "perception", files={"rules": File.of(rules)}, remappings={"/face/knock": "/door"}),
        said(0, "animator", parameters={"rate": 10}),
        (1, "/door", text("")),
        END,
    ]
    assert replay(rows) == ["stimulus bang", "reaction startle"]
    result = json.loads(run("replay", "in.mcap", "-o", "b.mcap", "--json")[1])
    assert (result["character"], result["seed"]) == ("ada", 9)
    assert 61 <= result["frames"] < 100
    options = ("--character", "shy", "--character", "stoic", "--seed", 1, "--seed", 2)
    runs = json.loads(run("replay", "in.mcap", "-o", "c.mcap", "--json", *options)[1])["runs"]
    assert [r["output"] for r in runs] == [
        f"c.{c}.seed{s}.mcap" for c in ("shy", "stoic") for s in (1, 2)
    ]


@pytest.mark.parametrize(
    ("role", "recorded", "remedy"),
    [
        ("animator", {"files": {"graph": File("/gone.npz", "0")}}, "--graph built-in"),
        ("animator", {"files": {"graph": File(__file__, "0")}}, "--graph built-in"),
        ("animator", {"files": {"graph": File("", "0")}}, "--graph built-in"),
        ("perception", {"files": {"recogniser": File("/gone.npz", "0")}}, "--recogniser built-in"),
        ("animator", {"parameters": {"layers": "blush"}}, "--no-plugins"),
        ("perception", {"parameters": {"appraiser": "kind"}}, "--no-plugins"),
    ],
)
def test_a_replay_stops_if_something_of_the_run_is_gone(run, tmp_path, role, recorded, remedy):
    write_bag(tmp_path / "in.mcap", [said(0, role, **recorded), (0.1, "heard", text("hello"))])
    status, _, errors = run("replay", "in.mcap", "-o", "out.mcap")
    assert (status, errors.count("\n"), (tmp_path / "out.mcap").exists()) == (2, 1, False)
    assert remedy.split()[0] in errors
    assert run("replay", "in.mcap", "-o", "out.mcap", "--fps", 1, *remedy.split())[0] == 0


@pytest.mark.parametrize(
    ("role", "then", "remedy"),
    [
        ("animator", {"files": {"graph": File("/other.npz", "0")}}, "--graph built-in"),
        ("animator", {"parameters": {"layers": "blush"}}, "--no-plugins"),
        ("perception", {"files": {"recogniser": File("/other.npz", "0")}}, "--recogniser built-in"),
    ],
)
def test_a_replay_stops_if_the_run_changed_on_the_way(run, tmp_path, role, then, remedy):
    rows = [said(0, role), said(0.125, role, run="b", **then), (0.2, "state", text("asleep"))]
    words = ("replay", write_bag(tmp_path / "in.mcap", rows), "-o", "out.mcap", "--force")
    status, _, errors = run(*words)
    assert (status, "--end 0.12 and --start 0.13" in errors) == (2, True)
    assert "on the way" not in run(*words, "--start", 0.13)[2]
    for way_out in (("--end", 0.12), remedy.split()):
        assert run(*words, "--fps", 1, *way_out)[0] == 0


def test_a_bag_without_conditions_gives_its_character_and_is_not_silent_on_its_graph(run, tmp_path):
    mood = (0, "mood", ("face_behaviour/msg/Mood", {}))
    rows = [(0, "character", text(ADA)), mood, (0.1, "state", text("asleep"))]
    _, said, errors = run("replay", write_bag(tmp_path / "in.mcap", rows), "-o", "out.mcap")
    assert ("ada with seed" in said, errors.count("\n"), "--graph" in errors) == (True, 1, True)


def test_the_limits_of_a_urdf_that_came_after_the_start_are_kept(run, tmp_path):
    head = {
        "servos": File.of("joints: {jaw: {min: 0, max: 1, max_velocity: 9, drive: {jawOpen: 1}}}")
    }
    rows = [
        said(0, "servos", files=head, limits={"jaw": {"min": 0, "max": 1}}),
        said(0.1, "servos", files=head, limits={"jaw": {"min": 0, "max": 0.01}}),
        (0.2, "reaction", reaction("surprise")),
    ]
    run("replay", write_bag(tmp_path / "in.mcap", rows), "-o", "out.mcap", "--fps", 5)
    highest = max(message.position[0] for message in read("out.mcap", "joint_commands"))
    assert highest == pytest.approx(0.01, abs=1e-3)


def test_a_replay_of_stimuli_needs_nothing_of_perception(replay):
    gone = {"files": {"recogniser": File("/gone.npz", "0")}, "parameters": {"appraiser": "kind"}}
    rows = [said(0, "perception", **gone), (1, "stimulus", stimulus("gift", origin=PERCEIVED))]
    assert stimuli(replay(rows)) == ["gift"]


def test_a_bag_of_the_first_release_finds_its_built_in_files(replay):
    graph = File("", "47f65f976f9fdbee3d6f357df5e0948e63c66c566abc79e5cffb5e9f19352b8e")
    recogniser = File("", "48b39ff70b8ff7e11b68bf4ab5919648c17102c0081b790f008e340a09427202")
    rows = [
        said(0, "animator", version="0.1.0", files={"graph": graph}),
        said(0, "perception", version="0.1.0", files={"recogniser": recogniser}),
        (1, "heard", text("hello")),
    ]
    assert stimuli(replay(rows)) == ["greeting"]


def test_a_reset_a_new_character_and_a_restart_are_replayed(replay):
    milo, ada = ({"character": File.of(t)} for t in (shipped("character.yaml").read_text(), ADA))
    rows = [
        said(0, "mind", seed=1, run="a", files=milo),
        said(2, "mind", seed=1, run="a", files=milo, resets=1),
        said(4, "mind", seed=1, run="a", files=ada, resets=1, loads=1),
        said(6, "mind", seed=1, run="b", files=milo),
        *((time, "stimulus", stimulus("gift")) for time in (1, 3, 5, 7)),
    ]
    replay(rows)
    moods = [e["mood"] for e in replay.events if e["type"] == "stimulus"]
    assert moods[0] == moods[1] == moods[3]
    assert moods[2]["happiness"] == pytest.approx(0.524)


def test_a_range_keeps_the_state_from_before_it_and_topics_can_be_remapped(replay):
    rows = [
        (1, "state", text("asleep")),
        *((time, "/asr", text("hello")) for time in (2, 4, 8)),
    ]
    assert replay(rows, "--remap", "/asr:=/face/heard", "--start", 3, "--end", 6) == [
        "stimulus greeting"
    ]
    assert replay.events[0]["time"] == 1


def test_a_run_on_simulated_time_is_replayed_on_that_clock_through_a_loop(replay):
    ticks = [*range(100, 110), *range(100, 110)]  # a second of it in every tenth of a real one
    clock = "rosgraph_msgs/msg/Clock"
    rows = [
        said(0, "mind", seed=1, parameters={"use_sim_time": True}),
        *(
            (n / 10, "/clock", (clock, {"clock": make("builtin_interfaces/msg/Time", sec=t)}))
            for n, t in enumerate(ticks)
        ),
        *((time, "stimulus", stimulus("gift")) for time in (0.25, 1.25)),
    ]
    replay(rows)
    assert [e["time"] for e in replay.events if e["type"] == "stimulus"] == [2, 11]


def test_a_character_of_a_crowd_hears_its_recorded_peers(run, write):
    story = "{characters: {a: cheerful, b: grumpy}, events: [{time: 1, stimulus: joke, to: a}]}"
    run("simulate", write("two.yaml", story), "-o", "two.mcap", "--seed", 1)
    assert "--namespace: /a, /b" in run("replay", "two.mcap", "-o", "b.mcap")[2]
    run("replay", "two.mcap", "-o", "b.mcap", "--namespace", "b")
    assert reactions("b.mcap", "/b") == reactions("two.mcap", "/b") != []


def test_bad_messages_are_counted_and_the_rest_is_played(replay):
    rows = [
        (0, "conditions", text("{oops")),
        (1, "stimulus", stimulus("gift", intensity=float("nan"))),
        (2, "stimulus", stimulus("gfit")),
        (3, "express", text("winsome")),
        (4, "touch", text("a topic of another type")),
        (5, "stimulus", stimulus("gift")),
    ]
    assert stimuli(replay(rows)) == ["gift"]
    for part in (
        "not a node's conditions",
        "2 messages on /face/stimulus",
        "winsome",
        "/face/touch is left out",
    ):
        assert part in replay.errors


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            ("-o", "new.mcap", "--remap", "/face:=/other", "--namespace", "face"),
            "no input.*/other/stimulus",
        ),
        (("-o", "old.mcap"), "--force"),
        (("-o", "new.mcap", "--events", "old.mcap"), "cannot hold events"),
        (("-o", "in.mcap", "--force"), "already an input"),
        (("-o", "new.mcap", "--start", 99), "is 6.00 s long"),
        (("-o", "new.mcap", "--start", 2, "--end", 1), "must come after"),
        (("-o", "new.mcap", "--remap", "asr"), "not a remapping"),
        (("-o", "new.mcap", "--rate", 2), "needs --live"),
        (("--live", "--seed", 0), "no part in --live"),
        ((), "name the new bag"),
    ],
)
def test_a_mistake_is_one_line_and_touches_no_file(run, write, tmp_path, options, message):
    write_bag(tmp_path / "in.mcap", [(0, "stimulus", stimulus("gift")), END])
    old = write("old.mcap", "precious")
    status, _, errors = run("replay", "in.mcap", *options)
    assert (status, errors.count("\n")) == (2, 1)
    assert re.search(message, errors)
    assert old.read_text() == "precious"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.mcap", "old.mcap"]


@pytest.mark.parametrize(
    "words",
    [
        ("study/study_0.mcap", "-o", "study"),
        ("study/metadata.yaml", "-o", "study"),
        ("study", "-o", "study/study_0.mcap"),
        ("study", "-o", "out.mcap", "--events", "study/metadata.yaml"),
        ("study", "-o", "out.csv"),
        ("study", "-o", "out.bag"),
    ],
)
def test_even_force_spares_the_input_and_writes_no_other_format(run, tmp_path, words):
    def files():
        return {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}

    write_bag(tmp_path / "study", [(0, "stimulus", stimulus("gift"))])
    before = files()
    status, _, errors = run("replay", *words, "--force")
    assert (status, errors.count("\n"), files()) == (2, 1, before)


def test_a_bag_that_spans_years_is_refused_at_once(run, tmp_path):
    write_bag(tmp_path / "in.mcap", [(t, "stimulus", stimulus("gift")) for t in (-EPOCH / 1e9, 0)])
    assert "--start" in run("replay", "in.mcap", "-o", "out.mcap")[2]


def test_of_a_flood_few_reactions_go_out_and_the_newest_is_one_as_on_the_node(replay):
    replay([(1 + n / 1000, "stimulus", stimulus("bang", id=str(n))) for n in range(300)])
    answered = [reaction.stimulus_id for reaction in read("out.mcap", "reaction")]
    assert answered[:13] == [*map(str, range(12)), "299"]
