"""Restricted randomization: one variance for each stratum."""

from math import log

import numpy as np
import sympy as sp

from ...errors import LmteachError
from ...randomization import Units
from ..checks import defined
from ..derivation import Derivation
from ..notation import E, Typed, TypedMatrix, Var, over, times
from .listing import knowing, lister, trial
from .symbols import I, J, V, errors, n

MOST = 1000  # randomizations
MOST_STRATA = 9
SUBSCRIPTS = "₁₂₃₄₅₆₇₈₉"


def restricted_randomization(units: Units | None = None) -> Derivation:
    """V(ε) = Σ ξS over the strata of some small `Units`, by default 2 blocks of 3 plots.

    >>> restricted_randomization(Units("row * col", row=2, col=3))[-2]
    V(ε) = ξ₁S₁ + ξ₂S₂ + ξ₃S₃   [average over all 12 randomizations]
    """
    units = Units("block/plot", block=2, plot=3) if units is None else units
    if not isinstance(units, Units) or not 0 < len(units.strata) <= MOST_STRATA:
        raise LmteachError(
            f"Give units with 1 to {MOST_STRATA} strata, as lt.Units('row * col', row=2, col=3)."
        )
    if units.log_count > log(MOST):
        raise LmteachError(
            f"This derivation lists every randomization, and these units have over {MOST:,}. "
            f"Make them smaller; units.covariance(u) works at any size."
        )
    case, d = trial(units), TypedMatrix("d", n, 1)
    S = [TypedMatrix(f"S{s}", n, n) for s in SUBSCRIPTS[: len(units.strata)]]
    xi = [Typed(f"ξ{s}") for s in SUBSCRIPTS[: len(S)]]
    squares = [over(times(d.T, P, d), df) for P, df in zip(S, units.strata.values(), strict=True)]
    names = {d: sp.Matrix(case.deviations), **dict(zip(xi, squares, strict=True))}
    for P, stratum in zip(S, units.strata, strict=True):  # n S holds whole numbers
        names[P] = sp.Matrix(np.rint(units.n * units.projector(stratum)).astype(int)) / units.n
    c = TypedMatrix("c", n, 1)
    names[c] = units.n * names[S[-1]][:, 0]
    listed = lister([knowing(case, names)])
    covariance = sp.MatAdd(*map(times, xi, S))
    steps = [
        listed(I, sp.MatAdd(over(J, n), *S), "the mean and the strata make up the whole space"),
        *(
            defined(x, square, f"the units’ mean square in the stratum {stratum}, on {df} df")
            for x, square, (stratum, df) in zip(xi, squares, units.strata.items(), strict=True)
        ),
        listed(E(errors), 0, "each label is as likely to get any unit"),
        listed(V(errors), covariance, f"average over all {units.count:,} randomizations"),
        listed(Var(times(c.T, errors)), times(xi[-1], c.T, c), f"for any c with {S[-1].name}c = c"),
    ]
    return Derivation(
        f"The covariance of the units {units.formula}",
        steps,
        ["d holds the units’ fixed deviations", "each S projects into one stratum"],
        "Within a stratum the errors act as if uncorrelated, with that stratum’s own variance ξ.",
    )
