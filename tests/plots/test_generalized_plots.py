from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import lmteach as lt
from lmteach import plots
from lmteach.generalized import FAMILIES

pytestmark = pytest.mark.filterwarnings("error")
KICKS = lt.load("horse_kicks")
SMALL = pd.DataFrame({"x": [1.0, 2, 3, 4], "y": [1, 0, 4, 2], "b": [0, 0, 1, 1], "n": [2, 5, 8, 4]})


def titles(fig):
    return [ax.get_title("left") for ax in fig.axes]


def scattered(ax):
    return np.asarray(ax.collections[-1].get_offsets())


@pytest.mark.parametrize(
    ("formula", "data", "family", "options", "panel"),
    [
        ("Days ~ Eth + Age", lt.load("quine"), "negative_binomial", {}, "Hanging rootogram"),
        ("sex ~ body_mass_g", lt.load("penguins"), "binomial", {}, "Binned residuals"),
        ("time ~ log(conc) * lot", lt.load("clotting"), "gamma", {}, "Variance against mean"),
        ("yield ~ temp", lt.load("gasoline_yield"), "beta", {}, "Observed against fitted"),
        ("foodchoice ~ size", lt.load("alligators"), "multinomial", {"weights": "freq"}, "Bird"),
        ("y ~ x", SMALL, "quasipoisson", {"offset": "log(n)"}, "Binned residuals"),
        ("I(y / n) ~ x", SMALL, "poisson", {"weights": "n"}, "Normal quantile plot"),
        ("b ~ y", SMALL, "binomial", {"weights": "n"}, "Observed against fitted"),
        ("b ~ x", SMALL, "binomial", {}, "Binned residuals"),
        ("y ~ factor(x)", SMALL, "poisson", {}, "Hanging rootogram"),
        ("n ~ factor(x)", SMALL, "gamma", {}, "Normal quantile plot"),
    ],
)
def test_panels_suit_the_family(formula, data, family, options, panel):
    fit = lt.glm(formula, data, family, **options)
    checks = fit.plot()
    assert panel in titles(checks)
    for fig in checks, plots.fitted_curve(fit):
        fig.set_layout_engine("none")
        fig.draw_without_rendering()


@pytest.mark.parametrize("family", ["poisson", replace(FAMILIES["poisson"], cdf=None)])
def test_rootogram_of_the_horse_kicks(family):
    (ax,) = plots.rootogram(lt.glm("deaths ~ 1", KICKS, family)).axes
    bars = ax.containers[0]
    assert_allclose([bar.get_height() ** 2 for bar in bars], [144, 91, 32, 11, 2, 0])
    expected = 280 * np.r_[stats.poisson.pmf(range(5), 0.7), stats.poisson.sf(4, 0.7)]
    assert_allclose([(bar.get_y() + bar.get_height()) ** 2 for bar in bars], expected)


@pytest.mark.parametrize("plot", [plots.rootogram, plots.mean_against_variance, plots.calibration])
def test_frequencies_draw_the_same_as_repeated_rows(plot):
    table = KICKS.value_counts(["deaths", "fisher"]).rename("count").reset_index()
    long = plot(lt.glm("deaths ~ fisher", KICKS, "poisson")).axes[0]
    short = plot(lt.glm("deaths ~ fisher", table, "poisson", weights="count")).axes[0]
    assert_allclose(short.dataLim.bounds, long.dataLim.bounds, rtol=1e-6)


def test_one_bin_holds_the_sample_variance():
    (ax,) = plots.mean_against_variance(lt.glm("deaths ~ 1", KICKS, "poisson")).axes
    assert_allclose(scattered(ax), [[0.7, KICKS["deaths"].var()]])


def test_binned_residuals_have_about_the_stated_coverage():
    rng, inside = np.random.default_rng(0), []
    for _ in range(10):
        x = rng.normal(size=3000)
        fit = lt.glm(X=np.c_[np.ones(3000), x], y=x > rng.logistic(size=3000), family="binomial")
        (ax,) = plots.binned_residuals(fit).axes
        reach = np.array(ax.collections[0].get_segments())[:, 1, 1]
        inside += list(np.abs(scattered(ax)[:, 1]) < reach)
    assert 0.92 < np.mean(inside) < 0.99


def test_the_logistic_curve_agrees_with_r():
    fit = lt.glm("cbind(Menarche, Total - Menarche) ~ Age", lt.load("menarche"), "binomial")
    x, y = plots.fitted_curve(fit).axes[0].lines[0].get_data()
    assert_allclose(y, stats.logistic.cdf(-21.226395 + 1.631968 * x), rtol=1e-4)


def test_multinomial_curves_add_up_to_one():
    (ax,) = plots.fitted_curve(lt.glm("partic ~ hincome", lt.load("womenlf"), "multinomial")).axes
    assert [line.get_label() for line in ax.lines] == ["not.work", "parttime", "fulltime"]
    assert_allclose(sum(line.get_ydata() for line in ax.lines), 1)


@pytest.mark.parametrize("family", ["multinomial", "quasipoisson", "negative_binomial", None])
def test_each_plot_draws_or_refuses_with_a_reason(family):
    data = lt.load("warpbreaks")
    formula = "tension ~ breaks" if family == "multinomial" else "breaks ~ tension"
    fit = lt.glm(formula, data, family) if family else lt.lm(formula, data)
    take_no_fit = {"describe", "field_plan", "figure", "literal", "matrix", "palette"}
    for name in set(plots.__all__) - take_no_fit:
        try:
            assert getattr(plots, name)(fit).get_label()
        except lt.LmteachError as refusal:
            assert any(word in str(refusal) for word in ("fit.plot()", "needs", "Choose a level"))
