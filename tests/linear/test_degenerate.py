"""Where the data do not determine a number, none is given."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lmteach as lt

EMPTY_CELL = {
    "y": [4.1, 4.9, 6.2, 7.0, 5.1, 5.9, 8.3, 9.1, 7.2, 8.4],
    "a": list("ppppqqqqqq"),
    "b": list("uuwwuuvvww"),
}


def test_every_indicator():
    plants = lt.load("plantgrowth")
    fit, means = lt.lm("weight ~ group", plants, coding="full"), [5.032, 4.661, 5.526]
    assert fit.coef.isna().all() and fit.se.isna().all() and fit.cov.isna().all(axis=None)
    assert "Intercept = group[ctrl] + group[trt1] + group[trt2]" in fit.notes[0]
    assert_allclose(fit.estimate("Intercept + (group[trt1] + group[trt2]) / 2").value, 5.0935)
    assert_allclose(fit.estimate({"group[trt1]": 1, "group[ctrl]": -1}).value, -0.371)
    assert_allclose(fit.solutions.subject_to("Intercept"), [0, *means])
    test = fit.test([[0, 1, -1, 0], [0, 1, 0, -1], [0, 0, 1, -1]])
    assert_allclose([test.df, test.statistic], [2, 4.846088], 1e-6)
    for call, words in [
        (lambda: fit.estimate("Intercept"), "not estimable"),
        (lambda: fit.estimate("Intercept * Intercept"), "not a linear combination"),
        (lambda: fit.estimate([1, 1]), "each of the 4"),
        (lambda: fit.test([[0, 1, -1, 0]] * 2, [0, 1]), "contradict"),
        (lambda: fit.solutions.subject_to([1, 1, 0, 0]), "estimable"),
        (lambda: fit.solutions.at([1, 2]), "1 number"),
    ]:
        with pytest.raises(lt.LmteachError, match=words):
            call()


def test_empty_cell():
    fit = lt.lm("y ~ a * b", EMPTY_CELL)
    with pytest.warns(lt.LmteachWarning, match="row 0"):
        assert_allclose(fit.predict({"a": ["p", "q"], "b": ["v", "v"]}), [np.nan, 8.7])
    assert fit.anova()["df"].tolist() == [1, 2, 1, 5]
    with pytest.raises(lt.LmteachError, match="a = p, b = v"):
        fit.anova(type=3)


def test_a_small_part_in_a_dependency_counts():
    rng = np.random.default_rng(0)
    start, length = 1.7e9 + rng.integers(0, 1e6, 30), rng.integers(1, 60, 30)
    data = {"start": start, "end": start + length, "length": length, "z": rng.normal(size=30)}
    fit = lt.lm("y ~ .", data | {"y": rng.normal(size=30)})
    assert fit.coef.notna().tolist() == [True, False, False, False, True]


def test_more_columns_than_rows():
    fit = lt.lm("octane ~ .", lt.load("gasoline_nir"))
    assert (fit.rank, fit.df_residual, fit.rss) == (60, 0, 0)
    assert np.isnan([*fit.coef, fit.sigma2, fit.loglik, *fit.cooks_distance]).all()
    assert_allclose(fit.solutions.minimum_norm, np.linalg.pinv(fit.X) @ fit.y, atol=1e-8)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("slope", [0, 0.3])
def test_a_perfect_fit_has_no_tests(slope):
    x = np.linspace(0, 1, 9)
    fit = lt.lm("y ~ x", {"x": x, "y": 0.1 + slope * x})
    assert np.isnan([*fit.p_values, *fit.studentized_residuals, fit.anova()["F"]["x"]]).all()
    assert_allclose(fit.r_squared, 1 if slope else np.nan)
    assert "perfect" in repr(fit)


def test_leverage_one():
    fit = lt.lm("y ~ g", {"y": [1, 2, 4, 7], "g": list("aaab")})
    assert fit.cooks_distance.isna().tolist() == [False, False, False, True]
    assert "leverage is 1 in row 3" in fit.notes[0]


def test_r_squared_is_centred_when_the_constant_is_in_the_span():
    implicit, explicit = lt.lm("y ~ 0 + b", EMPTY_CELL), lt.lm("y ~ b", EMPTY_CELL)
    assert implicit.r_squared == pytest.approx(explicit.r_squared)
    assert "about zero" in repr(lt.lm("dist ~ 0 + speed", lt.load("cars")))
