import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import lmteach as lt
from tests.explore.sweep import sweep

H = "Leverage hᵢᵢ"


@pytest.mark.parametrize("degree", [0, 1, 2])
def test_readouts_agree_with_statsmodels_after_a_drag(degree):
    cars = lt.load("cars").astype(float)
    explorer = lt.explore.leverage("dist ~ speed", cars).set(degree=degree).drag("point-7", 26, 5)
    assert cars.equals(lt.load("cars").astype(float))
    cars.loc[7, ["speed", "dist"]] = 26, 5
    fit = sm.OLS(cars["dist"], np.vander(cars["speed"], degree + 1)).fit()
    assert explorer.readouts == pytest.approx(
        {
            H: fit.get_influence().hat_matrix_diag[7],
            "Trace of H": degree + 1,
            "Fitted value": fit.fittedvalues[7],
            "Residual": fit.resid[7],
        }
    )


def test_a_drag_in_y_moves_no_bar_and_the_fitted_value_follows_by_the_leverage():
    explorer = lt.explore.leverage().set(hold_x=True)
    before, bars = explorer.readouts, explorer.scene.marks["bars"][1].y
    explorer.drag("point-10", x=3, y=7.6 - 2)
    assert explorer.handles["point-10"] == pytest.approx((10, 5.6))
    assert explorer.scene.marks["bars"][1].y == pytest.approx(bars)
    assert explorer.readouts["Fitted value"] == pytest.approx(
        before["Fitted value"] - 2 * before[H]
    )


@pytest.mark.parametrize("degree", [0, 1, 2])
def test_the_tallest_bar_fits_in_its_panel(degree):
    explorer = lt.explore.leverage().set(degree=degree)
    assert explorer.readouts[H] < explorer.figure().axes[1].get_ylim()[1]


def test_a_twin_shares_the_leverage():
    explorer = lt.explore.leverage()
    alone = explorer.readouts[H]
    assert explorer.add(10, 3).readouts[H] == pytest.approx(alone / (1 + alone))
    assert explorer.remove("point-10").readouts[H] == pytest.approx(alone)


def test_equal_x_has_no_line_and_says_why():
    explorer = lt.explore.leverage("y ~ x", {"x": [2, 2, 2, 2], "y": [1, 2, 3, 5]})
    assert explorer.scene.alert and "rank of X, which is now 1" in explorer.comment
    assert explorer.readouts[H] == pytest.approx(1 / 4)
    assert "leverage 1" in explorer.drag("point-0", x=2.3).comment


@pytest.mark.parametrize(
    ("x", "y"),
    [([1.7e9, 1.7e9 + 1, 1.7e9 + 5], [1e-9, 3e-9, 2e-9]), ([0, 0], [0, 0]), ([1], [1e12])],
)
def test_it_survives_awkward_data(x, y):
    explorer = lt.explore.leverage("y ~ x", pd.DataFrame({"x": x, "y": y}))
    sweep(explorer)
    assert len(explorer.figure().axes) == 3
