from itertools import product

import numpy as np
import pandas as pd
import pytest

import lmteach as lt
from tests.explore.sweep import sweep

MEAN = "Fitted mean"
FIELDS = ["one", "x", "square", "root", "log", "sine"]


def test_every_set_of_terms_agrees_with_lstsq():
    trees, explorer = lt.load("trees"), lt.explore.design_matrix().drag("new", x=15)
    x = np.append(trees["Girth"], 15)
    columns = np.column_stack([x**0, x, x**2, x**0.5, np.log(x), np.sin(x)])
    for chosen in product([False, True], repeat=6):
        X = columns[:, list(chosen)]
        explorer.set(**dict(zip(FIELDS, chosen, strict=True)))
        assert explorer.readouts["p"] == sum(chosen)
        beta = np.linalg.lstsq(X[:-1], trees["Volume"])[0]
        assert explorer.readouts[MEAN] == pytest.approx(X[-1] @ beta)


def test_the_table_shows_the_row_and_the_coefficients_of_the_formula():
    fit = lt.lm("Volume ~ Girth + I(Girth^2)", lt.load("trees"))
    X, new, products = lt.explore.design_matrix().drag("new", x=10).scene.marks["X"]

    def read(block):
        return [float(text.replace("−", "-")) for text in block.numbers]

    assert read(X)[:3] == pytest.approx(fit.X.iloc[0].tolist(), rel=1e-3)
    assert read(new) == [1, 10, 100]
    assert read(products) == pytest.approx([*fit.coef, *fit.coef * [1, 10, 100]], rel=1e-3)


def test_terms_without_a_value_are_not_offered():
    explorer = lt.explore.design_matrix("y ~ x", {"x": [0, 1, 2, 3], "y": [1, 2, 2, 5]})
    assert [control.label for control in explorer.offered] == ["1", "x", "x²", "√x", "sin x"]
    assert "no value" in explorer.set(root=True).drag("new", x=-0.5).comment


def test_dependent_columns_give_a_mean_only_where_there_are_data():
    explorer = lt.explore.design_matrix("y ~ x", {"x": [2, 2, 2], "y": [1, 2, 6]})
    assert explorer.readouts[MEAN] == pytest.approx(3)
    assert np.isnan(explorer.drag("new", x=2.2).readouts[MEAN])
    assert "dependent" in explorer.comment


@pytest.mark.parametrize(
    ("x", "y"),
    [([1.7e9, 1.7e9 + 1, 1.7e9 + 5], [1e-9, 3e-9, 2e-9]), ([0, 0], [0, 0]), ([1], [1e12])],
)
def test_it_survives_awkward_data(x, y):
    sweep(lt.explore.design_matrix("y ~ x", pd.DataFrame({"x": x, "y": y})))
