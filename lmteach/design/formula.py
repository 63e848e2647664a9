"""A formula's response, terms and offsets. This is the only file that knows of formulaic.

Take ``log(y) ~ a * I(x^2) + offset(t)``. The left side is arithmetic. On the right each name or
call becomes a plain variable, giving ``v0 * v1 + v2``, which formulaic expands into the terms
1, v0, v1, v2 and v0:v1. So formulaic does the algebra of terms and never sees the user's names.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from ..errors import LmteachError
from .expression import TOKEN, Expression, column, parse

Term = tuple[Expression, ...]  # a product of variables; the intercept is the empty product


@dataclass(frozen=True)
class Formula:
    text: str
    response: Expression
    terms: tuple[Term, ...]
    offsets: tuple[Expression, ...]
    mentioned: tuple[str, ...]  # every column named, even those taken away by a minus


@lru_cache(maxsize=256)
def parse_formula(text: str, columns: tuple[str, ...], reserved: tuple[str, ...] = ()) -> Formula:
    """Parse `text`. A dot is all `columns` but the response's, the offsets' and `reserved`."""
    tokens = list(TOKEN.finditer(text))
    if any(a.lastgroup == "name" and b[0] in "$[" for a, b in pairwise(tokens)):
        raise LmteachError(
            f"In {text!r}, name each column by itself, as in 'y ~ x', and give the table after "
            f"the formula. A name with signs in it goes in backticks, as in `cost$`."
        )
    tildes = [token for token in tokens if token[0] == "~"]
    sides = (text[: tildes[0].start()], text[tildes[0].end() :]) if tildes else ("", "")
    if len(tildes) != 1 or not all(side.strip() for side in sides):
        raise LmteachError(
            f"A formula reads 'response ~ terms', as 'y ~ x' does; {text!r} does not."
        )
    response = parse(sides[0], "pi" in columns)
    pieces = list(_pieces(sides[1], "pi" in columns))
    _refuse_slips(pieces, text)
    named = [piece for piece in pieces if isinstance(piece, Expression)]
    spoken_for = {*reserved, *response.columns}
    spoken_for |= {name for piece in named if _is_offset(piece) for name in piece.columns}

    variables: dict[object, tuple[str, Expression]] = {}

    def plain(piece: Expression | str) -> str:
        if piece == ".":
            others = [plain(column(name)) for name in columns if name not in spoken_for]
            return _sum(others or ["1"])
        if isinstance(piece, str):
            return piece
        return variables.setdefault(_identity(piece), (f"v{len(variables)}", piece))[0]

    expanded = _expanded(" ".join(map(plain, pieces)), text)
    by_number = [variable for _, variable in variables.values()]
    terms = [tuple(by_number[i] for i in numbers) for numbers in expanded]
    for term in terms:
        if _identity(response) in map(_identity, term):
            raise LmteachError(f"{response.label!r} is on both sides of {text!r}. Take it off one.")
        if len(term) > 1 and any(map(_is_offset, term)):
            raise LmteachError("An offset has no coefficient, so it cannot be in an interaction.")
    return Formula(
        text.strip(),
        response,
        terms=tuple(term for term in terms if not any(map(_is_offset, term))),
        offsets=tuple(term[0] for term in terms if any(map(_is_offset, term))),
        mentioned=tuple(name for piece in (response, *named) for name in piece.columns),
    )


def _expanded(right: str, text: str) -> list[list[int]]:
    """The numbers of the variables in each term of a right side such as "v0 * v1 + v2"."""
    if re.fullmatch(r"v\d+( \+ v\d+)*", right):  # nothing to expand, so spare a slow import
        return [[], *([int(word[1:])] for word in dict.fromkeys(right.split(" + ")))]

    import formulaic
    from formulaic.errors import FormulaicError

    try:
        terms = formulaic.Formula(right)
    except (FormulaicError, RecursionError):
        raise LmteachError(
            f"The right side of {text!r} cannot be read. Check its brackets, and that "
            f"each of + - * : / has a term on either side."
        ) from None
    return [sorted(int(f.expr[1:]) for f in term.factors if f.expr != "1") for term in terms]


def _identity(variable: Expression) -> object:
    return ast.unparse(variable.tree), variable.columns


def _is_offset(variable: Expression) -> bool:
    return isinstance(variable.tree, ast.Call) and ast.unparse(variable.tree.func) == "offset"


def _sum(words: list[str]) -> str:
    """v0 + v1 + ..., bracketed in halves: formulaic is slow on one very long sum."""
    half = len(words) // 2
    return f"({_sum(words[:half])} + {_sum(words[half:])})" if half else words[0]


def _pieces(text: str, has_pi: bool) -> Iterator[Expression | str]:
    """Split a right side into variables (names and whole calls) and what lies between them."""
    tokens = list(TOKEN.finditer(text))
    i = 0
    while i < len(tokens):
        first = last = tokens[i]
        i += 1
        if first.lastgroup != "name":
            yield first[0]
            continue
        depth = 0
        while i < len(tokens) and (depth or (last is first and tokens[i][0] == "(")):
            last = tokens[i]
            depth += (last[0] == "(") - (last[0] == ")")
            i += 1
        yield parse(text[first.start() : last.end()], has_pi)


def _refuse_slips(pieces: list[Expression | str], text: str) -> None:
    """Refuse what formula algebra would quietly read as something that was not meant."""
    words = [piece if isinstance(piece, str) else "v" for piece in pieces]
    labels = [piece if isinstance(piece, str) else piece.label for piece in pieces]
    for i, (before, word, after) in enumerate(
        zip(["+", *words], words, [*words[1:], "+"], strict=False)
    ):
        power = word in ("^", "**")
        if power and (before == "v" or words[max(i - 3, 0) : i] == ["(", "v", ")"]):
            base = labels[i - 1 if before == "v" else i - 2]
            problem = (
                f"{word} crosses terms, so it would leave {base} as it is. "
                f"For a power write I({base}^{after if after != 'v' else labels[i + 1]})."
            )
        elif word in "*:" and before == after == "v" and labels[i - 1] == labels[i + 1]:
            problem = (
                f"a term crossed with itself is itself. For a square write I({labels[i - 1]}^2)."
            )
        elif word == after == "v":
            problem = (
                f"nothing joins {labels[i]} and {labels[i + 1]}. Put + between two terms, or "
                f"backticks round one name: `{labels[i]} {labels[i + 1]}`."
            )
        elif word == "-" and after == "v" and labels[i + 1].startswith("offset("):
            problem = "a minus takes a term away. To subtract an offset write + offset(-x)."
        elif word == ",":
            problem = "a comma does not join terms. Put + between them."
        elif word[0] in "'\"":
            problem = f"{word} is in quotes. Write a column's name bare, or in backticks."
        elif word == "|":
            problem = "| asks for a mixed model, which lmteach does not fit."
        elif re.match(r"\.?\d", word):
            whole_term = word in ("0", "1") and before in "+-(" and after in "+-)|"
            if whole_term or (before in ("^", "**") and word.isdigit() and 0 < int(word) < 10):
                continue
            problem = f"{word} is not a term. Arithmetic goes inside I(), as in I(2 * x)."
        elif not (power or word in ("v", ".", "+", "-", "*", ":", "/", "(", ")", "%in%")):
            problem = (
                f"{word} has no meaning between terms. Arithmetic goes inside I(), as in I(x > 3)."
            )
        else:
            continue
        raise LmteachError(f"In {text!r}, {problem}")
