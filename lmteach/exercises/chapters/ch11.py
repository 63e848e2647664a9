"""Checks for chapter 11: strata and surveys."""

from math import ceil

import numpy as np
import sympy

from ...data import load
from ...design import Matrix
from ...randomization import Units, strata_anova
from .. import Check, Expression, Function, Number


def exercise_1() -> Check:
    tanks = Units("tank/fish", tank=8, fish=10)
    between, within = tanks.strata.values()
    return Number(
        between - 1,
        slips=[
            (tanks.n - 2, "You counted the fish as replicates, but the diets went to whole tanks."),
            (within, "That is the stratum within tanks, where the diets do not differ."),
            (between, "That is the whole stratum between tanks. The diets take some of it."),
        ],
        lesson="The tank is the experimental unit, however many fish it holds.",
    )


def exercise_2() -> Check:
    t = sympy.Symbol("t", real=True)
    return Expression(
        (t - 1) ** 2 - (t - 1),
        ranges={"t": (3, 12)},
        slips=[
            ((t - 1) ** 2, "That is the whole stratum. Now take out the treatments."),
            (t**2 - t, "That is for complete randomization. Take out rows and columns too."),
            (t**2 - 3 * t, "Rows, columns and treatments take t − 1 each, and the mean takes 1."),
        ],
        lesson="A skeleton shows whether a design leaves enough residual before you run it.",
    )


def exercise_3() -> Check:
    xi1, xi2, b, k = sympy.symbols("xi1 xi2 b k", real=True)
    between = xi1 * (1 / k - 1 / (b * k))
    return Expression(
        between - xi2 / k,
        ranges={"b": (2, 9), "k": (2, 9)},
        slips=[
            ((xi1 - xi2) / k, "S₁ also takes away the grand mean, which has weights 1/(bk)."),
            (between + xi2 * (1 - 1 / k), "That is the variance. You want an off-diagonal entry."),
            (-xi1 / (b * k), "That is for two labels in different blocks."),
            (between, "S₂ contributes too: it takes away the block mean."),
        ],
        lesson="It is positive when the blocks differ enough, and negative when they do not.",
    )


def _variances(u: Matrix) -> np.ndarray:
    units = Units("block/plot", block=u.shape[0], plot=u.shape[1])
    return np.array(list(units.variances(u).values()))


def exercise_4() -> Check:
    def inputs(rng: np.random.Generator) -> tuple[Matrix]:
        return (rng.integers(20, size=rng.integers(2, 5, 2)).astype(float),)

    return Function(
        _variances,
        inputs=inputs,
        slips=[
            (
                lambda u: _variances(u) / [u.shape[1], 1],
                "ξ₁ is not the variance of the block means: each counts once per unit in it.",
            ),
            (
                lambda u: _variances(u) * [len(u) - 1, u.size - len(u)],
                "Those are the sums of squares. Divide each by its degrees of freedom.",
            ),
            (
                lambda u: _variances(u) * (1 - 1 / np.array(u.shape)),
                "Divide by the degrees of freedom. numpy's `var` needs `ddof=1`.",
            ),
            (lambda u: _variances(u)[::-1], "Put the variance between blocks first."),
        ],
        lesson="Blocking pays when the first of these is much larger than the second.",
    )


def exercise_5a() -> Check:
    formula, peas = "yield ~ N * P * K", load("npk")
    table = strata_anova(formula, peas, units="block")
    term = table.loc["block", "N:P:K"]
    return Number(
        term["F"],
        slips=[
            (
                strata_anova(formula, peas).loc[("Within", "N:P:K"), "F"],
                'That ignores the blocks. Give `units="block"`.',
            ),
            (
                term["ms"] / table.loc[("Within", "Residual"), "ms"],
                "You used the residual within blocks, but this term lies between them.",
            ),
            (term["p"], "That is the p-value. Give the F ratio."),
        ],
        lesson="A term that is confounded with blocks is tested against the blocks' residual.",
    )


def exercise_6() -> Check:
    mass = load("penguins")["body_mass_g"].dropna()
    independent = mass.var() / 50**2
    bound = 1 / (1 / independent + 1 / len(mass))
    needed = ceil(bound)
    uncorrected = "That leaves out the finite-population correction, 1 − m/N."
    return Number(
        needed,
        slips=[
            (ceil(independent), uncorrected),
            (int(independent), uncorrected),
            (round(bound, 1), "That is the right bound, but penguins come whole. Round up."),
            (needed + 1, "That is enough, but a smaller sample will do."),
            (needed - 1, "That leaves the standard error just above 50 g. Round up."),
        ],
        lesson="The correction matters here because the sample is so much of the population.",
    )
