"""What holds for every explorer. A new file in the gallery is picked up by itself."""

import base64
import inspect
import itertools
from pathlib import Path

import numpy as np
import pytest

import lmteach as lt
from lmteach.explore.page import frame
from tests.explore.own_data import FORMULAS, table
from tests.explore.sweep import check, handles, sliders, sweep

each_explorer = pytest.mark.parametrize("name", dir(lt.explore))


@each_explorer
def test_it_survives_whatever_a_hand_can_do(name):
    sweep(getattr(lt.explore, name)())


@each_explorer
def test_it_opens_the_same_way_each_time_with_words_and_a_small_picture(name):
    explorer, again = getattr(lt.explore, name)(), getattr(lt.explore, name)()
    data, metadata = explorer._repr_mimebundle_()
    assert explorer.title and explorer.instruction
    assert explorer.handles or explorer.offered
    assert data["text/plain"] == repr(again)
    assert str(explorer.readouts) == str(again.readouts)
    assert metadata["image/png"]["alt"] == explorer.description != ""
    picture = base64.b64decode(data["image/png"])
    assert picture.startswith(b"\x89PNG") and len(picture) < 90_000


def test_the_manual_says_which_explorers_take_data():
    takes = {name: inspect.signature(getattr(lt.explore, name)) for name in dir(lt.explore)}
    manual = (Path(__file__).parents[2] / "docs/reference/exploring.md").read_text(encoding="utf-8")
    section = manual.split("## Your own data")[1].split("\n## ")[0]
    rows = "".join(line for line in section.splitlines() if line.startswith("|"))
    assert {name for name in takes if "data" in takes[name].parameters} == set(FORMULAS)
    assert {name for name in takes if f"`{name}`" in rows} == set(FORMULAS)


@pytest.mark.parametrize("name", FORMULAS)
def test_a_large_table_is_sampled_and_said_to_be(name):
    most, make = 90 if name == "randomization" else 1000, getattr(lt.explore, name)
    assert make(FORMULAS[name], table(most)).note == ""
    explorer = make(FORMULAS[name], table(20_000))
    check(explorer)
    assert f"a random sample of {most:,} of the 20,000 rows" in explorer.note
    drawn = [getattr(mark, "x", None) for _, mark in explorer.scene.placed()]
    assert max(map(np.size, drawn)) <= 1000


def test_a_sample_keeps_a_rare_category_of_the_response():
    data = table(20_000).assign(kind=lambda t: np.where(t.index == 5, "rare", t.group < "c"))
    assert "P(rare)" in lt.explore.simplex("kind ~ x", data).readouts
    data["yes"] = data.index == 5
    assert lt.explore.separation("yes ~ x", data).state.y.sum() == 1


@each_explorer
def test_marks_kept_from_the_last_frame_are_those_that_would_be_drawn_afresh(name):
    explorer, drawn = getattr(lt.explore, name)(), {}
    for _ in itertools.chain(itertools.islice(handles(explorer), 3), sliders(explorer)):
        assert frame(explorer, drawn) == frame(explorer, {})
