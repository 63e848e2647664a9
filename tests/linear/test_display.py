import subprocess
import sys

import lmteach as lt

NAME = "<b>$x_1$ & y"


def test_a_name_stays_text():
    fit = lt.lm(f"dist ~ `{NAME}`", lt.load("cars").rename(columns={"speed": NAME}))
    assert f"\n{NAME}  " in repr(fit)
    assert "&lt;b&gt;$x_1$ &amp; y" in fit._repr_html_() and NAME not in fit._repr_html_()
    assert r"{\lt}\text{b}{\gt}\$\text{x}\_\text{1}\$\text{ }\&\text{ y}" in fit.equation().latex


def test_equation():
    fit = lt.lm("dist ~ speed", lt.load("cars"))
    assert r"\beta_{0} + \beta_{1}\,\text{speed}_i + \varepsilon_i" in fit.equation().latex
    assert r"- 17.58 + 3.932\,\text{speed}_i" in fit.equation(estimates=True).latex


def test_a_fit_loads_no_drawing_algebra_or_jupyter():
    code = (
        "import sys, lmteach as lt; repr(lt.glm('dist ~ speed', lt.load('cars'), 'poisson'));"
        "print({'matplotlib', 'sympy', 'IPython', 'ipywidgets', 'formulaic'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
