import numpy as np
import pytest
import statsmodels.formula.api as smf

import lmteach as lt
from lmteach.explore.gallery.least_squares import Squares
from lmteach.explore.panels import Box, Panel
from tests.explore.sweep import sweep

CARS = lt.load("cars").astype(float)
X, Y = CARS["speed"].to_numpy(), CARS["dist"].to_numpy()


@pytest.mark.parametrize("centred", [False, True])
def test_readouts_are_those_of_the_line_at_the_dragged_point(centred):
    explorer = lt.explore.least_squares(equations=True).set(centred=centred).drag("beta", 30, 2)
    x = X - centred * X.mean()
    d = Y - 30 - 2 * x
    least = smf.ols("dist ~ speed", CARS).fit().ssr
    assert explorer.readouts == pytest.approx(
        {"β₀": 30, "β₁": 2, "S": d @ d, "least S": least, "Σd": d.sum(), "Σxd": x @ d}
    )


def test_one_end_swings_about_the_other():
    explorer = lt.explore.least_squares().drag("end-0", y=5).drag("end-1", y=90)
    (x0, y0), (x1, y1) = explorer.handles["end-0"], explorer.handles["end-1"]
    assert (y0, y1) == pytest.approx((5, 90))
    assert explorer.handles["beta"] == pytest.approx(np.polyfit([x0, x1], [5, 90], 1)[::-1])


def test_the_minimum_is_the_fit_to_the_readers_data():
    trees = lt.load("trees")
    explorer = lt.explore.least_squares("Volume ~ log(Girth)", trees, equations=True)
    fit = lt.lm("Volume ~ log(Girth)", trees)
    found = list(explorer.press("Go to the minimum").readouts.values())
    assert found == pytest.approx([*fit.coef, fit.rss, fit.rss, 0, 0], abs=1e-8)


@pytest.mark.parametrize("centred", [False, True])
def test_the_map_draws_contours_of_s_and_the_normal_equations(centred):
    explorer = lt.explore.least_squares(equations=True).set(centred=centred)
    contours, first, second, _ = explorer.scene.marks["map"]
    x = X - centred * X.mean()

    def deviations(mark):
        return Y - mark.x[..., None] - mark.y[..., None] * x

    assert np.ptp(np.sum(deviations(contours) ** 2, axis=-1), axis=1) == pytest.approx(0, abs=1e-6)
    assert deviations(first).sum(axis=1) == pytest.approx(0, abs=1e-6)
    assert deviations(second) @ x == pytest.approx(0, abs=1e-6)


def test_squares_are_square_on_unequal_axes(monkeypatch):
    monkeypatch.setattr("lmteach.explore.gallery.least_squares.rectangles", lambda a, b, _: b - a)
    box = Box(Panel("data", (0, 1), (0, 100)), left=0, top=0, width=300, height=200)
    (sides,) = Squares(0.5, [10, 80], 0.5, 50).primitives(box)
    assert abs(sides) == pytest.approx(np.array([[80, 80], [60, 60]]))


def test_equal_x_is_explained():
    explorer = lt.explore.least_squares("y ~ x", {"x": [0.1, 0.1, 0.1], "y": [1, 2, 6]})
    assert explorer.scene.alert and "equally well" in explorer.comment
    assert explorer.readouts["least S"] == pytest.approx(14)


@pytest.mark.parametrize(
    ("x", "y"),
    [([1.7e9, 1.7e9 + 1, 1.7e9 + 5], [1e-9, 3e-9, 2e-9]), ([0, 0], [0, 0]), ([1], [1e12])],
)
def test_it_survives_awkward_data(x, y):
    sweep(lt.explore.least_squares("y ~ x", {"x": x, "y": y}))
