"""Verdicts and parts, against SciPy's distributions and the textbook forms."""

from dataclasses import replace

import numpy as np
import pytest
import sympy as sp
from scipy import stats

from lmteach import LmteachError
from lmteach.derive import StepError, exponential_family, multinomial

COUNTS, FROM_ONE = "0, 1, ...", "1, 2, ..."
POSITIVE, REALS, UNIT = "(0, oo)", "(-oo, oo)", "(0, 1)"
y, mu, theta = sp.symbols("y mu theta")


def derived(density, support, **example):
    return exponential_family(density, parameter="m", support=support, example=example)


CANONICAL = [
    ("exp(-(y-m)^2/(2k))/sqrt(2 pi k)", REALS, -1000, 0.0001, stats.norm(-1000, 0.01)),
    ("exp(m y - exp(m))/y!", COUNTS, -0.5, 0, stats.poisson(np.exp(-0.5))),
    ("m^y exp(-m)/y!", COUNTS, 20_000, 0, stats.poisson(20_000)),
    ("m y + (1 - m)(1 - y)", "0, 1", 0.3, 0, stats.bernoulli(0.3)),
    ("y^(k-1) exp(-y/m)/(Gamma(k) m^k)", POSITIVE, 2, 0.3, stats.gamma(0.3, scale=2)),
    ("-m exp(m y)", POSITIVE, -2, 0, stats.expon(scale=0.5)),
    ("m (1-m)^(y-1)", FROM_ONE, 0.3, 0, stats.geom(0.3)),
    ("C(y+k-1, y) m^k (1-m)^y", COUNTS, 0.3, 2.5, stats.nbinom(2.5, 0.3)),
    ("-m^y/(y log(1-m))", FROM_ONE, 0.6, 0, stats.logser(0.6)),
    ("m exp(-m y)/(1 - exp(-m))", UNIT, 2, 0, stats.truncexpon(2, scale=0.5)),
]


@pytest.mark.parametrize(("density", "support", "m", "k", "law"), CANONICAL)
def test_a_canonical_family_has_the_moments_and_density_of_scipy(density, support, m, k, law):
    ef, at = derived(density, support, m=m, k=k), {"m": m, "k": k}
    assert ef.kind == "canonical"
    assert float(ef.mean.subs(at)) == pytest.approx(law.mean())
    assert float(ef.variance.subs(at)) == pytest.approx(law.var())
    point = law.ppf(0.8)
    log_f = ((y * ef.theta - ef.b) / ef.a + ef.c).subs(at).subs(y, sp.Float(point, 30))
    expected = law.logpmf(point) if hasattr(law, "pmf") else law.logpdf(point)
    assert float(log_f) == pytest.approx(expected, abs=1e-4)
    assert y not in sp.Tuple(ef.theta, ef.b, ef.a).free_symbols
    assert not sp.Tuple(ef.a, ef.c).has(sp.Symbol("m"))


@pytest.mark.parametrize(
    ("name", "cumulant", "a", "V"),
    [
        ("normal", "theta**2/2", "sigma**2", "1"),
        ("Bernoulli", "log(1 + exp(theta))", "1", "mu*(1 - mu)"),
        ("binomial", "n*log(1 + exp(theta))", "1", "mu*(1 - mu/n)"),
        ("binomial proportion", "log(1 + exp(theta))", "1/n", "mu*(1 - mu)"),
        ("poisson", "exp(theta)", "1", "mu"),
        ("geometric", "-log(1 - exp(theta))", "1", "mu*(1 + mu)"),
        ("negative_binomial", "-k*log(1 - exp(theta))", "1", "mu + mu**2/k"),
        ("exponential", "-log(-theta)", "1", "mu**2"),
        ("gamma", "-log(-theta)", "1/nu", "mu**2"),
        ("inverse-gaussian", "-sqrt(-2*theta)", "1/lam", "mu**3"),
    ],
)
def test_named_families_have_their_textbook_parts(name, cumulant, a, V):
    ef = exponential_family(name)
    for found, expected in zip(
        (ef.cumulant, ef.a, ef.variance_function), (cumulant, a, V), strict=True
    ):
        assert sp.expand(found - sp.sympify(expected, {"lam": sp.Symbol("lambda")})) == 0


def test_the_dispersion_is_found_in_the_mean_not_in_the_rate():
    ef = derived("m^k y^(k-1) exp(-m y)/Gamma(k)", POSITIVE, m=1.5, k=3)
    assert (ef.a, ef.link, ef.cumulant) == (1 / sp.Symbol("k"), -1 / mu, -sp.log(-theta))


@pytest.mark.parametrize(
    ("density", "support", "statistic"),
    [
        ("y/m^2 exp(-y^2/(2m^2))", POSITIVE, "y**2"),
        ("m k^m / y^(m+1)", "(k, oo)", "log(y)"),
        ("k/m (y/m)^(k-1) exp(-(y/m)^k)", POSITIVE, "y**k"),
        ("y^(m k - 1) (1-y)^((1-m) k - 1)/B(m k, (1-m) k)", UNIT, "log(y/(1 - y))"),
        ("exp(-(y-k)^2/(2m))/sqrt(2 pi m)", REALS, "(y - k)**2"),
        ("exp(m - y - exp(m - y))", REALS, "exp(-y)"),
    ],
)
def test_a_family_in_another_statistic_names_it_and_does_not_fit(density, support, statistic):
    ef = derived(density, support, m=0.4, k=3)
    assert (ef.kind, ef.statistic) == ("statistic", sp.sympify(statistic))
    with pytest.raises(LmteachError, match="in the statistic"):
        ef.family()


@pytest.mark.parametrize(
    ("density", "support", "why"),
    [
        ("1/(pi (1 + (y-m)^2))", REALS, "two products"),
        ("exp(-|y - m|/k)/(2k)", REALS, "two products"),
        ("m/k (y/k)^(m-1) exp(-(y/k)^m)", POSITIVE, "two products"),
        ("Gamma(y+m)/(Gamma(m) y!) k^m (1-k)^y", COUNTS, "two products"),
        ("exp(-(y-m)^2/(2m^2))/(m sqrt(2 pi))", REALS, "two products"),
        ("1/m", "(0, m)", "are possible"),
        (sp.sympify("Piecewise((1/m, y < m), (0, True))"), POSITIVE, "are possible"),
    ],
)
def test_what_is_no_family_says_why(density, support, why):
    ef = derived(density, support, m=2, k=0.3)
    assert (ef.kind, ef.theta) == ("none", None)
    assert why in repr(ef)


def test_an_example_beside_the_edge_does_not_change_the_verdict():
    assert derived("C(7, 7y) m^(7y) (1-m)^(7-7y)", "0, 1/7, ..., 1", m=0.99).kind == "canonical"


def test_symbols_keep_their_assumptions_and_supports_may_be_sets():
    y, p, n = sp.Symbol("y", positive=True), sp.Symbol("p", real=True), sp.Symbol("n", integer=True)
    f = sp.binomial(n, y) * p**y * (1 - p) ** (n - y)
    for support in sp.Range(n + 1), sp.Interval(0, n) & sp.S.Integers:
        ef = exponential_family(f, y=y, parameter=p, support=support, example={p: 0.3, n: 2000})
        assert ef.mean == n * p


def test_a_parameter_called_theta_is_not_confused_with_the_natural_one():
    ef = exponential_family("θ e^(-θ x)", y="x", support="[0, inf)", example={"θ": 2})
    assert ef.theta == -theta
    assert ef.theta_symbol != theta


@pytest.mark.parametrize(
    ("density", "support", "example", "words"),
    [
        ("m^y/y!", COUNTS, {"m": 2}, "total mass .* is 7.389"),
        ("exp(-m y)", POSITIVE, {"m": 1}, "at m = 2"),
        ("m^k y^(k-1) exp(-m y)", POSITIVE, {"m": 1, "k": 2}, "at k = 3"),
        ("m/y", POSITIVE, {"m": 1}, "far more than 1"),
        ("m^y (1-m)^(1-y)", "0, 1", {"m": 1.5}, "negative at y = 0"),
        ("m^y (1-m)^(1-y)", "0, 1", {"m": 1}, "further from the edge"),
        ("m exp(-m y)", POSITIVE, {}, "valid value for m"),
        ("m exp(-m y)", None, {"m": 1}, "where the density lives"),
        ("m exp(-m y)", "positive", {"m": 1}, "cannot be read"),
        ("m exp(-m y)", (0, sp.oo), {"m": 1}, "finite numbers"),
        ("m exp(-m x)", POSITIVE, {"m": 1, "x": 1}, "y must be in the density"),
        ("poison", None, {}, "No density is named"),
    ],
)
def test_refusals(density, support, example, words):
    with pytest.raises(LmteachError, match=words):
        derived(density, support, **example)


def test_what_cannot_be_evaluated_is_undecided():
    ef = derived("exp(exp(exp(m))) exp(-y exp(exp(exp(m))))", POSITIVE, m=20)
    assert ef.kind == "undecided"


def test_a_large_power_is_not_multiplied_out():
    ef = derived("C(90, y) m^y (1-m)^(90-y)/(1 - (1-m)^90)", "1, 2, ..., 90", m=0.01)
    assert float(ef.mean.subs("m", 0.01)) == pytest.approx(0.9 / (1 - 0.99**90))


@pytest.mark.parametrize("name", ["inverse_gaussian", "beta", "multinomial"])
def test_every_checked_step_catches_a_planted_error(name):
    checked = [s for s in exponential_family(name).steps if s.checked != "definition"]
    assert len(checked) >= 7
    for step in checked:
        with pytest.raises(StepError):
            replace(step, right=step.right * sp.Rational(1001, 1000))


def test_the_blackboard_reads_in_order():
    assert repr(exponential_family("bernoulli").form).splitlines()[2:6] == [
        "  log(f(y)) = y*log(p) + (1 - y)*log(1 - p)   [take logarithms]",
        "    = y*log(p) - y*log(1 - p) + log(1 - p)   [multiply out]",
        "    = y*log(p/(1 - p)) + log(1 - p)   [gather the terms that hold both y and p]",
        "    = (y*θ - b(θ))/a(φ) + c(y, φ)   [the exponential form, with the parts below]",
    ]


@pytest.mark.parametrize("chances", [[0.3, 0.7], [0.2, 0.5, 0.3], [0.1, 0.2, 0.3, 0.4]])
def test_the_multinomial_has_the_moments_of_scipy(chances):
    ef, law = multinomial(len(chances)), stats.multinomial(9, chances)
    at = {"n": 9} | {f"p_{j + 1}": p for j, p in enumerate(chances)}
    assert np.array(ef.mean.subs(at), float).ravel() == pytest.approx(law.mean()[:-1])
    assert np.array(ef.variance.subs(at), float) == pytest.approx(law.cov()[:-1, :-1])


def test_a_refutation_shows_its_gap_to_four_digits():
    laplace = derived("exp(-abs(y - m)) / 2", REALS, m=1)
    assert "≈ -4.000 " in repr(laplace)


K, J = sp.symbols("k j")
BINOMIAL = "C(k, y) m^y (1 - m)^(k - y)"


@pytest.mark.parametrize(
    ("density", "support", "mean"),
    [
        (BINOMIAL, sp.Intersection(sp.S.Integers, sp.Interval(0, K)), stats.binom(5, 0.3).mean()),
        ("m (1-m)^(y-1)", sp.Complement(sp.S.Naturals0, {0}, evaluate=False), 1 / 0.3),
        ("m (1-m)^(y/2)", sp.ImageSet(sp.Lambda(J, 2 * J), sp.S.Naturals0), 2 * 0.7 / 0.3),
        ("m^y (1-m)^(1-y)", range(2), 0.3),
        ("m^y / (1 + m + m^3)", [0, 1, 3], (0.3 + 3 * 0.027) / 1.327),
        (sp.sympify("Piecewise((m*exp(-m*y), y > 0), (0, True))"), POSITIVE, 1 / 0.3),
    ],
)
def test_a_support_may_be_given_in_many_ways(density, support, mean):
    ef = derived(density, support, m=0.3, k=5)
    assert float(ef.mean.subs({"m": 0.3, "k": 5})) == pytest.approx(mean)


def test_the_parameter_is_found_from_a_quadratic_in_the_mean():
    ef = derived("m^y / (1 + m + m^2)", "0, 1, 2", m=0.5)
    assert float(ef.link.subs(mu, (2 + 2 * 4) / 7)) == pytest.approx(np.log(2))


def test_a_named_density_can_be_asked_about_another_symbol():
    assert exponential_family("negative_binomial", parameter="k").kind == "none"


def test_a_family_is_named_for_where_it_came_from():
    assert derived("m (1-m)^y", COUNTS, m=0.3).family().name == "user-defined"
    assert exponential_family("poisson").family().name == "derived Poisson"
