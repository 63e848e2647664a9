"""The test of a model against a larger one that contains it."""

import numpy as np

from ..design.table import rows_named
from ..errors import LmteachError
from .factorization import blocks, by_householder
from .fit import Fit
from .inference import Test
from .linear_fit import LinearFit


def compare(small: Fit, large: Fit) -> Test:
    """Test `small` within `large`: by F where a dispersion is estimated, else by likelihood ratio.

    >>> import lmteach as lt
    >>> cement = lt.load("cement")
    >>> lt.compare(lt.lm("y ~ x1 + x2", cement), lt.lm("y ~ .", cement))
    F = 0.8391 on 2 and 8 df, p 0.467
    """
    if not (isinstance(small, Fit) and isinstance(large, Fit)):
        raise LmteachError("compare takes two fits from lt.lm or lt.glm, the smaller first.")
    _require_same_data(small, large)
    if not _is_within(small, large):
        if _is_within(large, small):
            raise LmteachError("The larger model came first. Write compare(small, large).")
        raise LmteachError(
            "The fits are not nested: neither is a special case of the other, so no test compares "
            "them. Compare each with a model that contains both, or compare their AIC."
        )
    if isinstance(small, LinearFit) != isinstance(large, LinearFit):
        raise LmteachError("One fit is from lm and the other from glm. Fit both the same way.")
    test = large._against(small)
    if test.df == 0:
        raise LmteachError("The two fits are the same model, so there is nothing to test.")
    return test


def _require_same_data(small: Fit, large: Fit) -> None:
    a, b = small._model.rows.index, large._model.rows.index
    mend = "Fit both to the same rows, for instance after data.dropna()."
    if len(a) != len(b):
        raise LmteachError(
            f"The fits use different rows: one has {len(a)} and one {len(b)}. {mend}"
        )
    if not a.equals(b) and not np.array_equal(small._model.rows.kept, large._model.rows.kept):
        raise LmteachError(f"The fits use different rows, as at {rows_named(a, a != b)}. {mend}")
    if not np.array_equal(small.y, large.y):  # type: ignore[attr-defined]
        raise LmteachError(
            f"The fits have different responses ({small.design.response!r} and "
            f"{large.design.response!r}), or the same in another order, so cannot be compared."
        )
    if not np.allclose(small.weights, large.weights, rtol=1e-12, atol=0):
        raise LmteachError("The fits have different weights, so they cannot be compared.")


def _is_within(small: Fit, large: Fit) -> bool:
    """Whether every linear predictor that `small` can have is one that `large` can."""
    a, b = small._model, large._model
    gap = a.offset_or_zero - b.offset_or_zero
    both = (np.column_stack([X, a.X[rows], gap[rows]]) for X, rows in blocks(b.X))
    return by_householder(both, a.X.shape[1] + b.X.shape[1] + 1).rank <= large.rank
