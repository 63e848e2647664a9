"""SymPy's LaTeX and text printers, taught to write X′, Σxᵢ and terms in their written order."""

import re
import unicodedata
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.printing.latex import LatexPrinter
from sympy.printing.pretty.pretty_symbology import pretty_symbol
from sympy.printing.str import StrPrinter

from ...text import tex
from .written import GREEK, SUBSCRIPT, UNITS, E, Typed, signed, terms_of, times

_IDENTITIES = {"n": "I", "1": "1"}
_COMMANDS = str.maketrans(
    {letter: f"\\{name} " for letter, name in GREEK.items()}
    | {"ε": r"\varepsilon ", "∂": r"\partial "}
)


def _response_last(summand: sp.Expr) -> sp.Expr:
    return times(*sorted(sp.Mul.make_args(summand), key=lambda f: f.has(sp.Symbol("Y"))))


def _stem_and_column(entry: sp.Indexed) -> list[str]:
    """The parts of a variable's name, so that x2 in unit i can be written xᵢ₂."""
    return re.split(r"_?(\d*)$", entry.base.name, maxsplit=1)[:2]


def _spelt(name: str) -> str:
    """β̂₀ for betahat_0; words such as body_mass stay as they are."""
    stem, _, rest = name.partition("_")
    words = len(stem) > 1 and pretty_symbol(stem) == stem and len(rest) > 2
    return name if words else pretty_symbol(name)


class _Written:
    """What both printers do alike, each with its own marks."""

    _print: Any
    brackets: str
    prime: str
    inverse: str
    space: str
    comma: str
    partial: str

    def pieces(self, total: sp.Expr) -> list[str]:
        """The terms with their signs: a line may break between any two."""
        pieces = []
        for sign, term in map(signed, terms_of(total)):
            text = self._print(term)
            bracket = term.is_Add and (sign == "-" or text.startswith("-"))
            pieces.append(f"{sign} {self.brackets % text if bracket else text}")
        return [pieces[0][2:] if pieces[0][0] == "+" else "-" + pieces[0][2:], *pieces[1:]]

    def _print_Add(self, total: sp.Expr, order: None = None) -> str:
        return " ".join(self.pieces(total))

    _print_MatAdd = _print_Add

    def factor(self, factor: sp.Expr) -> str:
        """A factor, in brackets if it is a sum or a product itself."""
        text = self._print(factor)
        return self.brackets % text if factor.is_Add or isinstance(factor, sp.MatMul) else text

    def fraction(self, top: sp.Expr, bottom: sp.Expr) -> str:
        above, below = self._print(top), self._print(bottom)
        above = self.brackets % above if top.is_Add else above
        return f"{above}/{self.brackets % below if bottom.is_Add or bottom.is_Mul else below}"

    def _print_MatMul(self, product: sp.MatMul) -> str:
        sign, rest = signed(product)
        if sign == "-":
            return "-" + (self.factor(rest) if rest.is_Add else self._print(rest))
        *first, last = factors = [f for f in product.args if f != sp.Identity(1)] or [sp.S.One]
        if first and last.is_Pow and last.exp == -1 and not last.is_Matrix:
            return self.fraction(times(*first), last.base)
        return self.space.join(map(self.factor, factors)) if first else self._print(last)

    def _print_Transpose(self, transpose: sp.Transpose) -> str:
        return self.raised(transpose.arg, self.prime)

    def _print_Inverse(self, inverse: sp.Inverse) -> str:
        return self.raised(inverse.arg, self.inverse)

    def raised(self, base: sp.Expr, mark: str) -> str:
        """A matrix with a prime or an exponent."""
        text = self._print(base)
        return (text if base.is_symbol and "^" not in text else self.brackets % text) + mark

    def _print_Trace(self, trace: sp.Trace) -> str:
        return self._print(sp.Function("tr")(trace.arg))

    def _print_Tuple(self, items: sp.Tuple) -> str:
        return self.brackets % self.comma.join(map(self._print, items))

    def _print_Derivative(self, derivative: sp.Derivative) -> str:
        if derivative.expr.func != E or derivative.derivative_count != 1:
            return super()._print_Derivative(derivative)  # type: ignore[misc]
        return self.partial % (self._print(derivative.expr), self._print(*derivative.variables))


class Latex(_Written, LatexPrinter):
    brackets, prime, inverse, space = r"\left(%s\right)", "'", "^{-1}", " "
    comma, partial = r",\ ", r"\partial %s / \partial %s"

    def fraction(self, top: sp.Expr, bottom: sp.Expr) -> str:
        return rf"\frac{{{self._print(top)}}}{{{self._print(bottom)}}}"

    def _print_Identity(self, identity: sp.Identity) -> str:
        return _IDENTITIES.get(str(identity.rows), f"I_{{{self._print(identity.rows)}}}")

    def _print_Typed(self, symbol: sp.Expr) -> str:
        name = re.sub("[A-Za-z]{2,}", r"\\mathrm{\g<0>}", symbol.name)
        name = re.sub(f"{SUBSCRIPT}+", r"_{\g<0>}", name)
        name = re.sub(r"([_^])\((.*?)\)", r"\1{\2}", name).replace("²", "^2")
        name = unicodedata.normalize("NFKD", name).replace("−", "-")
        for mark, accent in {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar"}.items():
            name = re.sub(f"(.){mark}", rf"\\{accent}{{\1}}", name)
        return name.translate(_COMMANDS).strip()

    _print_TypedMatrix = _print_Typed

    def _print_Symbol(self, symbol: sp.Symbol, style: str = "plain") -> str:
        if re.search("[$&%#<>]", symbol.name):
            return f"{{{tex(symbol.name)}}}"
        return super()._print_Symbol(symbol, style)

    def _print_Function(self, call: sp.Expr, exp: str | None = None) -> str:
        if not isinstance(call, AppliedUndef):
            return super()._print_Function(call, exp)
        stem = call.name.rstrip("'′")
        upright = len(stem) > 1 and pretty_symbol(stem) == stem
        name = rf"\mathrm{{{stem}}}" if upright else self._deal_with_super_sub(stem)
        inside = self.brackets % ", ".join(map(self._print, call.args))
        primes = "'" * (len(call.name) - len(stem))
        return f"{name}{primes}{{{inside}}}" + (f"^{{{exp}}}" if exp else "")

    def _print_log(self, log: sp.log, exp: str | None = None) -> str:
        """log Γ(k) needs no second pair of brackets."""
        if exp is None and isinstance(log.args[0], AppliedUndef | sp.gamma | sp.binomial):
            return rf"\log {self._print(log.args[0])}"
        return super()._print_log(log, exp)

    def _print_polygamma(self, call: sp.polygamma, exp: str | None = None) -> str:
        order, x = call.args
        if not order.is_Integer:
            return super()._print_Function(call, exp)
        return self._print_Function(sp.Function("psi" + "'" * int(order))(x), exp)

    def _print_Mul(self, product: sp.Mul) -> str:
        """½ log x, with the logarithm at full size."""
        first, *rest = product.args
        if first.is_Rational and len(rest) == 1 and isinstance(rest[0], sp.log) and first.q > 1:
            return f"{self._print(first)} {self._print(rest[0])}"
        return super()._print_Mul(product)

    def _print_Indexed(self, entry: sp.Indexed) -> str:
        if entry.indices != (UNITS[0],):
            return super()._print_Indexed(entry)
        stem, column = _stem_and_column(entry)
        letter = (len(stem) == 1 and stem.isalpha()) or stem in GREEK.values()
        return f"{self._deal_with_super_sub(stem) if letter else tex(stem)}_{{i{column}}}"

    def _print_Sum(self, total: sp.Sum) -> str:
        if total.limits != (UNITS,):
            return super()._print_Sum(total)
        return rf"\mathop{{\textstyle\sum}} {self.factor(_response_last(total.function))}"

    def _needs_mul_brackets(self, factor: sp.Expr, first: bool = False, last: bool = False) -> bool:
        """Σx Σy needs no brackets."""
        short = all(total.limits == (UNITS,) for total in factor.atoms(sp.Sum))
        return super()._needs_mul_brackets(factor, first, last or (short and factor.has(sp.Sum)))

    def _print_Pow(self, power: sp.Pow) -> str:
        if isinstance(power.base, sp.Sum) and power.exp.is_positive:
            return f"{self.brackets % self._print(power.base)}^{{{self._print(power.exp)}}}"
        return super()._print_Pow(power)

    def _print_MatrixBase(self, matrix: sp.MatrixBase) -> str:
        cells = [
            [str(x) if x.is_Rational else self._print(x) for x in row] for row in matrix.tolist()
        ]
        return r"\begin{pmatrix}" + r" \\ ".join(map(" & ".join, cells)) + r"\end{pmatrix}"


class Text(_Written, StrPrinter):
    brackets, prime, inverse, space = "(%s)", "′", "⁻¹", ""
    comma, partial = ", ", "∂%s/∂%s"

    def _print_Identity(self, identity: sp.Identity) -> str:
        return _IDENTITIES.get(str(identity.rows), pretty_symbol(f"I_{identity.rows}"))

    def _print_Mul(self, product: sp.Mul) -> str:
        if not product.has(Typed):
            return super()._print_Mul(product)
        *first, last = product.args
        if last.is_Pow and last.exp == -1:
            return self.fraction(times(*first), last.base)
        return "".join(map(self.factor, product.args))

    def _print_Symbol(self, symbol: sp.Symbol) -> str:
        return _spelt(symbol.name)

    _print_MatrixSymbol = _print_Symbol

    def _print_Typed(self, symbol: sp.Expr) -> str:
        return symbol.name

    _print_TypedMatrix = _print_Typed

    def _print_Pow(self, power: sp.Pow, rational: bool = False) -> str:
        return super()._print_Pow(power, rational).replace("**", "^")

    def _print(self, part: Any, **options: Any) -> str:
        if isinstance(part, sp.Indexed) and part.indices == (UNITS[0],):
            stem, column = _stem_and_column(part)
            return _spelt(stem) + pretty_symbol(f"x_i{column}")[1:]
        return super()._print(part, **options)

    def _print_Sum(self, total: sp.Sum) -> str:
        if total.limits != (UNITS,):
            return super()._print_Sum(total)
        return f"Σ({self._print(_response_last(total.function))})"

    def _print_MatrixBase(self, matrix: sp.MatrixBase) -> str:
        return "[" + "; ".join(", ".join(map(self._print, row)) for row in matrix.tolist()) + "]"

    def _print_Relational(self, relation: sp.Rel) -> str:
        sign = {"==": "=", "!=": "≠", ">=": "≥", "<=": "≤"}.get(relation.rel_op, relation.rel_op)
        return f"{self._print(relation.lhs)} {sign} {self._print(relation.rhs)}"
