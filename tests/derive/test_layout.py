import nbformat
import pytest

import lmteach as lt
from tests.browser.lab import open_lab
from tests.derive.least_squares.test_least_squares import RESULTS

pytestmark = pytest.mark.browser

MEASURE = """boards => boards.map(board => ({
    title: board.innerText.split("\\n")[0],
    spare: board.clientWidth - board.scrollWidth,
    height: board.offsetHeight,
    faults: board.querySelectorAll("mjx-merror, [data-mjx-error]").length,
    layout: getComputedStyle(board.querySelector(".lmteach-reason").parentNode).display,
}))"""


def derivations():
    derive, odd = lt.derive, "<b>$x_1$ & y"
    yield from (getattr(derive, name)() for name in RESULTS)
    for row in ("1, x", "1, x, x^2", "1, log(dose), sqrt(body_mass)", "1, x, z, x^2, x*z, z^2"):
        yield derive.normal_equations(row=row)
    plants = lt.load("plantgrowth")
    yield derive.normal_equations(lt.lm("weight ~ group", plants, coding="full"))
    yield derive.normal_equations(lt.lm("y ~ .", {odd: [1, 2, 4], "y": [1, 3, 2]}))
    yield from (derive.all_x_equal(), derive.linearity("a*sin(x + b)", "a, b"))
    yield from (derive.taylor(variables="x1, x2"), derive.taylor("V*x/(K + x)", about=1))


def test_derivations_fit_a_narrow_column_of_an_untrusted_notebook_and_reveal_works(tmp_path):
    boards = [derivation._repr_html_() for derivation in derivations()]
    stored = {"text/html": f'<div style="width:700px">{"".join(boards)}</div>'}
    cells = [
        nbformat.v4.new_code_cell("", outputs=[nbformat.v4.new_output("display_data", stored)]),
        nbformat.v4.new_code_cell("import lmteach as lt; lt.derive.minimum().reveal()"),
    ]
    with open_lab(tmp_path) as lab:
        lab.open(nbformat.v4.new_notebook(cells=cells))
        formulas = sum(board.count(r"\(\displaystyle") for board in boards)
        lab.output(0).locator("mjx-container").nth(formulas - 1).wait_for(state="attached")
        measured = lab.output(0).locator(".lmteach-derivation").evaluate_all(MEASURE)
        assert len(measured) == len(boards)
        assert [m for m in measured if m["spare"] < 0 or m["height"] > 720 or m["faults"]] == []
        assert {m["layout"] for m in measured} == {"flex"}

        output = lab.run(1)
        output.get_by_role("button", name="Next step").click()
        output.locator(".lmteach-step").nth(1).locator("mjx-container").first.wait_for()
        assert output.locator(".lmteach-step").count() == 2
        assert output.locator(".lmteach-derivation").bounding_box()["width"] > 650
