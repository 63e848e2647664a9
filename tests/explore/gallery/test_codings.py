import pytest

import lmteach as lt
from tests.explore.sweep import sweep

BIRDS = lt.load("penguins").dropna()
SPECIES = ["Adelie", "Chinstrap", "Gentoo"]


def on_birds():
    return lt.explore.codings("body_mass_g ~ species", BIRDS)


@pytest.mark.parametrize("left_out", SPECIES)
@pytest.mark.parametrize("coding", ["means", "baseline", "sum"])
def test_coefficients_mean_what_the_coding_says(coding, left_out):
    means = BIRDS.groupby("species", observed=True)["body_mass_g"].mean()
    level = {"means": 0, "baseline": means[left_out], "sum": means.mean()}[coding]
    expected = dict(zip(["β₀", "β₁", "β₂", "β₃"], [level, *(means - level)], strict=True))
    del expected[list(expected)[0 if coding == "means" else 1 + SPECIES.index(left_out)]]
    explorer = on_birds().set(coding=coding)
    if coding != "means":
        explorer.set(left_out=left_out)
    rss = lt.lm("body_mass_g ~ species", BIRDS).rss
    assert explorer.readouts == pytest.approx({**expected, "RSS": rss})
    assert [explorer.handles[f"mean-{k}"][1] for k in range(3)] == pytest.approx(list(means))


def test_sum_coding_is_the_librarys():
    fit = lt.lm("body_mass_g ~ species", BIRDS, coding="sum")
    readouts = on_birds().set(coding="sum").readouts
    assert list(readouts.values()) == pytest.approx([*fit.coef, fit.rss])


def test_lifting_the_baseline_changes_every_coefficient_but_not_the_rss():
    explorer = lt.explore.codings()
    before = explorer.readouts
    after = explorer.drag("mean-0", y=before["β₀"] + 0.5).readouts
    changes = [after[name] - before[name] for name in before]
    assert changes == pytest.approx([0.5, -0.5, -0.5, 0], abs=1e-9)


def test_too_many_groups_are_refused():
    with pytest.raises(lt.LmteachError, match="room for 8 groups"):
        lt.explore.codings("y ~ g", {"g": list("abcdefghi"), "y": range(9)})


@pytest.mark.parametrize(
    ("g", "y"), [(["<b>$x_1$ & y", "b"], [0, 0]), (list("abcc"), [1e12, 2e12, 0, 1])]
)
def test_it_survives_awkward_data(g, y):
    explorer = lt.explore.codings("y ~ g", {"g": g, "y": y})
    sweep(explorer)
    assert len(explorer.figure().axes) == 2
