import json
import re
import resource

import pytest
from kit.screen import expect

from face_behaviour.files.shipped import shipped
from face_behaviour.files.yaml_tree import LARGEST_YAML
from face_behaviour.mind.character_file import load_mind_map
from face_behaviour.web.server import LARGEST_REQUEST

LIT = re.compile(r"\blit\b")
ADA = """\
# Ada
emotions: [neutral, happiness, fear]
personality: {neutral: 1}
stimuli:
  gift:   {happiness: 0.7}  # wrapped
reactions:
  smile:  {emotion: happiness, expression: happiness}
life: {blinks: 2}
"""


@pytest.fixture
def ada(tmp_path):
    (path := tmp_path / "ada.yaml").write_text(ADA)
    return path


def node(page, label):
    return page.locator("#map").get_by_role("button", name=label, exact=True)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def middle(locator):
    expect(locator).to_be_visible()
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def add(page, kind, name):
    button(page, f"Add {kind}").click()
    page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()
    button(page, "Add").click()
    expect(node(page, f"{kind} {name}")).to_be_focused()


def drag(page, start, end):
    page.mouse.move(**middle(node(page, start)))
    page.mouse.down()
    page.mouse.move(**middle(node(page, end)), steps=3)
    page.mouse.up()


def saved(page):
    expect(page.get_by_role("alert")).to_contain_text("Saved")


def test_a_character_is_built_from_nothing_by_mouse_and_simulated(serve, page, run, tmp_path):
    path = tmp_path / "new.yaml"
    page.goto(f"{serve('--character', path).url}/editor")
    button(page, "New").click()
    expect(page.locator(".node")).to_have_count(2)
    add(page, "emotion", "happiness")
    expect(node(page, "emotion happiness").locator(".badge.warning")).to_be_visible()
    node(page, "character unnamed").click()
    add(page, "stimulus", "gift")
    expect(node(page, "stimulus gift").locator(".badge.error")).to_be_visible()
    drag(page, "stimulus gift", "emotion happiness")
    expect(node(page, "stimulus gift").locator(".badge.error")).to_have_count(0)
    weight = page.get_by_role("slider", name="happiness")
    weight.click(position={"x": weight.bounding_box()["width"] - 2, "y": 8})
    expect(page.locator(".weight")).to_have_text("1")
    node(page, "character unnamed").click()
    add(page, "reaction", "smile")
    drag(page, "emotion happiness", "reaction smile")
    page.get_by_label("Expression").select_option("happiness")
    page.get_by_label("Insight").check()
    node(page, "character unnamed").click()
    add(page, "reaction", "gasp")
    page.get_by_label("Expression").select_option("surprise")
    expect(page.get_by_label("Intensity")).to_be_visible()
    drag(page, "reaction smile", "reaction gasp")
    expect(page.locator(".badge")).to_have_count(0)

    node(page, "stimulus gift").click()
    button(page, "Test").click()
    expect(node(page, "reaction gasp")).to_have_class(LIT)
    expect(page.locator("#why")).to_contain_text("gift → smile")
    button(page, "Save").click()
    saved(page)

    smile = load_mind_map(path).actions["smile"]
    assert (smile.emotion, smile.insight, smile.then) == ("happiness", True, "gasp")
    (scenario := tmp_path / "party.yaml").write_text("events: [{time: 0.1, stimulus: gift}]\n")
    status, out, _ = run("simulate", scenario, "--character", path, "--explain", "-o", "take.csv")
    assert (status, "smile" in out) == (0, True)


def test_the_keyboard_is_enough_and_markup_stays_text(serve, page, ada):
    label, press = "<img src=x onerror=alert(1)>", page.keyboard.press

    def tab_to(locator):
        expect(locator).to_be_enabled()
        for _ in range(40):
            if locator.evaluate("element => element === document.activeElement"):
                return
            press("Tab")
        pytest.fail("Tab does not reach it")

    page.goto(f"{serve('--character', ada).url}/editor")
    tab_to(button(page, "Add stimulus"))
    press("Enter")
    page.keyboard.type(f"{label}\n")
    expect(node(page, f"stimulus {label}")).to_be_focused()
    press("Enter")
    tab_to(page.get_by_label("Connect to"))
    press("f")
    tab_to(page.get_by_role("slider", name="fear"))
    press("ArrowRight")
    expect(page.locator(".weight")).to_have_text("0.75")
    press("Escape")
    for key in ("Home", "ArrowRight", "ArrowRight", "F2"):
        press(key)
    page.keyboard.type("joy\n")
    expect(node(page, "emotion joy")).to_be_focused()
    press("Delete")
    expect(node(page, "emotion joy")).to_have_count(0)
    for key in ("Control+z", "Control+z", "Control+Shift+z", "Control+s"):
        press(key)
    saved(page)

    assert page.locator("img").count() == 0
    assert f'  "{label}": {{fear: 0.75}}\n' in ada.read_text()
    assert "  gift:   {joy: 0.7}  # wrapped\n" in ada.read_text()


def test_touch_selects_connects_and_zooms_and_the_built_in_one_is_downloaded(serve, browser):
    size = {"width": 800, "height": 480}
    with browser.new_context(viewport=size, has_touch=True) as context:
        page = context.new_page()
        page.goto(f"{serve().url}/editor")
        fingers = context.new_cdp_session(page)

        def swipe(starts, ends):
            for kind, points in (("touchStart", starts), ("touchMove", ends), ("touchEnd", [])):
                fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

        node(page, "emotion fear").tap()
        node(page, "reaction panic").tap()
        button(page, "Preview").tap()
        expect(page.locator("#why")).to_contain_text("preview → panic")
        swipe([middle(node(page, "stimulus bang"))], [middle(node(page, "emotion anger"))])
        expect(page.get_by_role("slider", name="anger")).to_be_visible()
        before = node(page, "emotion fear").bounding_box()["width"]
        swipe(*([{"x": 250 + side * apart, "y": 280} for side in (-1, 1)] for apart in (30, 90)))
        assert node(page, "emotion fear").bounding_box()["width"] > 2 * before

        button(page, "Save").tap()
        with page.expect_download() as download:
            button(page, "Download").tap()
        old = "bang:       {fear: 0.9, surprise: 0.2"
        wanted = shipped("character.yaml").read_text().replace(old, f"{old}, anger: 0.7")
        assert download.value.path().read_text() == wanted


def test_a_file_that_changed_on_disk_is_kept_and_so_are_the_edits(serve, page, ada):
    url = serve("--character", ada).url
    page.goto(f"{url}/editor")
    expect(page.locator("#status")).to_have_text("Live")
    console = page.context.new_page()
    console.goto(url)
    button(console, "gift").click()
    expect(node(page, "stimulus gift")).to_have_class(LIT)
    console.close()

    add(page, "emotion", "anger")
    ada.write_text(theirs := ADA + "dreams: {of: sheep}\n")
    button(page, "Save").click()
    with page.expect_download() as download:
        button(page, "Download mine").click()
    assert download.value.path().read_text() == ADA.replace("fear]", "fear, anger]")
    assert ada.read_text() == theirs

    with page.expect_event("dialog") as warning:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.close(run_before_unload=True)
    assert warning.value.type == "beforeunload"

    button(page, "Save").click()
    button(page, "Load the file").click()
    expect(page.locator("#panel")).to_contain_text("unknown key 'dreams'")
    button(page, "Undo").click()
    expect(node(page, "emotion anger")).to_be_visible()
    button(page, "Redo").click()
    page.get_by_label("Curve").select_option("linear")
    button(page, "Save").click()
    saved(page)
    assert ada.read_text() == theirs + "decay: {curve: linear}\n"

    for body in ("[", "[]", '{"text": 1}', '{"text": "a: [", "edit": {}, "revision": ""}'):
        for route in ("view", "edit", "apply", "save"):
            headers = {"Content-Type": "application/json"}
            answer = page.request.post(f"{url}/api/character/{route}", data=body, headers=headers)
            assert (answer.status, list(answer.json())) == (400, ["error"])


def test_a_failed_save_offers_a_download_and_a_new_character_asks_first(serve, page, ada):
    server = serve("--character", ada)
    page.goto(f"{server.url}/editor")
    add(page, "emotion", "anger")
    limits = resource.prlimit(server.popen.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.popen.pid, resource.RLIMIT_FSIZE, (100, limits[1]))
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_contain_text("cannot be written")
    with page.expect_download() as download:
        button(page, "Download mine").click()
    assert download.value.path().read_text() == ADA.replace("fear]", "fear, anger]")
    resource.prlimit(server.popen.pid, resource.RLIMIT_FSIZE, limits)

    button(page, "New").click()
    expect(page.locator(".node")).to_have_count(2)
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_contain_text("ada.yaml holds another character")
    assert ada.read_text() == ADA
    button(page, "Replace it").click()
    saved(page)
    assert load_mind_map(ada).name == "unnamed"

    for letters in (LARGEST_YAML // 2, LARGEST_REQUEST // 2):
        text = f"{ADA}# {'é' * letters}"
        body = json.dumps({"text": text, "edit": {}, "revision": ""}, ensure_ascii=False).encode()
        for route in ("view", "edit", "apply", "save"):
            answer = page.request.post(
                f"{server.url}/api/character/{route}",
                data=body,
                headers={"Content-Type": "application/json"},
            )
            assert "larger than the limit of 2 MiB" in answer.json()["error"]
