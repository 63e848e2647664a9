"""What a user must be told about a design, in sentences."""

from collections.abc import Iterator

import numpy as np

from ..design import Model
from ..text import listed
from .factorization import Factor
from .solutions import dependencies

BADLY_CONDITIONED = 1e7
_MEND = "For powers use poly(x, degree), and for large values such as dates use center(x)."


def design_notes(model: Model, factor: Factor) -> Iterator[str]:
    """Exact and near dependencies among the columns of X."""
    (n, p), labels = model.X.shape, np.array(model.design.labels)
    if not factor.full_rank:
        lost = labels[~factor.estimable]
        which = "any coefficient" if len(lost) == p else listed(lost)
        if p - factor.rank > 3 and factor.rank == n:
            cause = f"there are only {n} rows"
        else:
            cause = "; ".join(dependencies(factor, model.design.labels, 3))
            cause += f" (and {p - factor.rank - 3} more)" * (p - factor.rank > 3)
        yield (
            f"X has {p} columns but rank {factor.rank}, because {cause}. So the data do not "
            f"determine {which}, and NaN is shown. The fitted values and every estimable "
            f"function are still unique."
        )
    if factor.condition > BADLY_CONDITIONED:
        weak = factor.V[:, factor.singular_values * BADLY_CONDITIONED < factor.singular_values[0]]
        involved = labels[np.linalg.norm(weak, axis=1) > 1e-3]
        doubt = "" if factor.full_rank else " The dependency found may then be only rounding."
        yield (
            f"The columns {listed(involved)} are nearly dependent (condition number about "
            f"1e{np.log10(factor.condition):.0f}), so the last digits of the data move their "
            f"coefficients a long way.{doubt} {_MEND}"
        )
