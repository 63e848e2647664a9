import urllib.request

import pytest
from playwright.sync_api import expect

from tests.browser.lab import PATIENCE, STALL, open_page
from tests.course.samples import code, fold, notebook, prose, save
from tests.course.serving import block_network, open_deck, serving

pytestmark = pytest.mark.browser

DERIVATION = """
x = sympy.Symbol("x")
steps = [lt.derive.proved((x + 1) ** k, sympy.expand((x + 1) ** k), "expand") for k in (2, 3)]
lt.derive.Derivation("Powers", steps).reveal()
"""
DECK = notebook(
    prose("# A deck", "slide"),
    prose("Long prose."),
    code("import sympy\nimport lmteach as lt"),
    prose("Is $x^2$ positive?\n\n" + fold("Answer", "Not at zero."), "fragment"),
    code(DERIVATION, slide="slide"),
    code("1 / 0"),
    code("lt.explore.leverage()", slide="subslide"),
    prose("\n\n".join(f"Line {k}" for k in range(14)), "slide"),
    prose("\n\n".join(f"Row {k}" for k in range(40)), "slide"),
)


@pytest.fixture(scope="module")
def deck(tmp_path_factory):
    path = save(tmp_path_factory.mktemp("slides") / "leçon un" / "01-deck.ipynb", DECK)
    with open_page() as page, serving("present", path) as address:
        refused = block_network(page)
        page.add_init_script(STALL)
        open_deck(page, address)
        yield page, address, refused


def turn_to(deck, number):
    page = deck[0]
    for key in ["Home", *["Shift+ArrowRight"] * (number - 1)]:
        page.keyboard.press(key)
    assert page.inner_text("#position") == f"{number} / 5"
    return page, page.locator(".slide.current")


def test_a_clicker_reveals_a_fragment_opens_a_fold_and_turns_the_page(deck):
    page, slide = turn_to(deck, 1)
    assert "Long prose" not in page.inner_text("#stage")
    expect(slide.locator(".fragment")).to_have_css("opacity", "0")
    page.keyboard.press("PageDown")
    expect(slide.locator(".fragment")).to_have_css("opacity", "1")
    expect(slide.locator("mjx-math")).to_be_visible()
    expect(slide.get_by_text("Not at zero.")).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(slide.get_by_text("Not at zero.")).to_be_visible()
    page.keyboard.press("PageDown")
    expect(slide).to_contain_text("Powers")
    page.keyboard.press("PageUp")
    expect(slide.get_by_text("Not at zero.")).to_be_visible()


def test_a_derivation_comes_a_step_at_a_time_and_its_code_is_one_key_away(deck):
    page, slide = turn_to(deck, 2)
    page.keyboard.press("ArrowRight")
    expect(slide.locator(".lmteach-step").nth(0)).to_have_css("opacity", "1")
    expect(slide.locator(".lmteach-step").nth(1)).to_have_css("opacity", "0")
    expect(slide.locator(".highlight")).to_be_hidden()
    page.keyboard.press("c")
    expect(slide.locator(".highlight")).to_be_visible()
    page.keyboard.press("c")


def test_a_point_follows_the_hand_and_then_the_arrows_turn_the_page(deck):
    page, slide = turn_to(deck, 3)
    point, readouts = slide.locator("g[data-handle]").first, slide.locator(".lm-readouts")
    point.hover()
    start, before = point.bounding_box(), readouts.inner_text()
    x, y = start["x"] + start["width"] / 2, start["y"] + start["height"] / 2
    page.mouse.down()
    page.mouse.move(x + 30, y + 20, steps=3)
    expect(slide.locator("[data-waiting]")).to_have_count(0, timeout=PATIENCE * 1000)
    held = slide.locator(".lm-held .lm-dot").bounding_box()
    assert held["x"] + held["width"] / 2 == pytest.approx(x + 30, abs=8)
    assert readouts.inner_text() != before
    page.mouse.up()
    page.wait_for_function("document.activeElement === document.body")
    page.keyboard.press("ArrowRight")
    expect(slide).to_contain_text("Line 0")


def test_a_tall_slide_shrinks_and_a_very_tall_one_scrolls(deck):
    page, slide = turn_to(deck, 4)
    expect(slide.get_by_text("Line 13")).to_be_in_viewport(ratio=0.99)
    assert float(slide.get_attribute("data-scale")) < 1
    page.keyboard.press("PageDown")
    expect(slide.get_by_text("Row 39")).not_to_be_in_viewport()
    for _ in range(3):
        page.keyboard.press("PageDown")
    expect(slide.get_by_text("Row 39")).to_be_in_viewport(ratio=0.9)


def test_the_deck_needs_its_token_and_no_network(deck):
    _, address, refused = deck
    assert refused == []
    with urllib.request.urlopen(address.partition("?")[0]) as reply:
        assert "/login" in reply.url
