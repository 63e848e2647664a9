"""Proof by rewriting, for any n and p.

Multiplied out, a matrix expression is a sum of words with numbers for coefficients:
(Y - Xβ)′Y is {(Y′, Y): 1, (β′, X′, Y): -1}. An inverse cancels against its neighbour,
a known fact replaces one word by others, and two sides are equal if the same words are left.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, reduce

import sympy as sp

from ..notation import times
from .reading import Operator, as_matrix, total

Word = tuple[sp.MatrixExpr, ...]
Words = dict[Word, sp.Expr]

MOST_REWRITES = 200
MOST_WORDS = 2000


class UnprovedError(Exception):
    """The expression is beyond these rules, which says nothing about its truth."""


def collect(terms: Iterable[tuple[Word, sp.Expr]]) -> Words:
    """Add like terms, keeping the order in which they first appear."""
    sums: Words = {}
    for word, number in terms:
        sums[word] = sums.get(word, sp.S.Zero) + number
    return {word: number for word, number in sums.items() if sp.expand(number) != 0}


def multiply(left: Words, right: Words) -> Words:
    """Every word on the left followed by every word on the right."""
    if len(left) * len(right) > MOST_WORDS:
        raise UnprovedError
    return collect((u + v, a * b) for u, a in left.items() for v, b in right.items())


def minus(left: Words, right: Words) -> Words:
    """The difference of two sums."""
    return collect([*left.items(), *((word, -number) for word, number in right.items())])


def written(words: Words, rows: sp.Expr) -> sp.Expr:
    """Words as an expression again; the empty word is the identity with so many rows."""
    identity = () if rows == 1 else (sp.Identity(rows),)
    terms = [
        times(*sp.factor(number).as_coeff_Mul(), *(word or identity))
        for word, number in words.items()
    ]
    return total(terms)


@dataclass(frozen=True)
class Algebra:
    """The rules in force: meanings, equations that hold, and what is symmetric or random."""

    names: Mapping[str, sp.Expr]
    meanings: Mapping[sp.Expr, sp.Expr] = field(default_factory=dict)
    facts: tuple[tuple[sp.Expr, sp.Expr], ...] = ()
    symmetric: frozenset[sp.Expr] = frozenset()
    random: frozenset[sp.Expr] = frozenset()
    error_variance: sp.Expr | None = None

    def flip(self, word: Word) -> Word:
        """(AB)′ = B′A′."""
        return tuple(map(self._flip_letter, reversed(word)))

    def _flip_letter(self, letter: sp.MatrixExpr) -> sp.MatrixExpr:
        if isinstance(letter, sp.Inverse):
            return sp.Inverse(times(*self.flip(sp.Mul.make_args(letter.arg))))
        if isinstance(letter, sp.Transpose):
            return letter.arg
        return letter if letter in self.symmetric else sp.Transpose(letter)

    def transposed(self, words: Words) -> Words:
        """The transpose of a sum."""
        return collect((self.flip(word), number) for word, number in words.items())

    def expand(self, term: sp.Expr) -> Words:
        """Multiply out, with every name replaced by its meaning."""
        if not term.is_Matrix:
            return collect([((), term.replace(sp.Trace, self._trace_of))])
        if term in self.meanings:
            return self.expand(self.meanings[term])
        match term:
            case sp.MatrixSymbol():
                return {(term,): sp.S.One}
            case sp.Identity():
                return {(): sp.S.One}
            case sp.MatAdd():
                return collect(item for arg in term.args for item in self.expand(arg).items())
            case sp.MatMul():
                return reduce(multiply, map(self.expand, term.args))
            case sp.Transpose():
                return self.transposed(self.expand(term.arg))
            case sp.Inverse():
                return self._inverse(self.expand(term.arg))
            case Operator(name="E"):
                return self._mean(self.expand(term.arg))
            case Operator(name="V"):
                words = self.expand(term.arg)
                centred = minus(words, self._mean(words))
                return self._mean(multiply(centred, self.transposed(centred)))
            case Operator(name="∇"):
                return self._gradient(self.expand(term.arg))
        raise UnprovedError

    def _inverse(self, words: Words) -> Words:
        if len(words) != 1:
            raise UnprovedError
        [(word, number)] = words.items()
        if all(letter.rows == letter.cols for letter in word):
            undone = (x.arg if isinstance(x, sp.Inverse) else sp.Inverse(x) for x in word[::-1])
            return {tuple(x for part in undone for x in sp.Mul.make_args(part)): 1 / number}
        return {(sp.Inverse(times(*word)),): 1 / number}

    def _places(self, word: Word, name: str) -> list[int]:
        """Where a vector or its transpose stands in a word."""
        vector = self.names[name]
        places = [k for k, letter in enumerate(word) if letter.has(vector)]
        if any(word[k] not in (vector, sp.Transpose(vector)) for k in places):
            raise UnprovedError
        return places

    def _mean(self, words: Words) -> Words:
        """E ε = 0, E εε′ = V(ε) and E ε′Aε = tr A V(ε); nothing else may be random."""
        if self.error_variance is None:
            raise UnprovedError
        variance, error = self.expand(self.error_variance), self.names["ε"]
        terms: list[tuple[Word, sp.Expr]] = []
        for word, number in words.items():
            if any(letter.has(*self.random - {error}) for letter in word):
                raise UnprovedError
            match self._places(word, "ε"):
                case []:
                    terms.append((word, number))
                case [_]:
                    pass
                case [j, k] if word[j : k + 1] == (error, sp.Transpose(error)):
                    terms += [
                        (word[:j] + v + word[k + 1 :], number * a) for v, a in variance.items()
                    ]
                case [j, k] if (word[j], word[k]) == (sp.Transpose(error), error):
                    inside = multiply({word[j + 1 : k]: number}, variance)
                    terms.append((word[:j] + word[k + 1 :], self._trace(inside, error.rows)))
                case _:
                    raise UnprovedError
        return collect(terms)

    def _gradient(self, words: Words) -> Words:
        """The product rule, with ∇(β′a) = ∇(a′β) = a."""
        terms = []
        for word, number in words.items():
            for k in self._places(word, "β"):
                if k == 0 and isinstance(word[0], sp.Transpose):
                    terms.append((word[1:], number))
                elif k == len(word) - 1 and word[k].is_symbol:
                    terms.append((self.flip(word[:-1]), number))
                else:
                    raise UnprovedError
        return collect(terms)

    def _trace_of(self, matrix: sp.MatrixExpr) -> sp.Expr:
        return self._trace(self.expand(matrix), matrix.rows)

    def _trace(self, words: Words, rows: sp.Expr) -> sp.Expr:
        """tr AB = tr BA, and the trace of an identity is its size."""
        result = sp.S.Zero
        for word, number in self.rewrite(words).items():
            turns = [word[k:] + word[:k] for k in range(len(word))]
            shorter = next((turn for turn in turns if self._rewritten(turn) is not None), None)
            if shorter:
                result += self._trace(self.rewrite({shorter: number}), shorter[0].rows)
            else:
                result += number * (sp.Trace(times(*min(turns, key=str))) if word else rows)
        return result

    @cached_property
    def _rules(self) -> list[tuple[Word, Words]]:
        """Each fact solved for its first word, and the transpose of that."""
        rules = []
        for left, right in self.facts:
            if gap := minus(self.expand(left), self.expand(right)):
                (word, number), *others = gap.items()
                rest = {other: -a / number for other, a in others}
                rules += [(word, rest), (self.flip(word), self.transposed(rest))]
        return rules

    def _rewritten(self, word: Word) -> Words | None:
        rules = list(self._rules)
        for letter in word:
            if isinstance(letter, sp.Inverse):
                inside = sp.Mul.make_args(letter.arg)
                rules += [((letter, *inside), {(): sp.S.One}), ((*inside, letter), {(): sp.S.One})]
        for pattern, result in rules:
            for k in range(len(word) - len(pattern) + 1):
                if word[k : k + len(pattern)] == pattern:
                    return {word[:k] + w + word[k + len(pattern) :]: a for w, a in result.items()}
        return None

    def rewrite(self, words: Words) -> Words:
        """Cancel inverses and use the facts until nothing changes."""
        for _ in range(MOST_REWRITES):
            changes = {w: new for w in words if (new := self._rewritten(w)) is not None}
            if not changes:
                return words
            words = collect(
                (new, number * a)
                for word, number in words.items()
                for new, a in changes.get(word, {word: 1}).items()
            )
            if len(words) > MOST_WORDS:
                break
        raise UnprovedError

    def _equal(self, left: sp.Expr, right: sp.Expr) -> bool:
        gap = self.rewrite(minus(self.expand(left), self.expand(right)))
        if as_matrix(left).shape == as_matrix(right).shape == (1, 1):
            gap = collect((min(w, self.flip(w), key=str), a) for w, a in gap.items())
        return not gap

    def _is_square(self, term: sp.Expr) -> bool:
        """Whether a term is a sum of squares, z′z, times a number that is not negative."""
        numbers = sp.Mul(*[f for f in sp.Mul.make_args(term) if not f.is_Matrix])
        factors = [f for f in sp.Mul.make_args(term) if f.is_Matrix]
        half = len(factors) // 2
        if not (half and numbers.is_nonnegative and term.shape == (1, 1)):
            return False
        first, second = (self.expand(times(*part)) for part in (factors[:half], factors[half:]))
        return self.transposed(first) == second

    def proves(self, left: sp.Expr, relation: str, right: sp.Expr) -> bool:
        """Whether these rules prove an equation, or that left is right plus sums of squares."""
        try:
            if relation == "≥":
                terms = sp.Add.make_args(left)
                return self._equal(total([t for t in terms if not self._is_square(t)]), right)
            return relation == "=" and self._equal(left, right)
        except UnprovedError:
            return False
