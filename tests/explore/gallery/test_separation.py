import numpy as np
import pytest
import statsmodels.api as sm

import lmteach as lt
from lmteach.explore.gallery.separation import DROP, profile
from tests.explore.sweep import sweep


def refitted(explorer):
    return lt.glm("y ~ x", {"x": explorer.state.x, "y": explorer.state.y}, family="binomial")


@pytest.mark.parametrize("to", [(7.2, 0), (5.01, 0), (9, 0.3), (2, 0.8)])
@pytest.mark.parametrize("slope", [-0.5, 0, 4])
def test_readouts_agree_with_statsmodels(to, slope):
    explorer = lt.explore.separation().drag("point-5", *to).drag("slope", x=slope)
    x, y = explorer.state.x, explorer.state.y
    assert (x[5], y[5]) == pytest.approx((to[0], round(to[1])))
    fit = sm.GLM(y, np.vander(x, 2), sm.families.Binomial()).fit(tol=1e-13)
    held = sm.GLM(y, np.ones(12), sm.families.Binomial(), offset=slope * x).fit(method="bfgs")
    assert explorer.readouts == pytest.approx(
        {
            "Best slope": fit.params[0],
            "Standard error": fit.bse[0],
            "Highest log L": fit.llf,
            "Your slope": slope,
            "Your log L": held.llf,
        },
        rel=1e-4,
        abs=1e-5,
    )


def test_it_finds_separation_exactly_when_glm_does():
    rng, verdicts = np.random.default_rng(14), set()
    for _ in range(40):
        table = {"x": [0, 4, *rng.integers(0, 5, 4)], "y": rng.permutation([0, 0, 0, 1, 1, 1])}
        explorer = lt.explore.separation("y ~ x", table)
        fit = refitted(explorer)
        separated = bool(np.isnan(fit.coef["x"]))
        assert explorer.scene.alert == separated == (explorer.readouts["Best slope"] is None)
        assert explorer.readouts["Highest log L"] == pytest.approx(fit.loglik, abs=1e-8)
        verdicts.add(separated)
    assert verdicts == {True, False}


def test_once_separated_a_steeper_curve_is_always_better():
    explorer = lt.explore.separation().drag("point-5", x=4.2)
    heights = [explorer.drag("slope", x=slope).readouts["Your log L"] for slope in range(6)]
    assert (np.diff(heights) > 0).all() and heights[-1] < 0
    assert "Separated" in explorer.comment


def test_the_profile_crosses_the_cut_at_the_ends_of_the_profile_interval():
    flights = lt.load("orings").eval("damaged = Total > 0")
    explorer = lt.explore.separation("damaged ~ Temperature", flights)
    fit = refitted(explorer)
    ends = fit.conf_int(method="profile").loc["x"].to_numpy()
    assert ends == pytest.approx([-0.5154, -0.0608], abs=1e-3)  # R's confint
    heights = profile(explorer.state.x, explorer.state.y, ends)[1]
    assert heights == pytest.approx(fit.loglik - DROP)


def test_a_response_of_two_named_levels():
    table = {"x": [1, 2, 3, 4], "y": ["no", "yes", "no", "yes"]}
    assert lt.explore.separation("y ~ x", table).state.y.tolist() == [0, 1, 0, 1]


def test_grouped_trials_are_refused():
    with pytest.raises(lt.LmteachError, match="single trials"):
        lt.explore.separation("cbind(Menarche, Total - Menarche) ~ Age", lt.load("menarche"))


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1.7e9, 1.7e9 + 1, 1.7e9 + 2, 1.7e9 + 5], [0, 1, 0, 1]),
        ([0, 1, 1 + 1e-13, 2], [0, 1, 0, 1]),
        ([1e-9, 2e-9, 3e-9], [1, 0, 0]),
        ([2, 2, 2], [0, 1, 1]),
        ([1, 2], [1, 1]),
    ],
)
def test_it_survives_awkward_data(x, y):
    sweep(lt.explore.separation("y ~ x", {"x": x, "y": y}))
