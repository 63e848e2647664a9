"""Wrong answers to chapters 9 to 11, as a student would write them, get the right diagnosis."""

from itertools import combinations

import numpy as np
import pytest

import lmteach as lt
from lmteach.exercises import check


def differences(a, b):
    both = np.concatenate([a, b])
    totals = both[np.array(list(combinations(range(len(both)), len(a))))].sum(axis=1)
    return totals / len(a) - (both.sum() - totals) / len(b)


def without_allowance(a, b):
    return np.mean(abs(differences(a, b)) >= abs(a.mean() - b.mean()))


def doubled_tail(a, b):
    return 2 * np.mean(differences(a, b) >= abs(a.mean() - b.mean()) - 1e-9)


def entrywise_inverse(X, y, G):
    return np.linalg.inv(X.T @ (1 / G) @ X) @ X.T @ (1 / G) @ y


@pytest.mark.parametrize(
    ("label", "answer", "diagnosis"),
    [
        ("9.3", "sigma^2/n + rho*(n-1)/n", "is a correlation"),
        ("9.4", entrywise_inverse, "inverts each entry"),
        ("10.4", without_allowance, "Rounding"),
        ("10.4", doubled_tail, "doubled one tail"),
        ("11.6", 146.8, "Round up"),
        ("11.6", 1 / (50**2 / 802**2 + 1 / 342), "Round up"),
    ],
)
def test_names_the_slip(label, answer, diagnosis):
    verdict = check(label, answer)
    assert verdict.status == "wrong"
    assert diagnosis in verdict.message


def test_a_wrong_exact_test_is_not_blamed_on_rounding():
    verdict = check("10.4", lambda a, b: 0.123)
    assert verdict.status == "wrong"
    assert "Rounding" not in verdict.message


@pytest.mark.parametrize("allowance", [-1e-9, 0, 1e-9])
def test_shuffling_the_unadjusted_weights_is_not_blamed_on_rounding(allowance):
    plants = lt.load("plantgrowth")
    a, b = (plants["weight"][plants["group"] == group].to_numpy() for group in ("trt2", "ctrl"))
    p = np.mean(abs(differences(a, b)) >= abs(a.mean() - b.mean() - 1) + allowance)
    assert "before you shuffle" in check("10.5", p).message


def test_three_digits_that_two_methods_share_are_accepted_with_the_count_to_compare():
    verdict = check("10.5", 0.0428)
    assert verdict.status == "right"
    assert "7,902 of 184,756" in verdict.message


@pytest.mark.parametrize("p", [7912 / 184_756, 0.04282, 0.042824])
def test_a_fourth_digit_exposes_the_unadjusted_weights(p):
    assert check("10.5", p).status == "wrong"


def test_the_right_shuffle_with_broken_ties_is_told_of_them():
    assert "ties" in check("10.5", 7837 / 184_756).message
