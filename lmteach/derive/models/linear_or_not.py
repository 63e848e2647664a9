"""Whether a mean function is linear in its parameters."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp

from ...errors import LmteachError
from ...text import listed
from ..checks import defined
from ..derivation import Derivation
from ..notation import GREEK, E, add, prose, times
from ..parse import parse, parse_names
from ..step import Check, Step
from .equations import coefficients
from .probing import opened, refuse_large, scatter, values

MOST_PARAMETERS = 12


@dataclass(frozen=True, repr=False, kw_only=True)
class Linearity(Derivation):
    """`is_linear` is about the parameters as written, and is None if that is undecided.

    A linear mean has a `row` and an `offset`. Any other has an `offending` term, and if new
    labels make it linear, these are in `relabelled` and `row` is the row that they give.
    """

    is_linear: bool | None
    row: list[sp.Expr] | None = None
    offset: sp.Expr | None = None
    offending: sp.Expr | None = None
    relabelled: dict[sp.Symbol, sp.Expr] | None = None


def _read(mean: Any, parameters: Any) -> tuple[sp.Expr, list[sp.Symbol]]:
    """The mean and its parameters, as real symbols."""
    names = [] if parameters is None else parse_names(parameters)
    mean = parse(mean, names)
    real = {s.name: sp.Symbol(s.name, real=True) for s in mean.atoms(sp.Symbol)}
    if parameters is None:
        usual = re.compile(rf"({'|'.join(GREEK.values())})_?\d*|b_?\d+")
        names = sorted(filter(usual.fullmatch, real), key=lambda name: (len(name), name))
    if not names:
        raise LmteachError('Say which symbols are the parameters, as in parameters="a, b".')
    if missing := [name for name in names if name not in real]:
        raise LmteachError(
            f"The mean {prose(mean)} does not hold {listed(missing)}. Check the spelling, and "
            "write a product as b*x, since bx is one name."
        )
    if len(names) > MOST_PARAMETERS:
        raise LmteachError(f"There are {len(names)} parameters; the most is {MOST_PARAMETERS}.")
    refuse_large([mean])
    mean = mean.xreplace({s: real[s.name] for s in mean.atoms(sp.Symbol)})
    return mean, [real[name] for name in names]


def _in_symbols_of(typed: Any, result: Any) -> Any:
    """A result in the caller's own symbols, or in plain ones where the caller typed text."""
    if isinstance(result, list):
        return [_in_symbols_of(typed, item) for item in result]
    if isinstance(result, dict):
        return {key: _in_symbols_of(typed, item) for key, item in result.items()}
    if not isinstance(result, sp.Expr):
        return result
    own = {s.name: s for s in typed.atoms(sp.Symbol)} if isinstance(typed, sp.Expr) else {}
    return result.xreplace({s: own.get(s.name, sp.Symbol(s.name)) for s in result.atoms(sp.Symbol)})


def _equal(left: sp.Expr, right: sp.Expr, reason: str, where: Any = None) -> Step:
    def holds(left: sp.Expr, relation: str, right: sp.Expr) -> bool:
        gap = (left - right).xreplace(where or {}).doit()
        return relation == "=" and (gap == 0 or opened(gap) == 0)

    return Step(left, right, reason, Check("proved", holds))


def _bends(term: sp.Expr, parameters: list[sp.Symbol]) -> bool:
    """Whether, halfway between two sets of parameters, the term is not the average of its ends."""
    symbols = [*parameters, *sorted(term.free_symbols - set(parameters), key=str)]
    one, other = scatter(symbols, [term]), scatter(symbols, [term], seed=1)
    other[len(parameters) :] = one[len(parameters) :]
    a, b, middle = (values([term], symbols, at) for at in (one, other, (one + other) / 2))
    with np.errstate(all="ignore"):
        bent = abs(a + b - 2 * middle) > 1e-6 * (1 + abs(a) + abs(b))
    return bool(bent.sum() >= 10)


def _without_phases(mean: sp.Expr, parameters: list[sp.Symbol]) -> sp.Expr:
    """The mean with sin(x + b) written as sin x cos b + cos x sin b, and a cosine likewise."""
    sums = {}
    for wave in mean.atoms(sp.sin, sp.cos):
        angle, phase = wave.args[0].as_independent(*parameters, as_Add=True)
        if angle.free_symbols and phase != 0:
            u, v = sp.Dummy(), sp.Dummy()
            sums[wave] = sp.expand_trig(wave.func(u + v)).xreplace({u: angle, v: phase})
    return mean.xreplace(sums)


def _separated(mean: sp.Expr, parameters: list[sp.Symbol]) -> dict[sp.Expr, sp.Expr] | None:
    """The mean as {function of the variables: its multiplier, a function of the parameters}."""
    variables = mean.free_symbols - set(parameters)
    parts: dict[sp.Expr, sp.Expr] = {}
    for term in sp.Add.make_args(opened(mean)):
        multiplier, column = term, sp.S.One
        if variables:
            multiplier, column = term.as_independent(*variables, as_Add=False)
        if column.has(*parameters):
            return None
        parts[column] = parts.get(column, 0) + multiplier
    return dict(sorted(parts.items(), key=lambda part: sp.default_sort_key(part[0])))


def _vary_freely(labels: list[sp.Expr], parameters: list[sp.Symbol]) -> bool:
    """Whether the labels' Jacobian has full rank, so that no equation ties them together."""
    jacobian = list(sp.Matrix(labels).jacobian(parameters))
    table = values(jacobian, parameters, scatter(parameters, labels)[:, :20])
    matrices = table[np.isfinite(table).all(axis=1)].reshape(-1, len(labels), len(parameters))
    return any(np.linalg.matrix_rank(m, rtol=1e-9) == len(labels) for m in matrices)


def linearity(mean: Any, parameters: Any = None) -> Linearity:
    """Whether E(Y) is linear in its parameters: its general row if so, the term at fault if not.

    If `parameters` is not given they are the Greek letters and b0, b1, and so on.

    >>> linearity("a + b*log(x) + c*x^2", "a, b, c").row
    [1, log(x), x**2]
    >>> linearity("b0 + b1*x^b2").offending
    b1*x**b2
    """
    typed, (mean, betas) = mean, _read(mean, parameters)
    names = listed(map(prose, betas), most=MOST_PARAMETERS)
    given = [f"the parameter{'s are' if betas[1:] else ' is'} {names}"]
    mu = E(sp.Symbol("Y"))
    terms = sorted(sp.Add.make_args(mean), key=lambda t: [not t.has(beta) for beta in betas])
    steps, slopes = [defined(mu, add(*terms), "the mean function")], []
    for beta in betas:
        slope = mean.diff(beta)
        if slope.has(*betas) and not opened(slope).has(*betas):
            slope = opened(slope)
        held = listed(prose(b) for b in betas if slope.has(b))
        reason = f"still holds {held}" if held else "free of the parameters"
        steps.append(_equal(sp.Derivative(mu, beta), slope, reason, {mu: mean}))
        slopes.append(slope)

    def verdict(conclusion: str, **found: Any) -> Linearity:
        found = {name: _in_symbols_of(typed, value) for name, value in found.items()}
        return Linearity("Is it linear in its parameters?", steps, given, conclusion, **found)

    if not sp.Tuple(*slopes).has(*betas):
        products = list(map(times, betas, slopes))
        offset = mean.xreplace(dict.fromkeys(betas, sp.S.Zero))
        if opened((mean - sp.Add(*products)).doit() - offset) == 0:
            collected = _equal(mu, add(*products, offset), "collect the parameters", {mu: mean})
            if prose(collected.right) != prose(steps[0].right):
                steps.append(collected)
            known = f", with the known offset {prose(offset)}" if offset != 0 else ""
            ending = f"It is linear. Its general row is {prose(sp.Tuple(*slopes))}{known}."
            return verdict(ending, is_linear=True, row=slopes, offset=offset)
    if not _bends(mean, betas):
        return verdict("Undecided: it may be linear, but is not written so.", is_linear=None)
    offending = next((term for term in terms if _bends(term, betas)), mean)
    ending = f"It is not linear in these parameters, because of {prose(offending)}."
    parts = _separated(_without_phases(mean, betas), betas) or {}
    labels = {column: label for column, label in parts.items() if label.has(*betas)}
    if not (labels and _vary_freely(list(labels.values()), betas)):
        return verdict(ending, is_linear=False, offending=offending)
    stem = next((s for s in ("gamma", "delta", "kappa") if s not in str(mean)), "nu")
    new = dict(zip(coefficients(len(labels), stem), labels.values(), strict=True))
    offset = sp.Add(*[column * parts[column] for column in parts if column not in labels])
    reason = "with " + listed(f"{prose(name)} = {prose(label)}" for name, label in new.items())
    where = {mu: _without_phases(mean, betas)} | new
    steps.append(_equal(mu, add(*map(times, new, labels), offset), reason, where))
    ending += " But it is linear in the new labels, over the range of values that they can take."
    more = {"row": list(labels), "offset": offset, "relabelled": new}
    return verdict(ending, is_linear=False, offending=offending, **more)
