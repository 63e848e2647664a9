"""Whether a density is an exponential family: one algorithm, for any density.

1. It must have mass 1, at the example and nearby.
2. If its support moves with the parameter, it is none.
3. If log f sorts into T(y)η + B + C, it is one, and differentiation gives the rest.
4. If four values show that log f cannot be sorted so, it is none.
5. Otherwise it is undecided.
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

import sympy as sp
from sympy.polys.polyerrors import BasePolynomialError

from ...errors import LmteachError
from ...text import listed
from ..derivation import Derivation
from ..notation import plain, prose
from ..step import StepError
from .algebra import TooHard
from .blackboard import consequences, opening, rearrangement
from .density import Density, Point, name_of, read_density
from .multinomial import multinomial
from .named import NAMED, key
from .parts import find_parts
from .result import ExponentialFamily
from .separate import Separated, separate
from .witness import moving_support, rank_two

_MOVES = (
    "This is no exponential family in {m}: which values of {y} are possible depends on {m}. "
    "An exponential is never zero, so only c could rule a value out, and c is free of {m}."
)
_RANK_TWO = (
    "This is no one-parameter exponential family in {m}. In one, D would be a function of {y} "
    "times a function of {m}, and the two products would be equal."
)


def _family(
    name: str, density: Density, found: Separated, others: list[Point]
) -> ExponentialFamily:
    y, m, parts = density.y, density.parameter, find_parts(density, found)
    for symbol in sorted(parts.a.free_symbols - density.support.symbols, key=str):
        density.neighbours(symbol)
    points, examples = density.points, [density.example, *others]
    chosen = [points[0], points[len(points) // 2], points[-1]]
    at: list[Point] = [
        {**example, y: point} for example, point in zip(examples, chosen, strict=True)
    ]
    form = rearrangement(density, found, parts, at)
    canonical, evaluable = found.statistic == y, not parts.variance.has(sp.Derivative)
    steps = form + (consequences(density, found, parts, at) if canonical or evaluable else [])
    closed = parts.in_mean
    conclusion = f"This is an exponential family in {plain(m)}, canonical in {plain(y)}."
    if not canonical:
        conclusion = (
            f"This is an exponential family in {plain(m)}, but in the statistic "
            f"{prose(found.statistic)} and not in {plain(y)} itself."
        )
    elif closed is None:
        conclusion += (
            f" No closed form was found for {plain(m)} in terms of the mean, so the link, the "
            "variance function and the deviance need a numerical root."
        )
    if parts.mean.has(sp.polygamma):
        conclusion += " Here ψ is the derivative of log Γ."
    return ExponentialFamily(
        "canonical" if canonical else "statistic",
        name,
        _derivation(name, density, steps, conclusion),
        statistic=found.statistic,
        theta=parts.theta,
        b=parts.b,
        a=parts.a,
        c=parts.c,
        mean=parts.mean,
        variance=parts.variance,
        cumulant=parts.b_in_theta,
        variance_function=closed and closed.variance_function,
        link=closed and closed.link,
        unit_deviance=closed and closed.unit_deviance,
        theta_symbol=parts.theta_symbol,
        mu_symbol=parts.mu_symbol,
        form_steps=len(form),
        source=(density, parts) if canonical else None,
    )


def _derivation(name: str, density: Density, steps: list, conclusion: str) -> Derivation:
    fixed = [plain(symbol) for symbol in density.example if symbol != density.parameter]
    held = [f"{listed(fixed)} {'is' if len(fixed) == 1 else 'are'} held fixed"] if fixed else []
    return Derivation(f"The {name} distribution", steps, held, conclusion)


def recognise(density: Density, name: str) -> ExponentialFamily:
    """The verdict on a density that has been read."""
    words = {"y": plain(density.y), "m": plain(density.parameter)}

    def verdict(kind: Any, steps: list, conclusion: str) -> ExponentialFamily:
        return ExponentialFamily(kind, name, _derivation(name, density, steps, conclusion))

    try:
        density.mass  # noqa: B018 - refuses what is not a density
        if density.parameter in density.support.symbols:
            return verdict("none", [opening(density)], _MOVES.format(**words))
        density = density.without_idle_cases()
        others = density.neighbours(density.parameter)
        if steps := moving_support(density, others):
            return verdict("none", steps, _MOVES.format(**words))
        try:
            found = separate(density)
        except TooHard:
            if steps := rank_two(density, others):
                return verdict("none", steps, _RANK_TWO.format(**words))
            raise
        return _family(name, density, found, others)
    except TooHard as error:
        why = str(error)
    except StepError:
        why = "a line of the rearrangement could not be checked near the example"
    except LmteachError:
        raise
    except (ArithmeticError, NotImplementedError, TypeError, ValueError, BasePolynomialError):
        why = "SymPy could not work with it"
    mend = "Try another example, or write the density in another way."
    return verdict("undecided", [opening(density)], f"Undecided: {why}. {mend}")


@cache
def _named(name: str) -> ExponentialFamily:
    title, f, parameter, support, example = NAMED[name]
    return recognise(read_density(f, "y", parameter, support, example), title)


def exponential_family(
    density: Any,
    *,
    y: Any = "y",
    parameter: Any = None,
    support: Any = None,
    example: Mapping[Any, Any] | None = None,
) -> ExponentialFamily:
    """Put a density in the form exp((yθ − b(θ))/a(φ) + c(y, φ)), or show that it has none.

    `density` is a name, text or a SymPy expression. `example` gives a valid value for every
    symbol but y: it settles signs such as that of 1 − p, and checks that the mass is 1.

    >>> ef = exponential_family("p^y (1 - p)", support="0, 1, ...", example={"p": 0.3})
    >>> ef.kind, ef.theta, ef.cumulant, ef.variance_function
    ('canonical', log(p), -log(1 - exp(theta)), mu*(mu + 1))
    """
    name, example = "given", {} if example is None else example
    if isinstance(density, str) and key(density) == "multinomial":
        if parameter or support or example:
            raise LmteachError("The multinomial takes no more; see lt.derive.multinomial().")
        return multinomial()
    if isinstance(density, str) and key(density) in NAMED:
        if (y, parameter, support, example) == ("y", None, None, {}):
            return _named(key(density))
        name, density, usual, default, values = NAMED[key(density)]
        density = density.replace("y", name_of(y))
        parameter, support = parameter or usual, default if support is None else support
        if isinstance(example, Mapping):
            example = values | {name_of(symbol): value for symbol, value in example.items()}
    elif isinstance(density, str) and support is None and re.fullmatch(r"[\w\s'-]*", density):
        raise LmteachError(
            f"No density is named {density!r}. Type its formula with a support and an example, "
            f"or use one of {listed([*NAMED, 'multinomial'], most=20)}."
        )
    return recognise(read_density(density, y, parameter, support, example), name)
