import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import lmteach as lt
from tests.explore.sweep import sweep

D = "Cook’s D"


@pytest.mark.parametrize("to", [(26, 5), (15, 140), (4, 2)])
def test_readouts_agree_with_statsmodels_after_a_drag(to):
    cars = lt.load("cars").astype(float)
    explorer = lt.explore.influence("dist ~ speed", cars).drag("point-7", *to)
    cars.loc[7, ["speed", "dist"]] = to
    fit = sm.OLS(cars["dist"], sm.add_constant(cars["speed"])).fit()
    measures, rest = fit.get_influence(), cars.drop(7)
    assert explorer.readouts == pytest.approx(
        {
            "Leverage": measures.hat_matrix_diag[7],
            "Standardized residual": measures.resid_studentized_internal[7],
            D: measures.cooks_distance[0][7],
            "Slope with": fit.params["speed"],
            "Slope without": np.polyfit(rest["speed"], rest["dist"], 1)[0],
        }
    )


@pytest.mark.parametrize(("k", "level"), [(0, 0.5), (1, 0.5), (2, 1), (3, 1)])
def test_a_point_on_the_edge_of_the_shade_has_that_cooks_distance(k, level):
    explorer = lt.explore.influence()
    band, (low, high) = explorer.scene.marks["data"][k], explorer.grips()[0][0].panel.y
    edge = [(x, y) for x, y in zip(band.x, band.low, strict=True) if low < y < high]
    assert len(edge) > 20
    for at in edge[::10]:
        assert explorer.drag("point-14", *at).readouts[D] == pytest.approx(level)


def test_leverage_alone_and_a_residual_alone_are_not_influence():
    explorer = lt.explore.influence()
    assert "is influential" in explorer.comment
    assert "much the same without it" in explorer.drag("point-14", y=7.45).comment
    assert "too little leverage" in explorer.drag("point-14", 3.3, 8).comment


def test_a_point_of_leverage_one_has_no_distance_and_says_why():
    explorer = lt.explore.influence("y4 ~ x4", lt.load("anscombe")).click("point-7")
    assert np.isnan(explorer.readouts[D]) and np.isnan(explorer.readouts["Slope without"])
    assert explorer.scene.alert and "Leverage 1" in explorer.comment


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1.7e9, 1.7e9 + 1, 1.7e9 + 5], [1e-9, 3e-9, 2e-9]),
        ([1, 2, 3, 4], [2, 4, 6, 8]),
        ([0, 0], [0, 0]),
        ([1], [1e12]),
    ],
)
def test_it_survives_awkward_data(x, y):
    sweep(lt.explore.influence("y ~ x", pd.DataFrame({"x": x, "y": y})))
