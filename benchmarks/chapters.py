"""Each chapter's time and memory in a new kernel: python benchmarks/chapters.py [NN ...]

The chapters call every derivation, plot, explorer and check, so the slowest cells of each kind
are listed too. Those have no peer. The kernel's peak memory is read as Linux reports it.
"""

import sys
import time
from datetime import datetime
from pathlib import Path

import nbformat

from lmteach.course.refresh import run

PEAK = "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)"
KINDS = {
    "derivation": ("lt.derive.",),
    "explorer": ("lt.explore.",),
    "figure": ("lt.plots.", ".plot("),
    "check": ("check(",),
    "anything else": ("",),
}


def seconds(cell):
    stamps = cell.metadata.execution
    start, end = (datetime.fromisoformat(stamps[f"iopub.status.{s}"]) for s in ("busy", "idle"))
    return (end - start).total_seconds()


def main():
    cells = {kind: [] for kind in KINDS}
    print("| chapter | seconds | MB |\n|---|---|---|")
    for path in sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb")):
        if sys.argv[1:] and path.name[:2] not in sys.argv:
            continue
        notebook = nbformat.read(path, 4)
        notebook.cells.append(nbformat.v4.new_code_cell(PEAK))
        start = time.perf_counter()
        run(notebook, path)
        took, peak = time.perf_counter() - start, float(notebook.cells.pop().outputs[0].text)
        print(f"| {path.stem} | {took:.1f} | {peak:.0f} |", flush=True)
        for i, cell in enumerate(notebook.cells):
            if cell.cell_type == "code":
                kind = next(k for k, signs in KINDS.items() if any(s in cell.source for s in signs))
                cells[kind].append((seconds(cell), f"{path.name[:2]}, cell {i}"))
    print("\n| cells | count | median, s | slowest, s |\n|---|---|---|---|")
    for kind, found in cells.items():
        if found := sorted(found):
            slowest = "; ".join(f"{took:.2f} ({where})" for took, where in found[:-4:-1])
            print(f"| {kind} | {len(found)} | {found[len(found) // 2][0]:.2f} | {slowest} |")


if __name__ == "__main__":
    main()
