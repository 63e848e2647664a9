"""What a notebook shows when lmteach refuses."""

import pytest

import lmteach as lt


def fit(table):
    return lt.lm("y ~ z", table)


def test_a_refusal_shows_the_readers_lines_and_none_of_the_librarys():
    with pytest.raises(lt.LmteachError) as caught:
        fit({"x": [1, 2], "y": [3, 4]})  # this frame stands where IPython's own does
    assert caught.value._render_traceback_()[1:] == [
        f'  line {fit.__code__.co_firstlineno + 1} in fit: return lt.lm("y ~ z", table)',
        "LmteachError: The table has no column 'z'. Its columns are x and y.",
    ]
