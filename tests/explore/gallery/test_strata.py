import numpy as np
import pytest

import lmteach as lt
from lmteach.explore.gallery.strata import DESIGNS, fertility


def errors(explorer):
    return np.array([explorer.readouts[f"Standard error of {name}"] for name in "AB"])


@pytest.mark.parametrize("design", DESIGNS)
def test_the_shuffles_settle_on_the_exact_standard_errors(design):
    explorer = lt.explore.strata().set(design=design)
    exact = errors(explorer)
    assert errors(explorer.set(exact=False).press("Keep shuffling", times=90)) == pytest.approx(
        exact, rel=0.04
    )


def test_complete_randomization_has_the_usual_standard_error():
    explorer = lt.explore.strata().set(design="complete")
    assert errors(explorer) == pytest.approx(fertility(explorer.state).std(ddof=1) * (2 / 8) ** 0.5)


@pytest.mark.parametrize(("design", "slider", "harmed"), [
    ("complete", "patches", [True, True]), ("blocks", "patches", [False, False]),
    ("latin", "slope", [False, False]), ("latin", "patches", [True, True]),
    ("split", "slope", [True, False]), ("strips", "slope", [True, False]),
])  # fmt: skip
def test_each_design_removes_what_its_comment_says(design, slider, harmed):
    explorer = lt.explore.strata().set(design=design)
    low, high = (errors(explorer.set(**{slider: value})) for value in (0, 2))
    assert (~np.isclose(low, high)).tolist() == harmed
