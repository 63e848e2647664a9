"""The normal equations for a general row, such as (1, x, x²), and for a line at one x."""

from dataclasses import replace
from typing import Any

import sympy as sp
from sympy.utilities.iterables import iterable

from ...errors import LmteachError
from ..checks import proved
from ..notation import add, prose, times
from ..parse import parse, parse_list
from .equations import Equations
from .probing import look_independent, opened, refuse_large
from .sums import Sums, Y, i, n, total

MOST_COLUMNS = 10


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
    model = Sums([entry.xreplace(units) for entry in entries])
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
            solved, _ = Sums([names.get(entry, entry) for entry in model.row]).closed_form()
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
    Ybar, model = sp.Symbol("Ybar"), Sums([sp.S.One, x])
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
