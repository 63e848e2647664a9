"""Explorers under a real mouse, finger and keyboard, in one JupyterLab with one kernel."""

import pytest

import lmteach as lt
from tests.browser.lab import STALL

pytestmark = pytest.mark.browser

FRAGILE = """
from dataclasses import replace
sound = lt.explore.leverage()
def draw(state):
    if state.y[10] < 5:
        raise ValueError("<b>too low</b>")
    return sound.draw(state)
replace(sound, draw=draw)
"""
CROWD = 'lt.explore.leverage("y ~ x", {"x": [*range(299), 500], "y": range(300)})'
PLAYING = """
from dataclasses import replace
sound = lt.explore.leverage()
def step(state):
    return replace(state, picked=state.picked - 1) if state.picked else None
replace(sound, controls=[lt.explore.Play("Run", step), lt.explore.Slider("picked", "i", range(11))])
"""


@pytest.fixture(scope="module")
def notebook(lab):
    lab.open(["import lmteach as lt", "", ""])
    lab.run(0)
    return lab


@pytest.fixture
def show(notebook):
    """Runs code in a cell and gives its explorer. A script error fails the test."""
    errors = []

    def note(error):
        errors.append(error)

    notebook.page.on("pageerror", note)
    yield notebook.explorer
    notebook.page.remove_listener("pageerror", note)
    assert not errors


def marks(explorer):
    return explorer.locator(".lm-marks").evaluate_all("layers => layers.map(g => g.innerHTML)")


def readouts(explorer):
    return dict(
        text.split("\n") for text in explorer.locator(".lm-readouts > div").all_inner_texts()
    )


def point(explorer, i):
    return explorer.locator(f'[data-handle="point-{i}"]')


def gestures(lab, explorer):
    """Work the explorer in one way after another."""
    for handles in explorer.locator(".lm-handles > g, .lm-surfaces > g").all():
        for handle in handles.locator("[data-handle]").all()[-1:]:
            yield lab.drag(handle, -35, 30)
    for slider in explorer.locator("input[type=range]").all():
        yield lab.drag(slider, -40, 0)
    for button in explorer.locator(".lm-controls button:not([aria-pressed=true], .lm-play)").all():
        yield button.click()


@pytest.mark.parametrize("name", dir(lt.explore))
def test_every_explorer_fits_a_slide_and_follows_the_hand(lab, show, name):
    explorer = show(f"lt.explore.{name}()")
    assert explorer.bounding_box()["height"] <= 700
    before = marks(explorer)
    for _ in gestures(lab, explorer):
        lab.settle()
        assert explorer.locator(".lm-error").inner_text() == ""
        if marks(explorer) != before:
            return
    pytest.fail("No handle or control moved a mark.")


def test_a_dragged_star_stays_under_the_pointer_and_only_x_changes_its_leverage(lab, show):
    explorer = show('lt.explore.leverage("log_light ~ log_Te", lt.load("stars_cyg"))')
    star, drawn = point(explorer, 33), marks(explorer)
    star.click()
    lab.settle()
    (x, y), opening = lab.centre(star), readouts(explorer)
    assert opening["Leverage hᵢᵢ"] == "0.194"  # R: hatvalues(lm(log_light ~ log_Te))[34]
    lab.page.wait_for_timeout(500)  # or the next press would make a double click
    lab.drag(star, 0, 120)
    lab.settle()
    assert lab.centre(star) == pytest.approx((x, y + 120), abs=1)
    assert readouts(explorer)["Leverage hᵢᵢ"] == "0.194"
    assert readouts(explorer)["Residual"] != opening["Residual"]
    lab.drag(star, 200, 0)
    lab.settle()
    assert float(readouts(explorer)["Leverage hᵢᵢ"]) < 0.1
    explorer.get_by_text("Reset").click()
    lab.settle()
    assert marks(explorer) == drawn


def test_one_of_a_crowd_is_taken_from_beside_its_dot(lab, show):
    explorer = show(CROWD)
    x, y = lab.centre(point(explorer, 299))
    lab.page.mouse.move(x + 6, y)
    lab.page.mouse.down()
    lab.page.mouse.move(x + 6, y + 80, steps=3)
    lab.page.mouse.up()
    lab.settle()
    assert lab.centre(point(explorer, 299)) == pytest.approx((x, y + 80), abs=1)


def test_the_keyboard_moves_adds_and_removes_and_leaves_the_notebook_alone(lab, show):
    explorer = show("lt.explore.leverage()")
    explorer.get_by_role("switch").focus()
    x, y = lab.centre(point(explorer, 1))
    for key in "Tab", "]", "ArrowUp", "Shift+ArrowRight", "d", "d", "a":
        lab.page.keyboard.press(key)
    lab.settle()
    moved = lab.centre(point(explorer, 1))
    assert moved[0] - x == pytest.approx(5 * (y - moved[1]), abs=2) and moved[1] < y
    for key, count in ("+", 12), ("Delete", 11):
        lab.page.keyboard.press(key)
        lab.settle()
        assert explorer.locator("[data-handle]").count() == count
    assert lab.page.locator(".jp-Notebook .jp-Cell").count() == 3


def test_a_finger_drags_a_point(lab, show):
    explorer = show("lt.explore.leverage()")
    x, y = lab.centre(point(explorer, 10))
    screen = lab.page.context.new_cdp_session(lab.page)
    for kind, down in ("touchStart", 0), ("touchMove", 40), ("touchMove", 90), ("touchEnd", None):
        fingers = [] if down is None else [{"x": x, "y": y + down}]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    lab.settle()
    assert lab.centre(point(explorer, 10)) == pytest.approx((x, y + 90), abs=1)


def test_a_double_click_adds_a_point_and_another_removes_it(lab, show):
    explorer = show("lt.explore.leverage()")
    x, y = lab.centre(point(explorer, 10))
    lab.page.mouse.dblclick(x - 50, y + 100)
    lab.settle()
    assert lab.centre(point(explorer, 11)) == pytest.approx((x - 50, y + 100), abs=1)
    lab.page.mouse.dblclick(x - 50, y + 100)
    lab.settle()
    assert explorer.locator("[data-handle]").count() == 11


def test_an_error_is_shown_and_the_explorer_goes_on_working(lab, show):
    explorer = show(FRAGILE)
    lab.drag(point(explorer, 10), 0, 160)
    lab.settle()
    assert explorer.get_by_role("alert").inner_text() == "ValueError: <b>too low</b>"
    lab.drag(point(explorer, 10), 0, -40)
    lab.settle()
    assert explorer.locator(".lm-error").is_hidden()


def test_an_animation_runs_to_its_end_and_the_controls_follow(lab, show):
    explorer = show(PLAYING)
    explorer.get_by_text("Run", exact=True).click()
    explorer.locator(".lm-play:not([data-playing])").wait_for()
    lab.settle()
    assert explorer.get_by_role("slider").input_value() == "0"
    explorer.get_by_role("slider").press("ArrowRight")
    lab.settle()
    assert "(row 1)" in explorer.locator(".lm-comment").inner_text()


def test_python_moves_every_view_of_an_explorer(lab, show):
    first = show("shared = lt.explore.leverage()\nshared")
    second = show("shared.set(degree=2)", cell=2)
    assert readouts(first)["Trace of H"] == readouts(second)["Trace of H"] == "3.000"
    assert marks(first) == marks(second)


def test_an_explorer_that_is_slow_to_start_still_answers(notebook):
    notebook.page.add_script_tag(content=STALL)
    explorer = notebook.explorer("lt.explore.leverage()")
    before = explorer.locator(".lm-readouts").inner_text()
    notebook.drag(explorer.locator("[data-handle='point-10']"), -80, 40)
    assert explorer.locator(".lm-readouts").inner_text() != before
