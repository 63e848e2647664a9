"""A blackboard that accepts only true lines."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Self

import sympy as sp

from ...errors import LmteachError
from ..checks import quoted
from ..derivation import Derivation
from ..notation import plain
from ..step import Check, Kind, Step
from .hypotheses import NOTATION, Hypothesis
from .instances import Instance
from .reading import declare, read, size
from .words import Algebra, UnprovedError, written


class Board:
    """Writes a matrix derivation for symbolic n and p, checking each line.

    Every line is tried exactly on examples that meet the hypotheses, and is marked as
    proved if the rewriting rules also reach it.

    >>> board = Board().start("(Y - Xβ)′X").expand("multiply out")
    >>> board.write("= (X′Y - X′Xβ)′", "(AB)′ = B′A′").done("A transpose")
    A transpose
      (Y - Xβ)′X = Y′X - β′X′X   [multiply out]
        = (X′Y - X′Xβ)′   [(AB)′ = B′A′]
    """

    def __init__(self, *hypotheses: Hypothesis) -> None:
        self.given = hypotheses
        self.steps: list[Step] = []
        self.last: sp.Expr = sp.S.Zero
        self.suppose()

    def suppose(self, *more: Hypothesis) -> Self:
        """From here on assume these, beside the board's own, in place of any supposed before."""
        held = [NOTATION, *self.given, *more]
        self.hypotheses = tuple(h.text for h in held if h.text)
        self.names = {name: size(name) for name in "npqr"}
        self.names |= {"I": sp.Identity(size("n")), "Iₚ": sp.Identity(size("p"))}
        for hypothesis in held:
            self.names |= declare(hypothesis.shapes)
        meanings = self._table({k: v for h in held for k, v in h.meanings.items()})
        examples = self._table({k: v for h in held for k, v in h.examples.items()})
        sides = [fact.partition("=") for h in held for fact in h.facts]
        facts = tuple((self.read(left), self.read(right)) for left, _, right in sides)
        variances = [self.read(h.error_variance) for h in held if h.error_variance]
        symmetric = frozenset(self.read(name) for h in held for name in h.symmetric)
        self.instances = [
            Instance(self.names, examples | meanings, {"n": n, "p": p, "r": r, "q": min(p, 2)})
            for n, p, r in [h.sizes for h in held if h.sizes][-1]
        ]
        random = self.instances[0].random()
        self.algebra = Algebra(self.names, meanings, facts, symmetric, random, *variances[-1:])
        for left, right in facts:
            if not all(case.satisfies(left, "=", right) for case in self.instances):
                raise LmteachError(
                    f"The examples do not meet the fact {plain(left)} = {plain(right)}. "
                    "Give the hypothesis `examples` that do."
                )
        return self

    def _table(self, lines: Mapping[str, str]) -> dict[sp.Expr, sp.Expr]:
        return {self.read(name): self.read(line) for name, line in lines.items()}

    def read(self, line: str) -> sp.Expr:
        """The expression that a line denotes."""
        return read(line, self.names)

    def start(self, line: str) -> Self:
        """Begin a new chain from this expression."""
        self.last = self.read(line)
        return self

    def write(self, line: str, reason: str) -> Self:
        """Write "left = right", or "= right" to continue the chain; ≥, ≤ and ≠ also serve."""
        parts = re.split("([=≥≤≠])", line)
        if len(parts) != 3:
            raise LmteachError(f"{line!r} needs exactly one of =, ≥, ≤ and ≠.")
        left, relation, right = parts
        if left.strip():
            self.start(left)
        return self._step(self.read(right), reason, relation)

    def substitute(self, names: str, reason: str) -> Self:
        """Compute the next line by putting in what these names stand for."""
        return self._step(self.last.xreplace(self._meanings(names)), reason)

    def expand(self, reason: str) -> Self:
        """Compute the next line by multiplying out, and by carrying out E, V and ∇."""
        return self._compute("", reason, rewrite=False)

    def simplify(self, reason: str, *, using: str = "") -> Self:
        """Compute the next line as `expand` does, then cancel inverses and use the facts.

        The names in `using` are first replaced by what they stand for.
        """
        return self._compute(using, reason, rewrite=True)

    def _meanings(self, names: str) -> dict[sp.Expr, sp.Expr]:
        return {name: self.algebra.meanings[name] for name in map(self.read, names.split())}

    def _compute(self, using: str, reason: str, rewrite: bool) -> Self:
        algebra = replace(self.algebra, meanings=self._meanings(using))
        try:
            words = algebra.expand(self.last)
            words = algebra.rewrite(words) if rewrite else words
        except UnprovedError:
            raise LmteachError(f"Cannot work out {plain(self.last)}; write the line.") from None
        return self._step(written(words, self.last.rows if self.last.is_Matrix else 1), reason)

    def quote(self, left: str, law: sp.Expr, reason: str) -> Self:
        """State a distribution without proof."""
        step = quoted(self.read(left), law, reason, relation="~", hypotheses=self.hypotheses)
        self.steps.append(step)
        return self

    def _step(self, right: sp.Expr, reason: str, relation: str = "=") -> Self:
        algebra, instances = self.algebra, self.instances
        kind: Kind = "proved" if algebra.proves(self.last, relation, right) else "exact"
        if relation == "=" and algebra.meanings.get(self.last) == right:
            kind = "definition"

        def holds(left: sp.Expr, relation: str, right: sp.Expr) -> bool:
            tried = all(case.satisfies(left, relation, right) for case in instances)
            return tried and (kind != "proved" or algebra.proves(left, relation, right))

        self.steps.append(
            Step(self.last, right, reason, Check(kind, holds), relation, self.hypotheses)
        )
        self.last = right
        return self

    def done(self, title: str, conclusion: str = "") -> Derivation:
        """The derivation that has been written."""
        return Derivation(title, self.steps, [h.text for h in self.given if h.text], conclusion)
