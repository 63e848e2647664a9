"""Complete randomization: from the indicators δᵢⱼ to the covariance of the errors."""

from functools import cache

import sympy as sp

from ..checks import defined, proved
from ..derivation import Derivation
from ..notation import Cov, E, Typed, Var, add, over, times
from .listing import completely_randomized, knowing, lister
from .symbols import (
    I,
    J,
    Labels,
    N,
    Pairs,
    Sample,
    Total,
    V,
    d,
    delta,
    epsilon,
    errors,
    i,
    j,
    k,
    l,
    m,
    n,
    sigma,
)

AT_RANDOM = "all n! allocations of units to labels are equally likely"
DEVIATIONS = "the units’ fixed deviations dⱼ have Σdⱼ = 0 and Σdⱼ² = (n − 1)σ²"
CENTRING = sp.MatAdd(I, sp.MatMul(-1, J, 1 / n))
BOTH = over(1, times(n, add(n, -1)))  # the chance that two given labels get two given units


@cache
def allocation_moments() -> Derivation:
    """The means, variances and covariances of δᵢⱼ, which is 1 if label i is given to unit j.

    >>> allocation_moments().result.subs(n, 4).doit()
    1/48
    """
    listed = lister(completely_randomized())
    one, other = delta(i, j), delta(k, l)
    share, square = over(sp.factorial(add(n, -1)), sp.factorial(n)), over(1, n**2)
    variance, covariance = add(1 / n, -square), add(BOTH, -square)
    steps = [
        listed(E(one), share, "fix unit j at label i, and order the rest freely"),
        listed(share, 1 / n, "cancel"),
        listed(Var(one), variance, "δᵢⱼ is 0 or 1, so it equals its own square"),
        proved(variance, over(add(n, -1), n**2), "a common denominator"),
        listed(Cov(one, delta(i, l)), -square, "no label has two units, so the product is 0"),
        listed(Cov(one, delta(k, j)), -square, "no unit has two labels, so the product is 0"),
        listed(E(times(one, other)), BOTH, "given the first, n − 1 units are left for label k"),
        listed(Cov(one, other), covariance, "take away the product of the means"),
        proved(covariance, over(1, times(n**2, add(n, -1))), "a common denominator"),
    ]
    return Derivation(
        "The moments of the allocation",
        steps,
        [AT_RANDOM, "δᵢⱼ is 1 if label i goes to unit j and 0 if not", "k ≠ i", "l ≠ j"],
        "These come from counting alone. Nothing has been assumed about the units.",
    )


@cache
def randomized_errors() -> Derivation:
    """V(ε) = σ²(I − J/n) under complete randomization, a singular matrix.

    >>> randomized_errors()[-1].right
    0
    """
    listed = lister(completely_randomized())
    squares, products = Total(d(j) ** 2), Pairs(times(d(j), d(l)))
    variance = times(over(1, n), squares)
    covariance = over(products, times(n, add(n, -1)))
    steps = [
        defined(epsilon(i), Total(times(delta(i, j), d(j))), "the deviation that label i draws"),
        listed(E(epsilon(i)), times(over(1, n), Total(d(j))), "E(δᵢⱼ) = 1/n"),
        listed(times(over(1, n), Total(d(j))), 0, "the deviations add up to 0"),
        listed(Var(epsilon(i)), variance, "δᵢⱼ² = δᵢⱼ, and δᵢⱼδᵢₗ = 0"),
        listed(variance, times(sigma**2, add(1, -1 / n)), "Σdⱼ² = (n − 1)σ²"),
        listed(products, -times(sigma**2, add(n, -1)), "the products are (Σdⱼ)² − Σdⱼ²"),
        listed(Cov(epsilon(i), epsilon(k)), covariance, "E(δᵢⱼδₖₗ), and δᵢⱼδₖⱼ = 0"),
        listed(covariance, -(sigma**2) / n, "put in the sum of the products"),
        listed(V(errors), times(sigma**2, CENTRING), "collect them; J is all ones"),
        listed(Var(Labels(epsilon(i))), 0, "each row of I − J/n adds up to 0"),
    ]
    return Derivation(
        "The errors that randomization makes",
        steps,
        [AT_RANDOM, DEVIATIONS, "k ≠ i"],
        "The errors are not independent. They always add up to 0, so V(ε) is singular.",
    )


@cache
def finite_population() -> Derivation:
    """The variance of the mean of a simple random sample of m units from N.

    >>> finite_population().result.subs({m: 5, N: 10, sigma: 2}).doit()
    2/5
    """
    mean, mu = Typed("Ȳ"), sp.Symbol("mu")
    drawn = add(mu, times(over(1, m), Sample(epsilon(i))))
    trials = completely_randomized()
    sizes = [(trials[0], 1), (trials[0], 3), (trials[1], 3), (trials[2], 2)]
    listed = lister([knowing(trial, {m: size, mu: 7, mean: drawn}) for trial, size in sizes])

    def of_mean(variance: sp.Expr, covariance: sp.Expr) -> sp.Expr:
        return add(times(over(1, m), variance), times(over(add(m, -1), m), covariance))

    moments = of_mean(Var(epsilon(i)), Cov(epsilon(i), epsilon(k)))
    known = add(
        times(over(sigma**2, m), add(1, -1 / N)), -times(over(add(m, -1), m), over(sigma**2, N))
    )
    steps = [
        defined(mean, drawn, "randomize all N units, and take the first m labels"),
        listed(E(mean), mu, "each error has mean 0"),
        listed(Var(mean), moments, "m variances and m(m − 1) covariances, over m²"),
        listed(moments, known, "the moments of randomized errors, with N for n"),
        proved(known, times(add(1, -m / N), over(sigma**2, m)), "collect terms"),
    ]
    return Derivation(
        "The finite-population correction",
        steps,
        [
            "every set of m of the N units is as likely to be the sample",
            "the population has mean μ, and variance σ² with divisor N − 1",
        ],
        "The factor 1 − m/N is near 1 for a small sample, and 0 for a census.",
    )
