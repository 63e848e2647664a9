"""All the solutions of the normal equations, and the dependencies that make them many."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ..data.showing import as_typed
from ..design import Matrix, Vector
from ..design.arguments import floats
from ..design.limits import check_square
from ..errors import LmteachError
from ..text import counted, number
from .combinations import combinations, written
from .factorization import Factor


def null_vectors(factor: Factor) -> Iterator[Vector]:
    """For each column that is a combination of those before it, the v with Xv = 0 that says so."""
    independent: list[int] = []
    basis = np.empty((0, factor.rank))
    for j, row in enumerate(factor.V):  # V's rows are related just as X's columns are
        new = row - basis @ row @ basis
        new -= basis @ new @ basis
        if len(independent) < factor.rank and np.linalg.norm(new) > 1e-6:
            independent.append(j)
            basis = np.vstack([basis, new / np.linalg.norm(new)])
            continue
        v = np.zeros(len(factor.V))
        v[independent] = np.linalg.solve(basis @ factor.V[independent].T, basis @ row)
        v[j] = -1
        v[factor.estimable | (np.abs(v) < 1e-11 * np.abs(v).max())] = 0
        v /= factor.lengths
        yield v * np.sign(v[v != 0][0]) / np.abs(v[j]) + 0.0


def dependencies(factor: Factor, labels: Sequence[str], most: int | None = None) -> list[str]:
    """The linear dependencies among the columns, as equations."""
    return [
        f"{written(np.maximum(v, 0), labels)} = {written(np.maximum(-v, 0), labels)}"
        for v in islice(null_vectors(factor), most)
    ]


@dataclass(frozen=True, eq=False, repr=False)
class Solutions:
    """The set {β̂ + Nt}, where the columns of N span the null space of X.

    >>> import lmteach as lt
    >>> solutions = lt.lm("weight ~ group", lt.load("plantgrowth"), coding="full").solutions
    >>> solutions.dependencies
    ['Intercept = group[ctrl] + group[trt1] + group[trt2]']
    >>> solutions.subject_to("group[ctrl]").round(3).tolist()
    [5.032, 0.0, -0.371, 0.494]
    """

    _beta: Vector
    _factor: Factor
    _labels: tuple[str, ...]

    @property
    def dimension(self) -> int:
        """p − rank: 0 for a point, 1 for a line, 2 for a plane."""
        return len(self._beta) - self._factor.rank

    @property
    def dependencies(self) -> list[str]:
        """How columns of X are made from earlier ones: one equation for each dimension."""
        return dependencies(self._factor, self._labels)

    @cached_property
    def _N(self) -> Matrix:
        check_square(self.dimension, "A basis of the null space", "Use minimum_norm.")
        vectors = np.reshape(list(null_vectors(self._factor)), (-1, len(self._beta)))
        N, R = np.linalg.qr(vectors.T)
        return N * np.sign(np.diag(R)) + 0.0

    @cached_property
    def _shortest(self) -> Vector:
        if self.dimension <= max(self._factor.rank, 100):
            return self._beta - self._N @ (self._N.T @ self._beta)
        row_space = np.linalg.qr(self._factor.V * self._factor.lengths[:, None]).Q
        return row_space @ (row_space.T @ self._beta)

    def _labelled(self, beta: Vector) -> pd.Series:
        size = np.abs(beta * self._factor.lengths)
        noise = ~self._factor.estimable & (size < 1e-14 * size.max())
        return pd.Series(np.where(noise, 0.0, beta), list(self._labels))

    @property
    def null_space(self) -> pd.DataFrame:
        """N, whose orthonormal columns are the directions in which β can move unseen."""
        return as_typed(pd.DataFrame(self._N, list(self._labels), copy=True))

    @property
    def minimum_norm(self) -> pd.Series:
        """The shortest solution, which is the only one in the row space of X."""
        return self._labelled(self._shortest)

    def at(self, t: Any) -> pd.Series:
        """The solution minimum_norm + Nt."""
        t = np.atleast_1d(floats(t, "t"))
        if t.shape != (self.dimension,):
            raise LmteachError(
                f"The solution set has {counted(self.dimension, 'dimension')}, "
                f"so t needs {counted(self.dimension, 'number')}, not {t.size}."
            )
        return self._labelled(self._shortest + self._N @ t)

    def subject_to(self, C: Any) -> pd.Series:
        """The one solution that meets the side conditions Cβ = 0, as rows or as text."""
        C, d = combinations(C, self._labels)
        lengths = self._factor.lengths
        norms = np.linalg.norm(C / lengths, axis=1)
        C, d = C[norms > 0] / norms[norms > 0, None], d[norms > 0] / norms[norms > 0]
        N = np.linalg.qr(self._N * lengths[:, None]).Q / lengths[:, None]
        fixed = int((np.linalg.svd(C @ N, compute_uv=False) > 1e-9).sum())
        if (np.linalg.svd(C / lengths, compute_uv=False) > 1e-9).sum() > fixed:
            raise LmteachError(
                "These conditions restrict something estimable, so they would change the fit and "
                "not just choose among its solutions. To test such a restriction, use fit.test(C)."
            )
        if fixed < self.dimension:
            raise LmteachError(
                f"The solution set has {counted(self.dimension, 'dimension')} and these conditions "
                f"fix {fixed}. Add {self.dimension - fixed} more, on what is not estimable."
            )
        return self._labelled(self._beta + N @ np.linalg.lstsq(C @ N, d - C @ self._beta)[0])

    def __repr__(self) -> str:
        if self.dimension > 3 or len(self._beta) > 12:
            return f"Solutions for {len(self._beta)} coefficients: dimension {self.dimension}"
        columns = {"β̂": self.minimum_norm} | {
            f"+ t{k + 1} ×": self.null_space[k].round(12) + 0.0 for k in range(self.dimension)
        }
        shape = (
            "One solution",
            "A line of solutions",
            "A plane of solutions",
            "A space of solutions",
        )
        return f"{shape[self.dimension]}\n{pd.DataFrame(columns).to_string(float_format=number)}"
