import importlib.util
import os
import sys
from pathlib import Path

import pytest
from kit import draws

from face_behaviour.nodes.hosting.loopback import LAST_DOMAIN, loopback

DOUBLES = Path(__file__).parents[1] / "kit" / "doubles"

if importlib.util.find_spec("rclpy") is None:
    if os.environ.get("CI"):
        raise RuntimeError("ROS 2 is missing; run the tests with scripts/test")
    collect_ignore_glob = ["*.py"]

os.environ.update(loopback(1 + os.getpid() % LAST_DOMAIN))
os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"  # as Humble always does


@pytest.fixture
def ros(request, tmp_path, monkeypatch):
    from kit.live import RosHarness  # noqa: PLC0415 - needs ROS

    monkeypatch.setenv("ROS_LOG_DIR", str(tmp_path))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    # The namespace is part of every random stream, so it is the same in each run of a test.
    ros = RosHarness(f"/test_{draws.number(request.node.nodeid)}", tmp_path)
    yield ros
    ros.close()
    for process in ros.processes:
        assert "Traceback" not in process.output


@pytest.fixture
def tf2(monkeypatch):
    """The module tf2_ros, which the nodes that a test then starts find too."""
    if importlib.util.find_spec("tf2_ros"):
        return importlib.import_module("tf2_ros")
    monkeypatch.setenv("PYTHONPATH", str(DOUBLES), prepend=os.pathsep)
    return importlib.import_module("kit.doubles.tf2_ros")


@pytest.fixture(scope="session")
def hri_package(tmp_path_factory):
    from kit.hri_msgs import provide  # noqa: PLC0415 - needs ROS

    own = "face_behaviour" in sys.prefix and os.access(sys.prefix, os.W_OK)  # scripts/env's venv
    return provide(sys.prefix if own else tmp_path_factory.mktemp("hri"))


@pytest.fixture
def hri(hri_package, monkeypatch):
    """The messages of hri_msgs, which the nodes that a test then starts find too."""
    messages, variables = hri_package
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    return messages
