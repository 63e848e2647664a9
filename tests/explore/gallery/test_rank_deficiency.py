"""The bowl and the trough, swept over their controls and compared with a fit of the same data."""

import numpy as np
import pytest

import lmteach as lt
from lmteach.explore.gallery.rank_deficiency import LEVELS, SPREAD, contours


def fit_of(explorer):
    return lt.lm("y ~ x", {"x": explorer.state.x, "y": explorer.state.y})


def test_the_squeeze_keeps_the_best_line_and_the_rss_until_the_rank_falls():
    explorer = lt.explore.rank_deficiency()
    rss = explorer.readouts["least S"]
    for spread in SPREAD.values:
        shown, fit = explorer.set(spread=spread).readouts, fit_of(explorer)
        assert shown["rank of X"] == fit.rank == (2 if spread else 1)
        assert [shown["S"], shown["least S"], fit.rss] == pytest.approx([rss] * 3)
        if spread:
            assert [shown["β₀"], shown["β₁"]] == pytest.approx(list(fit.coef))


@pytest.mark.parametrize("spread", [0, 0.02, 0.3, 1])
@pytest.mark.parametrize("to", [(-99, 99), (99, -99), (2, 2), (0, 0), (7, 5)])
def test_walking_costs_sxx_times_the_squared_tilt(spread, to):
    explorer = lt.explore.rank_deficiency(spread).drag("beta", *to)
    shown, x, y = explorer.readouts, explorer.state.x, explorer.state.y
    assert shown["β₀"] + shown["β₁"] * x.mean() == pytest.approx(y.mean())
    cost = len(x) * x.var() * (shown["β₁"] - 1) ** 2
    assert shown["S"] == pytest.approx(fit_of(explorer).rss + cost)


@pytest.mark.parametrize("spread", [0, 0.02, 0.3, 1])
def test_the_contours_in_view_are_level(spread):
    explorer = lt.explore.rank_deficiency(spread)
    x, y = explorer.state.x, explorer.state.y
    drawn = contours(x)
    S = np.sum((y - drawn.x[..., None] - drawn.y[..., None] * x) ** 2, axis=-1)
    assert S - fit_of(explorer).rss == pytest.approx(np.broadcast_to(LEVELS, S.shape))


def test_in_the_trough_c_is_estimable_exactly_when_the_walk_leaves_it_alone():
    explorer = lt.explore.rank_deficiency(spread=0, c=(0, 1))
    fit = fit_of(explorer)
    for c in [(c0, c1) for c0 in (-1, 0, 0.5, 1) for c1 in (-2, 0, 1, 2)]:
        explorer.drag("c", c[0] + 0.1, c[1] - 0.1)
        here, there = (explorer.drag("beta", *to).readouts["c′β"] for to in [(2, 2), (6, 0)])
        estimable = explorer.readouts["estimable"] == "yes"
        assert estimable == (c[1] == 2 * c[0]) == np.isclose(here, there)
        assert ("not estimable" in explorer.comment) != estimable
        if estimable and any(c):
            assert here == pytest.approx(fit.estimate(c).value)


def test_the_slightest_spread_makes_the_slope_estimable():
    explorer = lt.explore.rank_deficiency(spread=0).set(asking=True)
    assert explorer.readouts["estimable"] == "no"
    assert explorer.set(spread=0.02).readouts["estimable"] == "yes"


def test_an_arrow_of_no_length_is_explained_and_can_be_drawn():
    explorer = lt.explore.rank_deficiency(spread=0, c=(0, 0))
    assert "you ask nothing" in explorer.comment
    assert explorer.figure().axes


@pytest.mark.parametrize(
    "options", [{"spread": 2}, {"spread": np.nan}, {"c": (1, 2, 3)}, {"c": (1, np.inf)}]
)
def test_settings_outside_the_picture_are_refused(options):
    with pytest.raises(lt.LmteachError):
        lt.explore.rank_deficiency(**options)
