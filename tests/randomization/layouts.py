"""Small experiments with made-up responses."""

import numpy as np
import pandas as pd


def grid(**sizes):
    table = pd.DataFrame(np.indices(sizes.values()).reshape(len(sizes), -1).T, columns=list(sizes))
    i = np.arange(1, len(table) + 1)
    return table.assign(y=(i**3 % 37 + i % 5) / 10, x=i**2 % 11)


def letters(codes):
    return np.array(list("abcdefgh"))[np.asarray(codes)]


def experiments():
    """For each name: a formula, its table and its units."""
    strips = grid(block=3, row=3, col=4)
    strips = strips.assign(A=letters((strips.row + strips.block) % 3), B=letters(strips.col))
    deep = grid(a=3, b=2, c=3, d=2)
    deep = deep.assign(A=letters(deep.b), B=letters((deep.c + deep.a) % 3), C=letters(deep.d))
    squares = grid(a=2, b=3, c=3)
    squares = squares.assign(T=letters((squares.b + squares.c) % 3), A=letters(squares.a))
    incomplete = grid(block=7, plot=3)
    incomplete["T"] = letters((incomplete["block"] + np.tile([0, 1, 3], 7)) % 7)
    uneven = grid(block=4, plot=4).assign(T=list("aabcabbcaaacabcc"))
    return {
        "strips": ("y ~ A * B", strips, "block/(row*col)"),
        "three levels": ("y ~ A * B * C", deep, "a/b/c"),
        "shared columns": ("y ~ A * T", squares, "(a/b)*c"),
        "incomplete blocks": ("y ~ T", incomplete, "block"),
        "covariate": ("y ~ x + T", uneven, "block"),
    }
