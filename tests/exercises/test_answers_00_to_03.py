"""Answers to the first chapters' exercises, as a student would type them."""

import numpy as np
import pandas as pd
import pytest

import lmteach as lt
from lmteach.exercises import check


def line_through_the_labels(y, group):
    return lt.lm("y ~ group", pd.DataFrame({"y": y, "group": group})).residuals


def cycle_with_a_short_pi(t, period):
    return [[1, np.sin(angle), np.cos(angle)] for angle in 2 * 3.14159 * t / period]


def rounded_r_squared(X, y):
    return round(np.var(X @ np.linalg.lstsq(X, y)[0]) / np.var(y), 3)


@pytest.mark.parametrize(
    ("label", "answer"),
    [
        ("0.1", 61.1 - 21.7),
        ("1.2", (69.82, -1.82)),
        ("1.3", "σ² + wd² - w²d²"),
        ("2.5a", np.exp(-6.632 + 1.983 * np.log(15) + 1.117 * np.log(80))),
        ("3.2a", "t^2*(S_xx + n*xbar^2)"),
    ],
)
def test_a_right_answer_is_accepted(label, answer):
    assert check(label, answer).status == "right"


@pytest.mark.parametrize(
    ("label", "answer", "told"),
    [
        ("1.2", (64.6, 3.4), "daughter"),
        ("1.2", (69.2, -1.2), "all the sons"),
        ("1.3", "sigma^2 + w*d^2 - w*d", "its square"),
        ("1.4", line_through_the_labels, "labels"),
        ("1.5a", (np.nan, 6.61), "missing"),
        ("2.3", cycle_with_a_short_pi, "close"),
        ("2.5a", 37.94, "cone"),
        ("2.5a", np.exp(-6.63 + 1.98 * np.log(15) + 1.12 * np.log(80)), "only at the end"),
        ("3.2a", "t^2*(Sxx - n*xbar^2)", "sign"),
        ("3.2b", "t*Sxx", "squared"),
        ("3.3", rounded_r_squared, "close"),
        ("3.4b", 0.913 * 15 / 22, "no intercept"),
    ],
)
def test_a_slip_is_named(label, answer, told):
    verdict = check(label, answer)
    assert verdict.status == "wrong" and told in verdict.message
