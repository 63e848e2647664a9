from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lmteach as lt
from tests.randomization.layouts import experiments, grid

# From R: summary(aov(formula + Error(units), data)), with the units as factors.
AOV = pd.read_csv(Path(__file__).with_name("aov.csv"), index_col=["case", "stratum", "term"])
CASES = experiments() | {
    "oats": ("Y ~ V * N", lt.load("oats"), "B/V"),
    "npk": ("yield ~ N * P * K", lt.load("npk"), "block"),
    "orchardsprays": ("decrease ~ treatment", lt.load("orchardsprays"), "rowpos*colpos"),
}


def assert_as_in_r(table, case, rtol=1e-8):
    expected = AOV.xs(case)
    assert table.index.tolist() == expected.index.tolist()
    np.testing.assert_allclose(table[["df", "ss", "p"]], expected, rtol=rtol)


@pytest.mark.parametrize("case", CASES)
def test_equals_aov_with_rows_in_any_order(case):
    formula, data, units = CASES[case]
    assert_as_in_r(lt.strata_anova(formula, data.sample(frac=1, random_state=1), units), case)


@pytest.mark.parametrize(("case", "outer", "inner"), [
    ("strips", "block", ["row", "col"]), ("three levels", "a", ["b", "c"]),
    ("shared columns", "a", ["b"]),
])  # fmt: skip
def test_nested_labels_may_be_unique(case, outer, inner):
    formula, data, units = CASES[case]
    data = data.assign(**{c: data[c].astype(str) + "-" + data[outer].astype(str) for c in inner})
    assert_as_in_r(lt.strata_anova(formula, data, units), case)


@pytest.mark.parametrize(("scale", "shift"), [(1e-30, 0), (1e30, 0), (1, 1e9)])
def test_the_units_of_a_covariate_do_not_matter(scale, shift):
    formula, data, units = CASES["covariate"]
    table = lt.strata_anova(formula, data.assign(x=data.x * scale + shift), units)
    assert_as_in_r(table, "covariate", rtol=1e-5)


def test_rounding_makes_no_degrees_of_freedom():
    data = grid(block=5, plot=3)
    data = data.assign(dose=0.1 * data["plot"] + 0.7, height=np.sqrt(data.block + 2) + 1000)
    df = lt.strata_anova("y ~ 0 + dose + height + I(3 * dose)", data, "block")["df"]
    assert df["block"].to_dict() == {"height": 1, "Residual": 3}
    assert df["Within"].to_dict() == {"dose": 1, "Residual": 9}


def test_a_perfect_fit_has_no_test():
    data = grid(block=3, plot=3).eval("y = 0.1 * block + 0.3 * plot")
    within = lt.strata_anova("y ~ plot", data, "block").loc["Within"]
    assert within.loc["Residual", "ss"] == 0
    assert within["p"].isna().all()


def test_the_skeleton_needs_no_response():
    skeleton = lt.strata_anova("~ V * N", lt.load("oats").drop(columns="Y"), "B/V")
    assert skeleton.to_dict() == AOV.xs("oats")[["df"]].to_dict()


def test_any_column_name_serves():
    name = "<b>$x_1$ & y"
    data = lt.load("oats").rename(columns={"B": name})
    assert lt.strata_anova("Y ~ V", data, f"`{name}`/V").index[0] == (name, "Residual")


def test_many_rows_need_no_square_matrix():
    data = grid(block=20_000, plot=3)
    table = lt.strata_anova("y ~ factor(plot)", data, "block")
    assert table["ss"].sum() == pytest.approx(data.y.var() * (len(data) - 1))


@pytest.mark.parametrize(("spoil", "units", "words"), [
    (lambda d: d.drop(index=5), "B/V", "B = I, V = Golden.rain has 3 rows"),
    (lambda d: d.iloc[4:], "B/V", "B = I has 2 'V' values"),
    (lambda d: d.iloc[4:], "B*V", "no row has B = I, V = Victory"),
    (lambda d: d.assign(W=np.arange(72) // 4), "B*W", "If 'W' is nested"),
    (lambda d: d.assign(Y=d.Y.mask(d.index == 7)), "B/V", "'Y' .row 7"),
    (lambda d: d.assign(B=d.B.mask(d.index == 7)), "B/V", "'B' is missing in row 7"),
    (lambda d: d.assign(Y=d.B), "B/V", "'Y' must be one column of numbers"),
    (lambda d: d, "Block", "no column 'Block'"),
    (lambda d: d, "B:V", "what is nested"),
    (lambda d: d, ["B", "V"], "cannot be read"),
])  # fmt: skip
def test_refusals_name_the_fault(spoil, units, words):
    with pytest.raises(lt.LmteachError, match=words):
        lt.strata_anova("Y ~ V * N", spoil(lt.load("oats")), units)


def test_empty_cells_are_shown_empty_and_labels_as_typed():
    oats = lt.load("oats").rename(columns={"B": "$B$"})
    table = lt.strata_anova("Y ~ V * N", oats, units="`$B$`/V").round(3)
    assert table["F"].isna().sum() == 3
    assert "NaN" not in repr(table) + table._repr_html_()
    assert "mathjax_ignore" in table._repr_html_()
