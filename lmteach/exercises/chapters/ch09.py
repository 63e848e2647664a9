"""Checks for chapter 9: known covariance."""

from typing import Any

import numpy as np
import sympy

from ...data import load
from ...linear import lm
from .. import Check, Choice, Condition, Expression, Function, Number, as_numbers


def exercise_1() -> Check:
    return Choice(
        "a, e",
        slips=[
            ("a, b, e", "The inverse no longer cancels in V(β̂): G stands in the way."),
            ("a, c, e", "E(RSS) = (n − p)σ² used V(ε) = σ²I, so it cannot be relied on."),
            ("a, d, e", "Not always. Try a negative ρ in the explorer."),
            ("a", "There is more. What does ordinary least squares minimise, whatever G is?"),
            ("e", "There is more. Did the derivation of E(β̂) use V(ε)?"),
        ],
        lesson="The estimate is still right on average. What is said of its precision is not.",
    )


def exercise_2() -> Check:
    G = np.array([[13, 12], [12, 13]])

    def objection(answer: Any) -> str:
        R = as_numbers(answer, shape=(2, 2))
        if not np.allclose(R, R.T, atol=1e-3):
            return "Your matrix is not symmetric."
        if not np.allclose(R @ R, G, atol=0.02):
            return f"The square of your matrix is `{(R @ R).round(2).tolist()}`, which is not G."
        if np.linalg.eigvalsh(R).min() > 0:
            return "That is the positive definite root. Change the sign of an eigenvalue."
        return ""

    return Condition(
        [[2, 3], [3, 2]],
        objection=objection,
        slips=[
            (np.sqrt(G), "You took the root of each entry. We need the matrix product RR to be G."),
            (np.linalg.cholesky(G), "That is Cholesky's L. It has LL′ = G, but is not symmetric."),
        ],
        lesson="G has four symmetric roots, and whitening by any of them gives the same fit.",
    )


def exercise_3() -> Check:
    sigma, n, rho = sympy.symbols("sigma n rho", real=True)
    total = sigma**2 * (n + n * (n - 1) * rho)
    return Expression(
        total / n**2,
        ranges={"n": (2, 50)},
        slips=[
            (sigma**2 / n, "That leaves out the covariances."),
            (total, "That is the variance of the sum. The mean is the sum over n."),
            (total / n, "Dividing the sum by n divides its variance by n²."),
            (sigma**2 * (1 + (n - 1) * rho / 2) / n, "Each pair appears twice in G."),
            (sigma**2 / n + (n - 1) * rho / n, "ρ is a correlation. Each covariance is ρσ²."),
            (sigma**2 * (1 + n * rho) / n, "Each row of G has n − 1 entries off the diagonal."),
        ],
        lesson="However large n is, the variance never falls below ρσ².",
    )


def exercise_4() -> Check:
    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        n, p = rng.integers(4, 7), rng.integers(2, 4)
        A = rng.normal(size=(n, n))
        return rng.normal(size=(n, p)), rng.normal(size=n), A @ A.T + np.eye(len(A))

    def after(W: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        return np.linalg.lstsq(W @ X, W @ y)[0]

    def inverse_factor(G: np.ndarray) -> np.ndarray:
        return np.linalg.inv(np.linalg.cholesky(G))

    return Function(
        lambda X, y, G: lm(X=X, y=y, G=G).coef.to_numpy(),
        inputs=inputs,
        slips=[
            (lambda X, y, G: np.linalg.lstsq(X, y)[0], "That is ordinary least squares. Use G."),
            (
                lambda X, y, G: np.linalg.lstsq(X, inverse_factor(G) @ y)[0],
                "You whitened y but not X. Both sides of the model must be multiplied.",
            ),
            (
                lambda X, y, G: after(np.linalg.cholesky(G).T, X, y),
                "You weighted by G. The weights are its inverse.",
            ),
            (
                lambda X, y, G: after(np.linalg.cholesky(G), X, y),
                "You multiplied by L. Whitening multiplies by its inverse.",
            ),
            (
                lambda X, y, G: after(np.linalg.inv(G), X, y),
                "You multiplied by G⁻¹, which whitens twice over. Use the inverse of a root.",
            ),
            (
                lambda X, y, G: np.linalg.solve(X.T @ G**-1 @ X, X.T @ G**-1 @ y),
                "`G**-1` inverts each entry. The inverse of the matrix is `np.linalg.inv(G)`.",
            ),
            (
                lambda X, y, G: after(np.diag(np.diag(G) ** -0.5), X, y),
                "You used only the diagonal of G, and so left out the correlations.",
            ),
        ],
        lesson="Once the data are whitened, the rest is ordinary least squares.",
    )


def exercise_5() -> Check:
    cars = load("cars")

    def slope(weights: str | None) -> float:
        return lm("dist ~ speed", cars, weights=weights).coef["speed"]

    return Number(
        slope("1 / speed^2"),
        slips=[
            (slope(None), "That is the unweighted slope."),
            (slope("1 / speed"), "A weight is one over the variance, not the standard deviation."),
            (slope("speed^2"), "That trusts the fast cars most. A weight is one over a variance."),
            (slope("speed"), "That trusts the fast cars most. A weight is 1 / speed²."),
        ],
        lesson="The slow cars now count for more, and among them the distance rises less steeply.",
    )


def exercise_6a() -> Check:
    boys = load("oxboys")
    same = np.equal.outer(*[boys["Subject"].to_numpy()] * 2)
    G = 0.97 * same + 0.03 * np.eye(len(boys))

    def errors(G: np.ndarray | None) -> np.ndarray:
        return lm("height ~ age", boys, G=G).se.to_numpy()

    return Number(
        errors(G),
        slips=[
            (errors(G)[::-1], "Give the intercept's first."),
            (errors(None), "Those are the ordinary standard errors. Pass your matrix as `G=`."),
            (errors(0.97 + 0.03 * np.eye(len(boys))), "Different boys should be uncorrelated."),
            (errors(0.97 * same + np.eye(len(boys))), "The diagonal of G should be 1, not 1.97."),
            (lm("height ~ age", boys, G=G).coef.to_numpy(), "Those are the estimates. Use `.se`."),
        ],
        lesson="Ordinary least squares gives 0.53 and 0.82: one far too small, one far too large.",
    )
