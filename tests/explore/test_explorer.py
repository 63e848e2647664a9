"""The frame, driven from Python and by the events that a browser sends."""

import json
from dataclasses import dataclass, replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import lmteach as lt
from lmteach import explore as ex
from tests.explore.sweep import sweep


@dataclass(frozen=True)
class State:
    a: float = 0.5
    top: int = 1
    turned: float = 0
    steps: int = 0


def draw(state):
    def turn(state, dx, dy):
        return replace(state, turned=state.turned + dx)

    handle = ex.Handles("a", state.a, 0.5, move=lambda state, i, x, y: replace(state, a=x))
    marks = [ex.Rule(y=0.2), *[ex.Rule(x=state.a)] * (state.a > 0.3), handle]
    return ex.Scene({"p": marks, "q": [ex.Surface("all", turn=turn)]}, {"1/a": 1 / state.a})


def step(state):
    return replace(state, steps=state.steps + 1) if state.steps < 2 else None


@pytest.fixture
def toy():
    return ex.Explorer(
        title="Toy",
        instruction="Drag.",
        description="A line.",
        state=State(),
        draw=draw,
        panels=lambda state: [ex.Panel("p", y=(0, state.top + state.a)), ex.Panel("q")],
        controls=[
            ex.Slider("a", "a", np.linspace(0, 1, 11), then=lambda s: replace(s, steps=0)),
            ex.Choice("top", "Top", [1, 2]),
            ex.Play("Run", step),
        ],
    )


def answer(explorer, type, **event):
    """The reply to an event, as the browser gets it."""
    return json.loads(json.dumps(explorer.widget.answer({"type": type, **event}), allow_nan=False))


def test_a_drag_stops_at_the_edge_and_reset_goes_back(toy):
    assert toy.drag("a", x=7).readouts == {"1/a": 1}
    assert toy.drag("all", x=0.75).state.turned == 0.25
    assert toy.reset().state == State()


def test_play_ends_when_its_action_does(toy):
    assert toy.press("Run", times=50).state.steps == 2
    assert answer(toy, "tick", control=2)["stop"]
    assert toy.set(a=0.4).state.steps == 0


def test_only_what_changed_is_sent_and_axes_wait_for_the_end_of_a_gesture(toy):
    parts = answer(toy, "slide", control=0, position=7)["parts"]
    assert toy.state.a == 0.7
    assert set(parts) == {"values", "readouts", "handles", "under 1"}
    assert "backdrop" in answer(toy, "release")["parts"]
    assert answer(toy, "release")["parts"] == {}


def test_a_late_view_is_brought_up_to_date(toy):
    assert toy.widget.opening["under 1"]
    parts = answer(toy.set(a=0.25), "open")["parts"]
    assert parts["under 1"] == "" and ">4<" in parts["readouts"]


def test_an_error_is_raised_in_python_and_shown_in_the_browser(toy):
    with pytest.raises(ZeroDivisionError):
        toy.set(a=0.0)
    with pytest.raises(ZeroDivisionError):
        sweep(toy)
    assert "ZeroDivisionError" in answer(toy, "slide", control=0, position=0)["parts"]["error"]
    assert toy.state == State()
    assert "error" not in answer(toy, "release")["parts"]
    assert answer(toy, "reset")["parts"]["error"] == ""


def test_the_sweep_notices_nan_on_screen(toy):
    with pytest.raises(AssertionError, match="slope nan"):
        sweep(replace(toy, draw=lambda state: ex.Scene({}, comment=f"slope {np.nan}")))


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda e: e.set(b=1), "no setting called 'b'; it has 'a' and 'top'"),
        (lambda e: e.set(a=2), "runs from 0.0 to 1.0"),
        (lambda e: e.set(a=None), "runs from 0.0 to 1.0"),
        (lambda e: e.set(top=3), "its values are 1 and 2"),
        (lambda e: e.press("Go"), "it has 'Run'"),
        (lambda e: e.drag("b", 0, 0), "it has 'a' and 'all'"),
        (lambda e: e.drag("a", np.nan), "not a place"),
        (lambda e: e.add(0, 0), "it has none"),
        (lambda e: e.remove("a"), "cannot be removed"),
    ],
)
def test_mistakes_are_refused_with_what_would_do(toy, act, message):
    with pytest.raises(lt.LmteachError, match=message):
        act(toy)


def test_an_unknown_explorer_is_answered_with_the_list():
    with pytest.raises(AttributeError, match="leverage"):
        _ = lt.explore.leverige


def test_the_readers_text_stays_text():
    name = r'<b>$\x_1$ & y" id="#0072b2 身長'
    table = pd.DataFrame({name: [1, 2, 4], "y": [1, 3, 2]}, index=["a", "b", "<i>"])
    explorer = lt.explore.leverage("y ~ .", table)
    data, _ = explorer._repr_mimebundle_()
    parts = explorer.widget.opening
    assert "<b>" not in explorer.widget.shell + data["text/html"]
    assert "&lt;i&gt;" in parts["comment"]
    axes = ElementTree.fromstring(f'<g xmlns:xlink="x">{parts["backdrop"]}</g>')
    assert any(name in text for text in axes.itertext())
    assert not [e for e in axes.iter() if e.tag in ("style", "b") or e.get("id")]
