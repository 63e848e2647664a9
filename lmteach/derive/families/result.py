"""What `exponential_family` finds."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from ...errors import LmteachError
from ..derivation import Derivation
from .density import Density
from .parts import Parts

if TYPE_CHECKING:
    from ...generalized.families import Family


@dataclass(frozen=True, repr=False)
class ExponentialFamily:
    """The verdict on a density, its parts, and the checked steps that lead to them.

    `kind` is "canonical", "statistic" (a family only in some T(y)), "none" or "undecided".
    exp((statistic·theta − b)/a + c) is the density, in its own symbols; `mean` and `variance`
    are those of the statistic. `cumulant` is b in `theta_symbol`, and `variance_function`,
    `link` and `unit_deviance` are in `mu_symbol`. What has no closed form is None.
    """

    kind: Literal["canonical", "statistic", "none", "undecided"]
    name: str
    steps: Derivation
    statistic: Any = None
    theta: Any = None
    b: Any = None
    a: Any = None
    c: Any = None
    mean: Any = None
    variance: Any = None
    cumulant: Any = None
    variance_function: Any = None
    link: Any = None
    unit_deviance: Any = None
    theta_symbol: Any = None
    mu_symbol: Any = None
    form_steps: int | None = None
    source: tuple[Density, Parts] | None = field(default=None, compare=False)

    @property
    def form(self) -> Derivation:
        """The first steps: the rearrangement, and θ, b, a and c by name."""
        return self.steps[: self.form_steps]

    @property
    def moments(self) -> Derivation:
        """The later steps: the mean and variance from b, the link and the deviance."""
        title = f"{self.steps.title}: what follows from b"
        later = self.steps[self.form_steps or len(self.steps) :]
        return replace(later, title=title, hypotheses=(), conclusion="")

    def canonical(self) -> tuple[Density, Parts]:
        """The density and its parts, if it is a family in one number y; otherwise a refusal."""
        if self.source is None:
            raise LmteachError(
                "A generalized linear model needs a family that is canonical in one number y. "
                + self.steps.conclusion
            )
        return self.source

    def family(self, **values: float) -> "Family":
        """The family for `lt.glm`. The dispersion is estimated; other symbols need `values`."""
        from .numeric import numeric_family

        return numeric_family(self.name, *self.canonical(), values)

    def reveal(self) -> Any:
        """A widget that shows one more step at each press of its button."""
        return self.steps.reveal()

    def latex(self) -> str:
        """The steps as an `align*` environment."""
        return self.steps.latex()

    def __repr__(self) -> str:
        return repr(self.steps)

    def _repr_html_(self) -> str:
        return self.steps._repr_html_()
