"""Matrix products without the rounding error that cancellation would expose.

Cut each matrix into slices of about 20 bits. A product of two slices then has so few bits that
BLAS forms it exactly, and the few products are added with their rounding errors kept.
"""

import numpy as np

from ..design import Matrix


def _slices(A: Matrix, bits: int) -> tuple[Matrix, Matrix, Matrix]:
    """A = high + middle + low, exactly: adding a large number and taking it off rounds A."""
    large = 2.0 ** (np.frexp(max(A.max(initial=0), -A.min(initial=0)))[1] + 53 - bits)
    high = A + large
    high -= large
    low = A - high
    large /= 2.0**bits
    middle = low + large
    middle -= large
    low -= middle
    return high, middle, low


def parts(A: Matrix, B: Matrix) -> list[Matrix]:
    """Four matrices that add up to AB: three exact, and a last too small for rounding to matter."""
    bits = (52 - A.shape[1].bit_length()) // 2
    (A1, A2, A3), (B1, B2, B3) = _slices(A, bits), _slices(B, bits)
    return [A1 @ B1, A1 @ B2, A2 @ B1, A1 @ B3 + A2 @ (B2 + B3) + A3 @ B]


def product(A: Matrix, B: Matrix, *plus: Matrix) -> Matrix:
    """AB plus any further terms, as if worked to about 28 digits and then rounded.

    >>> product(np.array([[1e8 + 1, -1e8]]), np.array([1e8 - 1, 1e8]))
    array([-1.])
    """
    total, *terms, lost = parts(A, B)
    for term in (*terms, *plus):
        new = total + term
        part = new - total
        lost += (total - (new - part)) + (term - part)
        total = new
    return total + lost
