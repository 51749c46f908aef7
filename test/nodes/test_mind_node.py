import signal
import sqlite3
from contextlib import closing

from kit.examples import ADA, ada_text
from kit.live import seconds, weight
from std_msgs.msg import String
from std_srvs.srv import Trigger

from face_behaviour import msg, srv
from face_behaviour.nodes import qos


def start_mind(stage, **parameters):
    process = stage.start("mind", **parameters)
    stage.until(lambda: "stimuli; seed" in process.output)
    return process


def answer(stage, label, source="", prefix="", **fields):
    """The reaction to a stimulus, from a mind that is first known to be heard."""
    heard = stage.heard[f"{prefix}reaction"]
    known = len(heard)
    stage.repeat(f"{prefix}express", String(data="neutral"), lambda: len(heard) > known)
    name = f"test-{len(heard)}"
    stage.publish(f"{prefix}stimulus", msg.Stimulus(id=name, label=label, source=source, **fields))
    return stage.first(f"{prefix}reaction", lambda reaction: reaction.stimulus_id == name)


def greetings(stage):
    names = []
    for source in ("mallory", "alice"):
        assert stage.call("reset", Trigger, Trigger.Request()).success
        names.append(answer(stage, "greeting", source).name)
    return names


def test_people_are_remembered_past_a_kill_until_they_are_forgotten(stage, tmp_path):
    file = tmp_path / "memory" / "milo.db"
    file.parent.mkdir()
    stage.listen("reaction", "mood")
    first = start_mind(stage, memory=file)
    for _ in range(5):
        answer(stage, "insult", "mallory")
        last = answer(stage, "gift", "alice")
    stage.first("mood", lambda mood: seconds(mood) > seconds(last) + 1)
    first.stop(signal.SIGKILL)

    start_mind(stage, memory=file)
    assert greetings(stage) == ["frown", "smile"]
    assert b"mallory" in file.read_bytes()
    assert stage.call("forget", srv.Forget, srv.Forget.Request(source="mallory")).success
    assert not any(b"mallory" in path.read_bytes() for path in file.parent.iterdir())
    assert greetings(stage) == ["smile", "smile"]


def test_with_a_newer_database_the_node_says_so_and_runs_without_it(stage, tmp_path):
    start_mind(stage, memory=tmp_path / "m.db").stop()
    with closing(sqlite3.connect(tmp_path / "m.db")) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = (tmp_path / "m.db").read_bytes()
    stage.listen("reaction")
    mind = start_mind(stage, memory=tmp_path / "m.db")
    assert answer(stage, "gift", "sam").name == "smile"
    assert not stage.call("forget", srv.Forget, srv.Forget.Request(source="sam")).success
    assert mind.stop() == 0
    assert "schema version 99" in mind.output
    assert (tmp_path / "m.db").read_bytes() == before


def test_a_character_is_swapped_while_running_and_a_bad_one_leaves_the_old(stage, write):
    stage.listen("reaction", "blendshapes")
    stage.listen("character", message_type=String, profile=qos.LATCHED)
    stage.start("animator")
    start_mind(stage)
    text = ada_text(
        expressions={"puff": {"pose": {"cheekPuff": 1}}}, contexts={"dark": {"fear": 1}}
    )

    def load(**request):
        return stage.call("load_character", srv.LoadCharacter, srv.LoadCharacter.Request(**request))

    assert load(path=str(write("ada.yaml", text))).success
    refusal = load(yaml=ADA.replace("sigmoid", "steep"))
    assert (refusal.success, "decay.curve" in refusal.message) == (False, True)
    assert stage.first("character", lambda message: message.data == text)
    stage.publish("context", String(data="dark"))
    stage.until(lambda: "fear" in answer(stage, "gift").explanation)
    assert answer(stage, "bang").steps[1].expression == "sadness"
    stage.repeat(
        "express",
        String(data="puff"),
        lambda: any(weight(m, "cheekPuff") > 0.5 for m in stage.heard["blendshapes"][-30:]),
        every=3,
    )


def test_express_and_states_direct_the_face_over_topics(stage):
    stage.listen("reaction", "blendshapes", "playback")
    face = stage.start("composed", seed=1)
    frames = stage.heard["blendshapes"]
    assert answer(stage, "joke").steps[0].expression == "happiness"
    stage.publish("express", String(data="sad"))
    stage.first("blendshapes", lambda m: weight(m, "mouthFrownLeft") > 0.5)

    stage.publish("state", String(data="asleep"), subscribers=2)
    stage.until(lambda: min(weight(m, "eyeBlinkLeft") for m in frames[-30:]) > 0.99)
    stage.publish("stimulus", msg.Stimulus(label="bang"))
    since = len(frames)
    stage.until(lambda: len(frames) > since + 90)
    assert min(weight(m, "eyeBlinkLeft") for m in frames[since:]) > 0.99
    assert "WARN" not in face.output


def test_a_reaction_that_is_not_facial_goes_out_without_a_warning(stage, write):
    stage.listen("reaction", "head")
    face = stage.start(
        "composed", character=write("a.yaml", ada_text(reactions={"run_away": {"emotion": "fear"}}))
    )
    reaction = answer(stage, "bang")
    stage.first("head", lambda head: seconds(head) > seconds(reaction) + 0.2)
    assert (reaction.name, list(reaction.steps), "WARN" in face.output) == ("run_away", [], False)


TOUCHY = ada_text(
    stimuli={"snarl": {"fear": 1}}, reactions={"snarl": {"emotion": "fear", "expression": "anger"}}
)


def test_a_stimulus_is_learned_from_the_character_in_another_namespace_that_sent_it(stage, write):
    stage.listen("ada/reaction")
    start_mind(stage, namespace=f"{stage.namespace}/rex", character=write("rex.yaml", TOUCHY))
    start_mind(stage, namespace=f"{stage.namespace}/ada", character=write("ada.yaml", ADA))
    heard = stage.heard["ada/reaction"]
    stage.repeat("ada/stimulus", msg.Stimulus(label="snarl", source="rex"), lambda: heard, every=1)
    assert (heard[0].name, heard[0].cause) == ("startle", "snarl")
    assert answer(stage, "snarl", "anyone", prefix="ada/").name == "startle"


def test_two_characters_that_provoke_each_other_settle(stage, write):
    stage.listen("a/reaction", "b/reaction", "a/mood", "b/mood")
    peers = f"{stage.namespace}/a, {stage.namespace}/b"
    for name in "ab":
        start_mind(
            stage,
            namespace=f"{stage.namespace}/{name}",
            character=write("t.yaml", TOUCHY),
            peers=peers,
        )
        stage.first(f"{name}/mood")  # or its first reaction may go out before it finds the test

    def ends():
        return [reaction for reaction in stage.heard["a/reaction"] if reaction.hops == 4]

    stage.repeat("a/stimulus", msg.Stimulus(label="snarl"), ends, every=8)
    last = ends()[0]
    stage.first("a/mood", lambda mood: seconds(mood) > seconds(last) + 2)
    heard = [stage.heard[f"{name}/reaction"] for name in "ab"]
    hops = [
        [r.hops for r in own if r.kind == r.REACTION and seconds(r) > seconds(last) - 6]
        for own in heard
    ]
    assert hops == [[0, 2, 4], [1, 3]]
    assert last.source == f"{stage.namespace}/b".strip("/")


def test_a_restarted_mind_takes_up_the_state_that_is_held(stage):
    stage.listen("reaction")
    stage.listen("held_state", message_type=String, profile=qos.LATCHED)
    stage.start("animator")
    stage.repeat("state", String(data="asleep"), lambda: stage.heard["held_state"])
    said = len(stage.heard["held_state"])
    start_mind(stage)
    stage.until(lambda: len(stage.heard["held_state"]) > said)
    stage.publish("stimulus", msg.Stimulus(label="bang"))
    stage.repeat("express", String(data="sad"), lambda: len(stage.heard["reaction"]) > 1)
    assert {reaction.name for reaction in stage.heard["reaction"]} == {"sad"}
