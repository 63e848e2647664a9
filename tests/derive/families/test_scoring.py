"""The general identities, the likelihood equations, IRLS and the table."""

from dataclasses import replace

import pytest
import sympy as sp
from scipy import stats

from lmteach import LmteachError
from lmteach.derive import (
    StepError,
    exponential_family,
    family_table,
    irls,
    likelihood_equations,
    mean_and_variance,
)

y, mu, eta, n, nu, k = sp.symbols("y_i mu_i eta_i n_i nu k")


@pytest.mark.parametrize(
    ("family", "link", "weight", "slope"),
    [
        ("poisson", None, mu, 1 / mu),
        ("poisson", "sqrt", 4, 1 / (2 * sp.sqrt(mu))),
        ("binomial", "logit", n * mu * (1 - mu), 1 / (mu * (1 - mu))),
        ("gamma", "inverse", nu * mu**2, -1 / mu**2),
        ("negative_binomial", "log", mu / (1 + mu / k), 1 / mu),
        ("poisson", "μ^(1/3)", 9 * sp.cbrt(mu), 1 / (3 * sp.cbrt(mu) ** 2)),
    ],
)
def test_weights_and_working_responses_are_the_textbook_ones(family, link, weight, slope):
    found = irls(family, link)
    assert sp.cancel(found.weight - weight) == 0
    assert sp.cancel(found.working_response - eta - (y - mu) * slope) == 0


def test_only_a_canonical_link_is_said_to_be_one():
    pairs = ("gamma", "inverse"), (None, "canonical"), ("gamma", "log"), (None, None)
    said = ["canonical" in likelihood_equations(*pair).conclusion for pair in pairs]
    assert said == [True, True, False, False]


def test_a_family_with_no_closed_form_link_stays_in_its_parameter():
    ef = exponential_family("-p^y / (y log(1 - p))", support="1, 2, ...", example={"p": 0.5})
    weight = irls(ef).weight.subs("p_i", 0.5)
    assert float(weight) == pytest.approx(stats.logser.var(0.5))


@pytest.mark.parametrize(
    "derive",
    [mean_and_variance, likelihood_equations, irls, lambda: irls("binomial", "probit")],
)
def test_every_checked_step_catches_a_planted_error(derive):
    checked = [step for step in derive() if step.checked in ("proved", "numerical")]
    assert len(checked) >= 3
    for step in checked:
        wrong = 2 * step.right if step.right.is_Matrix else step.right + 1
        with pytest.raises(StepError):
            replace(step, right=wrong)


@pytest.mark.parametrize(
    ("family", "link", "words"),
    [
        ("beta", "logit", "in the statistic"),
        ("gamma", "probit", "between 0 and 1"),
        ("poisson", "logg", "neither a short formula"),
        (3, None, "family must be"),
    ],
)
def test_refusals(family, link, words):
    with pytest.raises(LmteachError, match=words):
        irls(family, link)


def test_the_table_takes_a_family_of_ones_own_and_keeps_its_name_as_text():
    table = family_table("gamma", **{"<b>$x_1$": exponential_family("poisson")})
    assert "Gamma | -1/μ | -log(-θ) | 1/ν |" in repr(table)
    assert "<b>" not in table._repr_html_() + table.latex()
    assert table._repr_html_().count("<tr>") == 6
