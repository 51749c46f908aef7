import pytest
import yaml

from face_behaviour.servos import load_head


@pytest.fixture
def head(write):
    def head(top=(), **joints):
        rows = {
            name: {"drive": {"jawOpen": 1}, "min": -2, "max": 2, "max_velocity": 1} | row
            for name, row in joints.items()
        }
        return load_head(
            write("head.yaml", yaml.safe_dump({"joints": rows, **dict(top)}, sort_keys=False))
        )

    return head
