"""A density as the reader gave it, checked to be one."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef

from ...errors import LmteachError
from ...text import listed, number
from ..floats import Array, in_floats, log_abs, sign_of
from ..notation import plain
from ..parse import parse
from ..size import MOST_OPERATIONS
from .algebra import Probe, TooHard
from .mass import Mass, mass_of
from .support import Support, as_support

Point = Mapping[sp.Symbol, sp.Expr]


@dataclass(frozen=True)
class Density:
    """f(y) on its support, the parameter of interest, and a valid value for each symbol but y."""

    f: sp.Expr
    y: sp.Symbol
    parameter: sp.Symbol
    support: Support
    example: Point

    @cached_property
    def _compiled(self) -> tuple[Callable[..., Array], ...]:
        return tuple(
            in_floats([self.y, *self.example], g) for g in (sign_of(self.f), log_abs(self.f))
        )

    def log_f(self, y: Array, at: Point) -> Array:
        return self._compiled[1](y, *(at[symbol] for symbol in self.example))

    def mass_at(self, at: Point) -> Mass:
        """The mass at these values of the symbols, which must make f a density."""
        support = self.support.at(at)
        where = listed(f"{plain(s)} = {number(float(at[s]))}" for s in self.example)
        if not ((support.high - support.low).is_extended_positive and support.step.is_nonnegative):
            raise LmteachError(
                f"The support must run upwards from one number to another, at {where}."
            )
        try:
            mass = mass_of(lambda y: self.log_f(y, at), support)
            negative = self._compiled[0](mass.y, *(at[symbol] for symbol in self.example)) < 0
        except (NameError, TypeError, NotImplementedError, OverflowError) as error:
            raise TooHard("it holds something that cannot be evaluated on arrays") from error
        if negative.any():
            raise LmteachError(
                f"This is not a density: at {where} it is negative at {plain(self.y)} = "
                f"{number(mass.y[negative][mass.weights[negative].argmax()])}. "
                "Check the formula, the support and the example."
            )
        if mass.is_one and mass.weights.max() > 1 - 1e-13:
            raise LmteachError(
                f"At {where} only one value of {plain(self.y)} is possible. "
                "Give an example that is further from the edge."
            )
        if mass.is_one:
            return mass
        if mass.total < 1.001 + mass.error / 10 and not mass.error < 0.05:
            raise TooHard(f"its total mass at {where} could not be found in floating point")
        if mass.total == 0:
            raise LmteachError(
                f"At {where} this comes to 0 everywhere: it is not a density there, "
                "or is beyond the range of floating point. Try other values."
            )
        total = number(mass.total, 6) if mass.error < 0.05 else "far more than 1"
        raise LmteachError(
            f"This is not a density: at {where} its total mass over {self.support} is {total}, "
            "where it must be 1. Check the normalising constant, the support and the example."
        )

    @cached_property
    def mass(self) -> Mass:
        return self.mass_at(self.example)

    def neighbours(self, symbol: sp.Symbol) -> list[Point]:
        """Two more examples, with `symbol` moved. A constant left out may be 1 at just one."""
        value = self.example[symbol]
        unit = sp.Integer(10) ** math.floor(math.log10(abs(value) or 1))
        found: list[Point] = []
        faults: list[Exception] = []
        # No smaller move is tried: after one, even a wrong density would have mass near 1.
        for hundredths in (100, -100, 200, 10, -10, 1, -1):
            at = {**self.example, symbol: value + unit * hundredths / 100}
            try:
                self.mass_at(at)
            except (LmteachError, TooHard) as fault:
                faults.append(fault)
                continue
            found.append(at)
            if len(found) == 2:
                return found
        raise faults[0]

    @cached_property
    def probe(self) -> Probe:
        ys = np.sort(self.mass.y)
        return Probe(self.example, self.y, np.append(ys[:: 1 + len(ys) // 500], ys[-1]))

    @cached_property
    def points(self) -> list[sp.Rational]:
        """Round values of y, from one tail of the density to the other."""
        support = self.support.at(self.example)
        ys = self.mass.quantiles(np.array([0.001, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98, 0.999]))
        if support.values:
            points = set(support.values)
        elif support.discrete:
            steps = np.round((ys - float(support.origin)) / float(support.step))
            near = {int(k) + j for k in steps for j in (-1, 0, 1, 2)}
            points = {support.origin + k * support.step for k in near}
        else:
            digits = 2 + max(0, math.ceil(math.log10(abs(ys[4]) / (ys[6] - ys[2]) + 1e-9)))
            points = {sp.Rational(f"{y:.{digits}g}") for y in ys}
        exact = sorted(points)
        ys = np.array(exact, dtype=float)
        good = support.contains(ys) & np.isfinite(self.log_f(ys, self.example))
        return [point for point, keep in zip(exact, good, strict=True) if keep]

    def without_idle_cases(self) -> "Density":
        """The density without branches such as 'else 0' that its support never takes."""

        def chosen(*cases: Any) -> sp.Expr:
            for piece, condition in cases:
                if condition.has(self.parameter) and condition.has(self.y):
                    break
                taken = self.probe.sign(sp.Piecewise((1, condition), (-1, True)))
                if taken > 0:
                    return piece
                if taken == 0:
                    break
            return sp.Piecewise(*cases)

        f = self.f.replace(sp.Piecewise, chosen)
        return self if f == self.f else replace(self, f=f)


def name_of(symbol: Any) -> str:
    """The name of a symbol given as one or as text: λ is lambda."""
    found = parse(symbol, [symbol]) if isinstance(symbol, str) else symbol
    if not isinstance(found, sp.Symbol):
        raise LmteachError(f"{symbol!r} is not a symbol; give a name such as 'p'.")
    return found.name


def values_for(symbols: set[sp.Symbol], given: Mapping[Any, Any]) -> dict[sp.Symbol, sp.Expr]:
    """Exact numbers for those of `symbols` that are named in `given`, in alphabetical order."""
    named = {name_of(key): parse(value) for key, value in given.items()}
    values = {s: named[s.name] for s in sorted(symbols, key=str) if s.name in named}
    for symbol, value in values.items():
        if not (value.is_number and value.is_real and abs(value) < 1e100):
            raise LmteachError(f"{symbol} must be a finite real number, not {value}.")
    return values


def read_density(f: Any, y: Any, parameter: Any, support: Any, example: Any) -> Density:
    """The arguments of `exponential_family`, as text or SymPy objects, as a `Density`."""
    if not isinstance(example, Mapping):
        raise LmteachError("example must be a dict of valid values, such as {'p': 0.3}.")
    mentioned = [s for s in (*example, y, parameter) if s is not None]
    known = {name_of(s): sp.Symbol(name_of(s)) if isinstance(s, str) else s for s in mentioned}
    f = parse(f, known)
    if f.has(sp.Sum, sp.Product, sp.Integral, sp.Derivative, AppliedUndef, sp.Indexed):
        raise LmteachError("Write the density in closed form, with no sum, integral or unknown.")
    if sp.count_ops(f) > MOST_OPERATIONS:
        raise LmteachError(f"The density has over {MOST_OPERATIONS} operations; shorten it.")
    f = f.replace(
        lambda part: isinstance(part, sp.Heaviside | sp.KroneckerDelta),
        lambda part: part.rewrite(sp.Piecewise),
    )
    f = f.replace(sp.Contains(x := sp.Wild("x"), sp.S.Integers), sp.Eq(sp.floor(x), x))
    known |= {symbol.name: symbol for symbol in f.free_symbols}
    if len({symbol.name for symbol in f.free_symbols}) < len(f.free_symbols):
        raise LmteachError("Two symbols in the density have one name; make each symbol once.")
    if support is None:
        raise LmteachError("Say where the density lives, as in support='0, 1, ...' or '(0, oo)'.")
    where = as_support(support, lambda text: parse(text, known))
    where = where.at({symbol: known.setdefault(symbol.name, symbol) for symbol in where.symbols})
    y = known[name_of(y)]
    symbols = (f.free_symbols | where.symbols) - {y}
    names = listed(sorted(map(str, symbols))) or "none"
    if y in where.symbols or not (f.has(y) or where.symbols or where.high.is_finite):
        raise LmteachError(f"{y} must be in the density and not in its support; say y='x' for x.")
    if parameter is None and len(symbols) == 1:
        (parameter,) = symbols
    if parameter is None or known[name_of(parameter)] not in symbols:
        raise LmteachError(f"Give parameter= as one of the symbols other than {y}: {names}.")
    values = values_for(symbols, example)
    if missing := sorted(map(str, symbols - set(values))):
        raise LmteachError(
            f"example needs a valid value for {listed(missing)}, "
            f"as in example={{{missing[0]!r}: 0.5}}."
        )
    return Density(f, y, known[name_of(parameter)], where, values)
