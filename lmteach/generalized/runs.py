"""A log-likelihood is a sum over rows, so a long table can be worked a run of rows at a time.

What each run needs then fits in the processor's cache, and little memory is used beyond X.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import pairwise
from operator import add
from typing import Any

import numpy as np

from ..design import Matrix, Vector
from ..linear.factorization import Factor, cross_products, factorize_blocks
from .irls import Point

SHORTEST = 8_200  # rows in a run


class Runs:
    """A problem, cut into runs of rows."""

    def __init__(self, problem: Any) -> None:
        self.whole, n = problem, len(problem.X)
        count = max(1, n // SHORTEST)
        cuts = pairwise(n * i // count for i in range(count + 1))
        self.parts = [problem] if count == 1 else [problem.rows(slice(*cut)) for cut in cuts]

    def points(self, beta: Vector) -> Iterator[Any]:
        return (part.at(beta) for part in self.parts)

    def score(self, beta: Vector) -> Vector:
        return reduce(add, (point.score for point in self.points(beta)))

    def at(self, beta: Vector) -> Point:
        if len(self.parts) == 1:
            return next(self.points(beta))
        p = len(beta)
        deviance, score, products = 0.0, np.zeros(p), np.zeros((p, p))
        for point in self.points(beta):
            deviance += point.deviance
            score += point.score
            products += cross_products(point.weighted_rows())
        return Total(self, beta, deviance, score, products)


@dataclass(frozen=True, eq=False)
class Total:
    """The sums over all the runs, at one β."""

    runs: Runs
    beta: Vector
    deviance: float
    score: Vector
    cross_products: Matrix

    @property
    def unit(self) -> float:
        return self.runs.whole.unit

    def at(self, beta: Vector) -> Point:
        return self.runs.at(beta)

    @cached_property
    def information(self) -> Factor:
        def rows() -> Iterator[Matrix]:
            for point in self.runs.points(self.beta):
                yield from point.weighted_rows()

        shape = len(self.runs.whole.X), len(self.beta)
        return factorize_blocks(rows, shape, self.cross_products)

    def observed(self, T: Matrix) -> Matrix:
        return reduce(add, (point.observed(T) for point in self.runs.points(self.beta)))
