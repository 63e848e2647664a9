from io import BytesIO

import numpy as np
import pytest

import lmteach as lt


def squares(fig):
    ax = fig.axes[0]
    corners = np.array([path.vertices[0] for path in ax.collections[0].get_paths()])
    return corners, [text.get_text() for text in ax.texts[: len(corners)]]


@pytest.mark.parametrize("text", ["a/b/c", "a/(b*c)", "(a/b)*c", "(a*b)/c", "a*b*c"])
def test_each_unit_has_its_own_square_and_label(text):
    plan = lt.Units(text, a=2, b=3, c=4).plan({"T": list("wxyz")}, seed=1)
    corners, labels = squares(lt.plots.field_plan(plan))
    assert labels == plan["T"].tolist()
    apart = abs(corners[:, None] - corners).max(axis=2) + np.eye(24)
    assert apart.min() > 0.999


def test_rows_run_across_and_columns_down():
    data = lt.load("orchardsprays")
    corners, labels = squares(lt.plots.field_plan(data, "treatment", units="rowpos * colpos"))
    drawn = {(y + 1, x + 1): label for (x, y), label in zip(corners, labels, strict=True)}
    assert drawn == data.set_index(["rowpos", "colpos"])["treatment"].to_dict()


def test_text_stays_text():
    name = "<b>$x_1$ & y"
    units = lt.Units(f"`{name}`/plot", **{name: 2}, plot=2)
    fig = lt.plots.field_plan(units.plan({"T": [r"$\oops$", "b"]}, seed=1))
    fig.savefig(BytesIO())
    assert name in fig.get_label()


def test_a_plain_table_must_name_its_treatments():
    with pytest.raises(lt.LmteachError, match="Name the treatments"):
        lt.plots.field_plan(lt.load("oats"), units="B/V")
