"""The face's page in real Chromium: with a server, and its parts with frames of a known truth."""

import shutil

import numpy as np
import pytest
from kit import meshes
from kit.examples import ADA
from kit.screen import changed, expect, painted, picture, until
from kit.vrm import SKIN, vrm
from kit.web import Server, tell

from face_behaviour.face import arkit
from face_behaviour.face.frame import ANGLES, CHANNELS
from face_behaviour.face.gaze import look_weights

STILL = f"{ADA}life: false\nhold: 60\n"
BANG = {"type": "stimulus", "label": "bang"}
SIZE = 240  # pixels

# Notes each sentence that is handed to the browser, and when it is to be heard by the page's clock.
LISTENER = """
window.played = [];
const { start, stop } = AudioBufferSourceNode.prototype;
AudioBufferSourceNode.prototype.start = function (when, offset) {
  const { currentTime, baseLatency, outputLatency } = this.context;
  const heard = performance.now() / 1000 + when - currentTime + baseLatency + outputLatency;
  const [duration, first] = [this.buffer.duration, this.buffer.getChannelData(0)[0]];
  played.push((this.note = { heard, offset, duration, first, stopped: false }));
  start.call(this, when, offset);
};
AudioBufferSourceNode.prototype.stop = function () {
  this.note.stopped = true;
  this.note.ranOut = new Error().stack.includes("Sound.tick");
  stop.call(this);
};
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server((), tmp_path_factory.mktemp("face") / "server.log")
    yield server
    server.stop()


@pytest.fixture
def small(page):
    page.set_viewport_size({"width": SIZE, "height": SIZE})
    return page


@pytest.fixture
def bench(server, small):
    """The page without its own script, so that a test can run the parts."""
    small.route("**/face/main.js", lambda r: r.fulfill(body="", content_type="text/javascript"))
    small.add_init_script(LISTENER)
    small.goto(f"{server.url}/face")
    small.evaluate("document.getElementById('status').remove()")
    return small


@pytest.fixture
def show(bench, tmp_path):
    """Loads a head, and gives a function from channels' values to its picture."""

    def show(model):
        path = model.save(tmp_path / "head.glb") if isinstance(model, meshes.Model) else model
        bench.route("**/head.glb", lambda route: route.fulfill(path=path))
        bench.evaluate(
            """async (hello) => {
              const { createHead } = await import("/static/face/head/scene.js");
              window.head = await createHead(document.getElementById("face"), hello, reportError);
            }""",
            {"names": arkit.NAMES, "angles": ANGLES, "head": "/head.glb"},
        )

        def pose(**values):
            row = np.array([values.get(name, 0.0) for name in CHANNELS])
            row[arkit.GAZE] = look_weights(row[-2:])
            frame = {"weights": row[: arkit.COUNT].tolist(), "angles": row[arkit.COUNT :].tolist()}
            bench.evaluate("(frame) => head.draw(frame)", frame)
            return picture(bench)

        return pose

    return show


def where(image, colour):
    """Columns and rows (n, 2) of the pixels of a colour."""
    return np.argwhere(np.abs(image - colour).max(axis=2) < 70)[:, ::-1]


def irises(image):
    return where(image, (0, 0, 255))


def test_the_drawn_face_changes_on_a_stimulus_and_needs_no_3d_library(serve, small, write):
    server, asked = serve("--character", write("ada.yaml", STILL)), []
    small.on("request", lambda request: asked.append(request.url))
    small.goto(f"{server.url}/face?mute")
    before = painted(small)
    tell(server.url, BANG)
    until(small, lambda: changed(before, picture(small)) > 0.005)
    assert all(url.startswith(server.url) and "vendor" not in url for url in asked)
    small.mouse.click(10, 10)
    until(small, lambda: small.evaluate("document.fullscreenElement !== null"))


def test_it_recovers_when_the_server_restarts_with_a_head_which_moves(serve, small, write):
    still = write("ada.yaml", STILL)
    first = serve("--character", still)
    small.goto(f"{first.url}/face?mute")
    painted(small)
    expect(small.get_by_role("status")).to_be_hidden()
    first.stop()
    expect(small.get_by_role("status")).to_have_text("Reconnecting")
    head = vrm(1).save(still.with_name("head.glb")).rename(still.with_name("head.vrm"))
    serve("--character", still, "--port", first.port, "--head", head)
    expect(small.get_by_role("status")).to_be_hidden()
    small.locator("canvas.head").wait_for()
    until(small, lambda: len(irises(picture(small))))
    before = picture(small)
    tell(first.url, {"type": "state", "name": "asleep"}, until=lambda e: e.get("name") == "asleep")
    until(small, lambda: changed(before, picture(small)) > 0.02)
    assert small.locator("canvas").count() == 1


@pytest.mark.parametrize(
    ("name", "transform"), [("Head", {}), ("Thing", meshes.turned(0))], ids=["node", "whole"]
)
def test_a_gltf_head_is_framed_and_moves_the_right_way(show, name, transform):
    model = meshes.head({"blendShape1.Jaw_Open": "jawOpen", "mouthSmile_L": "mouthSmileLeft"})
    model.tree["nodes"][0] |= {"name": name, **transform}
    pose = show(model)
    rest = pose()

    middle = np.argwhere(rest.min(axis=2) > 110).mean(axis=0)
    assert middle == pytest.approx([SIZE / 2] * 2, abs=SIZE / 8)
    assert changed(rest, pose(jawOpen=1)) > 0.005

    def smile_column(**angles):
        moved = np.abs(pose(mouthSmileLeft=1, **angles) - pose(**angles)).max(axis=2) > 20
        return np.argwhere(moved)[:, 1].mean()

    assert SIZE / 2 < smile_column() < smile_column(head_yaw=0.4) - 5  # its left is on the right


@pytest.mark.parametrize("version", [0, 1])
def test_a_vrm_faces_the_viewer_and_turns_its_head_and_eyes(show, version):
    pose = show(vrm(version))
    rest = pose()
    assert (
        len(where(rest, SKIN)) > SIZE**2 / 5
    )  # its face, with its texture, and not its whole body
    assert changed(rest, pose(jawOpen=1)) > 0.005
    ahead = irises(rest).mean(axis=0)
    for part in ("head", "gaze"):
        for angle, towards in (("yaw", [1, 0]), ("pitch", [0, 1])):  # right, and down
            moved = irises(pose(**{f"{part}_{angle}": 0.3})).mean(axis=0) - ahead
            assert moved / np.linalg.norm(moved) == pytest.approx(towards, abs=0.2)
    rolled = pose(head_roll=0.3)
    assert np.polyfit(*irises(rolled).T, 1)[0] == pytest.approx(-np.tan(0.3), abs=0.05)
    assert np.array_equal(rolled[-80:, :10], rest[-80:, :10])  # the body stays


def test_an_eye_that_targets_move_is_not_turned_by_its_bone_too(show):
    upwards = np.tile([0, 0.01, 0], (len(meshes.BALL), 1))  # where no bone would take it
    pose = show(vrm(1, eye_targets={"eyeLookOutLeft": upwards}))
    across, down = irises(pose(gaze_yaw=0.6)).mean(axis=0) - irises(pose()).mean(axis=0)
    assert abs(across) < 1 < -down


def test_a_real_head_smiles_and_looks_aside(show, data):
    pose = show(data / "ict-facekit" / "head.glb")
    rest = pose()
    for values, rows in (({"mouthSmileLeft": 1}, (0.5, 0.8)), ({"gaze_yaw": 0.4}, (0.3, 0.5))):
        moved = np.argwhere(np.abs(pose(**values) - rest).max(axis=2) > 40)
        assert rows[0] < moved[:, 0].mean() / SIZE < rows[1]


@pytest.mark.parametrize(
    ("fault", "problem"),
    [
        ("shapes", "no morph target with an ARKit name"),
        ("cut", "damaged"),
        ("beside", "needs head.bin too"),
        ("webgl", "no WebGL 2"),
    ],
)
def test_a_head_that_fails_gives_way_to_the_drawn_face(server, small, tmp_path, fault, problem):
    model, path = meshes.head(() if fault == "shapes" else ["jawOpen"]), tmp_path / "head.glb"
    body = model.save(path, beside="head.bin" if fault == "beside" else None).read_bytes()
    small.route("**/head.glb", lambda r: r.fulfill(body=body[:999] if fault == "cut" else body))
    small.add_init_script(  # as if the server had been given it
        "const parse = JSON.parse; JSON.parse = (text) =>"
        """ parse(text.replace('"head": null', '"head": "/head.glb"'))"""
    )
    if fault == "webgl":
        small.add_init_script(
            "const get = HTMLCanvasElement.prototype.getContext;"
            "HTMLCanvasElement.prototype.getContext = function (kind) {"
            " return kind === '2d' ? get.call(this, kind) : null }"
        )
    small.goto(f"{server.url}/face?mute")
    expect(small.get_by_role("alert")).to_contain_text(problem)
    expect(small.locator("canvas")).to_have_class("drawn")


def test_targets_are_matched_as_in_python(bench):
    spellings = [
        *("EyeBlinkLeft", "eye_blink_left", "eyeBlink_L", "eyeBlink.L", "L_eyeBlink", "eyeBlinkL"),
        *("A14_Eye_Blink_Left", "blendShape1.eyeBlink_R", "eyeBlink.Right", "Right Eye Wide"),
        *(" # jawOpen", "ARKit_jawOpen", "a|b:jawOpen", "mouth_L", "jaw", "", "Basis", "l_"),
    ]
    halves = ["cheekPuff_L", "cheekPuff_R", "browInnerUp_L", "browInnerUp"]
    lists = [*([name] for name in spellings), spellings, halves, list(arkit.NAMES)]
    found = bench.evaluate(
        """async ([lists, shapes]) => {
          const { shapeIndices } = await import("/static/face/head/names.js");
          return lists.map((names) => shapeIndices(names, shapes).map((n) => (n < 0 ? null : n)));
        }""",
        [lists, arkit.NAMES],
    )
    assert found == [arkit.target_indices(names) for names in lists]


def watch(page, sent, times, rate=30):
    """The page's times, and the weight that it shows at each, of frames whose weight is their time."""
    delays = np.random.default_rng(1).uniform(0, 0.04, len(sent))
    arrivals, paints = np.maximum.accumulate(sent + delays), np.arange(0.1, sent[-1], 1 / 144)
    events = [*zip(arrivals.tolist(), times.tolist(), strict=True)]
    events = sorted([*events, *((now, None) for now in paints.tolist())], key=lambda e: e[0])
    shown = page.evaluate(
        """async ([events, rate]) => {
          const clock = new (await import("/static/face/clock.js")).Clock(rate);
          const frames = new (await import("/static/face/frames.js")).Frames();
          return events.flatMap(([now, time]) => {
            if (time === null) return frames.at(clock.advance(now)).weights;
            clock.observe(time, now);
            frames.add({ time, weights: [time], angles: [], landmarks: [] });
            return [];
          });
        }""",
        [events, rate],
    )
    return paints, np.array(shown)


def test_it_moves_evenly_between_frames_that_jitter_on_any_clock(bench):
    for speed, rate in ((1, 30), (4, 30), (0.25, 30), (1, 2)):
        sent = np.arange(0, 8, 1 / rate / speed)
        now, shown = watch(bench, sent, 1.7e9 + sent * speed, rate)
        settled = now > 4
        assert np.diff(shown[settled]) * 144 == pytest.approx(speed, rel=0.2)
        behind = (now - (shown - 1.7e9) / speed)[settled]
        assert behind == pytest.approx(1 / rate / speed + 0.05, abs=0.03)


def test_it_follows_a_clock_that_pauses_and_jumps(bench):
    times = np.arange(0, 6, 1 / 30)
    late = times >= 3
    now, shown = watch(bench, times + 2 * late, times)
    assert np.diff(shown).min() >= 0
    assert shown[(now > 3.3) & (now < 5)] == pytest.approx(times[~late][-1])
    assert (now - 2 - shown)[now > 5.5] == pytest.approx(0.09, abs=0.03)
    for jump in (-100, 100):
        now, shown = watch(bench, times, times + jump * late)
        assert (now + jump - shown)[now > 3.3] == pytest.approx(0.09, abs=0.03)


def test_sound_is_scheduled_for_when_the_mouth_is_shown(bench):
    bench.mouse.click(10, 10)
    shown = bench.evaluate(
        """async () => {
          const clock = new (await import("/static/face/clock.js")).Clock(50);
          const { Sound } = await import("/static/face/sound.js");
          const sound = await new Promise((ready) => {
            const made = new Sound((blocked) => blocked || queueMicrotask(() => ready(made)));
          });
          // With both clocks held, a busy machine cannot come between their readings.
          const held = { currentTime: 3, baseLatency: 0.01, outputLatency: 0.02 };
          for (const [name, value] of Object.entries(held))
            Object.defineProperty(AudioContext.prototype, name, { value });
          performance.now = () => 7000;
          const samples = new Int16Array(16000).fill(2 ** 14);
          const starts = { due: 500.03, late: 499.5, over: 490, later: 505 };
          for (const [id, start] of Object.entries(starts)) sound.add({ id, start, rate: 16000, samples });
          sound.add({ id: "unplayable", start: 500, rate: 0, samples });
          const now = performance.now() / 1000;
          clock.observe(500, now);
          sound.tick(clock, now);
          sound.tick(clock, now + 5); // the clock has paused
          sound.add({ id: "late", samples: [] });
          return clock.advance(now);
        }"""
    )
    due, late = bench.evaluate("played")
    for note, start in ((due, 500.03), (late, 499.5)):
        assert note["heard"] - note["offset"] == pytest.approx(7 + start - shown)
    assert (due["duration"], due["first"], due["stopped"], late["stopped"]) == (1, 0.5, False, True)


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")
def test_it_speaks_after_a_tap_until_it_is_hushed(server, small):
    small.add_init_script(LISTENER)
    small.goto(f"{server.url}/face")
    painted(small)
    small.mouse.click(10, 10)
    expect(small.get_by_text("Tap for sound")).to_be_hidden()
    told = {"until": lambda event: event["type"] == "joints"}
    tell(server.url, {"type": "say", "text": "one two three four five six seven " * 4}, **told)
    note = until(small, lambda: small.evaluate("played[0]"))
    assert not note["stopped"]
    tell(server.url, {"type": "hush"}, **told)
    until(small, lambda: small.evaluate("played[0].stopped"))
    assert not small.evaluate("played[0].ranOut")
