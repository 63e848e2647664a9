"""Fits beside their Python peers, timed in one run: python benchmarks/fits.py [WORD ...]

Every contender gives coefficients, with standard errors where it can. Words choose rows, and
--seed draws other data and other shapes. The ratio is the quickest peer's time over lmteach's.
"""

import argparse
import subprocess
import sys
import time
import tracemalloc
import warnings

import numpy as np
import pandas as pd
import pyfixest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from glum import GeneralizedLinearRegressor
from sklearn import clone, linear_model
from statsmodels.othermod.betareg import BetaModel

import lmteach as lt


def best_time(work, budget=1.5):
    """The least of at least two runs, and of as many more as fit the budget, in ms."""
    times = []
    while len(times) < 2 or (sum(times) < budget and len(times) < 50):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
        if times[0] > 4 * budget:
            break
    return 1000 * min(times)


def arrays(rng, n, p):
    X = rng.normal(size=(n, p))
    X[:, 0] = 1
    return X, X @ rng.normal(size=p) * 0.7 / np.sqrt(p)


def table(rng, n, p):
    X, eta = arrays(rng, n, p)
    data = pd.DataFrame(X[:, 1:]).add_prefix("x")
    return "y ~ " + " + ".join(data), data.assign(y=eta + rng.normal(size=n))


def with_factors(rng, n, p):
    _, data = table(rng, n, 2)
    levels = [f"level {i}" for i in range(p // 4)]
    return "y ~ a * b + x0", data.assign(a=rng.choice(levels, n), b=rng.choice(list("uvwz"), n))


def by_formula(make):
    def contenders(rng, n, p):
        formula, data = make(rng, n, p)
        return {
            "lmteach": lambda: lt.lm(formula, data).se,
            "statsmodels": lambda: smf.ols(formula, data).fit().bse,
            "pyfixest": lambda: pyfixest.feols(formula, data, vcov="iid").se(),
        }

    return contenders


def by_arrays(rng, n, p):
    X, eta = arrays(rng, n, p)
    y = eta + rng.normal(size=n)
    return {
        "lmteach": lambda: lt.lm(X=X, y=y).se,
        "statsmodels": lambda: sm.OLS(y, X).fit().bse,
        "scikit-learn": lambda: linear_model.LinearRegression(fit_intercept=False).fit(X, y),
    }


def generalized(family):
    def contenders(rng, n, p):
        X, eta = arrays(rng, n, p)
        m, newton = np.exp(eta), {"fit_intercept": False, "solver": "newton-cholesky", "tol": 1e-8}
        y, peer, learner = {
            "poisson": (
                rng.poisson(m),
                sm.families.Poisson(),
                linear_model.PoissonRegressor(alpha=0, **newton),
            ),
            "binomial": (
                rng.binomial(1, m / (1 + m)),
                sm.families.Binomial(),
                linear_model.LogisticRegression(C=np.inf, **newton),
            ),
            "gamma": (
                rng.gamma(3, m / 3),
                sm.families.Gamma(sm.families.links.Log()),
                linear_model.GammaRegressor(alpha=0, **newton),
            ),
        }[family]
        glum = GeneralizedLinearRegressor(family=family, alpha=0, fit_intercept=False)
        link = "log" if family == "gamma" else None
        return {
            "lmteach": lambda: lt.glm(X=X, y=y, family=family, link=link).se,
            "statsmodels": lambda: sm.GLM(y, X, peer).fit(method="newton").bse,
            "scikit-learn": lambda: clone(learner).fit(X, y),
            "glum": lambda: clone(glum).fit(X, y),
        }

    return contenders


def departing(family):
    def contenders(rng, n, p):
        X, eta = arrays(rng, n, p)
        m = np.exp(eta)
        y, model = {
            "negative_binomial": (rng.poisson(m * rng.gamma(2, 0.5, n)), sm.NegativeBinomial),
            "beta": (rng.beta(40 * m / (1 + m), 40 / (1 + m)).clip(1e-9, 1 - 1e-9), BetaModel),
            "multinomial": (
                (np.outer(eta, [0, 1, -1]) + rng.gumbel(size=(n, 3))).argmax(1),
                sm.MNLogit,
            ),
        }[family]
        return {
            "lmteach": lambda: lt.glm(X=X, y=y, family=family).se,
            "statsmodels": lambda: model(y, X).fit(disp=0).bse,
        }

    return contenders


def anova(rng, n, p):
    formula, data = with_factors(rng, n, p)
    return {
        "lmteach": lambda: lt.lm(formula, data).anova(type=2),
        "statsmodels": lambda: sm.stats.anova_lm(smf.ols(formula, data).fit(), typ=2),
    }


def prediction(rng, n, p):
    formula, data = with_factors(rng, n, p)
    fit, peer = lt.lm(formula, data), smf.ols(formula, data).fit()
    return {
        "lmteach": lambda: fit.intervals(data),
        "statsmodels": lambda: peer.get_prediction(data).conf_int(),
    }


def influence(rng, n, p):
    X, eta = arrays(rng, n, p)
    y = eta + rng.normal(size=n)

    def ours():
        fit = lt.lm(X=X, y=y)
        return (
            fit.leverage,
            fit.standardized_residuals,
            fit.studentized_residuals,
            fit.cooks_distance,
        )

    def theirs():
        found = sm.OLS(y, X).fit().get_influence()
        return found.hat_matrix_diag, found.resid_studentized_external, found.cooks_distance

    return {"lmteach": ours, "statsmodels": theirs}


def simulation(rng, n, p):
    X, eta = arrays(rng, n, p)
    fit = lt.lm(X=X, y=eta + rng.normal(size=n))
    return {
        "lmteach": lambda: fit.simulate(10_000, seed=1).se,
        "statsmodels": lambda: [
            sm.OLS(eta + rng.normal(size=n), X).fit().bse for _ in range(10_000)
        ],
    }


def first_fit(rng, n, p):
    def script(start, call):
        code = (
            f"{start}; d = dict(x=list(range({n})), y=[i % 7 for i in range({n})]); print({call})"
        )
        return lambda: subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)

    return {
        "lmteach": script("import lmteach as lt", "lt.lm('y ~ x', d)"),
        "statsmodels": script(
            "import statsmodels.formula.api as smf", "smf.ols('y ~ x', d).fit().summary()"
        ),
    }


WORK = [
    *[
        ("lm, formula", by_formula(table), *shape)
        for shape in [(50, 3), (10_000, 10), (1_000_000, 20)]
    ],
    *[
        ("lm, arrays", by_arrays, *shape)
        for shape in [(100_000, 20), (1_000_000, 20), (20_000, 300)]
    ],
    ("lm, factors", by_formula(with_factors), 100_000, 40),
    *[
        (f"{family}, arrays", generalized(family), *shape)
        for family in ("poisson", "binomial", "gamma")
        for shape in [(10_000, 10), (1_000_000, 20)]
    ],
    *[
        (family, departing(family), 100_000, 10)
        for family in ("negative_binomial", "beta", "multinomial")
    ],
    ("ANOVA, type 2", anova, 10_000, 20),
    ("prediction with intervals", prediction, 100_000, 20),
    ("all influence measures", influence, 2_000, 5),
    ("10,000 refits", simulation, 50, 3),
    ("import and first fit", first_fit, 50, 2),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    rng = np.random.default_rng(options.seed)
    print(
        "| work | shape | lmteach, ms | quickest peer, ms | ratio | memory / X |\n"
        + "|---" * 6
        + "|"
    )
    for name, make, n, p in WORK:
        if options.words and not any(word in name for word in options.words):
            continue
        if options.seed:
            n, p = round(n * rng.uniform(0.4, 1)), round(p * rng.uniform(0.8, 1.5))
        contenders = make(rng, n, p)
        times = {who: best_time(work) for who, work in contenders.items()}
        ours, peer = times.pop("lmteach"), min(times, key=times.get)
        tracemalloc.start()
        contenders["lmteach"]()
        memory = (
            f"{tracemalloc.get_traced_memory()[1] / (8 * n * p):.1f}"
            if n > 50_000 or p > 100
            else ""
        )
        tracemalloc.stop()
        cells = (
            name,
            f"{n:,} × {p}",
            f"{ours:.3g}",
            f"{times[peer]:,.1f} {peer}",
            f"{times[peer] / ours:.1f}",
            memory,
        )
        print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
