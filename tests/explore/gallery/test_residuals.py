import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.diagnostic import het_breuschpagan

import lmteach as lt
from lmteach.explore.gallery.residuals import hiding_place
from tests.explore.sweep import sweep


def refit(explorer):
    points = explorer.scene.marks["data"][0]
    return sm.OLS(points.y, sm.add_constant(points.x)).fit()


@pytest.mark.parametrize("dials", [{}, {"bend": 0}, {"fan": 1}, {"tails": 0.5, "fan": 0.5}])
def test_readouts_and_residuals_agree_with_statsmodels(dials):
    explorer = lt.explore.residuals().set(**dials).press("New sample")
    fit = refit(explorer)
    r = fit.get_influence().resid_studentized_internal
    assert list(explorer.readouts.values()) == pytest.approx([fit.rsquared, abs(r).max()])
    assert explorer.scene.marks["against"][1].y == pytest.approx(r)


@pytest.mark.parametrize(
    ("dial", "p_value"),
    [
        ("bend", lambda e, X: stats.pearsonr((X[:, 1] - 5) ** 2, e).pvalue),
        ("fan", lambda e, X: het_breuschpagan(e, X)[1]),
        ("tails", lambda e, X: stats.shapiro(e).pvalue),
    ],
)
def test_each_slider_brings_in_its_fault(dial, p_value):
    healthy = refit(lt.explore.residuals().set(bend=0))
    faulty = refit(lt.explore.residuals().set(**{"bend": 0, dial: 1}))
    assert p_value(healthy.resid, healthy.model.exog) > 0.01
    assert p_value(faulty.resid, faulty.model.exog) < 0.001


def test_the_line_up_hides_the_readers_residuals_and_counts_one_guess_each():
    cars = lt.load("cars")
    fit = sm.OLS(cars["dist"], sm.add_constant(cars["speed"])).fit()
    r = fit.get_influence().resid_studentized_internal
    explorer, places = lt.explore.residuals("dist ~ speed", cars), set()
    for tried in range(1, 7):
        (real,) = [k for k, own in explorer.scene.marks.items() if np.allclose(own[1].y, r)]
        places.add(real)
        explorer.click(f"plot-{real}").click("plot-1")
        assert explorer.readouts["Found"] == f"{tried} of {tried}"
        explorer.press("New line-up")
    assert len(places) > 2
    wrong = (hiding_place(explorer.state) + 1) % 10 + 1
    assert explorer.click(f"plot-{wrong}").readouts["Found"] == "6 of 7"


def test_a_line_up_does_not_reuse_the_sample_just_seen():
    explorer = lt.explore.residuals()
    seen = explorer.scene.marks["against"][1].y
    plots = explorer.set(lineup=True).scene.marks.values()
    assert not any(np.allclose(own[1].y, seen) for own in plots)


def test_a_perfect_fit_is_refused():
    with pytest.raises(lt.LmteachError, match="no residuals"):
        lt.explore.residuals("y ~ x", {"x": [1, 2, 3, 4], "y": [2, 4, 6, 8]})


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1.7e9, 1.7e9 + 1, 1.7e9 + 5], [1e-9, 3e-9, 2e-9]),
        ([2, 2, 2], [1, 2, 4]),
        ([2, 2, 2, 9], [1, 2, 4, 3]),
    ],
)
def test_it_survives_awkward_data(x, y):
    sweep(lt.explore.residuals("y ~ x", pd.DataFrame({"x": x, "y": y})))
