"""Typed mathematics, read as a student means it.

`lambda`, `gamma`, `beta`, `N`, `S`, `E` and `I` are plain symbols, `x^2` is a square,
`2x` and `n(1 - p)` are products, `y!` is a factorial and `0.1` is exactly 1/10.
The text is never run as Python.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NoReturn

import sympy as sp
from sympy.utilities.iterables import iterable

from ..errors import LmteachError
from .notation import GREEK

LONGEST = 400  # characters
DEEPEST = 40  # nested brackets, signs and powers
LARGEST = 100  # a number used as a power, or inside a factorial

FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{f: getattr(sp, f) for f in ("exp", "log", "sqrt", "sin", "cos", "tan", "atan", "erf")},
    **{f: getattr(sp, f) for f in ("sinh", "cosh", "tanh", "sign", "floor", "Abs", "Max", "Min")},
    **{"ln": sp.log, "abs": sp.Abs, "max": sp.Max, "min": sp.Min, "arctan": sp.atan},
    "log10": lambda x: sp.log(x, 10),
    "log2": lambda x: sp.log(x, 2),
    "logit": lambda p: sp.log(p / (1 - p)),
    "expit": lambda x: 1 / (1 + sp.exp(-x)),
}
COUNTING = {
    "factorial": sp.factorial,
    "gamma": sp.gamma,
    "Gamma": sp.gamma,
    "loggamma": sp.loggamma,
}
# With one argument these names are symbols, so that beta(x - 1) is a product.
OF_TWO = dict.fromkeys(("binomial", "choose", "C"), sp.binomial) | dict.fromkeys(
    ("beta", "Beta", "B"), sp.beta
)
CONSTANTS = {"pi": sp.pi, "e": sp.E, "oo": sp.oo, "inf": sp.oo}

_SIGNS = str.maketrans("−–×·⋅÷[]{}", "--***/()()")
_LETTER = r"[^\W\dα-ωΑ-Ω]"
_TOKEN = re.compile(
    rf"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[α-ωΑ-Ω](?:_[^\Wα-ωΑ-Ω]+|\d+)?|{_LETTER}[^\Wα-ωΑ-Ω]*|\S"
)


def _tokens(text: str) -> list[str]:
    text = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"^(\g<0>)", text)
    text = re.sub(r"_\{(\w+)\}", r"_\1 ", text)
    text = re.sub("[₀-₉]+", r"_\g<0> ", text)
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS).replace("**", "^")
    return [GREEK.get(t[0], t[0]) + t[1:] for t in _TOKEN.findall(text)]


class _Reader:
    """Recursive descent: a sum of products of signed powers of atoms."""

    def __init__(self, text: str, known: Mapping[str, Any]) -> None:
        self.text, self.known, self.depth, self.in_bars = text, known, 0, False
        self.ahead = ["", *reversed(_tokens(text))]

    def refuse(self, why: str) -> NoReturn:
        raise LmteachError(f"Cannot read {self.text!r}: {why}.")

    def take(self, *tokens: str) -> str:
        return self.ahead.pop() if self.ahead[-1] in tokens else ""

    def expect(self, token: str) -> None:
        if not self.take(token):
            self.refuse(f"a closing {token} is missing")

    def small(self, *values: sp.Expr) -> None:
        terms = [term for value in values for term in sp.Add.make_args(value)]
        powers = [term.as_coeff_Mul()[0] for term in terms if term.has(sp.log)]
        if any(v.is_Rational and abs(v) > LARGEST for v in [*values, *powers]):
            self.refuse(f"powers and factorials of numbers go up to {LARGEST}; use a symbol")

    def bounded(self, value: sp.Expr) -> sp.Expr:
        """The value, unless it holds a number so large that working with it might never end."""
        fractions = value.atoms(sp.Rational)
        long = any(max(abs(r.p), r.q).bit_length() > 2000 for r in fractions)
        constants = (part for part in value.atoms(sp.Pow, sp.Function) if part.is_number)
        if long or any((abs(part.evalf(3)) - 1e300).is_positive for part in constants):
            self.refuse("it holds a number that is too large")
        return value

    def items(self) -> list[sp.Expr]:
        items = [self.total()]
        while self.take(","):
            items.append(self.total())
        return items

    def total(self) -> sp.Expr:
        value = self.product()
        while self.ahead[-1] in ("+", "-"):
            value += self.product()
        return value

    def product(self) -> sp.Expr:
        value = self.power()
        while True:
            if self.take("/"):
                value /= self.power()
            elif self.take("*") or re.match(
                r"[\w(]" if self.in_bars else r"[\w(|]", self.ahead[-1]
            ):
                value *= self.power()
            else:
                return value

    def power(self) -> sp.Expr:
        self.depth += 1
        if self.depth > DEEPEST:
            self.refuse("it is nested too deeply")
        if sign := self.take("+", "-"):
            value = self.power() * (-1 if sign == "-" else 1)
        else:
            value = self.atom()
            while self.take("!"):
                self.small(value)
                value = sp.factorial(value)
            if self.take("^"):
                exponent = self.power()
                self.small(exponent, exponent * value.as_base_exp()[1])
                value = self.bounded(value**exponent)
        self.depth -= 1
        return value

    def atom(self) -> sp.Expr:
        token = self.ahead.pop()
        if token in ("(", "|"):
            outside, self.in_bars = self.in_bars, token == "|"
            value = self.total()
            self.expect("|" if self.in_bars else ")")
            self.in_bars = outside
            return sp.Abs(value) if token == "|" else value
        if re.match(r"\.?\d", token):
            self.small(sp.Integer(token.lower().partition("e")[2] or 0))
            if re.match(r"\.?\d", self.ahead[-1]):
                self.refuse(f"a sign is missing between {token} and {self.ahead[-1]}")
            return sp.Rational(token)
        if not token.isidentifier():
            self.refuse(f"{token!r} is out of place" if token else "it stops too soon")
        if self.take("("):
            arguments = self.items()
            self.expect(")")
            return self.call(token, arguments)
        return self.name(token)

    def name(self, name: str) -> sp.Expr:
        if name in FUNCTIONS and name not in self.known:
            self.refuse(f"{name} needs brackets, as in {name}(x)")
        return self.known.get(name, CONSTANTS.get(name, sp.Symbol(name)))

    def call(self, name: str, arguments: list[sp.Expr]) -> sp.Expr:
        function = (FUNCTIONS | COUNTING | (OF_TWO if len(arguments) == 2 else {})).get(name)
        if function is None:
            self.refuse(f"{name} is not a known function; for a product write {name}*(...)")
        if name not in FUNCTIONS:
            self.small(*arguments)
        elif name in ("exp", "expit") and arguments[0].has(sp.log):
            self.small(arguments[0])
        try:
            value = function(*arguments)
        except (TypeError, ValueError):
            self.refuse(f"{name} cannot take these arguments")
        return self.bounded(value)

    def mark_products(self) -> None:
        """Put * between a symbol and a bracket, so that n(1 - p)^2 squares the bracket alone."""
        for k in range(len(self.ahead) - 1, 0, -1):
            name, stem = self.ahead[k], re.sub(r"_.*|\d+$", "", self.ahead[k])
            symbol = name in self.known or len(stem) == 1 or stem in GREEK.values()
            if self.ahead[k - 1] != "(" or not (name.isidentifier() and symbol):
                continue
            if not (name in FUNCTIONS or name in COUNTING or (name in OF_TWO and self.pair(k))):
                self.ahead.insert(k, "*")

    def pair(self, k: int) -> bool:
        """Whether the bracket after token k holds a comma of its own."""
        depth = 0
        for token in reversed(self.ahead[:k]):
            depth += (token == "(") - (token == ")")
            if depth == 0 or (depth, token) == (1, ","):
                break
        return depth == 1


def parse_list(text: str, symbols: Iterable[Any] | Mapping[str, Any] = ()) -> list[sp.Expr]:
    """The expressions in a text, separated by commas.

    >>> parse_list("1, x, x²")
    [1, x, x**2]
    """
    if len(text) > LONGEST:
        raise LmteachError(f"The text has {len(text):,} characters; the most is {LONGEST}.")
    named = symbols if isinstance(symbols, Mapping) else {str(s): s for s in symbols}
    known = {
        "".join(_tokens(name)): sp.Symbol("".join(_tokens(s))) if isinstance(s, str) else s
        for name, s in named.items()
    }
    reader = _Reader(text, known)
    reader.mark_products()
    items = reader.items()
    if reader.ahead[-1]:
        reader.refuse(f"{reader.ahead[-1]!r} is out of place")
    if any(item.has(sp.zoo, sp.nan) for item in items):
        reader.refuse("it divides by zero or is otherwise undefined")
    return items


def parse_names(given: Any) -> list[str]:
    """The names in a text, a symbol or a list of either, spelt as `parse` spells them.

    >>> parse_names("β₀, λ pi")
    ['beta_0', 'lambda', 'pi']
    """
    items = given if iterable(given) else [given]
    names = [
        name
        for item in items
        for name in ([item.name] if isinstance(item, sp.Symbol) else _tokens(str(item)))
        if name != ","
    ]
    if odd := [name for name in names if not re.match(r"[^\W\d]|\\", name)]:
        raise LmteachError(f'{odd[0]!r} is not a name; list names, as in "a, b".')
    return list(dict.fromkeys(names))


def parse(given: Any, symbols: Iterable[Any] | Mapping[str, Any] = ()) -> sp.Expr:
    """Text, a number or a SymPy expression, as a SymPy expression with exact numbers.

    A name in `symbols` means that symbol, even `pi` or `e`.

    >>> parse("lambda^y e^-lambda / y!")
    lambda**y*exp(-lambda)/factorial(y)
    >>> parse("N pi(1 - pi)", symbols=["pi"]).free_symbols == set(sp.symbols("N pi"))
    True
    """
    if isinstance(given, str):
        first, *others = parse_list(given, symbols)
        if others:
            raise LmteachError(f"{given!r} is a list; give one expression.")
        return first
    try:
        value = sp.sympify(given, strict=True)
    except sp.SympifyError:
        value = None
    if not isinstance(value, sp.Expr):
        raise LmteachError(f"{given!r} is no formula; give text, a number or a SymPy expression.")
    return value.xreplace({x: sp.Rational(str(x)) for x in value.atoms(sp.Float)})
