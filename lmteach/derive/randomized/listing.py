"""Steps for symbolic n, checked on small experiments by listing every randomization."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, reduce
from operator import add, mul
from typing import Any

import numpy as np
import sympy as sp

from ...randomization import Units
from ..checks import differences
from ..notation import Cov, E, Var
from ..step import Check, Step
from .symbols import I, J, N, Total, V, d, delta, epsilon, errors, i, j, k, l, m, n, sigma


@dataclass(frozen=True, eq=False)
class Trial:
    """A small experiment: its units' fixed deviations, its randomizations, and what names mean."""

    deviations: Sequence[int]
    orders: np.ndarray
    names: Mapping[Any, Any]

    def value(self, x: Any, order: Any = None) -> Any:
        """The exact value of x; `order` is the randomization, inside an average."""
        if x in self.names:
            return self.value(self.names[x], order)
        if isinstance(x, sp.MatrixBase) or x.is_Number:
            return x
        if x.func in (E, Var, Cov, V):
            return self._moment(x)
        if isinstance(x, Total):
            indices = x.indices(len(self.deviations), self.names.get(m, 0))
            return sum(self.value(x.args[0].xreplace(at), order) for at in indices)
        if x == errors:
            return sp.ImmutableMatrix([self.deviations[unit] for unit in order])
        parts = [self.value(part, order) for part in x.args]
        found = self._combine(x, parts, order)
        return found[0] if found.is_Matrix and found.shape == (1, 1) else found

    def _combine(self, x: Any, parts: list[Any], order: Any) -> Any:
        if x.func is delta:
            return sp.Integer(int(order[parts[0]] == parts[1]))
        if x.func in (d, epsilon):
            return sp.Integer(self.deviations[parts[0] if x.func is d else order[parts[0]]])
        if isinstance(x, sp.Transpose | sp.Trace):
            return parts[0].T if x.is_Matrix else parts[0].trace()
        if isinstance(x, sp.Add | sp.Mul):
            return reduce(add if isinstance(x, sp.Add) else mul, parts)
        return x.func(*parts)

    @cached_property
    def _covariance(self) -> sp.ImmutableMatrix:
        table, count = np.array(self.deviations, object)[self.orders], len(self.orders)
        sums = table.sum(axis=0)
        return sp.ImmutableMatrix(count * table.T @ table - np.outer(sums, sums)) / count**2

    def _moment(self, x: Any) -> Any:
        if x == V(errors):
            return self._covariance
        columns = [[self.value(z, order) for order in self.orders] for z in x.args]

        def mean(values: Any) -> Any:
            return reduce(add, values) / len(self.orders)

        a, b = columns[0], columns[-1]
        return mean(a) if x.func == E else mean(map(mul, a, b)) - mean(a) * mean(b)


def trial(units: Units) -> Trial:
    """These units, with uneven whole-number deviations that add up to 0."""
    u = np.random.default_rng(units.n).choice(10 * units.n, units.n, replace=False)
    deviations = (units.n * u - u.sum()).tolist()
    size = units.n
    names = {n: size, N: size, I: sp.eye(size), J: sp.ones(size)}
    names |= {sigma: sp.sqrt(sp.Rational(sum(x * x for x in deviations), size - 1))}
    names |= {i: 0, k: 1, j: size - 1, l: 0}
    return knowing(Trial(deviations, units.randomizations(), {}), names)


def knowing(trial: Trial, names: Mapping[Any, Any]) -> Trial:
    """The trial with more names defined."""
    return replace(trial, names={**trial.names, **{x: sp.sympify(v) for x, v in names.items()}})


@cache
def completely_randomized() -> tuple[Trial, ...]:
    """Experiments on 3, 4 and 5 units."""
    return tuple(trial(Units("unit", unit=size)) for size in (3, 4, 5))


def lister(trials: Sequence[Trial]) -> Callable[[Any, Any, str], Step]:
    """A maker of steps whose two sides must be exactly equal in each of the trials."""

    def holds(left: Any, relation: str, right: Any) -> bool:
        for case in trials:
            a, b = case.value(left), case.value(right)
            if any(differences(a, 0 * a if b == 0 else b)):
                return False
        return relation == "="

    return lambda left, right, reason: Step(left, right, reason, Check("enumerated", holds))
