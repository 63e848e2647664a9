"""Marks land where their coordinates say. The panel here maps (x, y) to pixel (10x, 100 − 10y)."""

from xml.etree import ElementTree

import numpy as np
import pytest

from lmteach import explore as ex
from lmteach.explore.panels import Box, arrange
from lmteach.explore.primitives import Label
from lmteach.explore.svg import mark_svg

BOX = Box(ex.Panel("p", (0, 10), (0, 10)), left=0, top=0, width=100, height=100)


def paths(mark):
    return [
        p.get("d") for p in ElementTree.fromstring(f"<g>{mark_svg(mark, BOX)}</g>").iter("path")
    ]


@pytest.mark.parametrize(
    ("mark", "path"),
    [
        (ex.Line([0, 1, 2, 3, 4], [0, 1, np.inf, 3, np.nan]), "M0 100 10 90M30 70"),
        (ex.Line([0, 1], [[0, 1], [2, 3]]), "M0 100 10 90M0 80 10 70"),
        (ex.Segments([1, 2], 0, [1, 2], 5), "M10 100 10 50M20 100 20 50"),
        (ex.Polygon([0, 1, 0], [0, 0, 1]), "M0 100 10 100 0 90 0 100"),
        (ex.Band([0, 1], 1, [2, 3]), "M0 90 10 90 10 70 0 80 0 90"),
        (ex.Bars(2, 3, span=2), "M10 70 30 70 30 100 10 100 10 70"),
        (ex.Rects(3, 0, 1, 3), "M10 70 30 70 30 100 10 100 10 70"),
        (ex.Rule(y=1, slope=0.5), "M0 90 100 40"),
        (ex.Rule(x=[1, 2]), "M10 100 10 0M20 100 20 0"),
    ],
)
def test_outlines(mark, path):
    assert [d.replace(".0", "") for d in paths(mark)] == [path]


@pytest.mark.parametrize("shape", ["circle", "square", "cross"])
def test_a_thousand_points_are_one_element_and_none_are_nothing(shape):
    x = np.append(np.linspace(0, 10, 1000), np.nan)
    (path,) = paths(ex.Points(x, x, shape=shape))
    assert path.count("M") == 1000
    assert paths(ex.Points([], [], shape=shape)) == []


def test_an_arrow_ends_at_its_tip_even_with_no_length():
    shaft, head = paths(ex.Arrows([0, 5], [0, 5], 5, 5))
    assert head.count("M50.0 50.0") == 2 and "nan" not in shaft + head


def test_contours_of_a_bowl_are_circles():
    grid = np.linspace(0, 10, 81)
    z = (grid - 4) ** 2 + (grid[:, None] - 6) ** 2
    (curves,) = ex.Contours(grid, grid, z, [9, 1000]).primitives(BOX)
    assert np.hypot(*(curves.visible()[0] - 40).T) == pytest.approx(30, abs=0.05)


def test_cells_read_like_a_matrix_and_a_larger_value_is_deeper():
    found = ex.Cells([[1, -2], [np.nan, 2]], numbers=".0f").primitives(BOX)
    numbers = {(p.across, p.down): p.text for p in found if isinstance(p, Label)}
    assert numbers == {(25, 25): "1", (75, 25): "−2", (25, 75): "—", (75, 75): "2"}
    minus_two, blank, one, two = (p.paint for p in found if not isinstance(p, Label))
    assert blank.fill < one.fill < two.fill == minus_two.fill
    assert minus_two.colour != two.colour


def test_an_ellipse_lies_at_its_mahalanobis_distance():
    rng = np.random.default_rng(1)
    for A in rng.normal(size=(20, 2, 2)):
        away = np.linalg.solve(A, ex.ellipse([1, 2], A @ A.T, radius=3) - [[1], [2]])
        assert np.hypot(*away) == pytest.approx(3)


def test_panels_line_up_and_equal_axes_are_equal():
    panels = [
        ex.Panel("a", (0, 4), (-1, 1), equal=True),
        ex.Panel("b", y=(0, 1e6), ylabel="wide"),
        ex.Panel("c"),
    ]
    a, b, c = arrange(panels, "a b; a c", None, None, 400).values()
    assert a.width == pytest.approx(2 * a.height)
    assert a.left + a.width < b.left == c.left and b.top + b.height < c.top
    assert a.data(*a.pixels(3, 0.5)[0]) == pytest.approx((3, 0.5))
