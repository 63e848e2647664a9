"""A line of the blackboard, such as (Y - Xβ)′(Y - Xβ), as a SymPy expression left as written."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NoReturn

import sympy as sp
from sympy.core.symbol import Str

from ...errors import LmteachError
from ..notation import Typed, TypedMatrix, add, over, signed, times

ONE = sp.Identity(1)


class Operator(sp.MatrixExpr):
    """E, V, rank, the gradient ∇ in β, the pseudoinverse ⁺, or | for matrices side by side."""

    def __new__(cls, name: str | Str, *matrices: sp.MatrixExpr) -> "Operator":
        return sp.Basic.__new__(cls, Str(str(name)), *matrices)

    @property
    def name(self) -> str:
        return self.args[0].name

    @property
    def arg(self) -> sp.MatrixExpr:
        return self.args[1]

    @property
    def shape(self) -> tuple[Any, Any]:
        rows, columns = self.arg.shape
        return {
            "E": (rows, columns),
            "V": (rows, rows),
            "rank": (sp.S.One, sp.S.One),
            "∇": (size("p"), sp.S.One),
            "⁺": (columns, rows),
            "|": (rows, sum(matrix.cols for matrix in self.args[1:])),
        }[self.name]

    def _write(self, printer: Any, plus: str, beside: str) -> str:
        if self.name == "⁺":
            return printer.raised(self.arg, plus)
        if self.name == "|":
            return f"[{beside.join(map(printer._print, self.args[1:]))}]"
        return printer._print(sp.Function(self.name)(self.arg))

    def _latex(self, printer: Any) -> str:
        return self._write(printer, "^{+}", r" \mid ").replace(r"\mathrm{∇}", r"\nabla")

    def _sympystr(self, printer: Any) -> str:
        if not hasattr(printer, "raised"):
            return f"{self.name}({', '.join(map(printer._print, self.args[1:]))})"
        return self._write(printer, "⁺", " | ")


def size(name: str) -> sp.Expr:
    """A number of rows or columns."""
    return sp.Integer(name) if name.isdigit() else sp.Symbol(name, integer=True, positive=True)


def declare(shapes: Mapping[str, str]) -> dict[str, sp.Expr]:
    """Symbols from their shapes, such as {"X": "n×p", "a d": "n×1", "σ": "positive"}."""
    symbols = {}
    for names, shape in shapes.items():
        for name in unicodedata.normalize("NFC", names).split():
            if shape in ("number", "positive"):
                symbols[name] = Typed(name, **{"real" if shape == "number" else shape: True})
            else:
                symbols[name] = TypedMatrix(name, *map(size, shape.split("×")))
    return symbols


def as_matrix(value: sp.Expr) -> sp.MatrixExpr:
    """A matrix as it is, and a number as a 1 × 1 matrix."""
    if value.is_Matrix:
        return value
    sign, rest = signed(value)
    return times(-1 if sign == "-" else 1, rest, ONE)


def total(terms: list[sp.Expr]) -> sp.Expr:
    """A sum of matrices or numbers, in this order."""
    if len(terms) > 1 and any(term.is_Matrix for term in terms):
        return sp.MatAdd(*map(as_matrix, terms))
    return terms[0] if len(terms) == 1 else add(*terms)


class _Reader:
    """Recursive descent, where writing side by side is multiplication."""

    def __init__(self, line: str, names: Mapping[str, sp.Expr]) -> None:
        words = sorted([*names, "E(", "V(", "tr(", "rank(", "∇(", "⁻¹"], key=len, reverse=True)
        pattern = "|".join([*map(re.escape, words), "[0-9]+", r"\S"])
        text = unicodedata.normalize("NFC", line).replace("−", "-").replace("'", "′")
        self.line, self.names = line, names
        self.ahead = ["", *reversed(re.findall(pattern, text))]

    def refuse(self, token: str) -> NoReturn:
        found = (
            f"{token!r} is out of place, or is not a declared name" if token else "it ends early"
        )
        raise LmteachError(f"Cannot read {self.line!r}: {found}.")

    def take(self, *tokens: str) -> str:
        return self.ahead.pop() if self.ahead[-1] in tokens else ""

    def until(self, closing: str) -> sp.Expr:
        terms = [self.product(self.take("-"))]
        while sign := self.take("+", "-"):
            terms.append(self.product(sign))
        if (token := self.ahead.pop()) != closing:
            self.refuse(token)
        return total(terms)

    def product(self, sign: str) -> sp.Expr:
        factors = [self.factor()]
        while self.ahead[-1] not in ("", "+", "-", ")", "|", "]", "/"):
            factors.append(self.factor())
        if sign == "-":
            factors[:1] = [-factors[0]] if factors[0].is_Number else [sp.S.NegativeOne, factors[0]]
        if self.take("/"):
            bottom = self.factor()
            return times(*factors, over(1, bottom))
        return times(*factors)

    def factor(self) -> sp.Expr:
        value = self.atom()
        while mark := self.take("′", "⁻¹", "⁺", "²"):
            if mark == "²":
                value = times(value, value) if value.is_Matrix else sp.Pow(value, 2, evaluate=False)
            elif mark == "⁺":
                value = Operator("⁺", as_matrix(value))
            else:
                value = (sp.Transpose if mark == "′" else sp.Inverse)(as_matrix(value))
        return value

    def atom(self) -> sp.Expr:
        token = self.ahead.pop()
        if token in self.names:
            return self.names[token]
        if token.isdecimal():
            return sp.Integer(token)
        if token == "√":
            return sp.sqrt(self.atom())
        if token == "[":
            return Operator("|", self.until("|"), self.until("]"))
        if not token.endswith("("):
            self.refuse(token)
        inside = self.until(")")
        if token == "(":
            return inside
        return sp.Trace(inside) if token == "tr(" else Operator(token[:-1], as_matrix(inside))


def _conforms(part: sp.Basic) -> bool:
    """Whether the sizes agree for all n and p; SymPy is content if they might."""
    shapes = [arg.shape for arg in part.args if arg.is_Matrix]
    if isinstance(part, sp.MatMul):
        return all(left[1] == right[0] for left, right in pairwise(shapes))
    if isinstance(part, sp.Inverse | sp.Trace):
        return shapes[0][0] == shapes[0][1]
    return not isinstance(part, sp.MatAdd) or len(set(shapes)) == 1


def read(line: str, names: Mapping[str, sp.Expr]) -> sp.Expr:
    """The expression that a line denotes.

    >>> read("X′X", declare({"X": "n×p"})).shape
    (p, p)
    """
    try:
        expression = _Reader(line, names).until("")
        if all(map(_conforms, sp.preorder_traversal(expression))):
            return expression
    except (sp.ShapeError, TypeError):
        pass
    raise LmteachError(f"The shapes in {line.strip()!r} do not fit together; is a ′ missing?")
