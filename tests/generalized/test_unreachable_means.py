"""A group whose responses are all at or beyond the lowest mean that the link can give."""

import pytest
from numpy.testing import assert_allclose

import lmteach as lt

GROUPS = list("aaabbbccc")


@pytest.mark.parametrize("link", ["log", "inverse"])
@pytest.mark.parametrize("first", [[0, 0, 0], [-1, 0, 1], [-1, -2, 1]])
def test_a_gaussian_mean_that_runs_off_is_refused(link, first):
    with pytest.raises(lt.LmteachError, match="no finite maximum"):
        lt.glm("y ~ g", {"g": GROUPS, "y": [*first, 1, 3, 2, 5, 2, 9]}, "gaussian", link)


def test_a_negative_y_in_a_positive_group_is_fitted():
    fit = lt.glm("y ~ g", {"g": GROUPS, "y": [-1, 0, 4, 1, 3, 2, 5, 2, 8]}, "gaussian", "log")
    assert_allclose(fit.fitted[::3], [1, 2, 5])


@pytest.mark.parametrize("link", ["sqrt", "identity"])
def test_a_mean_on_the_edge_leaves_the_others_exact(link):
    fit = lt.glm("y ~ g", {"g": GROUPS, "y": [0, 0, 0, 1, 3, 2, 5, 2, 8]}, "poisson", link)
    assert_allclose(fit.fitted[::3], [0, 2, 5], atol=1e-7)
