"""What ten times the rows costs, from 10,000 to ten million: python benchmarks/growth.py

It needs 4 GB. The first row is no fit but a copy of X, which shows what the machine itself
charges as the data outgrow its caches. Beside each step is the fit's peak memory over X's.
"""

import re
from itertools import pairwise

import numpy as np
from fits import WORK, best_times, ms, peak_bytes

ROWS = [10_000, 100_000, 1_000_000, 10_000_000]
COLUMNS = 12
FITS = "lm, (formula|arrays|weights)|Poisson, (arrays|factors)|logistic|Gamma|negative|ANOVA"


def copying(rng, n, p):
    return {"lmteach": rng.normal(size=(n, p)).copy}


def measured(make, n):
    work = make(np.random.default_rng(0), n, COLUMNS)["lmteach"]
    return best_times({"lmteach": work})["lmteach"], peak_bytes(work) / (8 * n * COLUMNS)


def main():
    print("", "work", f"{ROWS[0]:,} rows, ms", *(f"{n:,}" for n in ROWS[1:]), "", sep=" | ")
    print("|---" * (len(ROWS) + 1) + "|")
    chosen = [row[:2] for row in WORK if re.match(FITS, row[0])]
    for name, make in [("a copy of X", copying), *chosen]:
        found = [measured(make, n) for n in ROWS]
        steps = [f"× {b / a:.0f} ({memory:.1f})" for (a, _), (b, memory) in pairwise(found)]
        print("", name, f"{ms(found[0][0])} ({found[0][1]:.1f})", *steps, "", sep=" | ", flush=True)


if __name__ == "__main__":
    main()
