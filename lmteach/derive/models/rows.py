"""From a general row, such as (1, x, x²), to X′X and X′Y as sums over n, and to β̂."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import sympy as sp
from sympy.polys.matrices import DomainMatrix
from sympy.utilities.iterables import iterable

from ...errors import LmteachError
from ..checks import differences, is_zero, proved
from ..notation import UNITS, TypedMatrix, add, over, prose, times
from ..parse import parse, parse_list
from ..step import Check, Step
from .equations import Equations, coefficients, combination, in_order
from .sampling import look_independent, opened, refuse_large

MOST_COLUMNS = 10
i, _, n = UNITS
Y = sp.IndexedBase("Y")[i]


def total(summand: sp.Expr) -> sp.Expr:
    """The sum over the units, with constants taken outside."""
    constant, rest = sp.sympify(summand).as_independent(i, as_Add=False)
    return constant * (sp.Sum(rest, UNITS) if rest.has(i) else n)


class _Model:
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
        steps = []
        for j in range(self.p):
            gap = self.XtX[j, :].dot(self.beta) - self.XtY[j]
            check = Check("proved", lambda a, _, b, gap=gap: is_zero(a - b - gap))  # type: ignore[misc]
            reason = f"row {j + 1} of X′Xβ̂ = X′Y" if j == 0 else f"row {j + 1}"
            steps.append(Step(combination(self.XtX[j, :], self.beta), self.XtY[j], reason, check))
        return steps

    def closed_form(self) -> tuple[list[Step], sp.ImmutableMatrix]:
        """Cramer's rule, checked against elimination with each sum treated as one symbol."""
        sums = sorted(sp.Tuple(self.XtX, self.XtY).atoms(sp.Sum), key=sp.default_sort_key)
        mask = {s: sp.Dummy() for s in sums}
        unmask = {dummy: s for s, dummy in mask.items()}
        A, b = self.XtX.xreplace(mask), self.XtY.xreplace(mask)
        tops, bottom = DomainMatrix.solve_den(*A.to_DM().unify(b.to_DM()))
        solution = tops.to_Matrix() / tops.domain.to_sympy(bottom)
        where = mask | dict(zip(self.beta, solution, strict=True))
        (S, t, beta), steps = (self.XtX, self.XtY, self.beta), []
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
                return [*steps, *self._centred(slope, where)], solution.xreplace(
                    unmask
                ).as_immutable()
        if self.p <= 2:
            rest = [times(-1, beta[1], S[0, 1])] if self.p == 2 else []
            first = over(add(t[0], *rest), S[0, 0])
            steps.append(proved(beta[0], first, "from row 1", where=where))
        return steps, solution.xreplace(unmask).as_immutable()

    def _centred(self, slope: sp.Expr, where: Any) -> list[Step]:
        x = self.row[1]
        xbar, Ybar = (
            sp.Symbol(re.sub(r"[^\W\d_]+", r"\g<0>bar", x.base.name, count=1)),
            sp.Symbol("Ybar"),
        )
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


def _read(row: Any) -> list[sp.Expr]:
    if isinstance(row, str):
        bare = row.strip()
        try:
            entries = parse_list(bare)
        except LmteachError:
            if bare[:1] + bare[-1:] not in ("()", "[]"):
                raise
            entries = parse_list(bare[1:-1])
    else:
        entries = [parse(entry) for entry in (row if iterable(row) else [row])]
    if not 1 <= len(entries) <= MOST_COLUMNS:
        raise LmteachError(
            f"The row has {len(entries)} entries; give from 1 to {MOST_COLUMNS}, as in "
            '"1, x, x^2". For any p, call normal_equations() with no row.'
        )
    refuse_large(entries)
    named = {s.name: sp.Symbol(s.name) for entry in entries for s in entry.atoms(sp.Symbol)}
    if "Y" in named:
        raise LmteachError("Y is the response, so it cannot be in the row; rename that variable.")
    if any(entry.has(sp.Indexed) for entry in entries):
        raise LmteachError("Write the row without the unit's subscript: x, not x[i].")
    return [entry.xreplace({s: named[s.name] for s in entry.atoms(sp.Symbol)}) for entry in entries]


def _dependency(entries: list[sp.Expr]) -> sp.ImmutableMatrix | None:
    """A vector v for which the row times v is zero by algebra, if there is one."""
    parts = [opened(entry).as_coefficients_dict() for entry in entries]
    terms = list(dict.fromkeys(term for part in parts for term in part))
    table = sp.Matrix([[part.get(term, 0) for part in parts] for term in terms])
    null = table.to_DM().to_field().nullspace(divide_last=True).to_Matrix()
    return null[0, :].T.as_immutable() if null.rows else None


def _short_names(row: sp.ImmutableMatrix) -> dict[sp.Expr, sp.Expr]:
    """Letters to stand for long entries, since Cramer's rule repeats each some twenty times."""
    taken = {entry.base.name for entry in row.atoms(sp.Indexed)}
    letters = (sp.IndexedBase(letter)[i] for letter in "uvwzabcfgh" if letter not in taken)
    return dict(zip((entry for entry in row if len(prose(entry)) > 5), letters, strict=False))


def row_equations(row: Any) -> Equations:
    """The normal equations for a general row, solved when there are at most three."""
    entries = _read(row)
    variables = sp.Tuple(*entries).free_symbols
    units = {s: sp.IndexedBase(s.name)[i] for s in variables}
    model = _Model([entry.xreplace(units) for entry in entries])
    steps = [*(model.products() if model.p <= 6 else []), *model.equations()]
    solution, given = None, [f"row i of X is ({', '.join(map(prose, model.row))})"]
    independent = look_independent(entries)
    if not independent and (v := _dependency(entries)) is not None:
        ending = (
            f"Whatever the data, Xv = 0 for v = {prose(sp.Tuple(*v))}′. So X never has full rank, "
            "and any multiple of v can be added to a solution."
        )
    elif not independent:
        ending = (
            "No data were found that give X full rank, so no closed form is shown. Check whether "
            "one entry of the row is a combination of the others."
        )
    elif model.p > 3:
        ending = "With more than three unknowns the closed form is too long to read; solve on data."
    else:
        solved, solution = model.closed_form()
        names = _short_names(model.row) if model.p == 3 else {}
        if names:
            solved, _ = _Model([names.get(entry, entry) for entry in model.row]).closed_form()
        held = ("X has full rank", *(f"{prose(name)} = {prose(f)}" for f, name in names.items()))
        steps += [replace(step, hypotheses=held) for step in solved]
        divisor = ["the denominator", "the denominator of β̂₁", "D"][model.p - 1]
        ending = f"X has full rank exactly when {divisor} is not zero."
    title = "The normal equations for a general row"
    return Equations(title, steps, given, ending, XtX=model.XtX, XtY=model.XtY, solution=solution)


def all_x_equal() -> Equations:
    """Simple regression with every x the same: a line of solutions, and one estimable function.

    >>> list(all_x_equal().solution)
    [Ybar - t*x, t]
    """
    x, t, c0, c1 = sp.symbols("x t c_0 c_1")
    Ybar, model = sp.Symbol("Ybar"), _Model([sp.S.One, x])
    b0, b1 = model.beta
    sums = {total(Y): n * Ybar}
    [solution] = sp.linsolve((model.XtX, model.XtY.xreplace(sums)), b0, b1)
    where = dict(zip(model.beta, solution.xreplace({b1: t}), strict=True)) | sums
    fitted, vector = add(b0, times(b1, x)), sp.ImmutableMatrix
    line = sp.MatAdd(vector([Ybar, 0]), times(t, vector([-x, 1])))
    steps = [
        model.products()[0],
        *model.equations(),
        proved(fitted, Ybar, "row 2 is x times row 1, so this is all they say", where=where),
        proved(vector(model.beta), line, "a line of solutions, one for each t", where=where),
        proved(
            add(times(c0, b0), times(c1, b1)),
            add(times(c0, Ybar), times(t, add(c1, times(-1, c0, x)))),
            "t drops out only if c₁ = c₀x",
            where=where,
        ),
    ]
    return Equations(
        "A straight line when all the x are equal",
        steps,
        ["E(Yᵢ) = β₀ + β₁xᵢ, and every xᵢ is the same number x"],
        "Only β₀ + β₁x and its multiples are estimable: the height of the line at the one x that "
        "was observed. Its estimator is the mean of Y.",
        XtX=model.XtX,
        XtY=model.XtY,
        solution=vector([where[b0], where[b1]]),
    )
