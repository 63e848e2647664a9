from dataclasses import replace

import pytest
import sympy as sp

import lmteach as lt
from lmteach.derive import StepError, randomized
from lmteach.derive.randomized.symbols import I, n, sigma


@pytest.mark.parametrize("name", randomized.__all__)
def test_a_planted_error_fails_in_every_step(name):
    derivation = getattr(lt.derive, name)()
    assert derivation.latex()
    checked = [step for step in derivation if step.checked != "definition"]
    assert len(checked) >= 4
    for step in checked:
        with pytest.raises(StepError):
            replace(step, right=2 * step.right if step.right.is_Matrix else step.right + 1)


def test_independent_errors_are_rejected():
    step = lt.derive.randomized_errors()[-2]
    with pytest.raises(StepError):
        replace(step, right=sigma**2 * I)


def test_the_moments_are_the_textbook_ones():
    steps = lt.derive.allocation_moments()
    found = [sp.cancel(steps[k].right.subs(n, 10).doit()) for k in (1, 3, 4, 5, 8)]
    assert found == list(map(sp.Rational, ["1/10", "9/100", "-1/100", "-1/100", "1/900"]))


@pytest.mark.parametrize("text", ["a/b/c", "a/(b*c)", "(a/b)*c", "a*b*c"])
def test_any_small_structure_is_derived(text):
    units = lt.Units(text, a=2, b=2, c=2)
    covariance = lt.derive.restricted_randomization(units)[-2]
    assert covariance.checked == "enumerated"
    assert len(covariance.right.args) == len(units.strata)


@pytest.mark.parametrize("units", ["block/plot", lt.Units("plot", plot=30)])
def test_what_cannot_be_listed_is_refused(units):
    with pytest.raises(lt.LmteachError, match="units"):
        lt.derive.restricted_randomization(units)
