"""The slips that students make are each answered by a sentence."""

import copy

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lmteach as lt

D = pd.DataFrame({"x": [1, 2, 3, 4, 5, 7], "y": [1, 3, 2, 9, 4, 8], "g": [1, 2, 3] * 2})
X, NEW = np.vander(D.x, 2), {"x": [3]}
FIT = lt.lm("y ~ x", D)
COUNTS = lt.glm("y ~ x + offset(log(g))", D, "poisson")
pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        ("D$y ~ D$x", "by itself"),
        ("y ~ D['x']", "by itself"),
        ("y ~ x, g", r"Put \+"),
        ("y ~ 'x'", "in quotes"),
        ("y ~ ln(x)", "natural"),
        ("y ~ C(g, Treatment(2))", "baseline="),
        ("y ~ factor(g, ref=2)", "takes x, baseline and levels"),
        ("y ~ max(x, 2)", "pmax"),
        ("y ~ x - offset(g)", r"offset\(-x\)"),
        ("y ~ I([1, 2])", "each row"),
        ("y ~ I(sqrt(x - 3) > 1)", "nan in rows 0 and 1"),
        ("y ~ I(sqrt(x - 3) == 1)", "nan in rows 0 and 1"),
        ("y ~ ifelse(sqrt(x - 3) > 1, 1, 0)", "nan in rows 0 and 1"),
        ("y ~ ifelse(sqrt(x - 3) > 1, 'a', 'b')", "NaN"),
        ("I(y * 1e-170) ~ x", "Change its units"),
        ("I(y * 1e170) ~ x", "Change its units"),
    ],
)
def test_formulas(formula, said):
    with pytest.raises(lt.LmteachError, match=said):
        lt.lm(formula, D)


@pytest.mark.parametrize(
    ("slip", "said"),
    [
        (lambda: lt.load(D), "table already"),
        (lambda: lt.read_data(__file__, skip="2"), "line numbers"),
        (lambda: lt.lm("y ~ x", D, family="poisson"), "lt.glm"),
        (lambda: lt.lm("y ~ x", D.set_index("x")), "reset_index"),
        (lambda: lt.lm("y ~ x", {"y": [1, 2], "x": np.ones((2, 1))}), "2 × 1"),
        (lambda: lt.lm("y ~ x", D.astype({"y": "category"})), "such as '1'"),
        (lambda: lt.lm("y ~ x", D, weights=FIT.fitted[1:]), "no value for row 0"),
        (lambda: lt.lm("y ~ x", D, weights=[[1], [1, 2]]), "different lengths"),
        (lambda: lt.lm("y ~ x", D, weights="poly(x, 2)"), "one number"),
        (lambda: lt.lm("y ~ x", D, G="AR1"), "numbers"),
        (lambda: lt.lm(X=pd.date_range("2020", periods=6).to_frame(), y=D.y.values), "dates"),
        (lambda: lt.glm("y ~ x", D, "negative_binomial", k="2"), "positive number"),
        (lambda: lt.glm("y ~ x", D, "poisson", start="zero"), "numbers"),
        (lambda: lt.glm("y ~ x", D, "poisson", offset="900 * g"), r"log\(t\)"),
        (lambda: FIT.predict([3, 4]), "'x': "),
        (lambda: FIT.predict(newdata=NEW), "come first"),
        (lambda: FIT.predict(offset=1), "new rows"),
        (lambda: COUNTS.predict(D, offset=np.log(D.g)), "not given offset="),
        (lambda: lt.lm("y ~ factor(g)", D).predict({"g": ["1"]}), "Text and numbers"),
        (lambda: lt.lm("y ~ x", D, weights="g").intervals(NEW, "prediction"), "weights came"),
        (lambda: FIT.conf_int(0.05), "level=0.95"),
        (lambda: FIT.conf_int(alpha=0.05), "level=0.95"),
        (lambda: FIT.conf_int("95%"), "probability"),
        (lambda: FIT.anova(FIT), "lt.compare"),
        (lambda: COUNTS.anova(type=2), "lt.compare"),
        (lambda: FIT.test("x = Intercept = 0"), "several equations"),
        (lambda: FIT.test("x", "one"), "numbers"),
        (lambda: FIT.hat_row(6), "0 to 5"),
        (lambda: FIT.simulate(5, seed=-1), "whole number"),
        (lambda: FIT.simulate(5, errors="t"), "function"),
        (lambda: COUNTS.quantile_residuals("a"), "whole number"),
        (lambda: FIT.plot(which=1), "takes ax"),
        (lambda: lt.plots.fitted_curve(FIT, D.x), "name"),
        (lambda: lt.plots.fitted_curve(COUNTS, at={"g": [1, 2]}), "one value"),
        (lambda: lt.plots.added_variable(FIT, 1), "no column"),
        (
            lambda: lt.compare(*(lt.glm("y ~ x", D, f) for f in ("negative_binomial", "poisson"))),
            "smaller model",
        ),
    ],
)
def test_arguments(slip, said):
    with pytest.raises(lt.LmteachError, match=said):
        slip()


@pytest.mark.parametrize(
    ("fit", "name", "said"),
    [
        (FIT, "summary", r"print\(fit\)"),
        (FIT, "params", "fit.coef"),
        (FIT, "pvalues", "fit.p_values"),
        (FIT, "scale", "fit.sigma2"),
        (COUNTS, "scale", "fit.dispersion"),
        (COUNTS, "bic", "It has .*aic"),
    ],
)
def test_names_from_other_packages(fit, name, said):
    with pytest.raises(AttributeError, match=said):
        getattr(copy.copy(fit), name)


@pytest.mark.parametrize("name", ["Berri 1", "Côte-Sainte", "mass (g)"])
def test_forgotten_backticks(name):
    with pytest.raises(lt.LmteachError) as refusal:
        lt.lm(f"y ~ x + {name}", D.rename(columns={"g": name}))
    assert f"`{name}`" in str(refusal.value)


def test_a_masked_entry_of_x_is_missing():
    assert lt.lm(X=np.ma.masked_equal(X, 7), y=D.y).n == 5


def test_nan_that_ifelse_does_not_choose_is_harmless():
    fit = lt.lm("y ~ ifelse(x > 3, sqrt(x - 3) > 1, 0)", D)
    assert_allclose(fit.X.iloc[:, 1], [0, 0, 0, 0, 1, 1])


def test_a_remainder_of_a_product_needs_brackets():
    with pytest.raises(lt.LmteachError, match="Add brackets"):
        lt.lm("y ~ I(2 * x %% 3)", D)
    fit = lt.lm("y ~ 0 + I(2 * (x %% 3)) + I((2 * x) %% 3)", D)
    assert_allclose(fit.X.T, [[2, 4, 0, 2, 4, 2], [2, 1, 0, 2, 1, 2]])
