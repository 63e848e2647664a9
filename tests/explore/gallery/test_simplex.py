import numpy as np
import pytest
import statsmodels.api as sm

import lmteach as lt
from tests.explore.sweep import sweep

LEVELS = ["not.work", "parttime", "fulltime"]


@pytest.mark.parametrize("baseline", LEVELS)
@pytest.mark.parametrize("at", [1, 20, 45])
def test_readouts_agree_with_statsmodels_under_each_baseline(baseline, at):
    women = lt.load("womenlf")
    explorer = lt.explore.simplex("partic ~ hincome", women).set(baseline=baseline, at=at)
    order = sorted(LEVELS, key=lambda level: level != baseline)
    codes = np.array([order.index(level) for level in women["partic"]])
    fit = sm.MNLogit(codes, np.vander(women["hincome"], 2)).fit(disp=False)
    expected = {f"Slope, {k}": b for k, b in zip(order[1:], fit.params[0], strict=True)}
    expected |= {f"P({k})": p for k, p in zip(order, fit.predict([at, 1])[0], strict=True)}
    assert explorer.readouts == pytest.approx({**expected, "Deviance": -2 * fit.llf})


def test_a_line_sets_its_own_log_odds_and_leaves_the_other_pair_alone():
    explorer = lt.explore.simplex().set(baseline="fulltime", at=1)
    best = explorer.readouts
    moved = explorer.drag("line1-0", y=2).readouts
    assert np.log(moved["P(parttime)"] / moved["P(fulltime)"]) == pytest.approx(2)
    assert moved["P(not.work)"] / moved["P(fulltime)"] == pytest.approx(
        best["P(not.work)"] / best["P(fulltime)"]
    )
    assert moved["Deviance"] > best["Deviance"] and "left the best fit" in explorer.comment
    assert explorer.press("Best fit").readouts == best


def test_the_centre_of_the_triangle_is_a_third_each():
    explorer = lt.explore.simplex().set(at=1).drag("end-0", 0.5, np.sqrt(3) / 6)
    assert [explorer.readouts[f"P({k})"] for k in LEVELS] == pytest.approx([1 / 3] * 3)


def test_separated_categories_have_no_best_fit():
    explorer = lt.explore.simplex("y ~ x", {"x": range(6), "y": list("aabbcc")})
    assert explorer.scene.alert and "no estimate" in explorer.comment


@pytest.mark.parametrize("levels", ["abab", "abcd"])
def test_other_than_three_categories_are_refused(levels):
    with pytest.raises(lt.LmteachError, match="three categories"):
        lt.explore.simplex("y ~ x", {"x": range(4), "y": list(levels)})


@pytest.mark.parametrize(
    "x", [1.7e9 + np.arange(6), [2] * 6, [0, 2, 4, 1, 3, 5], 1e-9 * np.arange(6)]
)
def test_it_survives_awkward_data(x):
    sweep(lt.explore.simplex("y ~ x", {"x": x, "y": ["<b>$x_1$ & y", "b", "c"] * 2}))
