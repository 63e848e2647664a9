"""Fits beside their Python peers, timed in one run: python benchmarks/fits.py [WORD ...]

Words choose rows, and --seed draws other data and other shapes. The ratio is the quickest peer's
time over lmteach's.
"""

import argparse
import time
import tracemalloc
import warnings
from functools import partial

import contenders as kinds
import numpy as np
from threadpoolctl import threadpool_limits

WORK = [
    ("lm, formula", kinds.by_formula(kinds.table), [(50, 3), (10_000, 10), (1_000_000, 20)]),
    ("lm, arrays", kinds.by_arrays, [(1_000_000, 20), (20_000, 300)]),
    ("lm, factors", kinds.by_formula(kinds.with_factors), [(100_000, 40)]),
    ("lm, missing values", kinds.by_formula(kinds.with_gaps), [(300_000, 20)]),
    ("lm, raw years", partial(kinds.by_arrays, draw=kinds.with_years), [(300_000, 20)]),
    ("lm, years squared", kinds.by_formula(kinds.with_squared_years), [(300_000, 20)]),
    (
        "lm, dependent columns",
        partial(kinds.by_arrays, draw=kinds.with_dependence),
        [(300_000, 20)],
    ),
    ("lm, weights", kinds.with_weights, [(200_000, 20)]),
    ("lm, known G", kinds.with_covariance, [(1_000, 5)]),
    ("Poisson, arrays", kinds.generalized("poisson"), [(10_000, 10), (1_000_000, 20)]),
    ("Poisson, raw years", kinds.generalized("poisson", kinds.with_years), [(300_000, 20)]),
    ("logistic, arrays", kinds.generalized("binomial"), [(10_000, 10), (1_000_000, 20)]),
    ("Gamma, arrays", kinds.generalized("gamma"), [(10_000, 10), (1_000_000, 20)]),
    ("Poisson, factors", kinds.counts_by_formula, [(200, 6), (100_000, 25)]),
    ("negative binomial", kinds.departing("negative_binomial"), [(100_000, 10)]),
    ("Beta", kinds.departing("beta"), [(100_000, 10)]),
    ("multinomial", kinds.departing("multinomial"), [(100_000, 10)]),
    ("lm, printed", kinds.printed(None), [(200, 6)]),
    ("Poisson, printed", kinds.printed("poisson"), [(200, 6), (100_000, 25)]),
    ("ANOVA, type 2", kinds.anova, [(10_000, 20)]),
    ("nested fits compared", kinds.nested, [(10_000, 20)]),
    ("prediction with intervals", kinds.prediction, [(100_000, 20)]),
    ("prediction, Poisson", kinds.predicted_counts, [(100_000, 25)]),
    ("all influence measures", kinds.influence, [(2_000, 5)]),
    ("10,000 refits", kinds.simulation, [(50, 3)]),
    ("import and first fit", kinds.first_fit, [(50, 2)]),
    ("the same, with an interaction", partial(kinds.first_fit, formula="y ~ x * z"), [(50, 4)]),
]
HEADINGS = ["work", "shape", "lmteach, ms", "quickest peer, ms", "ratio", "memory / X"]


def best_times(contenders, budget=0.2):
    """Each contender's least time, in ms. They take turns, so that all meet the same machine,
    and each gets one thread as well as all, since pools of threads can get in each other's way."""
    best = dict.fromkeys(contenders, np.inf)
    for turn, threads in enumerate([1, None, 1, 1, None, 1]):
        for who, work in contenders.items():
            if turn > 1 and best[who] > 3 * sorted(best.values())[:2][-1]:
                continue  # it will not be the quickest peer
            with threadpool_limits(threads):
                end = time.perf_counter() + budget
                while (start := time.perf_counter()) < end:
                    work()
                    best[who] = min(best[who], time.perf_counter() - start)
    return {who: 1000 * seconds for who, seconds in best.items()}


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def measured(make, rng, n, p):
    """The cells of one row of the table, after its name."""
    contenders = make(rng, n, p)
    times = best_times(contenders)
    ours, peer = times.pop("lmteach"), min(times, key=times.get)
    cells = [f"{n:,} × {p}", ms(ours), f"{ms(times[peer])} {peer}", f"{times[peer] / ours:,.1f}"]
    memory = f"{peak_bytes(contenders['lmteach']) / (8 * n * p):.1f}" if n * p >= 100_000 else ""
    return [*cells, memory]


def ms(time):
    return f"{time:.3g}" if time < 100 else f"{time:,.0f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    rng = np.random.default_rng(options.seed)
    print("", *HEADINGS, "\n" + "|---" * len(HEADINGS) + "|", sep=" | ")
    for name, make, shapes in WORK:
        if options.words and not any(word in name for word in options.words):
            continue
        for n, p in shapes:
            if options.seed:
                n, p = round(n * rng.uniform(0.4, 1)), round(p * rng.uniform(0.8, 1.5))
            print("", name, *measured(make, rng, n, p), "", sep=" | ", flush=True)


if __name__ == "__main__":
    main()
