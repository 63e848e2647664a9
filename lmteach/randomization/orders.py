"""Random permutations, thousands at a time."""

from functools import cache
from itertools import permutations

import numpy as np

from ..design import Matrix

TABLED = 7  # up to this size, every permutation is kept in a table


def random_orders(rng: np.random.Generator, times: int, size: int) -> Matrix:
    """So many independent rows, each holding 0 to size − 1 in random order.

    Both methods take half the time of a shuffle by swaps, or less.
    """
    if size <= TABLED:
        table = _every_order(size)
        return table.take(rng.integers(len(table), size=times), axis=0)
    # Sort random numbers that carry their first positions in their lowest bits.
    low = (1 << size.bit_length()) - 1
    keys = rng.integers(1 << 64, size=(times, size), dtype=np.uint64).view(np.int64)
    keys &= ~low
    keys |= np.arange(size)
    keys.sort()
    keys &= low
    return keys


@cache
def _every_order(size: int) -> Matrix:
    return np.array(list(permutations(range(size))))
