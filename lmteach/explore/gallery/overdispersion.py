"""Overdispersion: the variance that a model assumes for counts sets the width of its intervals."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ...data import load
from ...errors import LmteachError
from ...generalized import glm
from ...linear.inference import critical_value
from ...plots.marks import groups
from ...plots.palette import DATA, FIT, MUTED
from .. import (
    Button,
    Choice,
    Explorer,
    Handles,
    Line,
    Mark,
    Panel,
    Points,
    Readout,
    Rule,
    Scene,
    Segments,
    Slider,
    Text,
    padded,
)
from ..inputs import sample

MOST_COLUMNS = 13
LEAST_K = 0.02


@dataclass(frozen=True)
class State:
    quasi: bool = False
    k: float = np.inf
    phi: float = 1.0

    def variance(self, mu: Any) -> Any:
        return self.phi * mu if self.quasi else mu + mu**2 / self.k


def overdispersion(formula: str | None = None, data: Any = None) -> Explorer:
    """Bend the variance of counts away from the Poisson's, and watch the intervals respond.

    The formula may have several terms, and an offset.

    >>> explorer = overdispersion().press("Estimate it from the data")
    >>> round(explorer.state.k, 2), explorer.readouts["Intervals that exclude 1"]
    (1.27, 1)
    """
    X, y, offset, names, note = counts(formula, data)
    fit = partial(glm, X=X, y=y, offset=offset, family="negative_binomial")
    poisson, best = fit(k=np.inf), fit()
    mu, squares = poisson.fitted.to_numpy(), poisson.pearson_residuals.to_numpy() ** 2
    if not poisson.df_residual or mu.max() == 0:
        raise LmteachError(
            "There is no variance to look at: that needs a count above 0, and more rows than "
            "coefficients."
        )
    # As in `mean_against_variance`: rows with like means share a bin.
    bins = groups(mu, int(np.clip(np.sqrt(len(y)), 3, 10)))
    means = np.bincount(bins, mu) / np.bincount(bins)
    seen = means * np.bincount(bins, squares) / np.bincount(bins) * len(y) / poisson.df_residual
    estimate = {"k": max(best.k, LEAST_K), "phi": max(squares.sum() / poisson.df_residual, 0.2)}

    right, top = 1.12 * means.max(), 1.35 * max(seen.max(), 3 * means.max())
    grip = 0.8 * means.max()  # the mean at which the curve is held
    most_phi = max(top / grip, estimate["phi"])

    def move(state: State, i: int, x: float, y: float) -> State:
        if state.quasi:
            return replace(state, phi=float(np.clip(y / grip, 0.2, most_phi)))
        return replace(state, k=max(grip**2 / (y - grip), LEAST_K) if y > grip else np.inf)

    def controls(state: State) -> list[Any]:
        stops = [np.inf, *np.geomspace(max(20 * grip, 20), LEAST_K, 81)]
        field = "phi" if state.quasi else "k"
        return [
            Choice("quasi", "Variance", {False: "μ + μ²/k", True: "φμ"}),
            Slider("phi", "φ", np.geomspace(0.2, most_phi, 81), show=",.2f")
            if state.quasi
            else Slider("k", "k", stops, show=",.2f"),
            Button("Estimate it from the data", lambda s: replace(s, **{field: estimate[field]})),
        ]

    shown = list(names)
    limits = [each.conf_int().to_numpy()[shown] for each in (poisson, best)]
    across = padded(0, *limits, by=0.2)
    ratios = np.linspace(*across, 6)[1:-1]
    ticks = {0.0: "1"} | round_ratios(ratios[abs(ratios) > np.ptp(across) / 8])
    return Explorer(
        title="How much the counts vary",
        instruction="Drag the orange curve up to the points, and watch the intervals.",
        description=(
            "The variance of counts against their mean, with an adjustable curve that starts at "
            "the Poisson's. Beside it, intervals for ratios of means widen as the curve rises."
        ),
        note=note,
        state=State(),
        draw=partial(draw, fit=fit, poisson=poisson, shown=shown, narrow=limits[0],
                     seen=(means, seen), grip=grip, move=move),
        panels=[
            Panel("variance", (0, right), (0, top), title="Variance among rows with like means",
                  xlabel="mean", ylabel="variance"),
            Panel("ratios", across, (len(shown) - 0.4, -0.6), title="95% intervals",
                  xlabel="ratio of means, exp(β)", xticks=ticks,
                  yticks=dict(enumerate(names.values())), grid=False),
        ],
        controls=controls,
    )  # fmt: skip


def counts(formula: str | None, data: Any) -> tuple[Any, Any, Any, dict[int, str], str]:
    """X, y, the offset, the position and name of each coefficient to show, and a note."""
    if formula is None and data is None:
        formula, data = "Days ~ Eth + Sex + Age + Lrn", load("quine")
    fit = glm(formula, data, family="poisson")
    X, y, offset = fit.X.to_numpy(), fit.y.to_numpy(), fit.offset.to_numpy()
    if X.shape[1] > MOST_COLUMNS:
        raise LmteachError(
            f"There is room for {MOST_COLUMNS} coefficients, but {formula!r} has {X.shape[1]}. "
            "Leave out some terms."
        )
    names = dict(list(enumerate(fit.X.columns))[fit.design.intercept and X.shape[1] > 1 :])
    rarest = np.argmax((X != 0) / np.count_nonzero(X, axis=0).clip(min=1), axis=1)
    kept, note = sample(len(y), groups=rarest)
    return X[kept], y[kept], offset[kept], names, note


def round_ratios(logs: np.ndarray) -> dict[float, str]:
    """Ticks for a log scale, near the given logarithms."""
    texts = [
        f"{np.exp(v):.{int(np.clip(1.7 - np.log10(abs(v)), 1, 12))}g}" for v in logs.clip(-99, 99)
    ]
    return {float(np.log(float(text))): text for text in texts}


def draw(
    state: State,
    fit: Callable[..., Any],
    poisson: Any,
    shown: list[int],
    narrow: np.ndarray,
    seen: tuple[np.ndarray, np.ndarray],
    grip: float,
    move: Callable[..., State],
) -> Scene:
    """`narrow` holds the Poisson fit's intervals, and `seen` the bins' means and variances."""
    now, phi = (poisson, state.phi) if state.quasi else (fit(k=state.k), 1)
    beta, rows = now.coef.to_numpy()[shown], np.arange(len(shown))
    critical = critical_value(0.95, now.df_residual if state.quasi else np.inf)
    reach = critical * np.sqrt(phi) * now.se.to_numpy()[shown]
    low, high = narrow.T
    spread = np.sum(now.pearson_residuals.to_numpy() ** 2) / phi / now.df_residual
    mu = np.linspace(0, 1.5 * grip, 60)
    name = "quasi-Poisson" if state.quasi else "negative binomial"
    variance: list[Mark] = [
        Line(mu, mu, colour=MUTED, dashed=True, width=2, label="Poisson"),
        Line(mu, state.variance(mu), label=name),
        Points(*seen, size=5, label="seen in the data"),
        Handles("curve", grip, state.variance(grip), move=move, axis="y", colour=FIT, hollow=True),
    ]
    ratios = [
        Rule(x=0),
        Segments(low, rows + 0.22, high, rows + 0.22, colour=MUTED, width=3),
        Segments(beta - reach, rows, beta + reach, rows, colour=FIT, width=4),
        Points(beta, rows, colour=FIT, size=5),
        Text(0, rows[np.isnan(beta)], "not determined by the data"),
    ]
    return Scene(
        marks={"variance": variance, "ratios": ratios},
        readouts={
            "Variance seen ÷ assumed": Readout(spread, ",.2f", DATA),
            "Intervals that exclude 1": Readout(int(np.sum(abs(beta) > reach)), colour=FIT),
            "Log-likelihood": Readout(None if state.quasi else now.loglik, ",.1f"),
        },
        comment=commentary(spread, state.quasi),
    )


def commentary(spread: float, quasi: bool) -> str:
    verdict = "The assumed variance is about right."
    if spread > 1.3:
        verdict = "The counts vary more than assumed, so the intervals are too narrow."
    if spread < 1 / 1.3:
        verdict = "The counts vary less than assumed, so the intervals are too wide."
    return verdict + " φμ names no distribution, so there is no likelihood." * quasi
