"""Sizes past which a request is refused at once, before it exhausts memory."""

from ..errors import LmteachError
from .table import Vector

MOST_CELLS = 500_000_000  # of X, which then takes 4 GB
MOST_RANK = 5_000  # X may have more rows than this, or more columns, but not both
MOST_SIDE = 10_000  # of a dense square matrix, which then takes 800 MB


def check_design(n: int, p: int, cause: str = "") -> None:
    """Refuse an n × p design matrix that is too large to factorize."""
    if n * p > MOST_CELLS or min(n, p) > MOST_RANK:
        raise LmteachError(
            f"X would have {n:,} rows and {p:,} columns. The limit is {MOST_CELLS:,} cells, "
            f"with at most {MOST_RANK:,} on the shorter side. {cause}".strip()
        )


def check_size(y: Vector, name: str) -> None:
    """Refuse a response whose squares would overflow, or round to zero."""
    if (size := max(y.max(), -y.min())) and not 1e-150 < size < 1e150:
        raise LmteachError(
            f"{name!r} is beyond 1e±150 in size, so its squares cannot be held in floating "
            f"point. Change its units."
        )


def check_square(side: int, what: str, instead: str) -> None:
    """Refuse a dense square matrix that is too large to hold."""
    if side > MOST_SIDE:
        raise LmteachError(
            f"{what} would be {side:,} × {side:,}, or {8e-9 * side**2:,.1f} GB; "
            f"the limit is {MOST_SIDE:,} on a side. {instead}"
        )
