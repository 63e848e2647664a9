from dataclasses import replace
from itertools import permutations

import pytest
import sympy as sp

from lmteach import LmteachError
from lmteach.derive import StepError, enumerated, numerical, proved, quoted
from lmteach.derive.notation import Cov, E, Var

x, p, theta, a, b = sp.symbols("x p theta a b")
SHUFFLES = [{a: u, b: v} for u, v, _ in permutations([-1, 0, 1])]


def test_algebra_accepts_an_identity_and_catches_a_slip():
    step = proved((x**2 - 1) / (x - 1), x + 1, "cancel")
    assert step.checked == "proved"
    with pytest.raises(StepError, match=r"proved by algebra.*cancel"):
        replace(step, right=x - 1)


def test_names_have_their_meaning_even_under_a_derivative():
    f = sp.Function("f")
    where = {f: sp.Lambda(theta, sp.exp(theta)), theta: sp.log(p)}
    step = proved(sp.Derivative(f(theta), theta), p, "the mean", where=where)
    with pytest.raises(StepError):
        replace(step, right=sp.Integer(1))


@pytest.mark.parametrize(
    ("left", "relation", "right"),
    [
        (x, "≥", 0),
        (x**2 + 1, "≤", 0),
        (x, "≠", 0),
        (x, "≈", x),
        (sp.ones(2, 1), "=", sp.ones(1, 2)),
    ],
)
def test_what_algebra_cannot_show_is_refused(left, relation, right):
    with pytest.raises(StepError):
        proved(left, right, "a guess", relation=relation)


def test_a_square_is_not_negative():
    r = sp.Symbol("r", real=True)
    assert proved(r**2 + 1, 2 * r, "a square", relation="≥").relation == "≥"


@pytest.mark.parametrize("slip", [sp.Rational(1, 10**20), sp.I, x, 1 / (p - sp.Rational(3, 10))])
def test_numbers_catch_a_slip(slip):
    step = numerical(sp.log(p / (1 - p)), sp.log(p) - sp.log(1 - p), "logit", at=[{p: 0.3}])
    with pytest.raises(StepError, match="numerically"):
        replace(step, right=step.right + slip)


@pytest.mark.parametrize(("left", "right"), [(E(a), 0), (Var(a), "2/3"), (Cov(a, b), "-1/3")])
def test_enumeration_catches_a_slip(left, right):
    step = enumerated(left, sp.Rational(right), "six shuffles", outcomes=SHUFFLES)
    with pytest.raises(StepError, match="every case"):
        replace(step, right=step.right + sp.Rational(1, 6))


def test_no_evidence_is_no_check():
    with pytest.raises(StepError):
        numerical(x, x, "nowhere", at=[])
    with pytest.raises(StepError):
        enumerated(x, x, "never", outcomes=[])


def test_an_unknown_relation_is_refused():
    with pytest.raises(LmteachError, match="no relation"):
        quoted(x, x, "", relation="<>")
