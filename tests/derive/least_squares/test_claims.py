from dataclasses import replace

import numpy as np
import pytest
from scipy import integrate, stats

import lmteach as lt


def test_the_pooled_variance_agrees_with_integration():
    def moment(k):
        def integrand(y):
            return y**k * stats.norm.pdf(y, [1, -4], 1.5).mean()

        return integrate.quad(integrand, -np.inf, np.inf)[0]

    result = lt.derive.pooled_variance().result.subs({"mu_1": 1, "mu_2": -4, "sigma": 1.5})
    assert float(result) == pytest.approx(moment(2) - moment(1) ** 2)


@pytest.mark.parametrize("derive", [lt.derive.pooled_variance, lt.derive.error_form])
def test_a_slip_in_any_line_is_caught(derive):
    for step in derive().steps:
        with pytest.raises(lt.derive.StepError):
            replace(step, right=2 * step.right)
