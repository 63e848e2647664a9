"""The check for chapter 0, which shows how checks work."""

from ...data import load
from ...linear import lm
from .. import Check, Number


def exercise_1() -> Check:
    fit = lm("dist ~ speed", load("cars"))
    slow, fast = fit.predict({"speed": [15, 25]})
    return Number(
        fast - slow,
        digits=2,  # the chapter's rounded predictions at 10 and 20 differ by 39.4
        slips=[
            (fast, "That is the whole distance at 25 miles an hour. Subtract the distance at 15."),
            (slow, "That is the distance at 15 miles an hour. Take it from the distance at 25."),
            (fit.coef["speed"], "That is for one extra mile an hour, and here there are ten."),
        ],
        lesson="A straight line adds the same distance for any ten extra miles an hour.",
    )
