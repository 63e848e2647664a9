"""Checks for chapter 10: randomization makes the model."""

from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import sympy

from ...data import load
from ...design import Vector
from ...randomization import randomization_test
from .. import Check, Choice, Expression, Function, Number

NORMAL = "That is the p-value from the F distribution. Count the assignments instead."
NEAR = (
    "That is near, but not the exact count. Take 1 from the treated plants before you shuffle, "
    "and allow `1e-9` for ties. The F distribution only approximates the count."
)


def exercise_1() -> Check:
    return Choice(
        "a, c",
        slips=[
            (
                "a, b, c",
                "One is false. If one label draws the best unit, what can the others draw?",
            ),
            ("a, c, d", "One holds only on average. The lot can make the gardener's choice."),
            ("a, c, e", "One is only approximate. How many values can F take with six pots?"),
            ("c", "There is more. Does any label have a better chance of an extreme unit?"),
            ("a", "There is more. What did the 720 estimates average?"),
        ],
        lesson="The lot fixes means and covariances over all allocations, not the luck of one.",
    )


def exercise_2() -> Check:
    sigma, n, m = sympy.symbols("sigma n m", real=True)
    pair = -(sigma**2) / n
    return Expression(
        pair,
        ranges={"n": (12, 50), "m": (2, 6)},
        slips=[
            (0, "The treatments share no unit, but their errors are still correlated."),
            (-pair, "Check the sign: a good unit in one group is lost to the other."),
            (
                pair / m,
                "You counted m pairs. Every label of one group pairs with all m of the other.",
            ),
            (pair / m**2, "You divided by m², but there are also m² covariances to add."),
            (pair * m**2, "That is the covariance of the two totals. Divide each by m."),
        ],
        lesson="It does not depend on m, and it cancels the −σ²/n in each mean's variance.",
    )


def _gaps(a: Vector, b: Vector) -> Vector:
    """The difference of means under every assignment, starting with the one that was made."""
    both = np.concatenate([a, b])
    sums = np.array([sum(chosen) for chosen in combinations(both, len(a))])
    return sums / len(a) - (both.sum() - sums) / len(b)


def _share(values: Vector, margin: float = -1e-9) -> float:
    """The share of the values that exceed the first by the margin."""
    return float(np.mean(values >= values[0] + margin))


def _but_for_ties(p: Any, a: Vector, b: Vector) -> Any:
    """The right p-value if `p` falls short of it only by some of the ties, and otherwise `p`."""
    sizes = abs(_gaps(a, b))
    without, right = _share(sizes, margin=1e-9), _share(sizes)
    return right if isinstance(p, float) and without <= p <= right else p


class _WithTies(Function):
    """Which ties rounding breaks depends on the order of the sums, so no one slip describes it."""

    def fault(self, answer: Any) -> str:
        fault = super().fault(answer)
        if fault and not replace(self, unique=_but_for_ties).difference(answer, self.solution):
            return "Rounding has broken some of your ties. Allow `1e-9` when you compare."
        return fault


def exercise_4() -> Check:
    def inputs(rng: np.random.Generator) -> tuple[Vector, Vector]:
        a, b = (rng.choice(12, size, replace=False) for size in rng.integers(2, 6, 2))
        return a.astype(float), b.astype(float)

    def tail(a: Vector, b: Vector) -> float:
        return min(_share(_gaps(a, b)), _share(-_gaps(a, b)))

    def upper(a: Vector, b: Vector) -> float:
        return float(np.mean(_gaps(a, b) >= abs(_gaps(a, b)[0]) - 1e-9))

    doubled = "You doubled one tail. With unequal groups the two tails differ, so count both."
    one_sided = "You counted one tail. Compare the sizes of the differences, with `abs`."
    return _WithTies(
        lambda a, b: _share(abs(_gaps(a, b))),
        inputs=inputs,
        slips=[
            (lambda a, b: _share(_gaps(a, b)), one_sided),
            (lambda a, b: _share(-_gaps(a, b)), one_sided),
            (upper, one_sided),
            (
                lambda a, b: _share(abs(_gaps(a, b)), margin=1e-9),
                "You left out the ties, and so the assignment that was made.",
            ),
            (lambda a, b: min(2 * tail(a, b), 1), doubled),
            (lambda a, b: 2 * tail(a, b), doubled),
            (lambda a, b: 2 * upper(a, b), doubled),
        ],
        lesson="Your function uses no distribution but that of the lot.",
    )


class _ExactP(Number):
    """Several wrong methods come within 3% of this p-value, so they share one message.

    Shuffling the unadjusted weights even gives the same three digits. It is refused unrounded,
    but rounded it is the right answer, so the lesson gives the count to compare.
    """

    def fault(self, answer: Any) -> str:
        fault = super().fault(answer)
        near = isinstance(answer, float) and abs(answer / self.solution - 1) < 0.03
        return NEAR if fault and near else fault


def exercise_5() -> Check:
    two = load("plantgrowth").query("group != 'trt1'")
    stated, none, backwards = (
        randomization_test(
            "weight ~ group", two.assign(weight=two["weight"] - effect * (two["group"] == "trt2"))
        )
        for effect in (1, 0, -1)
    )
    return _ExactP(
        stated.p_value,
        slips=[
            (none.p_value, "That tests an effect of 0. First take 1 from the treated plants only."),
            (backwards.p_value, "You added 1 to the treated plants. Take it away instead."),
            (stated.normal_p_value, NEAR),
        ],
        lesson=(
            f"The count is {stated.as_large:,} of {stated.assignments:,}. If you rounded, compare "
            "yours: shuffling the unadjusted weights gives the same three digits by luck."
        ),
    )


def exercise_6a() -> Check:
    animals = load("toothgrowth")
    test = randomization_test("len ~ supp", animals.query("dose == 1"))
    return Number(
        test.p_value,
        slips=[
            (test.normal_p_value, NORMAL),
            (
                randomization_test("len ~ supp", animals).p_value,
                "That uses all sixty animals. Keep those with a dose of 1.",
            ),
            (test.p_value / 2, "That is one tail. Either supplement might have been the better."),
        ],
        lesson="So few assignments do as well that luck of the draw is a poor explanation.",
    )
