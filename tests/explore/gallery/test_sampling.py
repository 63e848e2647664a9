import numpy as np
import pytest

import lmteach as lt
from lmteach.explore import Points, Segments
from lmteach.explore.gallery.sampling import ERRORS, UNEQUAL
from lmteach.plots.palette import FIT
from tests.explore.sweep import sweep

# From R's lm(dist ~ speed, cars).
SLOPE, SE, SIGMA = 3.9324088, 0.4155128, 15.3795867


def refit(explorer):
    """lt.lm on the points that are on show."""
    (points,) = (mark for mark in explorer.scene.marks["data"] if isinstance(mark, Points))
    return lt.lm("y ~ x", {"x": points.x, "y": points.y})


@pytest.mark.parametrize("errors", ERRORS)
@pytest.mark.parametrize("n", [5, 50, 200])
def test_each_new_sample_moves_the_readouts_as_its_own_fit_says(errors, n):
    explorer = lt.explore.sampling().set(errors=errors, n=n)
    for _ in range(8):
        before, after = explorer.readouts, explorer.press("One more").readouts
        fit = refit(explorer)
        low, high = fit.estimate("x").conf_int()
        added = {k: after["Samples"] * after[k] - before["Samples"] * before[k] for k in after}
        assert fit.n == n
        assert added["Mean slope"] == pytest.approx(fit.coef["x"])
        assert added["Mean σ̂²/σ²"] == pytest.approx(fit.sigma2 / SIGMA**2)
        assert round(added["Coverage"]) == (low <= SLOPE <= high)
        assert after["Formula’s SD"] == pytest.approx(fit.se["x"] * SIGMA / fit.sigma2**0.5)

        (top,) = (m for m in explorer.scene.marks["ladder"] if type(m) is Segments and 0 in m.y0)
        assert (top.x0[0], top.x1[0]) == pytest.approx((low, high))
        assert (top.colour == FIT) != (low <= SLOPE <= high)


@pytest.mark.parametrize("errors", ERRORS)
def test_every_shape_of_error_has_mean_0_and_variance_1(errors):
    drawn = ERRORS[errors](np.random.default_rng(0), (200, 1000))
    assert (drawn.mean(), drawn.var()) == pytest.approx((0, 1), abs=0.03)


@pytest.mark.parametrize("errors", [name for name in ERRORS if name != UNEQUAL])
def test_the_shape_of_the_errors_changes_neither_centre_nor_spread(errors):
    shown = lt.explore.sampling().set(errors=errors).press("All 1,000").readouts
    assert shown["Formula’s SD"] == pytest.approx(SE)
    assert shown["Mean slope"] == pytest.approx(SLOPE, abs=0.04)
    assert shown["SD of slopes"] == pytest.approx(SE, rel=0.07)
    assert shown["Coverage"] == pytest.approx(0.95, abs=0.02)


def test_unequal_spread_gives_the_sandwich_variance_and_poor_coverage():
    shown = lt.explore.sampling().set(errors=UNEQUAL).press("All 1,000").readouts
    x = lt.load("cars")["speed"] - 15.4
    assert shown["SD of slopes"] == pytest.approx(
        SE * np.mean(x**4) ** 0.5 / np.mean(x**2), rel=0.07
    )
    assert 0.7 < shown["Coverage"] < 0.8


def test_sampling_stops_at_a_thousand():
    explorer = lt.explore.sampling().press("Keep sampling", times=2000).press("One more")
    assert explorer.readouts["Samples"] == 1000


@pytest.mark.parametrize(
    "x",
    [[0, 1, 3], [0] * 30 + [1], 1e9 + np.arange(10.0), 1e-9 * np.arange(10), np.arange(1000)],
    ids=["three points", "ties", "far from zero", "tiny", "many"],
)
def test_the_readers_data(x):
    name = "<b>$x_1$ & y"
    data = {name: x, "y": np.random.default_rng(0).normal(size=len(x))}
    explorer = lt.explore.sampling(f"y ~ `{name}`", data)
    expected = lt.lm(f"y ~ `{name}`", data).se.iloc[1]
    assert explorer.readouts["Formula’s SD"] == pytest.approx(expected, rel=1e-5)
    sweep(explorer)


@pytest.mark.parametrize(
    ("x", "y"), [([2, 2, 2], [1, 2, 4]), ([1, 2], [1, 3]), ([1, 2, 3], [2, 4, 6])]
)
def test_data_with_no_line_or_no_scatter_are_refused(x, y):
    with pytest.raises(lt.LmteachError, match="no line and σ"):
        lt.explore.sampling("y ~ x", {"x": x, "y": y})
