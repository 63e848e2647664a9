from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from matplotlib.cbook import is_math_text
from matplotlib.text import Text
from numpy.testing import assert_allclose

import lmteach as lt
from lmteach import plots
from lmteach.plots.marks import smooth

pytestmark = pytest.mark.filterwarnings("error")
HILLS = lt.load("hills")
SMALL = pd.DataFrame({"x": [1.0, 2, 3, 4, 6], "y": [1.0, 3, 2, 5, 4], "g": list("aabbc")})


def scattered(ax):
    return np.vstack([c.get_offsets() for c in ax.collections if type(c).__name__[:4] == "Path"])


def labels(ax):
    return [text for text in ax.texts if hasattr(text, "box")]


def test_panels_show_what_statsmodels_computes():
    peer = smf.ols("time ~ dist + climb", HILLS).fit()
    r, h = peer.get_influence().resid_studentized_internal, peer.get_influence().hat_matrix_diag
    first, second, third, fourth = lt.lm("time ~ dist + climb", HILLS).plot().axes
    assert_allclose(scattered(first), np.c_[peer.fittedvalues, peer.resid])
    assert_allclose(scattered(second)[:, 1], r)
    assert_allclose(scattered(third)[:, 1], np.abs(r) ** 0.5)
    assert_allclose(scattered(fourth), np.c_[h, r])
    assert [t.get_text() for t in labels(fourth)] == ["Bens of Jura", "Knock Hill", "Lairig Ghru"]
    h, r = fourth.lines[0].get_data()
    assert_allclose(r**2 * h / (3 * (1 - h)), 0.5)


def test_labels_of_coincident_points_keep_apart():
    data = pd.DataFrame({"x": np.r_[:40, 39, 39, 39], "y": np.r_[np.cos(range(40)), 9, 9, 9]})
    fig = lt.lm("y ~ x", data.rename(index="a long name {}".format)).plot()
    fig.draw_without_rendering()
    for ax in fig.axes:
        boxes = [label.box for label in labels(ax)]
        assert len(boxes) == 3
        assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_added_variable_is_the_regression_of_residuals_on_residuals():
    w = 1 / HILLS["dist"]
    fit = lt.lm("time ~ dist + climb", HILLS, weights=w)
    left = [smf.wls(f"{v} ~ dist", HILLS, weights=w).fit().wresid for v in ("climb", "time")]
    assert_allclose(scattered(plots.added_variable(fit, "climb").axes[0]), np.transpose(left))


def test_bands_agree_with_r():
    (ax,) = plots.fitted_curve(lt.lm("dist ~ speed", lt.load("cars"))).axes
    ends = [path.vertices for band in ax.collections[1:] for path in band.get_paths()]
    at_25 = [np.unique(v[v[:, 0] == 25, 1]) for v in ends]
    assert_allclose(at_25, [[48.48730, 112.97495], [71.59608, 89.86617]], rtol=1e-6)


def test_a_curve_for_each_level_over_its_own_range():
    data = lt.load("penguins").dropna()
    (ax,) = plots.fitted_curve(lt.lm("bill_depth_mm ~ bill_length_mm * species", data)).axes
    for line, (name, rows) in zip(ax.lines, data.groupby("species", observed=True), strict=True):
        x, y = line.get_data()
        assert (line.get_label(), x[0]) == (name, rows["bill_length_mm"].min())
        assert_allclose(y, np.polyval(np.polyfit(rows.bill_length_mm, rows.bill_depth_mm, 1), x))


def test_points_are_moved_to_the_held_values():
    slope = smf.ols("time ~ dist + climb", HILLS).fit().params["climb"]
    fig = plots.fitted_curve(lt.lm("time ~ dist + climb", HILLS), "dist", at={"climb": 500})
    assert_allclose(scattered(fig.axes[0])[:, 1], HILLS["time"] + slope * (500 - HILLS["climb"]))


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ x + I(2 * x)", {}),
        ("y ~ g", {"coding": "full"}),
        ("y ~ x * g", {}),
        ("y ~ factor(x)", {}),
        ("I(2 * x) ~ x", {}),
        ("y ~ x", {"weights": [1, 2, 0, 4, 5], "offset": [0, 1, 0, 1, 0]}),
        ("y ~ x", {"G": 0.5 ** np.abs(np.subtract.outer(range(5), range(5)))}),
        (None, {"X": np.c_[np.ones(5), SMALL["x"]], "y": SMALL["y"]}),
    ],
)
def test_degenerate_fits_are_drawn_without_warnings(formula, options):
    fit = lt.lm(formula, SMALL if formula else None, **options)
    checks = fit.plot()
    for fig in checks, plots.fitted_curve(fit), plots.added_variable(fit):
        fig.set_layout_engine("none")
        fig.draw_without_rendering()
        assert fig.get_label()
    assert ("empty panel" in checks.get_label()) == (fit.rss == 0)


def test_rows_of_leverage_one_are_accounted_for():
    assert "row 4" in plots.residuals_against_leverage(lt.lm("y ~ g", SMALL)).axes[0].get_xlabel()


def test_users_text_is_never_mathematics():
    odd = "<b>$x_1$ & y"
    data = SMALL.assign(g=["_$a^$", "_$a^$", odd, odd, odd]).rename(columns={"x": odd})
    fit = lt.lm(f"y ~ `{odd}` + g", data.rename(index="${}^$".format))
    for fig in plots.fitted_curve(fit), plots.added_variable(fit), plots.matrix(fit.X):
        texts = [text.get_text() for text in fig.findobj(Text)]
        assert not any(map(is_math_text, texts))
        assert any(odd in text.replace("\\$", "$") for text in texts)


def test_a_crowd_is_thinned_but_keeps_its_outlier():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(2, 100_000))
    y[77] = 30
    (ax,) = plots.residuals_against_fitted(lt.lm(X=np.c_[x], y=y)).axes
    assert len(scattered(ax)) <= 10_000 and scattered(ax)[:, 1].max() > 29
    assert labels(ax)[0].get_text() == "77"


def test_the_smoother_keeps_a_straight_line():
    x = np.random.default_rng(1).lognormal(size=500)
    grid, y = smooth(x, 2 - 3 * x)
    assert_allclose(y, 2 - 3 * grid, atol=1e-9)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda fit: plots.fitted_curve(fit, "z"), "no variable 'z'"),
        (lambda fit: plots.fitted_curve(fit, at={"x": 1}), "no variable left"),
        (lambda fit: plots.added_variable(fit, "z"), "no column 'z'"),
        (lambda fit: plots.diagnostics(fit.X), "needs a fit"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(lt.LmteachError, match=words):
        call(lt.lm("y ~ x", SMALL))
