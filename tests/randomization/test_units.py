from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from scipy import stats

import lmteach as lt

# Units, their sizes, and Nelder's degrees of freedom.
CASES = [
    ("a", {"a": 5}, {"a": 4}),
    ("a/b", {"a": 3, "b": 2}, {"a": 2, "a:b": 3}),
    ("a*b", {"a": 2, "b": 4}, {"a": 1, "b": 3, "a:b": 3}),
    ("a/b/c", {"a": 2, "b": 2, "c": 2}, {"a": 1, "a:b": 2, "a:b:c": 4}),
    ("a/(b*c)", {"a": 2, "b": 2, "c": 3}, {"a": 1, "a:b": 2, "a:c": 4, "a:b:c": 4}),
    ("(a/b)*c", {"a": 2, "b": 3, "c": 2}, {"a": 1, "c": 1, "a:b": 4, "a:c": 1, "a:b:c": 4}),
    ("(a*b)/c", {"a": 2, "b": 2, "c": 2}, {"a": 1, "b": 1, "a:b": 1, "a:b:c": 4}),
    ("c*(a/b)", {"a": 2, "b": 2, "c": 2}, {"c": 1, "a": 1, "c:a": 1, "a:b": 2, "c:a:b": 2}),
    ("a/b", {"a": 1, "b": 3}, {"a:b": 2}),
]


@pytest.mark.parametrize(("text", "sizes", "strata"), CASES)
def test_the_covariance_is_that_of_every_randomization(text, sizes, strata):
    units = lt.Units(text, **sizes)
    assert units.strata == strata
    u = np.random.default_rng(0).normal(5, 2, units.n)
    every = units.randomizations()
    assert len(np.unique(every, axis=0)) == len(every) == units.count
    np.testing.assert_allclose(units.covariance(u), np.cov(u[every].T, ddof=0), atol=1e-12)
    S = [units.projector(stratum) for stratum in strata]
    np.testing.assert_allclose(sum(S), np.eye(units.n) - 1 / units.n, atol=1e-12)
    for P, df in zip(S, strata.values(), strict=True):
        np.testing.assert_allclose(P @ P.T, P, atol=1e-12)
        assert np.trace(P) == pytest.approx(df)


@pytest.mark.parametrize(("text", "groups"), [
    ("a/b/c", ["a", "ab"]), ("a/(b*c)", ["a", "ab", "ac"]), ("(a/b)*c", ["a", "ab", "c"]),
    ("a*b*c", ["a", "b", "c"]),
])  # fmt: skip
def test_randomizations_are_the_permutations_that_keep_groups_together(text, groups):
    units = lt.Units(text, a=2, b=2, c=2)
    kept = np.array(list(permutations(range(8))))
    for names in groups:
        group = units.table.groupby(list(names)).ngroup().to_numpy()
        moved = group[kept]
        kept = kept[
            ((moved[:, :, None] == moved[:, None]) == (group[:, None] == group)).all((1, 2))
        ]
    assert units.randomizations().tolist() == kept.tolist()
    counts = Counter(map(tuple, units.shuffle(np.arange(8), 10_000, seed=1)))
    assert set(counts) == set(map(tuple, kept))
    assert stats.chisquare(list(counts.values())).pvalue > 0.001


def test_long_shuffles_are_uniform():
    drawn = lt.Units("plot", plot=16).shuffle(np.arange(16), 30_000, seed=1)
    assert (np.sort(drawn) == np.arange(16)).all()
    counts = np.unique(16 * drawn[:, 0] + drawn[:, -1], return_counts=True)[1]
    assert len(counts) == 240
    assert stats.chisquare(counts).pvalue > 0.001


def test_a_split_plot_plan_keeps_its_design():
    units = lt.Units("block/plot/sub", block=6, plot=3, sub=4)
    design = {"V": {"plot": list("xyz")}, "N": [0, 2, 4, 6]}
    plan = units.plan(design, seed=1)
    assert plan.equals(units.plan(design, seed=1))
    assert not plan.equals(units.plan(design, seed=2))
    assert (plan.groupby(["block", "plot"]).nunique()[["V", "N"]] == [1, 4]).all(axis=None)
    assert units.skeleton("V * N", plan)["df"].tolist() == [5, 2, 10, 3, 6, 45]


def test_a_latin_square_stays_latin():
    square = np.add.outer(range(5), range(5)) % 5
    plan = lt.Units("row * col", row=5, col=5).plan({"T": square}, seed=3)
    assert not plan.duplicated(["row", "T"]).any()
    assert not plan.duplicated(["col", "T"]).any()


@pytest.mark.parametrize(("call", "words"), [
    (lambda: lt.Units("block/plot", block=2), "'plot' needs"),
    (lambda: lt.Units("plot", plot=2.5), "not 2.5"),
    (lambda: lt.Units("plot", plot=2, pot=3), "'pot' has a size"),
    (lambda: lt.Units("block/", block=2), "cannot be read"),
    (lambda: lt.Units("log(a)", a=2), "plain names"),
    (lambda: lt.Units("a", a=10**9), "the most is"),
    (lambda: lt.Units("a", a=3).covariance([1, 2]), "3 units"),
    (lambda: lt.Units("a", a=2).covariance([1, np.nan]), "finite"),
    (lambda: lt.Units("a", a=10**5).projector("a"), "n × n"),
    (lambda: lt.Units("a", a=3).projector("b"), "no stratum 'b'"),
    (lambda: lt.Units("a", a=30).randomizations(), "10.32 randomizations"),
    (lambda: lt.Units("a", a=4).plan({"T": list("xyz")}, seed=1), "'T' has 3 values"),
    (lambda: lt.Units("a", a=4).plan({"T": {"b": [1, 2]}}, seed=1), "Apply 'T'"),
])  # fmt: skip
def test_refusals_name_the_fault(call, words):
    with pytest.raises(lt.LmteachError, match=words):
        call()
