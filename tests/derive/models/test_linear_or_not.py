import pytest
import sympy as sp

from lmteach import LmteachError
from lmteach.derive import linearity
from lmteach.derive.parse import parse, parse_list


@pytest.mark.parametrize(
    ("mean", "parameters", "row", "offset"),
    [
        ("β₀ + β₁x + β₂ sin(x)", None, "1, x, sin(x)", "0"),
        ("lambda*N + gamma", None, "1, N", "0"),
        ("pi*x + e", "pi, e", "x, 1", "0"),
        ("(a + x)^2 - a^2", "a", "2x", "x^2"),
        ("log(x^b) + log(z^2)", "b", "log(x)", "log(z^2)"),
        ("a + b*max(x - 9, 0)", "a b", "1, max(x - 9, 0)", "0"),
    ],
)
def test_a_linear_mean_gives_its_row(mean, parameters, row, offset):
    found = linearity(mean, parameters)
    assert (found.is_linear, found.row, found.offset) == (True, parse_list(row), parse(offset))


@pytest.mark.parametrize(
    ("mean", "offending"),
    [
        ("a + b*exp(c*x)", "b*exp(c*x)"),
        ("a + b*x^c", "b*x^c"),
        ("a + b*x/(c + x)", "b*x/(c + x)"),
        ("a + b*max(x - c, 0)", "b*max(x - c, 0)"),
        ("a + b*x + c*z + b*c*x*z", "b*c*x*z"),
    ],
)
def test_a_nonlinear_mean_gives_the_term_at_fault(mean, offending):
    found = linearity(mean, "a, b, c")
    assert (found.is_linear, found.offending, found.row) == (False, parse(offending), None)


@pytest.mark.parametrize("mean", ["a*(x - b)", "exp(a) + b*x", "a*sin(x + b)", "a*cos(2x - b) + z"])
def test_new_labels_can_make_a_mean_linear(mean):
    found = linearity(mean, "a, b")
    rebuilt = found.offset + sp.Matrix(found.row).dot(list(found.relabelled.values()))
    assert found.is_linear is False
    assert sp.simplify(rebuilt - parse(mean)) == 0


def test_a_disguise_is_undecided_and_not_misjudged():
    assert linearity("a*(sin(b)^2 + cos(b)^2)", "a, b").is_linear is None


def test_the_row_is_in_the_callers_symbols():
    a, x = sp.symbols("a x", positive=True)
    assert linearity(a * x, [a]).row == [x]


@pytest.mark.parametrize(
    ("parameters", "why"), [(None, "Say which"), ("a, b", "b\\*x"), ("2", "name")]
)
def test_unclear_parameters_are_refused(parameters, why):
    with pytest.raises(LmteachError, match=why):
        linearity("a + bx", parameters)
