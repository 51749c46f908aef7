import pytest
from kit.runs import Tape

from face_behaviour.cli.main import main

SCENARIO = """
duration: 12
events:
  - {time: 0.5, stimulus: gift, source: sam}
  - {time: 3.5, stimulus: insult, source: sam}
  - {time: 6.5, stimulus: insult, source: sam}
  - {time: 10.0, state: asleep}
  - {time: 11.0, stimulus: bang}
"""


@pytest.fixture(scope="session")
def simulated(tmp_path_factory):
    """Makes a bag of the scenario, with joints."""
    folder = tmp_path_factory.mktemp("runs")
    (folder / "scenario.yaml").write_text(SCENARIO)

    def simulate(name, *options, scenario=folder / "scenario.yaml"):
        words = ["simulate", scenario, "-o", folder / name]
        assert main([str(word) for word in (*words, *options)]) == 0
        return folder / name

    return simulate


@pytest.fixture(scope="session")
def clean(simulated):
    return simulated("clean.mcap", "--seed", 1)


@pytest.fixture
def tape(clean):
    return Tape(clean)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "changed.mcap"
