import numpy as np
import pytest
from scipy import special, stats

import lmteach as lt
from tests.explore.sweep import sweep

CASES = {
    "gamma": (np.log, np.exp, (1, 12), lambda mu, nu: stats.gamma(nu, scale=mu / nu)),
    "beta": (
        special.logit,
        special.expit,
        (0.9, 0.2),
        lambda mu, phi: stats.beta(mu * phi, (1 - mu) * phi),
    ),
}


@pytest.mark.parametrize("family", CASES)
@pytest.mark.parametrize(("precision", "x"), [(2, 1), (9, 4), (256, 2.5)])
def test_readouts_and_density_agree_with_scipy(family, precision, x):
    link, inverse, ends, distribution = CASES[family]
    explorer = lt.explore.shapes(family).set(precision=precision, normal=True)
    explorer.drag("end-0", y=ends[0]).drag("end-1", y=ends[1]).drag("probe", x=x)
    law = distribution(inverse(np.interp(x, [0, 4], link(ends))), precision)
    expected = [law.mean(), inverse(law.expect(link)), law.std(), law.std() / law.mean()]
    assert list(explorer.readouts.values()) == pytest.approx(expected, rel=1e-5)

    line = explorer.scene.marks["density"][2]
    scale = (line.y / law.pdf(line.x))[line.y < 1.1]
    assert scale == pytest.approx(scale[0])
    inside = np.diff(stats.norm(law.mean(), law.std()).cdf(law.support()))[0]
    assert f"{1 - inside:.1%}" in explorer.comment


def test_a_change_of_family_brings_the_means_into_its_range():
    assert lt.explore.shapes().set(family="beta").readouts == lt.explore.shapes("beta").readouts


def test_the_beta_survives_whatever_a_hand_can_do():
    sweep(lt.explore.shapes("beta"))


def test_another_family_is_refused():
    with pytest.raises(lt.LmteachError, match='"gamma" or "beta"'):
        lt.explore.shapes("poisson")
