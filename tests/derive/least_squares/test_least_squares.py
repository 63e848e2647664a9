from dataclasses import replace

import pytest
import sympy as sp

from lmteach import derive
from lmteach.derive.matrices.reading import as_matrix
from lmteach.derive.notation import plain

# The last line of each, as any textbook gives it, and whether it needs full rank.
RESULTS = {
    "sum_of_squares": ("Y′Y - 2β′X′Y + β′X′Xβ", False),
    "normal_equations": ("X′Y", False),
    "solvability": ("rank(X′X)", False),
    "minimum": ("RSS", False),
    "estimability": ("0", False),
    "unbiasedness": ("c′β", False),
    "whitening": ("σ²I", False),
    "least_squares_estimator": ("(X′X)⁻¹X′Y", True),
    "hat_matrix": ("p", True),
    "hat_trace": ("p", True),
    "leverage_bounds": ("0", True),
    "residual_matrix": ("0", True),
    "residuals": ("σ²(I - H)", True),
    "deletion": ("(X′X)⁻¹xᵢeᵢ/(1 - hᵢᵢ)", True),
    "cooks_distance": ("eᵢ²hᵢᵢ/(pσ̂²(1 - hᵢᵢ)²)", True),
    "estimator_moments": ("σ²(X′X)⁻¹", True),
    "expected_rss": ("(n - p)σ²", True),
    "gauss_markov": ("V(c′β̂)", True),
    "fitted_value": ("σ²x₀′(X′X)⁻¹x₀", True),
    "prediction_error": ("σ²(1 + x₀′(X′X)⁻¹x₀)", True),
    "t_statistic": ("tₙ₋ₚ", True),
    "f_statistic": ("F_(q, n-p)", True),
    "generalized_least_squares": ("σ²(X′G⁻¹X)⁻¹", True),
    "ignoring_correlation": ("σ²(X′X)⁻¹X′GX(X′X)⁻¹", True),
}


@pytest.mark.parametrize("name", RESULTS)
def test_the_result_and_whether_it_assumes_full_rank(name):
    derivation = getattr(derive, name)()
    full_rank = any("full column rank" in h for h in derivation.hypotheses)
    assert (plain(derivation.result), full_rank) == RESULTS[name]


@pytest.mark.parametrize("name", RESULTS)
def test_a_slip_planted_in_any_step_is_caught(name):
    for step in getattr(derive, name)():
        if step.checked == "quoted":
            continue
        if step.relation != "=":
            slip = {"left": step.right} if step.relation == "≠" else {"right": 2 * step.left}
            slip = {"right": 0 * step.right} if step.relation == "≤" else slip
        elif step.check.holds(step.left, "=", sp.S.Zero):
            slip = {"relation": "≠"}
        else:
            slip = {"right": sp.MatMul(2, as_matrix(step.right))}
        with pytest.raises(derive.StepError):
            replace(step, **slip)


def test_a_result_is_sympy_that_can_be_evaluated():
    result = derive.least_squares_estimator().result
    data = {"X": sp.Matrix([[1, 0], [1, 1], [1, 2]]), "Y": sp.Matrix([1, 2, 6])}
    values = {s: data[s.name].as_immutable() for s in result.atoms(sp.MatrixSymbol)}
    assert list(result.xreplace(values).doit()) == [sp.Rational(1, 2), sp.Rational(5, 2)]
