import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

import lmteach as lt

COLUMNS = {
    "y": [2.1, 3.9, 6.4, 7.7, 10.3, 11.6, 14.8, 15.9],
    "x": [1, 2, None, 4, 5, 6, 7, 8],
    "g": ["a", "b", "c", "b", None, "b", "a", "a"],
    "w": [1, 2, 1, 1, 3, 0, 2, 1],
}
DATA = pd.DataFrame(COLUMNS)
KEPT = [0, 1, 3, 6, 7]


@pytest.mark.parametrize(
    "data",
    [
        COLUMNS,
        pl.DataFrame(COLUMNS),
        DATA.convert_dtypes(),
        DATA.astype(object),
        DATA.astype({"g": "category"}),
        DATA.set_axis([7] * 8),
    ],
)
def test_every_kind_of_table_drops_the_same_rows(data):
    fit = lt.lm("y ~ center(x) + g", data, weights="w")
    x, root = np.array([1, 2, 4, 7, 8]), np.sqrt([1, 2, 1, 2, 1])
    X = np.c_[np.ones(5), x - x.mean(), [0, 1, 1, 0, 0]]
    assert_allclose(fit.coef, np.linalg.lstsq(X * root[:, None], DATA.y[KEPT] * root)[0])
    assert "2 of 8 rows are left out for a missing value in 'x' and 'g'" in fit.notes[0]
    assert "zero weight" in fit.notes[1]


def test_a_series_beside_the_table_is_aligned():
    by_name = lt.lm("y ~ x", DATA, weights="w")
    assert_allclose(lt.lm("y ~ x", DATA, weights=DATA.w[::-1]).coef, by_name.coef)
    X = DATA[["x"]].assign(one=1)
    assert_allclose(lt.lm(X=X, y=DATA.y[::-1], weights=DATA.w).coef[::-1], by_name.coef)
    with pytest.raises(lt.LmteachError, match="labels"):
        lt.lm("y ~ x", DATA, weights=DATA.w.set_axis(range(1, 9)))


def test_prediction_gives_a_row_for_each_row():
    fit = lt.lm("y ~ x + g", DATA)
    new = pd.DataFrame({"x": [2, None, 4], "g": ["b", "a", None]}, index=list("pqr"))
    assert fit.predict(new).isna().to_dict() == {"p": False, "q": True, "r": True}
    assert len(fit.intervals(new.head(0))) == 0
    for g, x, words in [
        ("c", 1, "level 'c'"),
        (1.0, 1, "level 1.0"),
        ("a", "two", "fitted as a number"),
    ]:
        with pytest.raises(lt.LmteachError, match=words):
            fit.predict({"x": [x], "g": [g]})


def test_a_fit_is_cut_off_from_its_input():
    X, y = np.c_[np.ones(4), [1.0, 2, 3, 5]], np.array([1.0, 3, 2, 6])
    table = pd.DataFrame(np.c_[X[:, 1], y], columns=["x", "y"])
    fits = [lt.lm(X=X, y=y), lt.lm("y ~ I(x)", table)]
    X[:], y[:], table.iloc[:] = 0, 0, 0
    for fit in fits:
        coef = fit.coef
        coef[:] = 0
        assert_allclose(fit.coef, [-1 / 7, 8 / 7])
        assert_allclose(fit.leverage, [0.6, 11 / 35, 9 / 35, 29 / 35])
        assert fit.data["y"].tolist() == [1, 3, 2, 6]
        with pytest.raises(AttributeError):
            fit.coef = 0


@pytest.mark.parametrize(
    ("x", "words"),
    [
        (["1", "2", "?", "4"], "row 2 holds '\\?'"),
        (["1,5", "2", "3", "4"], "look like numbers"),
        ([1, 2, np.inf, 4], "inf in row 2"),
        (pd.date_range("2020-01-01", periods=4), "days since"),
        ([None] * 4, "No row is left"),
    ],
)
def test_bad_columns_are_refused(x, words):
    with pytest.raises(lt.LmteachError, match=words):
        lt.lm("y ~ x", {"y": [1, 3, 2, 5], "x": x})


def test_limits():
    n = 200_000
    table = {"y": np.cos(np.arange(n)), "id": np.arange(n)}
    with pytest.raises(lt.LmteachError, match=r"factor\(id\) gives 199,999"):
        lt.lm("y ~ factor(id)", table)
    fit = lt.lm("y ~ id", table)
    assert fit.leverage.sum() == pytest.approx(2)
    with pytest.raises(lt.LmteachError, match="leverage is its diagonal"):
        _ = fit.hat_matrix
