import sympy as sp

from lmteach.derive.notation import latex


def test_logarithms_are_set_as_in_books():
    k = sp.Symbol("k")
    assert latex(sp.log(sp.gamma(k))) == r"\log \Gamma(k)"
    assert latex(sp.log(k) / 2).startswith(r"\frac{1}{2} \log")
    assert latex(sp.polygamma(1, k)) == r"\psi'{(k)}"
