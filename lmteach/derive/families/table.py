"""A reference table of exponential families, derived afresh from their densities."""

from dataclasses import dataclass
from typing import Any

import sympy as sp

from ...text import tex
from ..layout import as_formula, as_words
from ..notation import Typed, add, latex, plain
from .blackboard import a, b, c, d, g
from .display import doubled, one_root
from .recognise import exponential_family
from .result import ExponentialFamily
from .separate import terms_in_order

USUAL = (
    *("normal", "bernoulli", "binomial", "binomial_proportion", "poisson", "geometric"),
    *("negative_binomial", "exponential", "gamma", "inverse_gaussian"),
)
_y, _mu, _theta, _phi = sp.symbols("y mu theta phi")
_HEADINGS = (
    (_theta, b(_theta), a(_phi), c(_y, _phi)),
    (Typed("μ"), sp.Function("V")(_mu), g(_mu), d(_y, _mu)),
)
_CELL = 'style="text-align:left;padding:0.45em 0.7em"'


def _cells(ef: ExponentialFamily) -> tuple[tuple[Any, ...], ...]:
    density, _ = ef.canonical()
    cumulant = ef.b if ef.cumulant is None else one_root(ef.cumulant)
    c = add(*terms_in_order(ef.c, density))
    deviance = None if ef.unit_deviance is None else doubled(ef.unit_deviance)
    return (ef.theta, cumulant, ef.a, c), (ef.mean, ef.variance_function, ef.link, deviance)


@dataclass(frozen=True, repr=False)
class FamilyTable:
    """Two tables: the parts of each family's form, and what a GLM takes from them."""

    families: dict[str, ExponentialFamily]

    def _tables(self, name: Any, formula: Any) -> list[list[list[str]]]:
        """The text of every cell, with names and formulae set by these two functions."""
        rows = [("family", _HEADINGS), *((key, _cells(ef)) for key, ef in self.families.items())]

        def cell(value: Any) -> str:
            return name("no closed form") if value is None else formula(value)

        return [[[name(key), *map(cell, cells[k])] for key, cells in rows] for k in (0, 1)]

    def latex(self) -> str:
        """Two `array` environments."""
        arrays = [
            "\\begin{array}{lllll}\n" + " \\\\\n".join(map(" & ".join, table)) + "\n\\end{array}"
            for table in self._tables(tex, latex)
        ]
        return "\n".join(arrays)

    def __repr__(self) -> str:
        return "\n\n".join("\n".join(map(" | ".join, table)) for table in self._tables(str, plain))

    def _repr_html_(self) -> str:
        def row(cells: list[str], tag: str) -> str:
            return "<tr>" + "".join(f"<{tag} {_CELL}>{cell}</{tag}>" for cell in cells) + "</tr>"

        tables = [
            f'<table style="margin:0 0 1em 0"><thead>{row(head, "th")}</thead>'
            f"<tbody>{''.join(row(cells, 'td') for cells in body)}</tbody></table>"
            for head, *body in self._tables(as_words, lambda value: as_formula(latex(value)))
        ]
        return f'<div style="overflow-x:auto">{"".join(tables)}</div>'


def family_table(*names: str, **own: ExponentialFamily) -> FamilyTable:
    """θ, b, a, c, the mean, V, the canonical link and the unit deviance of some families.

    With no arguments, the usual ones. Families of your own go in by keyword.

    >>> print(repr(family_table("poisson")).splitlines()[1])
    Poisson | log(λ) | exp(θ) | 1 | -log(factorial(y))
    """
    found = map(exponential_family, names if names or own else USUAL)
    families = {ef.name: ef for ef in found} | own
    for ef in families.values():
        ef.canonical()
    return FamilyTable(families)
