import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lmteach as lt

DATA = pd.DataFrame(
    {
        "y": [2.1, 3.9, 6.4, 7.7, 10.3, 11.6, 14.8, 15.9],
        "x": np.arange(1, 9, dtype=np.int8),
        "z": [3.0, 1, 4, 1, 5, 9, 2, 6],
        "g": list("abcabcab"),
        "h": list("uuuuvvvv"),
    }
)
x, z = np.arange(1.0, 9), DATA.z.to_numpy()


@pytest.mark.parametrize(
    ("formula", "columns"),  # in the order of R's model.matrix
    [
        ("y ~ g * h", "Intercept g[b] g[c] h[v] g[b]:h[v] g[c]:h[v]"),
        ("y ~ 0 + x + g + h", "x g[a] g[b] g[c] h[v]"),
        ("y ~ g - 1", "g[a] g[b] g[c]"),
        ("y ~ h / x", "Intercept h[v] h[u]:x h[v]:x"),
        ("y ~ z + x:z + x", "Intercept z x z:x"),
        ("y ~ (x + z + h)^2", "Intercept x z h[v] x:z x:h[v] z:h[v]"),
        ("y ~ . - g", "Intercept x z h[v]"),
        ("y ~ . + offset(z)", "Intercept x g[b] g[c] h[v]"),
        ("y ~ I(x>4)", "Intercept I(x>4)[True]"),
        (
            "y ~ factor(g,baseline='c')",
            "Intercept factor(g,baseline='c')[a] factor(g,baseline='c')[b]",
        ),
    ],
)
def test_columns(formula, columns):
    assert list(lt.lm(formula, DATA).X) == columns.split()


def test_codings():
    def rows(coding):
        return lt.lm("y ~ g", DATA, coding=coding).X.head(3).to_numpy().tolist()

    assert rows("baseline") == [[1, 0, 0], [1, 1, 0], [1, 0, 1]]
    assert rows("sum") == [[1, 1, 0], [1, 0, 1], [1, -1, -1]]
    assert rows("full") == [[1, 1, 0, 0], [1, 0, 1, 0], [1, 0, 0, 1]]


@pytest.mark.parametrize(
    ("term", "values"),
    [
        ("I(x^9)", x**9),  # far past what int8 holds
        ("I(-x^2 / z)", -(x**2) / z),
        ("np.log1p(x)", np.log(1 + x)),
        ("log(x, 2)", np.log2(x)),
        ("scale(z)", (z - z.mean()) / z.std(ddof=1)),
        ("I(x - x.mean())", x - 4.5),
        ("sin(pi * x / 5)", np.sin(np.pi * x / 5)),
        ("ifelse(g == 'a' & x > 1, z, 0)", [0, 0, 0, 1, 0, 0, 2, 0]),
    ],
)
def test_arithmetic_and_its_predictions(term, values):
    fit = lt.lm(f"y ~ {term}", DATA)
    assert_allclose(fit.X.iloc[:, 1], values)
    assert_allclose(fit.predict(DATA.iloc[[6]]), fit.fitted.iloc[[6]])


def test_left_side_is_arithmetic():
    assert_allclose(lt.lm("y / z - x ~ 1", DATA).y, DATA.y / z - x)


def test_poly_matches_r():
    fit = lt.lm("dist ~ poly(speed, 3)", lt.load("cars"))
    assert_allclose(fit.coef, [42.98, 145.552255, 22.9957636, 13.7968838])
    assert_allclose(fit.intervals({"speed": 30}), [[146.64139, 80.5311958, 212.751585]])


@pytest.mark.parametrize(
    "name", ["yield", "C", "I", "log", "dose.mg", "a b", "Intercept", "x ~ (", "größe", "pi"]
)
def test_any_column_name(name):
    fit = lt.lm(f"y ~ `{name}` + log(`{name}`) + C(h)", DATA.rename(columns={"z": name}))
    assert_allclose(fit.coef, lt.lm("y ~ z + log(z) + h", DATA).coef)
    assert fit.coef.index.is_unique


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("y ~ x^2", r"I\(x\^2\)"),
        ("y ~ log(x)**2", r"I\(log\(x\)\^2\)"),
        ("y ~ x * x", r"I\(x\^2\)"),
        ("y ~ 2 * x", "inside I"),
        ("y ~ (x > 3)", "inside I"),
        ("y ~ x z", "backticks"),
        ("y ~ x + (1 | g)", "mixed model"),
        ("y ~ x + y", "both sides"),
        ("y ~ x - w", "no column 'w'"),
        ("y ~ X", "Did you mean x"),
        ("y ~ x +", "cannot be read"),
        ("y ~ log(x", "cannot be read"),
        ("y = x", "response ~ terms"),
        ("y ~ 0", "no terms"),
        ("y ~ log(x - 1)", "-inf in row 0"),
        ("y ~ center(log(x - 1))", "-inf in row 0"),
        ("y ~ log(g)", "'g' holds categories"),
        ("y ~ np.cumsum(x)", "add a column"),
        ("y ~ poly(z, 7)", "8 distinct values"),
        ("y ~ factor(g, baseline='k')", "'k' is not one of the levels"),
        ("y ~ x + I(x > 0)", "only the level"),
        ("g ~ x", "lt.glm"),
    ],
)
def test_refusals(formula, words):
    with pytest.raises(lt.LmteachError, match=words):
        lt.lm(formula, DATA)


@pytest.mark.parametrize("seed", range(10))
def test_a_plain_sum_has_the_columns_that_formulaic_finds_for_it_in_brackets(seed):
    rng = np.random.default_rng(seed)
    right = " + ".join(rng.choice(["x", "z", "g", "h", "log(x)", "offset(z)"], rng.integers(1, 7)))
    assert lt.lm(f"y ~ {right}", DATA).X.equals(lt.lm(f"y ~ ({right})", DATA).X)
