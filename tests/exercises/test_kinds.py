"""Each kind of check accepts every right answer, and meets anything else with a sentence."""

import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import lmteach as lt
from lmteach import LmteachError
from lmteach.data.showing import WithBlanks
from lmteach.exercises import (
    Choice,
    Condition,
    Expression,
    Function,
    Number,
    Verdict,
    as_numbers,
    check,
)


@pytest.mark.parametrize(
    "answer", [2 / 3, 0.667, np.float32(2 / 3), [0.6667], sympy.Rational(2, 3), pd.Series([0.667])]
)
def test_a_number_may_come_in_any_form(answer):
    assert Number(2 / 3)(answer)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.floats(1, 10), st.integers(-30, 30), st.sampled_from([-1, 1]))
def test_three_digits_suffice_at_any_scale_and_two_percent_is_too_much(mantissa, power, sign):
    x = sign * mantissa * 10.0**power
    assert Number(x)(float(f"{x:.3g}"))
    assert not Number(x)(1.02 * x)
    assert not Number(x)(0)


@pytest.mark.parametrize(
    ("solution", "answer", "said"),
    [
        (2 / 3, 0.67, "at least 3 significant digits"),
        (2 / 3, -0.667, "the sign is not"),
        (1234, 1233, "not the right value"),
        (1.5, float("nan"), "NaN"),
        (1.5, None, "got `None`"),
        (1.5, "one", "got text"),
        (1.5, np.array([1.5 + 1j]), "expected 1 number"),
        (1.5, [1.5, 1.5], "expected 1 number, and got 2 numbers"),
        ([1.5, 1.5], 1.5, "expected 2 numbers, and got 1 number"),
        (np.ones((2, 3)), np.ones((3, 2)), "expected a 2 × 3 array, and got a 3 × 2 array"),
        ([1.0, 2.0, 3.0], [1, 5, 6], "Of the 3 entries, 1 is right"),
        ((1.0, [2.0, 3.0]), (1, [2, 9]), "Look at value 2"),
        ((1.0, 2.0), 1, "expected 2 values"),
    ],
)
def test_a_wrong_number_is_told_how_it_is_wrong(solution, answer, said):
    verdict = Number(solution)(answer)
    assert verdict.status == "wrong"
    assert said in verdict.message


def test_rounding_error_is_zero_and_nan_matches_nan():
    assert Number([5.0, 3e-16, np.nan])([5, 0, np.nan])
    assert Number(0.0)(-2e-15)


def test_labels_outrank_positions():
    means = Number(pd.Series({"a": 1.0, "b": 2.0}))
    assert means(pd.Series({"b": 2, "a": 1})) and means({"b": 2, "a": 1}) and means([1, 2])
    assert not means(pd.Series({"b": 1, "a": 2}))


@pytest.mark.parametrize("answer", ["ac", "C, A", "(a) and (c)", ["c", "a"], {"a", "c"}])
def test_choices_may_be_written_in_any_way(answer):
    assert Choice("a, c")(answer)


def test_a_choice_hears_about_its_own_mistake():
    both = Choice("a, c", slips=[("a, b, c", "Not b."), ("a", "Why not c?")])
    assert [both(answer).message for answer in ("bc", "ad")] == ["Not b.", "Why not c?"]
    assert "there is more" in both("c").message
    assert Choice("yes")(True) and Choice("yes")("Yes.") and not Choice("yes")("no")


def singular_problem(rng):
    return rng.normal(size=(6, 2)) @ rng.normal(size=(2, 3)), rng.normal(size=6)


SOLVER = Function(
    lambda X, y: np.linalg.pinv(X) @ y, inputs=singular_problem, unique=lambda b, X, y: X @ b
)


def test_a_function_may_return_any_of_many_right_results():
    assert SOLVER(lambda X, y: [*np.linalg.lstsq(X[:, :2], y)[0], 0])


def test_a_function_that_remembers_one_result_fails():
    first = SOLVER.solution(*singular_problem(np.random.default_rng(0)))
    assert SOLVER(lambda X, y: first).status == "wrong"


def test_a_failing_function_is_shown_the_input_unless_that_is_large():
    total = Function(
        lambda *given: 1.0, inputs=lambda rng: (np.eye(2, dtype=int), np.ones(99), 0.5, "log")
    )
    said = "fails on `[[1, 0], [0, 1]]`, an array of shape `(99,)`, `0.5` and `'log'`."
    assert said in total(lambda *given: 2.0).message


def test_a_function_cannot_alter_the_inputs_by_which_it_is_judged():
    def erase(X, y):
        X[:] = 0
        return np.zeros(3)

    assert not SOLVER(erase)


@pytest.mark.parametrize(
    ("function", "said"),
    [
        (lambda X, y: 1 / 0, "raised ZeroDivisionError"),
        (lambda X: X, "raised TypeError"),
        (lambda X, y: None, "`return`"),
        (lambda X, y: "text", "Trying your answer raised"),
        (np.zeros(3), "expected a function"),
    ],
)
def test_a_broken_function_is_reported_not_raised(function, said):
    assert said in SOLVER(function).message


def test_a_condition_accepts_whatever_meets_it():
    def objection(answer):
        return "" if as_numbers(answer, (2,)).sum() == 0 else "The sum is not 0."

    contrast = Condition([1, -1], objection=objection, slips=[([1, 1], "That is a total.")])
    assert contrast([-3, 3])
    assert contrast([1, 1]).message == "That is a total."
    assert contrast([1, 2]).message == "The sum is not 0."
    assert "expected 2 numbers" in contrast([1, -1, 0]).message


def test_a_condition_that_returns_false_passes_nobody():
    assert "faulty" in Condition(1, objection=lambda x: x == 1)(2).message


@pytest.mark.parametrize("answer", [..., [1, ...], (..., ...), {"a": [...]}])
def test_dots_anywhere_mean_unanswered(answer):
    assert Number([1, 2])(answer).status == "blank"


def test_a_function_that_returns_dots_is_unanswered():
    assert SOLVER(lambda X, y: ...).status == "blank"


def test_a_message_stays_text_in_html():
    html = Verdict("wrong", "No column `<b>$x_1$ & y`.")._repr_html_()
    assert "<code>&lt;b&gt;$x_1$ &amp; y</code>" in html
    assert "mathjax_ignore" in html


@pytest.mark.parametrize(
    ("label", "said"), [("5.99", "chapter 5 has 5.1"), ("77.1", "has none"), ("five", "such as")]
)
def test_an_unknown_exercise_is_refused(label, said):
    with pytest.raises(LmteachError, match=said):
        check(label, 1)


MU = sympy.Symbol("mu", positive=True)


@pytest.mark.parametrize(
    "answer", ["mu(1 - mu)", "μ − μ²", "0.25 - (mu - 0.5)^2", "exp(log(mu))*(1-mu)", MU - MU**2]
)
def test_a_formula_may_be_written_in_any_way(answer):
    assert Expression("mu * (1 - mu)")(answer)


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("mu(mu - 1)", "the sign is not"),
        ("mu(1 - mu) + 0.000001", "not equal"),
        ("sqrt(-mu)", "not equal"),
        ("p(1 - p)", "in terms of `mu`, without `p`"),
        ("mu(1 - mu", "closing"),
        ([1, 2], "no formula"),
    ],
)
def test_a_wrong_formula_is_told_how_it_is_wrong(answer, said):
    assert said in Expression("mu * (1 - mu)")(answer).message


def test_ranges_say_where_two_formulas_must_agree():
    assert Expression("x")("|x|")
    assert not Expression("x", ranges={"x": (-1, 1)})("|x|")
    assert Expression("lambda / pi", ranges={"pi": (0, 1), "n": (2, 9)})("n λ / (n π)")
    assert "faulty" in Expression("sqrt(n - 2)")("1").message


def test_a_subscript_may_be_spelt_in_any_way():
    assert Expression("xi1 - xi2 / k")("ξ₁ - xi_2 / k")
    assert Expression("beta_0 + beta_10")("beta0 + β10")
    assert not Expression("xi1 - xi2")("ξ₂ - ξ₁")
    assert not Expression("x1 - x_1")("x_1 - x1")
    for answer in ("S_xx + n xbar^2", "S_{xx} + n x_bar^2", "Sₓₓ + nx̄²"):
        assert Expression("Sxx + n * xbar^2")(answer)
    assert Expression("r / p")("r_i / p_i")
    assert Expression("S_xx * Ybar")("Sxx Ȳ")


@pytest.mark.parametrize("name", ["theta", "θ ", "V(mu)", "b'(θ)", "E[Y]", "dp/dx", "sigma^2"])
def test_a_formula_may_be_given_a_name(name):
    assert Expression("log(p)")(f"{name} = log(p)")
    assert not Expression("log(p)")(f"{name} = p")


@pytest.mark.parametrize("left", ["exp(theta) ", "2 theta ", "-theta ", "theta !", "theta <", ""])
def test_an_equation_that_is_not_solved_is_not_right(left):
    assert "right side" in Expression("log(p)")(f"{left}= log(p)").message


def test_a_table_is_matched_by_its_labels_however_it_is_displayed():
    table = pd.DataFrame({"a": [1.0, 2.0], "b": [3.0, 4.0]})
    assert Number(WithBlanks(table))(table[["b", "a"]])


def test_letters_side_by_side_are_a_product():
    assert Expression("r * p / (1 - p + r * p)")("rp / (1 + (r - 1)p)")
    assert Expression("2 * r * p^2")("2rp^2")
    assert Expression("e * x * exp(p)", ranges={"e": (1, 2)})("ex exp(p)")
    assert not Expression("r * p")("rq")


def test_a_whole_test_or_estimate_is_told_which_parts_it_has():
    fit = lt.lm("dist ~ speed", lt.load("cars"))
    assert "`.statistic`" in Number(1.0)(fit.test([[0, 1]], [0])).message
    assert "`.value`, `.se`" in Number((1.0, 2.0))(fit.estimate([0, 1])).message
    assert Number(3.9324)(fit.estimate([0, 1]))


def test_an_answer_that_is_only_rounded_is_called_close():
    assert "close" in Number(np.array([5.073, -0.041, -0.412]))((5.07, -0.04, -0.41)).message
    assert "close" not in Number(0.041)(0).message
    assert "close" not in Number(np.array([2000.0, 0.01]))([2000, 0.1]).message
    wave = Function(lambda t: np.sin(np.pi * t / 2), inputs=lambda rng: (np.arange(9.0),))
    assert "close" in wave(lambda t: np.sin(3.14159 * t / 2)).message
    assert "close" in wave(lambda t: np.sin(np.pi * t / 2) * 1.0002).message
    assert "close" not in wave(lambda t: np.sin(3 * t / 2)).message


def test_a_failing_input_is_given_under_the_students_names():
    gap = Function(np.subtract, inputs=lambda rng: (5, 2))
    assert "`y` = `5` and `mu` = `2`" in gap(lambda y, mu: y + mu).message
    assert "fails on `5` and `2`" in gap(np.add).message


def test_a_function_that_raises_is_shown_the_input_that_broke_it():
    singular = np.array([[1.0, 2.0], [2.0, 4.0]])
    verdict = Function(np.linalg.pinv, inputs=lambda rng: (singular,))(lambda A: np.linalg.inv(A))
    assert not verdict
    assert "`A` = `[[1., 2.], [2., 4.]]`, your function raised LinAlgError" in verdict.message
