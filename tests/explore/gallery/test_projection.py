import numpy as np
import pytest

import lmteach as lt
from lmteach.explore import Arrows, Polygon, Text


def arrows(explorer):
    """Where the tips of ŷ and of y are on the page."""
    *_, fitted, _, y = (m for m in explorer.scene.marks["space"] if isinstance(m, Arrows))
    return np.array([[fitted.x1, fitted.y1], [y.x1, y.y1]])


X = [-1, 0, 1]


@pytest.mark.parametrize("p", [1, 2, 3])
def test_readouts_agree_with_polyfit_after_a_drag(p):
    explorer = lt.explore.projection().set(p=p).drag("point-1", y=4.5)
    y = np.array([1, 4.5, 5])
    y_hat = np.polyval(np.polyfit(X, y, p - 1), X)
    found = [explorer.readouts[name] for name in ("‖y‖²", "‖ŷ‖²", "‖e‖²", "ŷ′e")]
    assert found == pytest.approx([y @ y, y_hat @ y_hat, np.sum((y - y_hat) ** 2), 0], abs=1e-9)


@pytest.mark.parametrize("times", [1, 2])
def test_fitting_the_fitted_values_changes_nothing(times):
    explorer = lt.explore.projection().press("Replace y by ŷ", times)
    assert explorer.state.y == pytest.approx([0, 2, 4], abs=1e-12)
    assert "leaves it where it is" in explorer.comment


def test_turning_changes_the_picture_and_no_number():
    explorer = lt.explore.projection()
    readouts, tip = explorer.readouts, arrows(explorer)[1]
    explorer.drag("view", 3, -1)
    assert explorer.readouts == readouts
    assert np.linalg.norm(arrows(explorer)[1] - tip) > 0.5


def test_edge_on_shows_all_of_e_and_from_above_none_of_it():
    explorer = lt.explore.projection()
    for button, e in ("Look edge on", [0, np.sqrt(6)]), ("Look from above", [0, 0]):
        shown = np.diff(arrows(explorer.press(button)), axis=0).ravel()
        assert shown == pytest.approx(e, abs=1e-12)


@pytest.mark.parametrize("y", [[1, 0, 5], [5.5, 5.5, 5.5], [5.5, -1.5, -1.5]])
def test_from_above_the_plane_and_every_label_stay_in_the_panel(y):
    explorer = lt.explore.projection().press("Look from above")
    for i, height in enumerate(y):
        explorer.drag(f"point-{i}", y=height)
    panel = explorer.boxes["space"].panel
    for mark in explorer.scene.marks["space"]:
        if isinstance(mark, Polygon | Text):
            assert np.abs(mark.x).max() < panel.x[1] and np.abs(mark.y).max() < panel.y[1]
