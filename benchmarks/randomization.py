"""Time `lt.randomization_test` against `scipy.stats.permutation_test`, in one run.

    python benchmarks/randomization.py

Both try the same number of assignments. SciPy gets arrays and the cheapest vectorized statistic
that orders them as F does; lmteach's time includes reading the formula and the table.
"""

import time

import numpy as np
import pandas as pd
from scipy import stats

import lmteach as lt

TARGET = 2
DRAWS = 99_999


def between(*groups, axis):
    return sum(group.sum(axis=axis) ** 2 / group.shape[axis] for group in groups)


def cases():
    """Name, response with a row for each treatment, whether its columns are blocks, and draws."""
    rng = np.random.default_rng(1)
    darwin = lt.load("zea_mays")[["cross", "self"]].to_numpy().T
    plants = lt.load("plantgrowth")["weight"].to_numpy().reshape(3, 10)
    yield "Darwin's 15 pairs, exact", darwin, True, DRAWS
    yield "2 groups of 10, exact", rng.normal(size=(2, 10)), False, 200_000
    yield "3 groups of 10", plants, False, DRAWS
    yield "12 blocks of 5", rng.normal(size=(5, 12)), True, DRAWS
    yield "2 groups of 500", rng.normal(size=(2, 500)), False, 9_999


def timed(run, *args):
    """The least CPU time of three runs, and the p-value."""
    times = []
    for _ in range(3):
        start = time.process_time()
        p = run(*args)
        times.append(time.process_time() - start)
    return min(times), p


def ours(table, blocked, draws):
    units = "block" if blocked else None
    return lt.randomization_test("y ~ treatment", table, units, draws=draws).p_value


def theirs(y, blocked, draws):
    return stats.permutation_test(
        tuple(y), between, permutation_type="samples" if blocked else "independent",
        vectorized=True, n_resamples=draws, alternative="greater", batch=250_000 // y.size,
    ).pvalue  # fmt: skip


def main():
    print(f"{'':28}{'lmteach':>10}{'SciPy':>10}{'ratio':>8}{'p':>9}{'SciPy p':>9}")
    ratios = []
    for name, y, blocked, draws in cases():
        treatment, block = np.indices(y.shape).reshape(2, -1)
        table = pd.DataFrame({"y": y.ravel(), "treatment": pd.Categorical(treatment)})
        mine, p = timed(ours, table.assign(block=block), blocked, draws)
        peer, q = timed(theirs, y, blocked, draws)
        ratios.append(peer / mine)
        print(f"{name:28}{mine:9.3f}s{peer:9.3f}s{ratios[-1]:8.1f}{p:9.4f}{q:9.4f}")
    return int(min(ratios) < TARGET)


if __name__ == "__main__":
    raise SystemExit(main())
