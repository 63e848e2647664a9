import re

import numpy as np
import pytest

import lmteach as lt
from lmteach.explore.events import respond
from lmteach.explore.page import frame
from tests.explore.sweep import sweep

PLANTS = lt.load("plantgrowth")


def test_readouts_follow_a_drag():
    explorer = lt.explore.randomization().drag("unit-0", y=6.5)
    moved = PLANTS.assign(weight=PLANTS.weight.mask(PLANTS.index == 0, 6.5))
    expected = lt.lm("weight ~ group", moved).anova().loc["group"]
    assert explorer.readouts["Observed F"] == pytest.approx(expected["F"])
    assert explorer.readouts["p from F"] == pytest.approx(expected["p"])


def test_the_covariance_and_the_p_value_settle():
    explorer = lt.explore.randomization().set(replicates=2).press("Keep shuffling", times=200)
    exact = lt.randomization_test("weight ~ group", PLANTS.groupby("group", observed=True).head(2))
    assert explorer.readouts["p by shuffling"] == pytest.approx(exact.p_value, abs=0.015)
    (cells,) = explorer.scene.marks["covariance"]
    np.testing.assert_allclose(cells.values, np.eye(5) - 1 / 6, atol=0.03)


def test_the_labels_on_show_give_the_f_on_show():
    explorer = lt.explore.randomization().press("Shuffle once")
    colours = explorer.scene.marks["units"][-1].colours
    expected = lt.lm("weight ~ group", PLANTS.assign(group=[f"c{c}" for c in colours])).anova()
    assert explorer.readouts["F for these labels"] == pytest.approx(expected.loc["group", "F"])


@pytest.mark.parametrize("y", [[1, 1, 1], [1, 1, 2], [1e9, 1e9 + 1, 3]])
def test_awkward_data(y):
    sweep(lt.explore.randomization("y ~ g", {"y": y, "g": ["<b>$x_1$ & y"] * 2 + ["b"]}))


def test_unreplicated_treatments_are_refused():
    with pytest.raises(lt.LmteachError, match="'g'"):
        lt.explore.randomization("y ~ g", {"y": [1, 2], "g": ["a", "b"]})


def test_it_can_open_unshuffled_and_more_shuffles_only_add_to_the_earlier_ones():
    explorer = lt.explore.randomization(shuffles=0)
    assert explorer.readouts["p by shuffling"] is None and "settles" not in explorer.comment
    shown = [lt.explore.randomization(shuffles=n).readouts for n in (999, 1000, 1001)]
    as_large = [round(each["p by shuffling"] * (each["Shuffles"] + 1)) for each in shown]
    assert set(np.diff(as_large)) <= {0, 1}
    with pytest.raises(lt.LmteachError, match="count from 0"):
        lt.explore.randomization(shuffles=-1)


def test_the_label_stays_beside_the_observed_f_while_the_slider_is_held():
    explorer = lt.explore.randomization()
    slider = next(i for i, c in enumerate(explorer.offered) if c.label == "Units per treatment")
    for position in range(9):
        respond(explorer, {"type": "slide", "control": slider, "position": position})
        (x,) = re.findall(r'<text x="([\d.]+)"[^>]*>observed<', str(frame(explorer, {})))
        line = explorer.boxes["null"].pixels(explorer.readouts["Observed F"], 0).ravel()[0]
        assert abs(float(x) - line) == pytest.approx(6, abs=0.1)
