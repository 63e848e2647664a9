"""The multinomial: an exponential family whose y and θ are vectors."""

from itertools import product

import numpy as np
import sympy as sp

from ...errors import LmteachError
from ..checks import defined, numerical
from ..derivation import Derivation
from ..notation import add, over, times
from .algebra import Probe, factored, tidy
from .result import ExponentialFamily

MOST_CATEGORIES = 4


def multinomial(categories: int = 3) -> ExponentialFamily:
    """The multinomial with n trials, with the last category as the baseline.

    θ, the mean and the variance are matrices, for the counts of the other categories.

    >>> multinomial().theta.T
    Matrix([[log(p_1/p_3), log(p_2/p_3)]])
    """
    if categories not in range(2, MOST_CATEGORIES + 1):
        raise LmteachError(f"categories must be from 2 to {MOST_CATEGORIES}, not {categories!r}.")
    n, y, theta = sp.symbols("n y theta")
    (*ys, y_last), (*ps, p_last), (*thetas, _) = (
        sp.symbols(f"{name}_1:{int(categories) + 1}") for name in ("y", "p", "theta")
    )
    f, b, c, b1, b2 = map(sp.Function, ["f", "b", "c", "b'", "b''"])
    chances = {p: sp.Rational(j + 1, 11) for j, p in enumerate(ps)}
    example = {n: sp.Integer(4), **chances, p_last: 1 - sum(chances.values())}
    outcomes = [k for k in product((0, 1, 3), repeat=len(ys)) if sum(k) <= 4][-3:]
    at = [{**example, **dict(zip(ys, k, strict=True)), y_last: 4 - sum(k)} for k in outcomes]
    probe = Probe(example, y, np.ones(1))

    ways = over(sp.factorial(n), times(*map(sp.factorial, [*ys, y_last])))
    powers = [p**count for p, count in zip([*ps, p_last], [*ys, y_last], strict=True)]
    logs = [times(power.exp, sp.log(power.base)) for power in powers]
    replaced = add(*logs[:-1], times(add(n, *(-count for count in ys)), sp.log(p_last)))
    natural = sp.ImmutableMatrix([tidy(replaced.doit().diff(count), probe) for count in ys])
    cumulant = -replaced.doit().subs(dict.fromkeys(ys, 0))
    # Each p_j is p_last·exp(θ_j), and they add up to 1.
    ratios = [sp.exp(t) for t in thetas]
    for name, value in zip(thetas, natural, strict=True):
        probe = probe.naming(name, value)
    in_theta = tidy(cumulant.subs(p_last, 1 / (1 + sum(ratios))), probe)

    gradient = sp.ImmutableMatrix([in_theta.diff(t) for t in thetas])
    hessian = gradient.jacobian(thetas)
    odds = {ratio: p / (1 - sum(ps)) for ratio, p in zip(ratios, ps, strict=True)}
    mean, variance = (
        m.subs(odds).applyfunc(lambda entry: factored(entry, probe)) for m in (gradient, hessian)
    )

    where = {
        **dict(zip(thetas, natural, strict=True)),
        **{f(y): times(ways, *powers), b(theta): cumulant, c(y): sp.log(ways)},
    }
    gathered = [times(count, value) for count, value in zip(ys, natural, strict=True)]
    general = [times(count, name) for count, name in zip(ys, thetas, strict=True)]
    lines = [
        (add(*logs, sp.log(ways)), "take logarithms"),
        (add(*replaced.args, sp.log(ways)), "the counts add up to n, so the last is not free"),
        (add(*gathered, -cumulant, sp.log(ways)), "gather the terms in each count"),
        (add(*general, -b(theta), c(y)), "the exponential form, with the parts below"),
    ]
    steps, left = [defined(f(y), where[f(y)], "the probability of these counts")], sp.log(f(y))
    for right, reason in lines:
        steps.append(numerical(left, right, reason, at=at, where=where))
        left = right
    steps += [
        defined(theta, natural, "the log odds against the last category"),
        defined(b(theta), cumulant, "the cumulant function"),
        numerical(cumulant, in_theta, "the probabilities add up to 1", at=at, where=where),
        defined(c(y), sp.log(ways), "free of the probabilities; a(φ) = 1"),
    ]
    form_steps = len(steps)
    steps += [
        defined(b1(theta), gradient, "the gradient of b"),
        numerical(gradient, mean, "the means of the counts", at=at, where=where),
        numerical(
            b2(theta),
            variance,
            "the second derivatives: variances and covariances",
            at=at,
            where={**where, b2(theta): hessian},
        ),
    ]
    conclusion = (
        "This is an exponential family, canonical in the vector of counts. "
        'Fit it with family="multinomial".'
    )
    return ExponentialFamily(
        "canonical",
        "multinomial",
        Derivation("The multinomial distribution", steps, ["n is held fixed"], conclusion),
        statistic=sp.ImmutableMatrix(ys),
        theta=natural,
        b=cumulant,
        a=sp.S.One,
        c=sp.log(ways).doit(),
        mean=mean,
        variance=variance,
        cumulant=in_theta,
        theta_symbol=sp.ImmutableMatrix(thetas),
        form_steps=form_steps,
    )
