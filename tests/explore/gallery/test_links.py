import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lmteach as lt
from lmteach.explore.gallery._glm import COUNTS, EXAMPLES, OFFERED
from tests.explore.sweep import sweep

x, y = COUNTS["x"], np.array(COUNTS["count"])
EVERY_LINK = [(family, link) for family, links in OFFERED.items() for link in links]
AWKWARD = [
    ("poisson", [1, 2], [0, 3]),
    ("poisson", [1e-6, 2e-6, 3e-6, 4e-6], [10**6, 5, 0, 300]),
    ("binomial", [1, 2, 3, 4], [0, 0, 1, 1]),
    ("gamma", [2001, 2002, 2003, 2004], [1e-4, 3, 0.2, 500]),
]


def example_fit(family, link):
    formula, data = EXAMPLES[family]
    return lt.glm(formula, lt.load(data) if isinstance(data, str) else data, family, link)


@pytest.mark.parametrize(("family", "link"), EVERY_LINK)
def test_each_link_opens_on_the_fit_of_glm(family, link):
    readouts, fit = (
        lt.explore.links(family=family).set(link=link).readouts,
        example_fit(family, link),
    )
    assert readouts["Slope β₁"] == pytest.approx(fit.coef.iloc[1], rel=1e-5)
    assert readouts["Deviance"] == pytest.approx(fit.deviance)
    assert readouts["Least deviance"] == pytest.approx(fit.deviance)
    assert readouts["Total of μ"] == pytest.approx(fit.weights @ fit.fitted, rel=1e-5)


def test_a_dragged_line_has_the_deviance_of_its_poisson_means():
    explorer = lt.explore.links().drag("end-0", y=0.5).drag("end-1", y=2)
    mu = np.exp(0.5 + 0.15 * x)
    lost = stats.poisson.logpmf(y, y) - stats.poisson.logpmf(y, mu)
    assert explorer.readouts["Deviance"] == pytest.approx(2 * lost.sum())
    assert explorer.readouts["Total of μ"] == pytest.approx(mu.sum())
    assert explorer.press("Best fit").readouts["Total of μ"] == pytest.approx(y.sum())


def test_transforming_y_loses_the_zeros_and_falls_short_of_the_total():
    explorer = lt.explore.links().set(transform=True)
    line = np.polyfit(x[y > 0], np.log(y[y > 0]), 1)
    assert explorer.readouts["Total from g(y)"] == pytest.approx(np.exp(np.polyval(line, x)).sum())
    assert explorer.readouts["Total from g(y)"] < y.sum()
    assert "3 rows" in explorer.comment


@pytest.mark.parametrize("link", ["identity", "sqrt"])
def test_a_line_below_zero_has_no_deviance(link):
    explorer = lt.explore.links().set(link=link).drag("end-0", y=-0.5)
    assert explorer.readouts["Deviance"] is None
    assert "no possible mean" in explorer.comment


def test_separated_data_are_said_to_have_no_best_line():
    explorer = lt.explore.links("y ~ x", {"x": [1, 2, 3, 4], "y": [0, 0, 1, 1]}, "binomial")
    assert "no line is best" in explorer.comment


@pytest.mark.parametrize("name", ["links", "irls"])
@pytest.mark.parametrize(("family", "x", "y"), AWKWARD)
def test_it_and_irls_survive_awkward_data(name, family, x, y):
    table = pd.DataFrame({"<b>$x_1$ & y": x, "y": y})
    sweep(getattr(lt.explore, name)("y ~ `<b>$x_1$ & y`", table, family))


@pytest.mark.parametrize(
    ("x", "y", "family", "message"),
    [
        ([1, 1, 1], [1, 2, 3], "poisson", "Every value of 'x'"),
        ([1, 2, 3], [2, 2, 2], "poisson", "Every value of 'y'"),
        ([1, 2, 3], [0.5, 1, 2], "poisson", "a count"),
        ([1, 2, 3], [1, 2, 3], "beta", "families are"),
    ],
)
def test_unsuitable_data_are_refused(x, y, family, message):
    with pytest.raises(lt.LmteachError, match=message):
        lt.explore.links("y ~ x", {"x": x, "y": y}, family)
