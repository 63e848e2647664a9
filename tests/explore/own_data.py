"""A table of any length, and a formula on it for each explorer that takes data."""

import numpy as np
import pandas as pd

LINES = "design_matrix", "influence", "least_squares", "leverage", "residuals", "sampling"
FORMULAS = {
    **dict.fromkeys(LINES, "y ~ x"),
    **dict.fromkeys(["codings", "distributions", "randomization"], "y ~ group"),
    **dict.fromkeys(["irls", "links"], "count ~ x"),
    "overdispersion": "count ~ x + group",
    "separation": "yes ~ x",
    "simplex": "kind ~ x",
}


def table(n):
    rng = np.random.default_rng(0)
    x, group = np.append(rng.uniform(0, 6, n - 1), 9), rng.integers(4, size=n)
    latent = x + rng.logistic(size=n)
    return pd.DataFrame(
        {
            "x": x,
            "group": np.array(list("abcd"))[group],
            "y": 2 + x / 2 + rng.normal(0, 0.6, n),
            "count": rng.negative_binomial(2, 2 / (2 + np.exp(0.3 * x + 0.2 * group))),
            "yes": (latent > 3).astype(int),
            "kind": np.array(["low", "middle", "high"])[np.digitize(latent, [2, 4])],
        }
    )
