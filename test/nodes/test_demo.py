import os
import subprocess

import pytest
from PIL import Image


def test_the_demo_shows_the_story_draws_it_and_leaves_no_process(tmp_path):
    command = ["face-behaviour", "demo", "--seed", "1", "--domain", os.environ["ROS_DOMAIN_ID"]]
    demo = subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, text=True, start_new_session=True
    )
    output, _ = demo.communicate(timeout=240)
    assert demo.returncode == 0
    for line in ("stimulus  greeting", "reaction  startle", "mood      anger", "insight   smile"):
        assert line in output
    with Image.open(tmp_path / "demo.gif") as gif:
        assert gif.n_frames > 300
    with pytest.raises(ProcessLookupError):
        os.killpg(demo.pid, 0)
