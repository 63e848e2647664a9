import tracemalloc
from itertools import combinations, permutations, product

import numpy as np
import pandas as pd
import pytest

import lmteach as lt
from lmteach.randomization import testing
from tests.randomization.layouts import grid, letters

DARWIN = lt.load("zea_mays").melt("pair", ["cross", "self"], "type", "height")


def test_darwin_as_fisher_found_it():
    test = lt.randomization_test("height ~ type", DARWIN, units="pair")
    assert (test.exact, test.as_large, test.assignments, test.se) == (True, 1726, 2**15, 0)
    assert test.statistic == pytest.approx(2.148**2, rel=1e-4)  # R's paired t.test
    assert test.normal_p_value == pytest.approx(0.0497, abs=1e-4)
    assert "1,726 of all 32,768" in repr(test)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("text", "sizes"), [
    ("a", {"a": 7}), ("a/b", {"a": 3, "b": 3}), ("a*b", {"a": 3, "b": 4}),
    ("a/b/c", {"a": 2, "b": 2, "c": 3}), ("a/(b*c)", {"a": 2, "b": 2, "c": 3}),
    ("(a/b)*c", {"a": 2, "b": 2, "c": 3}), ("(a*b)/c", {"a": 2, "b": 2, "c": 2}),
])  # fmt: skip
def test_equals_a_count_over_every_randomization(text, sizes, seed):
    rng, data = np.random.default_rng(seed), grid(**sizes)
    codes = rng.permutation(np.arange(len(data)) % (2 + seed % 3))
    if seed == 3:  # every block alike
        codes = np.arange(len(data)) % 2
    data = data.assign(T=letters(codes), y=rng.integers(9, size=len(data)) / 10 + 100)
    every = codes[lt.Units(text, **sizes).randomizations()]
    tenths = np.rint(10 * data.y.to_numpy()).astype(int)  # whole numbers, so ties are exact
    counts = np.bincount(codes)
    squares = sum(((every == k) @ tenths) ** 2 * (counts.prod() // r) for k, r in enumerate(counts))
    test = lt.randomization_test("y ~ T", data.sample(frac=1, random_state=seed), text)
    assert test.exact
    assert test.assignments == len(np.unique(every, axis=0))
    assert test.p_value == pytest.approx(np.mean(squares >= squares[0]))


@pytest.mark.parametrize("formula", ["y ~ A + B", "y ~ A * B", "y ~ 0 + A:B", "y ~ x"])
def test_several_terms_are_tested_together(formula):
    data = grid(plot=6).assign(A=list("aaabbb"), B=list("cdccdd"))
    fit = lt.lm(formula, data)
    Y = data.y.to_numpy()[lt.Units("plot", plot=6).randomizations()]
    rss = np.sum((Y - Y @ np.asarray(fit.hat_matrix)) ** 2, axis=1)
    test = lt.randomization_test(formula, data)
    assert test.p_value == pytest.approx(np.mean(rss <= fit.rss + 1e-9))
    assert test.statistic == pytest.approx(lt.compare(lt.lm("y ~ 1", data), fit).statistic)


def test_whole_groups_move_when_the_treatment_is_on_groups():
    data = grid(pen=8, animal=5)
    data["diet"] = data.pen < 3
    totals = data.groupby("pen").y.sum()
    gaps = [abs(np.mean(three) - totals.mean()) for three in combinations(totals, 3)]
    test = lt.randomization_test("y ~ diet", data, "pen")
    assert (test.assignments, test.df_residual) == (56, 6)
    assert test.p_value == pytest.approx(np.mean(np.array(gaps) >= gaps[0] - 1e-9))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("blocks", ["ab abc aabc", "a aab bbcc ac", "aa abbbc bc"])
def test_unequal_blocks_equal_a_refit_of_every_shuffle_within_them(blocks, seed):
    blocks = blocks.split()
    block = np.repeat(np.arange(len(blocks)), [len(labels) for labels in blocks])
    y = np.random.default_rng(seed).integers(6, size=len(block)) / 10 + 5 * block

    def rss(labels):
        X = np.column_stack([np.eye(len(blocks))[block], pd.get_dummies(list(labels))])
        return np.sum((y - X @ np.linalg.lstsq(X, y)[0]) ** 2)

    every = product(*({"".join(order) for order in permutations(labels)} for labels in blocks))
    null, made = np.array([rss("".join(labels)) for labels in every]), "".join(blocks)
    df = len(y) - len(blocks) - 2
    F = (rss("a" * len(y)) - null) / 2 / (null / df)
    data = pd.DataFrame({"block": block, "T": list(made), "y": y}).sample(frac=1, random_state=1)
    test = lt.randomization_test("y ~ T", data, "block")
    assert (test.exact, test.assignments, test.df, test.df_residual) == (True, len(null), 2, df)
    assert test.as_large == np.sum(null <= rss(made) + 1e-9)
    assert np.sort(test.null) == pytest.approx(np.sort(F), abs=1e-9)
    adjusted = lt.lm("y ~ factor(block) + T", data).anova().loc["T"]
    assert (test.statistic, test.normal_p_value) == pytest.approx((adjusted["F"], adjusted["p"]))
    sampled = lt.randomization_test("y ~ T", data, "block", sample=True, draws=9999)
    assert abs(sampled.p_value - test.p_value) <= 4 * sampled.se
    assert np.unique(sampled.null.round(6)) == pytest.approx(np.unique(F.round(6)))


def test_a_plant_that_lost_its_partner_counts_for_nothing():
    whole = lt.randomization_test("height ~ type", DARWIN.drop([0, 15]), "pair")
    for data in DARWIN[1:], DARWIN.assign(height=DARWIN.height.mask(DARWIN.index == 0)):
        test = lt.randomization_test("height ~ type", data, "pair")
        assert (test.assignments, test.as_large) == (2**14, whole.as_large)
        assert test.statistic == pytest.approx(whole.statistic)
        assert "only within the groups of 'pair'" in test.notes[-1]


def test_a_lost_subplot_leaves_only_the_test_within_plots():
    oats = lt.load("oats")[1:]
    test = lt.randomization_test("Y ~ N", oats, "B/V", draws=99)
    assert not test.exact
    assert test.statistic == pytest.approx(lt.lm("Y ~ B * V + N", oats).anova(type=2)["F"]["N"])
    with pytest.raises(lt.LmteachError, match="varies only between"):
        lt.randomization_test("Y ~ V + N", oats, "B/V")


def test_a_sample_is_seeded_and_near_the_exact_value():
    first, again, other = (
        lt.randomization_test("height ~ type", DARWIN, "pair", sample=True, seed=seed, draws=9999)
        for seed in (1, 1, 2)
    )
    assert not first.exact
    assert first.p_value == again.p_value == (first.as_large + 1) / 10_000 != other.p_value
    assert abs(first.p_value - 1726 / 2**15) < 4 * first.se < 0.01


def test_large_designs_are_sampled():
    latin = lt.randomization_test(
        "decrease ~ treatment", lt.load("orchardsprays"), "rowpos * colpos", draws=999
    )
    assert (latin.exact, latin.p_value, latin.df_residual) == (False, 0.001, 42)
    split = lt.randomization_test("Y ~ V * N", lt.load("oats"), "B/V", draws=99)
    assert np.isnan(split.normal_p_value)
    whole = lt.randomization_test("Y ~ V", lt.load("oats"), "B/V")
    assert whole.assignments == 6**6
    assert whole.normal_p_value == pytest.approx(0.2723869)  # R's aov


def test_memory_is_bounded_and_progress_is_shown(monkeypatch, capsys):
    data = grid(group=2, plot=500)
    monkeypatch.setattr(testing, "PATIENCE", 0)
    tracemalloc.start()
    lt.randomization_test("y ~ factor(group)", data, draws=20_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6  # all the draws together would take 160e6
    assert "10,000 of 20,000" in capsys.readouterr().out


def test_a_missing_response_is_counted_when_there_are_no_blocks():
    data = pd.DataFrame({"y": [1, 2, np.nan, 7, 8, 9], "diet": list("aaabbb")})
    test = lt.randomization_test("y ~ diet", data)
    assert (test.assignments, test.p_value) == (10, 0.1)
    assert "row 2" in test.notes[0]


def test_a_constant_response_has_no_f():
    test = lt.randomization_test("y ~ T", {"y": [0.1] * 6, "T": list("aaabbb")})
    assert np.isnan(test.statistic)
    assert test.p_value == 1


@pytest.mark.parametrize(("formula", "data", "options", "words"), [
    ("height ~ pair + type", DARWIN, {}, "'pair' labels the units"),
    ("height ~ x + type", DARWIN.assign(x=np.arange(30)), {}, "'x' seldom repeats"),
    ("height ~ 1", DARWIN, {}, "nothing to test"),
    ("height ~ pair + type", DARWIN.iloc[1:], {}, "If that is a block, take it out"),
    ("height ~ early", DARWIN.assign(early=np.arange(30) % 15 < 7)[1:], {}, "pair = 1 has 1 row"),
    ("height ~ type", DARWIN.assign(pair=DARWIN.pair.mask(DARWIN.index == 3)), {}, "in row 3"),
    ("height ~ type", DARWIN.iloc[[0, 15]], {}, "no residual"),
    ("height ~ type", DARWIN, {"draws": 0}, "draws"),
])  # fmt: skip
def test_refusals_name_the_fault(formula, data, options, words):
    with pytest.raises(lt.LmteachError, match=words):
        lt.randomization_test(formula, data, "pair", **options)
