"""Small calculations that many explorers need."""

import numpy as np
from numpy.typing import ArrayLike

Limits = tuple[float, float]


def padded(*values: ArrayLike, by: float = 0.08) -> Limits:
    """Axis limits round all the finite values, with the fraction `by` of their range to spare.

    >>> padded([0, 10], 20, by=0.1), padded([5, 5])
    ((-2.0, 22.0), (4.0, 6.0))
    """
    pooled = np.concatenate([np.ravel(v) for v in values]).astype(float)
    finite = pooled[np.isfinite(pooled)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    flat = high - low <= 1e-13 * abs(high)
    spare = (abs(high) / 5 or 1.0) if flat else by * (high - low)
    return low - spare, high + spare


def ellipse(centre: ArrayLike, covariance: ArrayLike, radius: float = 1.0) -> np.ndarray:
    """The x and y of the curve (v − centre)′ covariance⁻¹ (v − centre) = radius².

    A singular covariance gives a line segment.

    >>> x, y = ellipse([1, 0], [[4, 0], [0, 1]])
    >>> print(x.max().round(6), y.max().round(6))
    3.0 1.0
    """
    variances, axes = np.linalg.eigh(np.asarray(covariance, dtype=float))
    angle = np.linspace(0, 2 * np.pi, 97)
    root = axes * np.sqrt(variances.clip(min=0))
    return np.reshape(centre, (2, 1)) + radius * root @ np.array([np.cos(angle), np.sin(angle)])


def bell(mean: float, sd: float) -> tuple[np.ndarray, np.ndarray]:
    """The x and y of a normal density, out to four standard deviations.

    >>> x, y = bell(1, 2)
    >>> print(x.max(), y.max().round(4))
    9.0 0.1995
    """
    z = np.linspace(-4, 4, 81)
    return mean + sd * z, np.exp(-(z**2) / 2) / (sd * np.sqrt(2 * np.pi))


def places(values: ArrayLike) -> str:
    """A format with decimals enough to show a hundredth of the values' range.

    A readout in such a format keeps its width as it changes, and shows no rounding error.

    >>> places([2, 7.5]), places([0, 1200]), places([0, 3e-9])
    ('.2f', ',.0f', '.3g')
    """
    low, high = padded(values, by=0)
    decimals = int(np.ceil(2 - np.log10(high - low)))
    if not -9 <= decimals <= 8:
        return ".3g"
    return f".{decimals}f" if decimals > 0 else ",.0f"


def with_item(values: ArrayLike, i: int, value: float) -> np.ndarray:
    """A copy of `values` with item i changed; a state is replaced, never altered.

    >>> with_item([1, 2, 3], 0, 0.5)
    array([0.5, 2. , 3. ])
    """
    changed = np.array(values, dtype=float)
    changed[i] = value
    return changed
