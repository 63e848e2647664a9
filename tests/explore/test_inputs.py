import numpy as np
import pytest

import lmteach as lt
from lmteach.explore import variables

EXAMPLE = ("dist ~ speed", "cars")
TABLE = {"y": [1, 2, 4, 8, None], "x": [1, 2, 3, 4, 5], "z": [0, 1, 0, 2, 1], "g": list("cabaa")}


def test_transforms_apply_and_missing_rows_are_counted():
    given = variables("log(y) ~ sqrt(x)", TABLE, EXAMPLE)
    assert (given.xlabel, given.ylabel) == ("sqrt(x)", "log(y)")
    assert given.x == pytest.approx(np.sqrt([1, 2, 3, 4]))
    assert given.y == pytest.approx(np.log([1, 2, 4, 8]))
    assert "1 row" in given.note


def test_a_factor_becomes_positions_among_its_levels():
    given = variables("y ~ g", TABLE, EXAMPLE, factor=True)
    assert [given.levels[k] for k in given.x] == list("caba")


def test_a_large_table_is_sampled_the_same_way_each_time_and_says_so():
    table = {"x": np.arange(5000), "y": 2 * np.arange(5000)}
    given = variables("y ~ x", table, EXAMPLE)
    assert len(set(given.x)) == 1000 and (given.y == 2 * given.x).all()
    assert given.rows == variables("y ~ x", table, EXAMPLE).rows
    assert "1,000 of the 5,000 rows" in given.note


def test_a_rare_level_survives_the_sampling():
    table = {"y": np.arange(5000), "g": ["a"] * 4998 + ["b", "c"]}
    given = variables("y ~ g", table, EXAMPLE, factor=True, most=20)
    assert np.bincount(given.x).tolist() == [18, 1, 1]


@pytest.mark.parametrize(
    ("formula", "data", "factor", "message"),
    [
        ("y ~ x", None, False, "formula and then its table"),
        (TABLE, None, False, "formula and then its table"),
        ("y ~ x + z", TABLE, False, "has x and z"),
        ("y ~ x:z", TABLE, False, "has x:z"),
        ("y ~ 1", TABLE, False, "has no term"),
        ("y ~ x - 1", TABLE, False, "with an intercept"),
        ("y ~ x + offset(z)", TABLE, False, "no offset"),
        ("y ~ poly(x, 2)", TABLE, False, "makes 2 columns"),
        ("y ~ g", TABLE, False, "holds categories"),
        ("y ~ x", TABLE, True, r"Write factor\(x\)"),
    ],
)
def test_what_cannot_be_drawn_is_refused(formula, data, factor, message):
    with pytest.raises(lt.LmteachError, match=message):
        variables(formula, data, EXAMPLE, factor=factor)
