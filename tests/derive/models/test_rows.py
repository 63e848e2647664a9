from dataclasses import replace

import numpy as np
import pytest
import sympy as sp

from lmteach import LmteachError, derive
from lmteach.derive.notation import UNITS, plain

x = sp.Symbol("x", positive=True)
DATA = dict(zip(["x", "lambda", "Y"], np.random.default_rng(3).uniform(1, 4, (3, 7)), strict=True))


def on_data(expression):
    def add_up(summand, _):
        entries = summand.atoms(sp.Indexed)
        return sum(summand.subs({e: DATA[e.base.name][k] for e in entries}) for k in range(7))

    return np.array(expression.replace(sp.Sum, add_up).subs(UNITS[2], 7), float)


@pytest.mark.parametrize(
    ("row", "columns"),
    [
        ("x", lambda x, _: [x]),
        ("(1, x)", lambda x, _: [x**0, x]),
        ([1, x, "x^2"], lambda x, _: [x**0, x, x**2]),
        ("1/x, 2 sqrt(lambda)", lambda x, z: [1 / x, 2 * z**0.5]),
        ("1, log(x), max(lambda - 2, 0)", lambda x, z: [x**0, np.log(x), np.maximum(z - 2, 0)]),
        ([1, sp.Piecewise((1, x > 2), (0, True))], lambda x, _: [x**0, 1.0 * (x > 2)]),
    ],
)
def test_the_sums_and_the_closed_form_agree_with_numpy(row, columns):
    found = derive.normal_equations(row=row)
    X = np.column_stack(columns(DATA["x"], DATA["lambda"]))
    assert on_data(found.XtX) == pytest.approx(X.T @ X)
    assert on_data(found.XtY).ravel() == pytest.approx(X.T @ DATA["Y"])
    assert on_data(found.solution).ravel() == pytest.approx(np.linalg.lstsq(X, DATA["Y"])[0])


@pytest.mark.parametrize("row", ["1, x", "1, x, x^2", None])
def test_a_slip_planted_in_any_step_is_caught(row):
    for step in derive.normal_equations(row=row) if row else derive.all_x_equal():
        with pytest.raises(derive.StepError):
            replace(step, right=2 * step.right)


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("1, x, 1 - x", "v = (−1, 1, 1)′"),
        ("log(x), log(x^2)", "v = (−2, 1)′"),
        ("1, sin(x)^2, cos(x)^2", "No data were found"),
        ("1, x, x^2, x^3", "too long"),
    ],
)
def test_no_closed_form_is_shown_where_there_is_none_to_read(row, said):
    found = derive.normal_equations(row=row)
    assert found.solution is None
    assert said in found.conclusion


@pytest.mark.parametrize("row", ["x, |x|", "1, max(x - 5000, 0)", "log(|x| + 1), log(x + 1)"])
def test_columns_that_differ_only_somewhere_are_not_called_dependent(row):
    assert derive.normal_equations(row=row).solution is not None


def test_equal_xs_leave_a_line_of_solutions_with_one_fitted_value():
    found = derive.all_x_equal()
    assert found.XtX.rank() == 1
    assert plain(found.solution[1]) == "t"
    assert sp.expand(found.solution.dot([1, sp.Symbol("x")])) == sp.Symbol("Ybar")


@pytest.mark.parametrize(
    ("row", "why"), [([], "0 entries"), ([x] * 11, "11"), ("1, Y", "response")]
)
def test_a_bad_row_is_refused(row, why):
    with pytest.raises(LmteachError, match=why):
        derive.normal_equations(row=row)
