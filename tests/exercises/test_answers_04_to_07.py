"""Answers that students give in chapters 4 to 7, worked out by their own routes."""

import numpy as np
import pytest

import lmteach as lt
from lmteach.exercises import check


def complete_birds():
    return lt.lm("body_mass_g ~ species * island", lt.load("penguins").dropna())


def octane_misses(reverse):
    gasoline = lt.load("gasoline_nir")
    table = gasoline[:50].assign(octane=reverse(gasoline["octane"][:50]))
    fit = lt.lm("octane ~ .", table)
    return gasoline["octane"][50:] - fit.rows(gasoline[50:]) @ fit.solutions.minimum_norm


@pytest.mark.parametrize(
    ("label", "answer", "words"),
    [
        ("4.2", lambda: (5.07, -0.04, -0.41), "close"),
        ("4.5b", lambda: 1022.56 - 712.11, "parallel"),
        ("5.6a", lambda: complete_birds().df_residual, "dropna"),
        ("5.6b", lambda: complete_birds().coef["species[Gentoo]"], "dropna"),
        ("5.8b", lambda: np.sqrt(np.mean(octane_misses(lambda y: y[::-1]) ** 2)), "pandas"),
        ("5.8b", lambda: octane_misses(lambda y: y.to_numpy()[::-1]).abs().mean(), "Square"),
        (
            "6.6a",
            lambda: -lt.lm("log_light ~ log_Te", lt.load("stars_cyg")).hat_row(35)[29],
            "four",
        ),
        ("7.2", lambda: (3, 4, 9), "not by h"),
    ],
)
def test_a_slip_is_named(label, answer, words):
    verdict = check(label, answer())
    assert verdict.status == "wrong"
    assert words in verdict.message


def test_an_estimate_is_taken_for_its_value():
    fit = lt.lm("body_mass_g ~ species * island", lt.load("penguins"))
    assert check("5.6b", fit.estimate("species[Gentoo]"))


@pytest.mark.parametrize("r", ["r", "r_i"])
def test_the_standardized_residual_may_keep_its_subscript(r):
    assert check("7.3", f"{r} / sqrt((m - {r}^2) / (m - 1))")
