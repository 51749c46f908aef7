"""What a launch makes of a parameter file and of a parent, which needs no launch_ros."""

import socket

import pytest
from kit import manual
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String

from face_behaviour.core.errors import FaceBehaviourError
from face_behaviour.nodes.launching.scope import LAUNCHED_NODES, RCLPY_PARAMETERS, LaunchScope
from face_behaviour.nodes.launching.settings import crowd, face
from face_behaviour.nodes.parameters import ARGUMENTS, parameters_of
from face_behaviour.runtime.conditions import Conditions


def section(name, values):
    return f"{name}: {{ros__parameters: {{{values}}}}}\n"


@pytest.fixture
def scope(write):
    return lambda text, *more: LaunchScope(str(write("params.yaml", text)), *more)


@pytest.fixture
def settings(scope):
    return lambda text, pushed="/", **given: face(given, scope(text, pushed))[0]


def seeds(settings):
    return settings.parameters["mind"]["seed"], settings.parameters["animator"]["seed"]


@pytest.mark.parametrize(
    ("text", "pushed"),
    [
        *((section(name, "seed: 7"), "/") for name in ("/face/mind", "/*/mind", "/face/*")),
        *(
            (section(name, "seed: 7"), pushed)
            for name in ("/**", "/**/mind", "mind", "face/mind")
            for pushed in ("/", "/robot1")
        ),
        ("/face:\n  " + section("mind", "seed: 7"), "/"),
        ("/**:\n  " + section("mind", "seed: 7"), "/robot1"),
        ("robot1:\n  face:\n    " + section("mind", "seed: 7"), "/robot1"),
        (section("/robot1/face/animator", "seed: 7"), "/robot1"),
    ],
)
def test_each_form_of_section_gives_both_nodes_the_seed(settings, caplog, text, pushed):
    assert seeds(settings(text, pushed)) == (7, 7)
    assert caplog.text == ""


def test_an_argument_wins_over_the_file_even_with_its_default_value(settings):
    text = section("/face/animator", "seed: 7, rate: 30") + section("/**", "camera: /image")
    result = settings(text, seed="-1", rate="60", camera="none")
    assert result.parameters["animator"]["rate"] == 60
    assert seeds(result)[0] == seeds(result)[1] != 7
    assert "tracker" not in result.executables


def test_a_named_section_wins_over_a_wildcard_and_serves_its_node_alone(settings):
    nodes = settings(section("/**/servos", "rate: 50") + section("/**", "rate: 30")).parameters
    assert (nodes["servos"]["rate"], nodes["animator"]["rate"]) == (50, 30)


def test_the_file_wins_over_a_parents_parameters_and_those_over_the_defaults(scope, write):
    parents = write("robot.yaml", section("/face/mind", "seed: 1, character: shy"))
    inherited = [("use_sim_time", True), str(parents), ("unrelated", [1, 2])]
    mind = face({}, scope(section("/**", "seed: 2"), "/", inherited))[0].parameters["mind"]
    assert (mind["seed"], mind["use_sim_time"]) == (2, True)
    assert mind["character"].endswith("shy.yaml")


def test_a_file_starts_and_stops_the_optional_nodes(settings):
    text = section("/**", "web: true, voice: false, respawn: false, live_link: true")
    text += section("/face/tracker", "camera: /image, camera_position: [0.1, 0, 0.2]")
    result = settings(text + section("/face/mind", "character: shy"))
    assert (result.executables[4:], result.respawn) == (("avatar", "tracker", "web"), False)
    assert result.parameters["tracker"]["camera_position"] == "0.1,0.0,0.2"
    assert result.parameters["web"]["character"].endswith("shy.yaml")
    assert settings(section("/**", "composed: true")).executables == ("composed",)


def test_the_empty_values_of_a_dump_stand_for_the_defaults(settings, caplog):
    text = section("/face/mind", "character: shy, seed: -1, memory: '', qos_overrides: {a: 1}")
    text += section("/face/animator", "character: '', start_type_description_service: false")
    result = settings(text)
    assert result.parameters["animator"]["character"].endswith("shy.yaml")
    assert result.parameters["animator"]["start_type_description_service"] is False
    assert seeds(result)[0] == seeds(result)[1] >= 0
    assert caplog.text == ""


def test_the_manuals_file_does_what_the_manual_says(settings):
    result = settings(*manual.blocks(manual.ROOT / "docs" / "reference.md", "yml"), rate="30")
    assert (seeds(result), result.parameters["servos"]["rate"]) == ((7, 7), 30)
    assert result.parameters["mind"]["peers"] == "/ada,/lobby/bob"


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "params.yaml: is empty"),
        ("- seed", "params.yaml: names no node"),
        ("seed: 7", "params.yaml:1: 'seed' is not under ros__parameters"),
        ("ros__parameters: {seed: 7}", "params.yaml:1: ros__parameters is under no node"),
        ("/**:\n  ros_parameters:\n    seed: 7", "params.yaml:3: 'seed' is not under ros__"),
        ("/**:\n  ros__parameters: 7", "params.yaml:2: ros__parameters must hold names"),
        ("/**:\n\tros__parameters:", "params.yaml:2: is not valid YAML"),
        ("/**:\n  ros__parameters:\n    rate: 0", "params.yaml:3: rate must be a number"),
        (section("/**", "seed: [1, 2]"), "params.yaml:1: seed must be one value"),
        (section("/**", "graph: absent.npz"), "params.yaml:1: .*absent.npz: no such file"),
        (section("/face/mind", "sead: 7"), "params.yaml:1: .*'sead' .did you mean 'seed'"),
    ],
)
def test_a_wrong_file_is_refused_in_one_line(settings, text, problem):
    with pytest.raises(FaceBehaviourError, match=problem) as refusal:
        settings(text)
    assert "\n" not in str(refusal.value)


def test_a_missing_file_is_refused():
    with pytest.raises(FaceBehaviourError, match=r"absent\.yaml: no such file"):
        LaunchScope("absent.yaml")


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (section("/face/mind", "seed: 7"), "/face/mind applies to no node of this launch; name"),
        (section("/amcl", "seed: 7"), "the file applies to no node"),
        (section("/**", "sead: 7"), "has such a parameter: sead (line 1)"),
    ],
)
def test_a_value_that_no_node_takes_is_warned_of(settings, caplog, text, warning):
    assert seeds(settings(text, "/robot1")) != (7, 7)
    assert warning in caplog.text


@pytest.mark.parametrize(
    ("pushed", "given", "namespace", "peers"),
    [
        ("/", {}, "/face", ""),
        ("/", {"namespace": "ada", "peers": "milo"}, "/ada", "/milo"),
        ("/", {"namespace": "/"}, "/", ""),
        ("/robot1", {}, "/robot1/face", ""),
        ("/robot1", {"namespace": "ada", "peers": "milo"}, "/robot1/ada", "/robot1/milo"),
        ("/robot1", {"namespace": "/ada/", "peers": "/milo"}, "/ada", "/milo"),
    ],
)
def test_a_relative_namespace_goes_under_the_pushed_one(pushed, given, namespace, peers):
    (result,) = face(given, LaunchScope(pushed=pushed))
    assert (result.namespace, result.parameters["mind"]["peers"]) == (namespace, peers)


def test_a_crowd_is_nested_and_each_member_takes_its_own_sections(scope, caplog):
    members = crowd({}, scope(section("shy/mind", "seed: 7, character: grumpy"), "/stage"))
    assert [m.namespace for m in members] == ["/stage/cheerful", "/stage/grumpy", "/stage/shy"]
    assert members[0].parameters["mind"]["peers"] == "/stage/cheerful,/stage/grumpy,/stage/shy"
    assert seeds(members[0]) == seeds(members[1]) != seeds(members[2]) == (7, 7)
    assert members[2].parameters["mind"]["character"].endswith("grumpy.yaml")
    assert (members[0].executables, caplog.text) == (("composed",), "")
    with pytest.raises(FaceBehaviourError, match=r"all\.db: is the memory of two characters"):
        crowd({}, scope(section("/**", "memory: all.db")))


def test_every_argument_is_a_parameter_or_concerns_only_the_launch():
    parameters = {name for node in LAUNCHED_NODES for name in parameters_of(node)}
    others = {"params_file", "namespace", "composed", "respawn", "web", "use_sim_time"}
    assert ARGUMENTS.keys() == parameters | others


@pytest.fixture
def udp_port():
    with socket.socket(type=socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        yield receiver.getsockname()[1]


def test_composed_nodes_each_get_exactly_their_parameters(ros, settings, write, udp_port):
    text = section("/**/servos", "rate: 50") + section("/**/animator", "frame: 1e3, rate: 20")
    text += section("/**", f"seed: 7, composed: true, voice: none, vmc: {udp_port}, speaker: Zoë")
    result = settings(text, ros.namespace)
    generated = write("generated.yaml", result.params_file_text())
    ros.run([*ros.command("composed", result.namespace), "--params-file", generated])
    topic = f"{result.namespace}/conditions"
    every_node = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    ros.listen(topic, message_type=String, profile=every_node)

    def nodes():
        return {(c := Conditions.parse(m.data)).role: c.parameters for m in ros.heard[topic]}

    ros.until(lambda: nodes().keys() == set(LAUNCHED_NODES) - {"tracker", "web"})
    for role, declared in nodes().items():
        assert declared.keys() - set(RCLPY_PARAMETERS) == set(parameters_of(role))
        assert result.parameters[role].items() <= declared.items()
    assert (nodes()["servos"]["rate"], nodes()["animator"]["frame"]) == (50, "1e3")
