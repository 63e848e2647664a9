"""Groups of unequal size. They cannot change places, but each can be shuffled within itself."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..design import Matrix, Vector
from .orders import random_orders

WITHIN = "Within"


@dataclass(frozen=True, eq=False)
class Blocks:
    """Runs of consecutive units, with as much of a `Structure` as a randomization test needs.

    >>> blocks = Blocks(np.array([2, 3]))
    >>> blocks.strata, blocks.project("Within", np.array([1, 3, 4, 5, 9])).tolist()
    ({'Within': 3}, [-1.0, 1.0, -2.0, -1.0, 3.0])
    """

    sizes: Vector

    @property
    def n(self) -> int:
        return int(self.sizes.sum())

    @property
    def starts(self) -> Vector:
        return self.sizes.cumsum() - self.sizes

    @property
    def strata(self) -> dict[str, int]:
        """Differences between the blocks are not randomized, so they make no stratum."""
        return {WITHIN: self.n - len(self.sizes)}

    def project(self, stratum: str, values: Matrix) -> Matrix:
        """Deviations from the block means."""
        means = (np.add.reduceat(values, self.starts).T / self.sizes).T
        return values - means.repeat(self.sizes, axis=0)

    def shuffle(self, values: Vector, times: int = 1, *, seed: Any) -> Matrix:
        """A row of the units' values for each of so many shuffles within every block."""
        rng, source = np.random.default_rng(seed), np.empty((times, self.n), int)
        for size in np.unique(self.sizes).tolist():
            starts = self.starts[self.sizes == size, None]
            orders = random_orders(rng, times * len(starts), size).reshape(times, -1, size)
            source[:, starts + np.arange(size)] = starts + orders
        return values.take(source)
