"""Exact arithmetic on random rational matrices that meet the hypotheses.

A name with no recipe is drawn at random. E and V are sums over a small distribution
of standard errors z, so they owe nothing to the rules that the proofs use.
"""

import operator
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from random import Random
from typing import Any

import sympy as sp
from sympy import QQ
from sympy.polys.matrices import DomainMatrix
from sympy.polys.matrices.exceptions import DMError

from .reading import Operator


def _matrix(rows: list[list]) -> DomainMatrix:
    return DomainMatrix.from_list(rows, QQ)


def _number(value: object) -> DomainMatrix:
    return _matrix([[QQ.convert(value)]])


def _identity(size: int) -> DomainMatrix:
    return DomainMatrix.eye(size, QQ).to_dense()


def _pseudoinverse(A: DomainMatrix) -> DomainMatrix:
    """With A = BC and both of full rank, A⁺ = C′(B′AC′)⁻¹B′."""
    echelon, pivots = A.rref()
    Bt = A.extract(range(A.shape[0]), pivots).transpose()
    Ct = echelon[: len(pivots), :].transpose().to_dense()
    return Ct * (Bt * A * Ct).inv() * Bt


@dataclass(frozen=True)
class Instance:
    """Values for all the names, at one choice of the sizes n, p, q and r."""

    names: Mapping[str, sp.Expr]
    recipes: Mapping[sp.Expr, sp.Expr]
    sizes: Mapping[str, int]
    known: dict[sp.Expr, DomainMatrix] = field(default_factory=dict)
    varied: frozenset[sp.Expr] = frozenset()
    parent: "Instance | None" = None

    def value(self, term: sp.Expr) -> DomainMatrix:
        """The exact value of an expression; a number is a 1 × 1 matrix."""
        if term not in self.known:
            if self.parent and not self._depends(term):
                return self.parent.value(term)
            self.known[term] = self._evaluate(self.recipes.get(term, term))
        return self.known[term]

    def _depends(self, term: sp.Expr) -> bool:
        parts = (self.recipes[term],) if term in self.recipes else term.args
        return term in self.varied or any(map(self._depends, parts))

    def random(self) -> frozenset[sp.Expr]:
        """The names whose values change from one sample to the next."""
        sampled = replace(self, varied=frozenset([self.names["z"], self.names["z₀"]]))
        return frozenset(filter(sampled._depends, self.names.values()))

    def _with(self, values: Mapping[str, DomainMatrix]) -> "Instance":
        known = {self.names[name]: value for name, value in values.items()}
        return replace(self, known=known, varied=frozenset(known), parent=self)

    def _count(self, size: sp.Expr) -> int:
        return int(size.xreplace({s: self.sizes[s.name] for s in size.free_symbols}))

    def _evaluate(self, term: sp.Expr) -> DomainMatrix:
        match term:
            case sp.Symbol() | sp.MatrixSymbol():
                return self.value(term) if term in self.recipes else self._draw(term)
            case sp.Rational():
                return _number(term)
            case sp.Identity():
                return _identity(self._count(term.rows))
            case sp.Add():
                return reduce(operator.add, map(self.value, term.args))
            case sp.Mul():
                numbers = [self._entry(f) for f in term.args if not f.is_Matrix]
                matrices = [self.value(f) for f in term.args if f.is_Matrix] or [_number(1)]
                return reduce(operator.mul, matrices + numbers)
            case sp.Transpose():
                return self.value(term.arg).transpose()
            case sp.Inverse():
                return self.value(term.arg).inv()
            case sp.Pow() if term.exp.is_Integer:
                return _number(self._entry(term.base) ** int(term.exp))
            case sp.Trace():
                return _number(sum(self.value(term.arg).diagonal()))
            case Operator():
                return self._operate(term.name, *term.args[1:])
        raise DMError(f"{term} has no rational value")

    def _entry(self, term: sp.Expr) -> Any:
        return self.value(term).to_list()[0][0]

    def _draw(self, symbol: sp.Expr) -> DomainMatrix:
        if symbol.name in self.sizes:
            return _number(self.sizes[symbol.name])
        rows, columns = map(self._count, symbol.shape) if symbol.is_Matrix else (1, 1)
        if symbol.name == "uᵢ":
            return _identity(rows)[:, 1:2]
        chance = Random(f"{symbol.name} {dict(self.sizes)}")
        choices = range(2, 30) if symbol.is_positive else [k for k in range(-29, 30) if k]
        return _matrix([chance.choices(choices, k=columns) for _ in range(rows)])

    def _operate(self, name: str, term: sp.Expr, *others: sp.Expr) -> DomainMatrix:
        if name in ("E", "V"):
            values = [(world.value(term), chance) for world, chance in self._outcomes()]
            mean = reduce(operator.add, (value * chance for value, chance in values))
            squares = ((value - mean) * (value - mean).transpose() * p for value, p in values)
            return mean if name == "E" else reduce(operator.add, squares)
        if name == "∇":
            return self._gradient(term)
        value = self.value(term)
        if name == "|":
            return value.hstack(*map(self.value, others))
        return _number(value.rank()) if name == "rank" else _pseudoinverse(value)

    def _outcomes(self) -> list[tuple["Instance", object]]:
        """A skewed distribution of (z, z₀) with mean 0 and variance I; z₀ is for a new row."""
        if self.names["ε"] not in self.recipes:
            raise DMError("nothing is assumed of the errors")
        m = self.sizes["n"] + 1
        axes = [_identity(m)[:, k : k + 1] for k in range(m)]
        points = [(2 * m, QQ(1, 6 * m * m)), (-m, QQ(1, 3 * m * m))]
        draws = [(axis * QQ(z), chance) for axis in axes for z, chance in points]
        draws.append((axes[0] * QQ(0), 1 - QQ(1, 2 * m)))
        return [(self._with({"z": z[:-1, :], "z₀": z[-1:, :]}), chance) for z, chance in draws]

    def _gradient(self, term: sp.Expr) -> DomainMatrix:
        """Five-point differences in β, which are exact up to the fourth degree."""
        beta, identity = self.value(self.names["β"]), _identity(self.sizes["p"])
        weights = {-2: QQ(1, 12), -1: QQ(-2, 3), 1: QQ(2, 3), 2: QQ(-1, 12)}

        def slope(axis: DomainMatrix) -> object:
            moved = ((self._with({"β": beta + axis * QQ(h)}), w) for h, w in weights.items())
            return sum(w * world._entry(term) for world, w in moved)

        return _matrix([[slope(identity[:, j : j + 1])] for j in range(self.sizes["p"])])

    def satisfies(self, left: sp.Expr, relation: str, right: sp.Expr) -> bool:
        """Whether the statement is true here. It is not if an inverse fails to exist."""
        try:
            gap = self.value(left) if right == 0 else self.value(left) - self.value(right)
        except (DMError, ZeroDivisionError):
            return False
        if relation in "=≠":
            return gap.is_zero_matrix == (relation == "=")
        compare = {"≥": operator.ge, "≤": operator.le}.get(relation)
        return bool(compare and gap.shape == (1, 1) and compare(gap.to_list()[0][0], 0))
