"""Arithmetic on columns, such as log(dose.mg) or I(x^2).

In ``I(`plot size`^2)`` the column becomes a safe name and the caret a power, giving I(c0**2).
Python parses that, and `evaluate` walks the tree. Nothing is passed to eval.
"""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial, reduce
from inspect import signature
from typing import Any

import numpy as np
import pandas as pd

from ..errors import LmteachError
from ..text import listed
from .functions import INSTEAD, LEARNING, ROWWISE, TAKES_TEXT
from .table import Values, categories, refuse_numbers_as_text, require_finite

TOKEN = re.compile(
    r"""(?P<name>`[^`]+`|\.?[^\W\d][\w.]*)
      | (?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)
      | (?P<string>"[^"]*"|'[^']*')
      | (?P<operator>\*\*|%in%|%%|[=!<>]=|\S)""",
    re.VERBOSE,
)
_PYTHON = {"^": "**", "&": "and", "|": "or", "!": "not", "%%": "%"}
_CONSTANTS = {"TRUE": "True", "FALSE": "False", "True": "True", "False": "False"}
_OPERATORS: dict[type, Any] = {
    ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide,
    ast.Pow: np.power, ast.Mod: np.mod, ast.FloorDiv: np.floor_divide,
    ast.USub: np.negative, ast.UAdd: np.positive,
    ast.Not: np.logical_not, ast.And: np.logical_and, ast.Or: np.logical_or,
    ast.Lt: np.less, ast.LtE: np.less_equal, ast.Gt: np.greater, ast.GtE: np.greater_equal,
    ast.Eq: np.equal, ast.NotEq: np.not_equal,
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Expression:
    """A parsed expression. In its tree, the name c0 stands for `columns[0]`, and so on."""

    label: str
    tree: ast.expr
    columns: tuple[str, ...]

    @property
    def is_column(self) -> bool:
        return isinstance(self.tree, ast.Name)

    def evaluate(self, data: Mapping[str, Values], index: pd.Index, learned: dict) -> Values:
        """The value in each row. What center() and its like learn is kept in `learned`."""
        walk = _Walk(self, data, index, learned)
        try:
            with np.errstate(all="ignore"):
                values = walk.value(self.tree)
        except LmteachError as error:
            raise LmteachError(f"In {self.label}: {error}") from None
        except (TypeError, ValueError, IndexError, AttributeError) as error:
            raise LmteachError(f"{self.label} cannot be worked out: {error}.") from None
        if isinstance(values, pd.Categorical):
            return values
        values = np.asarray(values)
        if values.ndim == 0:
            values = np.full(len(index), values)
        if len(values) != len(index):
            raise LmteachError(f"{self.label} does not give one value for each row.")
        if values.dtype.kind in "OU":
            return categories(values.astype(str).astype(object))
        require_finite(values, self.label, index)
        return values


def column(name: str) -> Expression:
    """The expression that is just one column."""
    return Expression(name, ast.Name("c0"), (name,))


def parse(text: str, has_pi: bool = False) -> Expression:
    """Parse `text`; `has_pi` says that pi is a column and not the constant."""
    tokens = list(TOKEN.finditer(text))
    columns: list[str] = []

    def safe(name: str) -> str:
        if name not in columns:
            columns.append(name)
        return f"c{columns.index(name)}"

    words = []
    for token, after in zip(tokens, [*(t[0] for t in tokens[1:]), ""], strict=False):
        word = token[0]
        if token.lastgroup != "name":
            word = _PYTHON.get(word, word)
        elif after == "(":
            word = re.sub(r"^(np|numpy)\.(?!std)", "", word)
            owner, _, method = word.rpartition(".")
            if method in LEARNING and owner not in ("", "as", "np", "numpy"):  # x.mean()
                word = f"{safe(owner)}.{method}"
        elif word in _CONSTANTS:
            word = _CONSTANTS[word]
        elif word == "np.pi" or (word == "pi" and not has_pi):
            word = repr(np.pi)
        elif after != "=":
            word = safe(word.strip("`"))
        words.append("factor" if word == "as.factor" else word)
    try:
        tree = ast.parse(" ".join(words), mode="eval").body
    except SyntaxError:
        raise LmteachError(
            f"{text.strip()!r} cannot be read as arithmetic. Check its brackets and operators; "
            f"a column name with spaces or signs goes in backticks, as in `plot size`."
        ) from None
    label = columns[0] if isinstance(tree, ast.Name) else text.strip().replace("`", "")
    return Expression(label, tree, tuple(columns))


def _called(name: str, function: Any, values: list[Values], options: dict[str, Values]) -> Values:
    """A function's value, if it was given the arguments that it takes."""
    if not isinstance(function, np.ufunc):
        try:
            signature(function).bind(*values, **options)
        except TypeError:
            hint = f" Row by row, use p{name}(a, b)." * (name in ("min", "max"))
            takes = listed(signature(function).parameters)
            raise LmteachError(f"{name}() takes {takes}.{hint}") from None
    elif options or len(values) != function.nin:
        raise LmteachError(f"{name}() takes {function.nin} argument(s).")
    return function(*values, **options)


def _apply(operator: ast.AST, *operands: Values) -> Values:
    """An operator's value. A question about NaN, as in log(-1) > 0, has the answer NaN."""
    result = _OPERATORS[type(operator)](*operands)
    if np.asarray(result).dtype != bool:
        return result
    undefined = reduce(np.logical_or, map(pd.isna, operands))
    return np.where(undefined, np.nan, result) if np.any(undefined) else result


@dataclass(frozen=True)
class _Walk:
    expression: Expression
    data: Mapping[str, Values]
    index: pd.Index
    learned: dict

    def value(self, node: ast.expr) -> Values:
        match node:
            case ast.Name(name):
                return self.data[self.expression.columns[int(name[1:])]]
            case ast.Constant(value):
                return float(value) if type(value) is int else value
            case ast.List(items) | ast.Call(ast.Name("c"), items):
                return [self.value(item) for item in items]
            case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
                return _apply(op, self.number(operand))
            case ast.BinOp(ast.BinOp(op=ast.Mult() | ast.Div()) as left, ast.Mod()) if (
                left.col_offset == node.col_offset  # so there are no brackets round it
            ):
                raise LmteachError("R and Python read a * b %% c differently. Add brackets.")
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return _apply(op, self.number(left), self.number(right))
            case ast.BoolOp(op, items):
                return reduce(partial(_apply, op), map(self.number, items))
            case ast.Compare(left, [ast.Eq() | ast.NotEq() as op], [right]):
                return _apply(op, *(np.asarray(self.value(x), object) for x in (left, right)))
            case ast.Compare(left, [op], [right]) if type(op) in _OPERATORS:
                return _apply(op, self.number(left), self.number(right))
            case ast.Call(ast.Attribute(owner, name), []) if name in LEARNING:
                return self.call(node, name, [owner])
            case ast.Call(ast.Name(name), arguments) if name in LEARNING or name in ROWWISE:
                return self.call(node, name, arguments)
            case ast.Call(ast.Name(name)) if name in INSTEAD:
                raise LmteachError(f"there is no {name}() here. Write {INSTEAD[name]}.")
        known = "I, log, exp, sqrt, factor, poly, center, scale, mean, ifelse, offset, cbind"
        raise LmteachError(
            f"a formula can use arithmetic, comparisons, numpy's row-by-row functions and "
            f"{listed(known.split(', '), 20)}. For anything else, add a column to the table."
        )

    def number(self, node: ast.expr) -> Values:
        values = self.value(node)
        if isinstance(values, pd.Categorical):
            name = self.expression.columns[int(node.id[1:])] if isinstance(node, ast.Name) else ""
            refuse_numbers_as_text(values, name or self.expression.label, self.index)
            raise LmteachError(
                f"arithmetic needs numbers, but {name or 'it'!r} holds categories "
                f"such as {str(values[0])!r}."
            )
        return np.asarray(values, dtype=float)

    def call(self, node: ast.Call, name: str, arguments: list[ast.expr]) -> Values:
        if not arguments:
            raise LmteachError(f"{name}() needs an argument.")
        values = list(map(self.value if name in TAKES_TEXT else self.number, arguments))
        options = {str(option.arg): self.value(option.value) for option in node.keywords}
        if name in ROWWISE:
            return _called(name, ROWWISE[name], values, options)
        if name not in TAKES_TEXT or np.asarray(values[0][:1]).dtype == float:
            require_finite(np.asarray(values[0]), "the argument", self.index)
        if node not in self.learned:
            self.learned[node] = _called(name, LEARNING[name], values, options)
        return self.learned[node](values[0])
