"""Every check of every chapter, found by looking in lmteach/exercises/chapters."""

import pkgutil
from functools import cache

import numpy as np
import pytest

from lmteach.exercises import Choice, Condition, Expression, Function, chapters
from lmteach.exercises.lookup import exercises_of

MAKERS = {
    label: cache(make)
    for module in pkgutil.iter_modules(chapters.__path__)
    for label, make in exercises_of(int(module.name.removeprefix("ch"))).items()
}


@pytest.fixture(params=MAKERS)
def check(request):
    return MAKERS[request.param]()


def shifted(value):
    if isinstance(value, tuple):
        return tuple(map(shifted, value))
    return 1.37 * np.asarray(value, dtype=float) + 0.61


def wrong_answer(check):
    match check:
        case Choice():
            return "z"
        case Expression():
            return "1234"
        case Function():
            return lambda *arguments: shifted(check.solution(*arguments))
        case Condition():  # A shifted solution may still meet the condition.
            return check.slips[0][0]
    return shifted(check.solution)


def test_accepts_its_solution_and_draws_a_lesson(check):
    verdict = check(check.solution)
    assert verdict, verdict
    assert verdict.message


def test_names_each_of_its_slips(check):
    assert check.slips
    for slip, message in check.slips:
        verdict = check(slip)
        assert (verdict.status, verdict.message) == ("wrong", message)


def test_rejects_a_wrong_answer(check):
    assert check(wrong_answer(check)).status == "wrong"


def test_rejects_nonsense_without_raising(check):
    for nonsense in [None, "", "?!", [], float("nan"), object(), lambda *_: 1 / 0]:
        assert check(nonsense).status == "wrong", nonsense


def test_lets_an_unanswered_exercise_by(check):
    assert check(...).status == "blank"
