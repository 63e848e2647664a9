"""Each kind of work, as lmteach and its peers would do it on the same data of n rows and p columns.

Every contender gives coefficients, with standard errors where it can.
"""

import os
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pyfixest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from glum import GeneralizedLinearRegressor
from sklearn import clone, linear_model
from statsmodels.othermod.betareg import BetaModel

import lmteach as lt


def arrays(rng, n, p):
    X = rng.normal(size=(n, p))
    X[:, 0] = 1
    return X, X @ rng.normal(size=p) * 0.7 / np.sqrt(p)


def with_years(rng, n, p):
    X, eta = arrays(rng, n, p)
    X[:, 1] = rng.integers(1990, 2025, n)
    return X, eta


def with_dependence(rng, n, p):
    X, eta = arrays(rng, n, p)
    X[:, 1:5] = rng.integers(4, size=(n, 1)) == np.arange(4)  # every level, beside the intercept
    return X, eta


def table(rng, n, p):
    X, eta = arrays(rng, n, p)
    data = pd.DataFrame(X[:, 1:]).add_prefix("x")
    return "y ~ " + " + ".join(data), data.assign(y=eta + rng.normal(size=n))


def with_gaps(rng, n, p):
    formula, data = table(rng, n, p)
    return formula, data.mask(rng.random(data.shape) < 0.005)


def with_squared_years(rng, n, p):
    formula, data = table(rng, n, p)
    years = rng.integers(1990, 2025, n).astype(float)
    return formula, data.assign(x0=years, x1=years**2)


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


def by_arrays(rng, n, p, draw=arrays):
    X, eta = draw(rng, n, p)
    y = eta + rng.normal(size=n)
    return {
        "lmteach": lambda: lt.lm(X=X, y=y).se,
        "statsmodels": lambda: sm.OLS(y, X).fit().bse,
        "scikit-learn": lambda: linear_model.LinearRegression(fit_intercept=False).fit(X, y),
    }


def generalized(family, draw=arrays):
    def contenders(rng, n, p):
        X, eta = draw(rng, n, p)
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


def with_weights(rng, n, p):
    X, eta = arrays(rng, n, p)
    w = rng.uniform(0.5, 2, n)
    y = eta + rng.normal(size=n) / np.sqrt(w)
    return {
        "lmteach": lambda: lt.lm(X=X, y=y, weights=w).se,
        "statsmodels": lambda: sm.WLS(y, X, w).fit().bse,
        "scikit-learn": lambda: linear_model.LinearRegression(fit_intercept=False).fit(X, y, w),
    }


def with_covariance(rng, n, p):
    X, eta = arrays(rng, n, p)
    y, G = eta + rng.normal(size=n), 0.9 ** np.abs(np.arange(n) - np.arange(n)[:, None])
    return {
        "lmteach": lambda: lt.lm(X=X, y=y, G=G).se,
        "statsmodels": lambda: sm.GLS(y, X, G).fit().bse,
    }


def claims(rng, n, p):
    """Counts as an insurer has them: skewed variables, and a factor with some rare levels."""
    shares = 1 / np.arange(1, p - 1)
    region = rng.choice(len(shares), n, p=shares / shares.sum())
    age, value = rng.uniform(18, 80, n), rng.lognormal(0, 0.5, n)
    mean = np.exp(rng.normal(-0.5, 0.4, len(shares))[region] - age / 100 + value / 5)
    columns = {"region": np.char.add("r", region.astype(str)), "age": age, "value": value}
    return "y ~ region + age + value", pd.DataFrame(columns).assign(y=rng.poisson(mean))


def counts_by_formula(rng, n, p):
    formula, data = claims(rng, n, p)
    glum = GeneralizedLinearRegressor(family="poisson", alpha=0, formula=formula, drop_first=True)
    return {
        "lmteach": lambda: lt.glm(formula, data, family="poisson").se,
        "statsmodels": lambda: smf.poisson(formula, data).fit(disp=0).bse,
        "pyfixest": lambda: pyfixest.fepois(formula, data, vcov="iid").se(),
        "glum": lambda: clone(glum).fit(data),
    }


def predicted_counts(rng, n, p):
    formula, data = claims(rng, n, p)
    fit = lt.glm(formula, data, family="poisson")
    peer = smf.glm(formula, data, family=sm.families.Poisson()).fit()
    glum = GeneralizedLinearRegressor(family="poisson", alpha=0, formula=formula, drop_first=True)
    glum.fit(data)
    return {
        "lmteach": lambda: fit.predict(data),
        "statsmodels": lambda: peer.predict(data),
        "glum": lambda: glum.predict(data),
    }


def printed(family):
    def contenders(rng, n, p):
        formula, data = claims(rng, n, p)
        if family is None:
            ours, theirs = lt.lm, smf.ols
        else:
            ours = partial(lt.glm, family=family)
            theirs = partial(smf.glm, family=sm.families.Poisson())
        return {
            "lmteach": lambda: str(ours(formula, data)),
            "statsmodels": lambda: str(theirs(formula, data).fit().summary()),
        }

    return contenders


def nested(rng, n, p):
    formula, data = with_factors(rng, n, p)
    formulas = formula.replace("*", "+"), formula
    return {
        "lmteach": lambda: lt.compare(*(lt.lm(f, data) for f in formulas)),
        "statsmodels": lambda: sm.stats.anova_lm(*(smf.ols(f, data).fit() for f in formulas)),
    }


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


def first_fit(rng, n, p, formula="y ~ x"):
    def script(start, call):
        data = {name: [i % k for i in range(n)] for name, k in zip("xzy", [n, 5, 7], strict=True)}
        code = f"{start}; f, d = {formula!r}, {data}; print({call})"
        code += "; import os, sys; sys.stdout.flush(); os._exit(0)"  # shutting down is not timed
        cached = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # as Python runs by default
        command = [sys.executable, "-c", code]
        return lambda: subprocess.run(command, env=cached, check=True, capture_output=True)

    return {
        "lmteach": script("import lmteach as lt", "lt.lm(f, d)"),
        "statsmodels": script(
            "import statsmodels.formula.api as smf", "smf.ols(f, d).fit().summary()"
        ),
    }
