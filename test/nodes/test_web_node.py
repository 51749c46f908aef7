"""A browser, the web node, and the other real nodes."""

import json
import sys
import urllib.request

import pytest
from kit.examples import ADA
from kit.live import weight
from kit.screen import changed, expect, painted, picture
from kit.web import link_in, tell

from face_behaviour.nodes.launching.settings import Settings
from face_behaviour.nodes.parameters import ARGUMENTS


def test_a_click_travels_through_the_real_nodes_and_changes_the_drawn_face(ros, page, write):
    still = write("ada.yaml", f"{ADA}life: false\nhold: 60\n")
    ros.listen("stimulus", "blendshapes")
    nodes, server = (
        ros.start(name, character=still, web_port=0, seed=1) for name in ("composed", "web")
    )
    url = link_in(lambda: server.output)
    page.goto(url)
    expect(page.get_by_role("meter", name="jaw")).to_have_attribute("aria-valuemax", "0.45")
    ros.first("blendshapes")
    before = painted(page)
    ros.wait_for_discovery()
    page.get_by_role("button", name="bang").click()
    ros.first("blendshapes", lambda shapes: weight(shapes, "eyeWideLeft") > 0.3)
    assert ros.first("stimulus").origin == f"{ros.namespace}/web"
    expect(page.locator("#why")).to_contain_text("bang → startle")
    ros.until(lambda: changed(before, picture(page)) > 0.005)

    body = json.dumps({"text": ADA.replace("name: ada", "name: bea")}).encode()
    urllib.request.urlopen(
        urllib.request.Request(
            f"{url}api/character/apply", body, {"Content-Type": "application/json"}
        )
    )
    expect(page.get_by_role("heading", level=1)).to_have_text("bea")
    second = ros.start("web", web_port=int(url.rstrip("/").rpartition(":")[2]))
    assert second.popen.wait(40) == 2
    assert "Address already in use" in second.output
    nodes.stop()
    expect(page.locator("#status")).to_have_text("No frames")


def test_a_stimulus_that_no_mind_hears_is_refused(ros):
    server = ros.start("web", web_port=0)
    url = link_in(lambda: server.output).rstrip("/")
    assert "no node is listening" in tell(url, {"type": "stimulus", "label": "gift"})[-1]["text"]


def test_the_demo_serves_until_it_is_stopped(ros):
    demo = ros.run([sys.executable, "-m", "face_behaviour", "demo", "--web", "--port", "0"])
    url = link_in(lambda: demo.output).rstrip("/")
    mood = tell(url, until=lambda event: event["type"] == "mood")[-1]
    assert mood["weights"]["neutral"] == pytest.approx(0.8)
    assert demo.stop() == 0


def test_launch_gives_the_server_a_process_of_its_own():
    given = {name: row.default_text for name, row in ARGUMENTS.items()}
    assert "web" not in Settings(given).executables
    assert Settings(given | {"web": "true", "composed": "true"}).executables == ("composed", "web")
