import os
import subprocess
import sys

import sympy as sp

from lmteach import derive
from lmteach.derive.notation import add, latex, over, plain, times

ODD = "<b>$x_1$ & y"


def test_a_slice_is_the_derivation_so_far():
    whole = derive.minimum()
    assert [*whole[:2]] == [whole[0], whole[1]]
    assert whole[:2].result == 0
    assert whole[:2].conclusion == ""
    assert whole[:99].conclusion == whole.conclusion != ""
    assert whole[:2]._repr_html_().count('class="lmteach-step"') == 2


def test_a_later_slice_says_once_that_it_continues():
    whole = derive.minimum()
    assert whole[:2].title == whole[-99:].title == whole.title
    assert whole[2:].title == whole[1:][1:].title == f"{whole.title} (continued)"
    assert whole[2:].hypotheses == whole.hypotheses


def test_the_buttons_reveal_one_step_at_a_time():
    whole = derive.sum_of_squares()
    widget = whole.reveal()
    widget.forward.click()
    assert widget.board.value.endswith(whole[:2]._repr_html_())
    widget.forward.click()
    assert widget.forward.disabled
    widget.back.click()
    assert widget.shown == 2
    assert widget._repr_mimebundle_()["text/plain"] == repr(whole)


def test_latex_is_in_the_courses_notation_and_in_written_order():
    lines = derive.sum_of_squares().latex().splitlines()
    assert (lines[0], lines[-1]) == (r"\begin{align*}", r"\end{align*}")
    assert lines[3].startswith(r" &= Y' Y - 2 \beta' X' Y + \beta' X' X \beta &&")


def test_brackets_and_signs_survive_printing():
    a, b, c = sp.symbols("a b c")
    written = add(c, times(-1, add(b, -a)), over(add(a, b), c))
    assert latex(written) == r"c - (b - a) + \frac{a + b}{c}"
    assert sp.expand(sp.sympify(plain(written)) - written) == 0


def test_a_hypothesis_is_stated_where_it_begins_to_hold():
    assert repr(derive.estimability()).count("if c′ = a′X") == 1


def test_a_quoted_step_says_so():
    assert "(quoted)" in repr(derive.t_statistic()[-1:])


def test_users_text_stays_text():
    step = derive.proved(sp.Symbol(ODD), sp.Symbol(ODD), ODD)
    typed = derive.Derivation(ODD, [step], [ODD], ODD)
    for shown in (typed, derive.normal_equations(row=[1, sp.Symbol(ODD)])):
        page = shown._repr_html_()
        assert "<b>" not in page
        assert "$" not in page.replace("<span>$</span>", "").replace(r"\$", "")


def test_the_text_is_the_same_on_every_run():
    calls = "d.normal_equations(row='1, x, z'), d.linearity('a*(x - b)', 'a b'), d.gauss_markov()"
    code = f"from lmteach import derive as d; print(ascii(({calls})))"
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    run = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True)
    assert run.stdout.decode("ascii").strip() == ascii(eval(calls, {"d": derive}))
