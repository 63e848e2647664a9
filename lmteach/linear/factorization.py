"""The rank-revealing factorization on which every fit is built.

X is first reduced to a small triangle R, with X = QR. The columns of R are scaled to length 1,
so that units do not matter, and its singular value decomposition R D⁻¹ = U S V′ gives the rank.
The matrix T = D⁻¹ V S⁻¹, of the singular values that are kept, then does everything: XT is an
orthonormal basis of the column space, and TT′ is a generalized inverse of X′X.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..design import Matrix, Vector
from ..errors import LmteachError

TOLERANCE = 1e-13  # a singular value below this, relative to the largest, is zero
SMALL = 20_000  # cells of X: up to here, care costs no time that anyone would notice
EASY = 100  # a condition number whose square still leaves 12 digits


@dataclass(frozen=True, eq=False)
class Factor:
    R: Matrix
    lengths: Vector  # of the columns: the diagonal of D
    singular_values: Vector  # those that are kept
    V: Matrix  # p × rank, an orthonormal basis of the scaled row space
    T: Matrix  # p × rank

    @property
    def rank(self) -> int:
        return self.T.shape[1]

    @property
    def full_rank(self) -> bool:
        return self.rank == len(self.T)

    @property
    def condition(self) -> float:
        """The condition number of X with its columns scaled, within its rank."""
        return float(self.singular_values[0] / self.singular_values[-1]) if self.rank else 1.0

    def solve(self, g: Matrix) -> Matrix:
        """A solution b of X′X b = g."""
        return self.T @ (self.T.T @ g)

    def variances(self, C: Matrix) -> Vector:
        """c′(X′X)⁻c for each row c of C. For the rows of X these are the leverages."""
        found = np.empty(len(C))
        for block, rows in blocks(C):
            found[rows] = _squared_lengths(block @ self.T)
        return found

    def in_row_space(self, C: Matrix) -> Vector:
        """Whether each row of C is in the row space of X, so that c′β is estimable."""
        if self.full_rank:
            return np.ones(len(C), bool)
        scaled = C / self.lengths
        outside = np.linalg.norm(scaled - scaled @ self.V @ self.V.T, axis=1)
        # How far the row space could turn towards c if X moved by the tolerance.
        slack = TOLERANCE * self.singular_values.max(initial=0) * np.sqrt(self.variances(C))
        return outside <= np.minimum(slack, 1e-5 * np.linalg.norm(scaled, axis=1))

    @cached_property
    def estimable(self) -> Vector:
        """Whether each coefficient on its own is estimable."""
        if self.full_rank:
            return np.ones(self.rank, bool)
        found = _squared_lengths(self.V) > 0.999  # no other can be
        (candidates,) = found.nonzero()
        found[candidates] = self.in_row_space(1.0 * (candidates[:, None] == range(len(found))))
        return found


def _squared_lengths(A: Matrix) -> Vector:
    return np.einsum("ij,ij->i", A, A)


def blocks(X: Matrix, copies: int = 1) -> Iterator[tuple[Matrix, slice]]:
    """X in runs of rows, each with its place in X. So many `copies` of a run fit the processor's
    cache, and are a third of X at most, unless X is small or wide."""
    n, p = X.shape
    step = max(min(max(120_000 // p, 3_000), n // 3 + 1) // copies, SMALL // p, 8 * p // copies)
    return ((X[i : i + step], slice(i, i + step)) for i in range(0, len(X), step))


def factorize(X: Matrix, weights: Vector | None = None) -> Factor:
    """Factorize X, or W^½ X for the diagonal matrix W of `weights`."""
    if weights is None and X.size <= SMALL:
        return by_householder(weighted(X, None), X.shape[1])
    return factorize_blocks(lambda: weighted(X, weights), X.shape)


def weighted(X: Matrix, weights: Vector | None, copies: int = 1) -> Iterator[Matrix]:
    """W^½ X, a block at a time."""
    for block, rows in blocks(X, copies):
        yield block if weights is None else block * np.sqrt(weights[rows])[:, None]


def factorize_blocks(
    rows: Callable[[], Iterator[Matrix]], shape: tuple[int, ...], products: Matrix | None = None
) -> Factor:
    """Factorize a matrix that `rows()` gives a block at a time, and that is never held whole.

    Its cross products X′X, given or not, are the quick way to R. They square the condition
    number, so Householder reflections take over wherever that could matter.
    """
    n, p = shape
    if n > p:
        products = cross_products(rows()) if products is None else products
        if (factor := _tried(lambda: np.linalg.cholesky(products).T, EASY)) and factor.full_rank:
            return factor
        if n * p > SMALL and (factor := _tried(lambda: _second_look(products, rows()), 1e6)):
            return factor
    return by_householder(rows(), p)


@np.errstate(all="ignore")
def cross_products(rows: Iterator[Matrix]) -> Matrix:
    """X′X, from the blocks of X."""
    return np.asarray(sum(map(_gram, rows)))  # a loop would hold each block while making the next


def _gram(block: Matrix) -> Matrix:
    return block.T @ block


@np.errstate(all="ignore")
def _tried(find_R: Callable[[], Matrix], worst: float) -> Factor | None:
    """The factor, unless R cannot be found that way or its condition number is over `worst`."""
    with suppress(np.linalg.LinAlgError, LmteachError):
        if (factor := _reveal(find_R())).condition <= worst:
            return factor
    return None


def _second_look(products: Matrix, rows: Iterator[Matrix]) -> Matrix:
    """R, where X is short in a few directions, as with calendar years or dependent columns.

    The eigenvectors of X′X say which directions those are, but rounding has spoilt their
    lengths and angles. So those alone are measured again, on X itself.
    """
    lengths = np.sqrt(products.diagonal())
    squares, V = np.linalg.eigh(products / lengths / lengths[:, None])
    k = np.count_nonzero(squares < squares[-1] / EASY**2)
    B = V / lengths[:, None]  # the first k columns of XB are the short ones, Z

    def measured(block: Matrix) -> Matrix:
        Z = block @ B[:, :k]
        return np.vstack([Z.T @ Z, B[:, k:].T @ (block.T @ Z)])

    turned = np.diag(squares)  # (XB)′XB, of which Cholesky reads the lower half
    turned[:, :k] = sum(map(measured, rows))
    turned += 1e-30 * np.eye(len(B))  # less than rounding, but it lets Z be zero
    return triangle(np.linalg.cholesky(turned).T @ V.T * lengths)


def by_householder(rows: Iterator[Matrix], p: int) -> Factor:
    """The sure way to R, from the blocks of a matrix with p columns."""
    triangles = list(map(triangle, rows))
    while len(triangles) > 1:  # in pairs, so that rounding grows only with log n
        triangles = [triangle(np.vstack(triangles[i : i + 2])) for i in range(0, len(triangles), 2)]
    return _reveal(triangles[0] if triangles else np.empty((0, p)))


def triangle(A: Matrix) -> Matrix:
    """The R of A = QR, by Householder reflections."""
    return np.asarray(np.linalg.qr(A, mode="r"))


def _reveal(R: Matrix) -> Factor:
    lengths = np.hypot.reduce(R, axis=0, initial=0.0)
    lengths[lengths == 0] = 1
    if not 1e-150 < lengths.min() <= lengths.max() < 1e150:
        raise LmteachError(
            "A column of X is beyond 1e±150 in size, so its squares cannot be held in floating "
            "point. Change its units."
        )
    _, s, Vt = np.linalg.svd(R / lengths, full_matrices=False)
    kept = s > TOLERANCE * s.max(initial=0)
    V = Vt[kept].T
    return Factor(R, lengths, s[kept], V, V / s[kept] / lengths[:, None])
