import numpy as np
import pytest

import lmteach as lt
from tests.explore.gallery.test_links import EVERY_LINK, example_fit, x, y

NEXT = "Next pass"


def coefficients(explorer):
    return [explorer.readouts["β₀"], explorer.readouts["β₁"]]


def test_each_pass_is_a_weighted_regression_of_the_working_response():
    explorer = lt.explore.irls().drag("end-0", y=1).drag("end-1", y=3)
    beta = [1, 0.2]
    for _ in range(3):
        eta = beta[0] + beta[1] * x
        mu = np.exp(eta)
        z = eta + (y - mu) / mu
        assert explorer.scene.marks["working"][0].y == pytest.approx(z)
        beta = np.polyfit(x, z, 1, w=np.sqrt(mu))[::-1]
        assert coefficients(explorer.press(NEXT)) == pytest.approx(beta)


@pytest.mark.parametrize(("family", "link"), EVERY_LINK)
def test_it_converges_to_the_fit_of_glm_and_stops(family, link):
    explorer = lt.explore.irls(family=family).set(link=link).press(NEXT, times=60)
    fit = example_fit(family, link)
    assert coefficients(explorer) == pytest.approx(fit.coef.to_numpy(), rel=1e-4)
    assert explorer.readouts["Deviance"] == pytest.approx(fit.deviance)
    assert explorer.readouts["Pass"] < 60
    assert explorer.comment.startswith("Converged")


def test_the_square_root_link_weights_all_counts_alike():
    explorer = lt.explore.irls().set(link="sqrt").press(NEXT)
    assert np.ptp(explorer.scene.marks["working"][0].size) == pytest.approx(0, abs=1e-9)


def test_a_step_that_overshoots_is_shortened_and_said_to_be():
    explorer = lt.explore.irls().drag("end-0", y=0).drag("end-1", y=0)
    before = explorer.readouts["Deviance"]
    assert "overshoots" in explorer.comment
    assert explorer.press(NEXT).readouts["Deviance"] < before


def test_going_back_undoes_a_pass_and_a_drag_starts_afresh():
    explorer = lt.explore.irls()
    opening = explorer.readouts
    assert explorer.press(NEXT).press("Go back", times=2).readouts == opening
    assert explorer.press(NEXT, times=2).drag("end-0", y=1).readouts["Pass"] == 0
