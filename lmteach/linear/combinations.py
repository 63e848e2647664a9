"""Linear combinations c′β, read from text or numbers and written back as text."""

import ast
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..design import Matrix, Vector
from ..design.arguments import floats
from ..errors import LmteachError
from ..text import listed, number


def written(c: Vector, labels: Sequence[str], most: int = 12) -> str:
    """The combination c of the labels, as it would be typed.

    >>> written(np.array([0, -1, 2.5]), "abc")
    '-b + 2.5*c'
    """
    words = []
    for j in np.flatnonzero(c)[:most]:
        size = number(abs(c[j]), 6)
        words.append(("- " if c[j] < 0 else "+ ") + ("" if size == "1" else f"{size}*") + labels[j])
    text = " ".join(words + ["+ …"] * int(np.count_nonzero(c) > most))
    return re.sub(r"^\+ |(?<=^-) ", "", text) or "0"


def combinations(C: Any, labels: Sequence[str]) -> tuple[Matrix, Vector]:
    """C and d of Cβ = d, from one combination or several; each is numbers, text or a mapping."""
    if isinstance(C, pd.DataFrame):
        C = [row for _, row in C.iterrows()]
    is_one = isinstance(C, str | Mapping | pd.Series) or not np.iterable(C)
    if is_one or not any(np.iterable(c) for c in C):
        C = [C]
    rows = np.array([_combination(c, labels) for c in C])
    return rows[:, :-1], -rows[:, -1] + 0.0


def _combination(c: Any, labels: Sequence[str]) -> Vector:
    """The multiplier of each coefficient, and then a constant."""
    if isinstance(c, str):
        return _parsed(c, labels)
    if isinstance(c, Mapping) or (isinstance(c, pd.Series) and c.index.inferred_type == "string"):
        if unknown := [name for name in dict(c) if name not in labels]:
            raise _unknown(unknown[0], labels)
        c = [c.get(label, 0) for label in labels]
    row = np.append(floats(c, "c"), 0.0)
    if len(row) != len(labels) + 1 or not np.isfinite(row).all():
        raise LmteachError(
            f"c needs one finite number for each of the {len(labels)} coefficients "
            f"({listed(labels)}), but it is {row[:-1]}."
        )
    return row


def _unknown(name: str, labels: Sequence[str]) -> LmteachError:
    return LmteachError(
        f"{name!r} is not a linear combination of the coefficients {listed(labels, 12)}. "
        f"Write it like '2*{labels[-1]} - {labels[0]}'. A baseline level has no coefficient."
    )


def _parsed(text: str, labels: Sequence[str]) -> Vector:
    names = "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))
    pattern = rf"`?(?<![\w.])({names})(?![\w.\[])`?"
    plain = re.sub(pattern, lambda found: f" __b{labels.index(found[1])} ", text).replace("−", "-")
    if plain.replace("==", "=").count("=") > 1:
        raise LmteachError(f'{text!r} has several equations. List them, as in ["a = 0", "b = 0"].')
    left, equals, right = plain.replace("==", "=").partition("=")

    def value(node: ast.expr) -> Vector:
        row = np.zeros(len(labels) + 1)
        match node:
            case ast.Name(name) if re.fullmatch(r"__b\d+", name):
                row[int(name[3:])] = 1
                return row
            case ast.Constant(int() | float() as constant):
                row[-1] = constant
                return row
            case ast.UnaryOp(ast.USub() | ast.UAdd() as op, operand):
                return value(
                    ast.BinOp(
                        ast.Constant(0),
                        ast.Sub() if isinstance(op, ast.USub) else ast.Add(),
                        operand,
                    )
                )
            case ast.BinOp(first, op, second):
                a, b = value(first), value(second)
                if isinstance(op, ast.Add | ast.Sub):
                    return a + b if isinstance(op, ast.Add) else a - b
                if isinstance(op, ast.Mult) and not (a[:-1].any() and b[:-1].any()):
                    return a * b[-1] if a[:-1].any() else a[-1] * b
                if isinstance(op, ast.Div) and b[-1] and not b[:-1].any():
                    return a / b[-1]
        raise _unknown(text, labels)

    try:
        return value(ast.parse(f"({left}) - ({right if equals else 0})", mode="eval").body)
    except (SyntaxError, IndexError):
        raise _unknown(text, labels) from None
