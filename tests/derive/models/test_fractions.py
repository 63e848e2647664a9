from dataclasses import replace

import numpy as np
import pytest
import sympy as sp

import lmteach as lt

TABLE = {"x": [0.1, 0.2, 0.7, 1.1], "y": [1, 2, 2.5, 4], "w": [1, 2, 1, 3]}


def test_a_line_worked_by_hand():
    found = lt.derive.normal_equations(lt.lm("y ~ x", {"x": [0, 1, 2], "y": [1, 2, 6]}))
    assert found.XtX.tolist() == [[3, 3], [3, 5]]
    assert list(found.solution) == [sp.Rational(1, 2), sp.Rational(5, 2)]
    assert found.result == sp.Rational(3, 2)


def test_rounding_in_a_computed_column_does_not_hide_a_dependency():
    found = lt.derive.normal_equations(lt.lm("y ~ x + I(3*x)", TABLE))
    assert list(found.solution.diff("t")) == [0, -3, 1]


def test_weights_and_an_offset_are_used():
    found = lt.derive.normal_equations(lt.lm("y ~ x + offset(w)", TABLE, weights="w"))
    x, y, w = map(np.array, TABLE.values())
    expected = np.polyfit(x, y - w, 1, w=np.sqrt(w))[::-1]
    assert np.array(found.solution, float).ravel() == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(6))
def test_every_solution_gives_numpys_fitted_values_and_no_step_takes_a_slip(seed):
    rng = np.random.default_rng(seed)
    n, rank, p = rng.integers(2, 6, 3)
    X = rng.integers(-9, 9, (n, rank)) @ rng.integers(-9, 9, (rank, p)) / 10
    y = rng.integers(1, 99, n) / 10
    found = lt.derive.normal_equations(lt.lm(X=X, y=y))
    free = found.solution.free_symbols
    beta = np.array(found.solution.subs(dict.fromkeys(free, 7)), float).ravel()
    assert len(free) == p - np.linalg.matrix_rank(X)
    assert X @ beta == pytest.approx(X @ np.linalg.pinv(X) @ y)
    for step in (step for step in found if step.checked != "definition"):
        wrong = step.right.doit() * 2 if step.right.is_Matrix else step.right + 1
        with pytest.raises(lt.derive.StepError):
            replace(step, right=wrong)


@pytest.mark.parametrize(
    ("fit", "why"),
    [
        (lambda: lt.lm("y ~ log(x)", TABLE), r"log\(x\).*Round"),
        (lambda: lt.lm("y ~ x", TABLE, G=np.eye(4) + 1), "matrix G"),
        (lambda: lt.lm(X=np.eye(9), y=np.ones(9)), "9 × 9"),
        (lambda: TABLE, "lt.lm"),
    ],
)
def test_what_has_no_readable_fractions_is_refused(fit, why):
    with pytest.raises(lt.LmteachError, match=why):
        lt.derive.normal_equations(fit())
