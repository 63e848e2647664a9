import numpy as np
import pytest
import sympy as sp

import lmteach as lt

GAP = "Largest gap"
x = sp.Symbol("x")
# R: nls(rate ~ V * conc / (K + conc), Puromycin, subset = state == "treated")
CURVES = {"enzyme": 212.68374 * x / (0.06412128 + x), "wave": 140 + 80 * sp.sin(8 * x)}


@pytest.mark.parametrize("curve", CURVES)
@pytest.mark.parametrize("degree", [1, 2, 3])
def test_the_gap_agrees_with_sympy(curve, degree):
    g, explorer = CURVES[curve], lt.explore.taylor().set(curve=curve, degree=degree)
    for a, width in (0.3, 0.4), (0.9, 0.1), (0.05, 0.8):
        terms = [g.diff(x, k).subs(x, a) * (x - a) ** k / sp.factorial(k) for k in range(4)]
        gap = sp.lambdify(x, g - sum(terms[: degree + 1]))
        window = np.linspace(max(a - width / 2, 0), a + width / 2, 1001)
        explorer.drag("centre", x=a).set(width=width)
        assert explorer.readouts[GAP] == pytest.approx(abs(gap(window)).max(), rel=1e-3)


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_halving_a_narrow_window_divides_the_gap_as_the_comment_says(degree):
    explorer = lt.explore.taylor().set(degree=degree, width=0.05)
    ratio = explorer.readouts[GAP] / explorer.press("Halve the width").readouts[GAP]
    assert ratio == pytest.approx(2 ** (degree + 1), rel=0.05)


def test_either_edge_sets_the_width():
    explorer = lt.explore.taylor()
    assert explorer.drag("edge-0", x=0.2).state.width == pytest.approx(0.2)
    assert explorer.drag("edge-1", x=0.55).state.width == pytest.approx(0.5)


def test_no_degree_helps_at_a_corner():
    explorer = lt.explore.taylor().set(curve="corner")
    assert [explorer.set(degree=d).readouts[GAP] for d in (1, 2, 3)] == pytest.approx([50] * 3)
    assert "no derivative" in explorer.drag("centre", x=0.4).comment
    assert explorer.drag("centre", x=0.9).readouts[GAP] == 0
