"""The console in real Chromium."""

import pytest
from kit.examples import ada_text
from kit.screen import expect, until
from kit.web import tell

from face_behaviour.files.shipped import shipped

MARKUP = "<img src=x onerror=document.title='owned'>"


def meter(page, name):
    return float(page.get_by_role("meter", name=name, exact=True).get_attribute("aria-valuenow"))


def test_an_operator_runs_a_study_from_it(serve, page, write):
    lasting = shipped("character.yaml").read_text().replace("duration: 20", "duration: 2000")
    page.goto(serve("--voice", "none", "--character", write("milo.yaml", lasting)).url)
    page.get_by_label("From").fill("sam")
    page.get_by_label("Intensity").fill("0.8")
    expect(page.get_by_role("meter", name="brow_left")).to_have_attribute("aria-valuemin", "-0.45")
    place = page.locator("#speech").bounding_box()
    page.get_by_role("button", name="insult").click()
    expect(page.locator("#why")).to_contain_text("insult from sam → ")
    assert page.locator("#speech").bounding_box() == place
    until(page, lambda: meter(page, "anger") == pytest.approx(0.42, abs=0.05))
    page.get_by_label("Text to say").fill("Ah ha ha ha ha.")
    page.get_by_role("button", name="Say", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("moves in silence")
    asleep = page.get_by_role("button", name="asleep")
    for pressed in ("true", "false"):
        asleep.click()
        expect(asleep).to_have_attribute("aria-pressed", pressed)


def test_it_works_by_keyboard_and_by_touch_on_a_small_screen(serve, page, browser):
    url = serve().url
    page.goto(url)
    expect(page.get_by_role("button", name="gift")).to_be_enabled()
    page.get_by_label("Intensity").focus()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#why")).to_contain_text("gift → ")
    with browser.new_context(has_touch=True, viewport={"width": 800, "height": 480}) as context:
        tablet = context.new_page()
        tablet.goto(url)
        tablet.get_by_role("button", name="bang").tap()
        expect(tablet.locator("#why")).to_contain_text("bang → ")
        assert tablet.evaluate("document.documentElement.scrollWidth") <= 800


def test_labels_stay_text(serve, page, write):
    text = ada_text(name=MARKUP, stimuli={MARKUP: {"fear": 1}}, states={MARKUP: {}})
    server = serve("--character", write("odd.yaml", text))
    page.goto(server.url)
    expect(page.locator("#stimuli button")).to_have_text(MARKUP)
    tell(server.url, {"type": "stimulus", "label": MARKUP, "source": MARKUP})
    expect(page.locator("#why")).to_contain_text(f"{MARKUP} from {MARKUP}")
    assert page.locator("img").count() == 0


def test_it_shows_the_context_whoever_chose_it(serve, page, write):
    text = ada_text(contexts={"night": {"fear": 1}, "party": {"happiness": 1}}, context="night")
    server = serve("--character", write("ada.yaml", text))
    page.goto(server.url)
    expect(page.get_by_label("Context")).to_have_value("night")
    for name in ("party", ""):
        tell(server.url, {"type": "context", "name": name}, until=lambda e: e["type"] == "joints")
        expect(page.get_by_label("Context")).to_have_value(name)


def test_it_recovers_when_the_server_restarts_also_behind_a_token(serve, page):
    token = ("--token", "correct horse battery")
    first = serve(*token)
    page.goto(first.link)
    expect(page.get_by_role("status").first).to_have_text("Live")
    assert "token" not in page.url
    assert first.stop() == 0
    expect(page.get_by_role("button", name="gift")).to_be_disabled()
    serve(*token, "--port", first.port, "--character", "grumpy")
    expect(page.get_by_role("heading", level=1)).to_have_text("grumpy")
    page.get_by_role("button", name="gift").click()
    expect(page.locator("#why")).to_contain_text("gift → ")
