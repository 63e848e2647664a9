"""X′X and X′Y as sums over n, the normal equations that they give, and their closed form."""

import re
from collections.abc import Sequence
from typing import Any

import sympy as sp
from sympy.polys.matrices import DomainMatrix

from ..checks import differences, is_zero, proved
from ..notation import UNITS, TypedMatrix, add, over, times
from ..step import Check, Step
from .equations import coefficients, combination, in_order

i, _, n = UNITS
Y = sp.IndexedBase("Y")[i]


def total(summand: sp.Expr) -> sp.Expr:
    """The sum over the units, with constants taken outside."""
    constant, rest = sp.sympify(summand).as_independent(i, as_Add=False)
    return constant * (sp.Sum(rest, UNITS) if rest.has(i) else n)


class Sums:
    """A general row's sums, and the checks that tie them to X and Y written out in full."""

    def __init__(self, row: Sequence[sp.Expr]) -> None:
        self.row, self.p = sp.ImmutableMatrix([row]), len(row)
        self.XtX = (self.row.T * self.row).applyfunc(total)
        self.XtY = (self.row.T * Y).applyfunc(total)
        self.X, self.Y = TypedMatrix("X", n, self.p), TypedMatrix("Y", n, 1)
        self.beta = coefficients(self.p)

    def _written_out(self, side: Any, size: int) -> Any:
        units = [{i: sp.Integer(k + 1)} for k in range(size)]
        X = sp.ImmutableMatrix([self.row.xreplace(unit) for unit in units])
        y = sp.ImmutableMatrix([Y.xreplace(unit) for unit in units])
        products = {self.X.T * self.X: X.T * X, self.X.T * self.Y: X.T * y}
        side = side.replace(sp.Sum, lambda f, _: sp.Add(*[f.xreplace(unit) for unit in units]))
        return products.get(side, side.xreplace({n: sp.Integer(size)}))

    def by_examples(self, left: Any, right: Any, reason: str, where: Any = None) -> Step:
        """A step that holds identically in the data when n is 2 and when it is 3."""

        def holds(left: Any, relation: str, right: Any) -> bool:
            sides = [side.xreplace(where or {}) for side in (left, right)]
            examples = ([self._written_out(side, size) for side in sides] for size in (2, 3))
            gaps = (gap for example in examples for gap in differences(*example))
            return relation == "=" and all(is_zero(sp.piecewise_fold(gap)) for gap in gaps)

        return Step(left, right, reason, Check("exact", holds))

    def products(self) -> list[Step]:
        return [
            self.by_examples(
                self.X.T * self.X,
                self.XtX.applyfunc(in_order),
                "entry jk sums column j times column k",
            ),
            self.by_examples(self.X.T * self.Y, self.XtY, "entry j sums column j times Y"),
        ]

    def equations(self) -> list[Step]:
        return [self._equation(j) for j in range(self.p)]

    def _equation(self, j: int) -> Step:
        gap = self.XtX[j, :].dot(self.beta) - self.XtY[j]
        check = Check("proved", lambda left, _, right: is_zero(left - right - gap))
        reason = "row 1 of X′Xβ̂ = X′Y" if j == 0 else f"row {j + 1}"
        return Step(combination(self.XtX[j, :], self.beta), self.XtY[j], reason, check)

    def closed_form(self) -> tuple[list[Step], sp.ImmutableMatrix]:
        """Cramer's rule, checked against elimination with each sum treated as one symbol."""
        sums = sorted(sp.Tuple(self.XtX, self.XtY).atoms(sp.Sum), key=sp.default_sort_key)
        mask = {s: sp.Dummy() for s in sums}
        unmask = {dummy: s for s, dummy in mask.items()}
        A, b = self.XtX.xreplace(mask), self.XtY.xreplace(mask)
        tops, bottom = DomainMatrix.solve_den(*A.to_DM().unify(b.to_DM()))
        solution = tops.to_Matrix() / tops.domain.to_sympy(bottom)
        where = mask | dict(zip(self.beta, solution, strict=True))
        in_sums = solution.xreplace(unmask).as_immutable()
        S, t, beta = self.XtX, self.XtY, self.beta
        steps = []
        if self.p == 3:
            D = sp.Symbol("D")
            where[D] = sp.expand(A.det(method="berkowitz"))
            steps.append(proved(D, _ordered(where[D], unmask), "the determinant", where=where))
            for j in range(3):
                cofactors = [_ordered(sp.expand(A.cofactor(k, j)), unmask) for k in range(3)]
                top = add(*[times(c, t[k]) for k, c in enumerate(cofactors) if c != 0])
                steps.append(proved(times(D, beta[j]), top, "Cramer's rule", where=where))
        if self.p == 2:
            top = add(times(S[0, 0], t[1]), times(-1, S[0, 1], t[0]))
            slope = over(top, add(times(S[0, 0], S[1, 1]), -(S[0, 1] ** 2)))
            steps.append(proved(beta[1], slope, "eliminate β̂₀", where=where))
            if self.row[0] == 1 and isinstance(self.row[1], sp.Indexed):
                return [*steps, *self._centred(slope, where)], in_sums
        if self.p <= 2:
            rest = [times(-1, beta[1], S[0, 1])] if self.p == 2 else []
            first = over(add(t[0], *rest), S[0, 0])
            steps.append(proved(beta[0], first, "from row 1", where=where))
        return steps, in_sums

    def _centred(self, slope: sp.Expr, where: Any) -> list[Step]:
        x = self.row[1]
        xbar = sp.Symbol(re.sub(r"[^\W\d_]+", r"\g<0>bar", x.base.name, count=1))
        Ybar = sp.Symbol("Ybar")
        means = {xbar: total(x) / n, Ybar: total(Y) / n}
        dx, dY = add(x, -xbar), add(Y, -Ybar)
        centred = over(sp.Sum(times(dx, dY), UNITS), sp.Sum(sp.Pow(dx, 2, evaluate=False), UNITS))
        intercept = add(Ybar, times(-1, self.beta[1], xbar))
        return [
            self.by_examples(slope, centred, "measure from the means", where=means),
            proved(self.beta[0], intercept, "divide row 1 by n", where=where | means),
        ]


def _ordered(polynomial: sp.Expr, unmask: Any) -> sp.Expr:
    """The polynomial in its sums again, with the positive terms first."""
    terms = sorted(sp.Add.make_args(polynomial.xreplace(unmask)), key=sp.default_sort_key)
    terms.sort(key=lambda term: term.could_extract_minus_sign())
    return add(*map(in_order, terms))
