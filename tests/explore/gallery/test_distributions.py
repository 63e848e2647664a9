import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lmteach as lt
from tests.explore.sweep import sweep

Y, FITTED, RESIDUALS = "Variance of y", "Variance of the fitted means", "Variance of the residuals"


@pytest.mark.parametrize("to", [55, 64, 83.5])
def test_readouts_agree_with_pandas_after_a_drag(to):
    children = lt.load("galton_families")
    y, sons = children["childHeight"].copy(), children["gender"] == "male"
    y[sons] += to - y[sons].mean()
    means = y.groupby(sons).transform("mean")
    assert lt.explore.distributions().drag("mean-1", x=to).readouts == pytest.approx(
        {Y: y.var(), FITTED: means.var(), RESIDUALS: (y - means).var()}
    )


@pytest.mark.parametrize("scatter", ["as measured", "normal", "skewed"])
def test_the_responses_split_and_the_residuals_do_not(scatter):
    explorer = lt.explore.distributions().set(scatter=scatter)
    before = explorer.scene.marks["e"][0]
    marks = explorer.drag("mean-0", x=55).drag("mean-1", x=80).scene.marks
    assert np.array_equal(marks["e"][0].y, before.y)
    bars = marks["y"][0]
    assert bars.y.sum() == 934
    assert bars.y[abs(bars.x - 70) < 2].sum() < 5
    assert explorer.readouts[RESIDUALS] == pytest.approx(2.49607**2, rel=1e-5)


def test_equal_means_leave_only_the_scatter_in_its_chosen_shape():
    explorer = lt.explore.distributions().press("Make the means equal")
    assert explorer.readouts[Y] == pytest.approx(explorer.readouts[RESIDUALS])
    for scatter, skewness in {"normal": 0, "skewed": 2}.items():
        e = explorer.set(scatter=scatter).scene.marks["left"][0].x
        assert stats.skew(e) == pytest.approx(skewness, abs=0.6)


def test_too_many_groups_are_refused():
    with pytest.raises(lt.LmteachError, match="room for 8 groups"):
        lt.explore.distributions("childHeight ~ family", lt.load("galton_families"))


@pytest.mark.parametrize(
    ("group", "y"),
    [("ab", [1, 2]), ("aabb", [0, 0, 0, 0]), ("aabbc", [1e-9, 3e-9, 2e-9, 2e-9, 1e12])],
)
def test_it_survives_awkward_data(group, y):
    sweep(lt.explore.distributions("y ~ g", pd.DataFrame({"g": list(group), "y": y})))
