"""The distinct ways in which randomization can assign the treatments, if they are few.

Many randomizations give the same assignment: 15 pairs have 15! × 2¹⁵ of the one and 2¹⁵ of the
other. Every assignment arises equally often, so an exact test need visit each only once.

Under nesting they are counted, and the kth is built on demand: choose an assignment within each
block, then an order for the blocks that differ. Crossing has no such formula, so there they are
collected by swapping levels until nothing new appears.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from math import comb, log

import numpy as np

from ..design import Matrix, Vector
from .blocks import Blocks
from .structure import Structure, batches

MOST = 200_000


@dataclass(frozen=True)
class Assignments:
    """`take(k)` has a row of labels for each k below `count`. Equal sets have equal `key`s."""

    count: int
    take: Callable[[Vector], Matrix]
    key: bytes


def assignments(units: Structure | Blocks, labels: Vector) -> Assignments | None:
    """All that randomization can make of these whole-number labels; None if over `MOST`.

    >>> plots = Structure(("plot",), (3,), (frozenset(),))
    >>> assignments(plots, np.array([1, 0, 0])).take(np.arange(3)).tolist()
    [[0, 0, 1], [0, 1, 0], [1, 0, 0]]
    """
    if isinstance(units, Blocks):
        return _unequal(units, labels)
    if len(units.shape) == 1 or (labels == labels[0]).all():
        return _orders(labels)
    if all(0 in above for above in units.above[1:]):
        return _nested(units, labels)
    return _crossed(units, labels)


def _orders(labels: Vector) -> Assignments | None:
    """The distinct orders of some labels, as a dictionary would list them."""
    kinds, repeats = np.unique(labels, return_counts=True)
    count, placed = 1, 0
    for repeat in repeats.tolist():
        placed += repeat
        if min(repeat, placed - repeat) > 20 or (count := count * comb(placed, repeat)) > MOST:
            return None

    def take(k: Vector) -> Matrix:
        if count == 1:
            return np.tile(labels, (len(k), 1))
        chosen = np.zeros((len(labels), len(k)), np.uint8)
        k, orders = k.copy(), np.full(len(k), count)
        # left[j] counts the labels not yet placed that are of kind j or earlier.
        left = np.repeat(repeats.cumsum()[:, None], len(k), axis=1)
        for place, row in enumerate(chosen):
            low, high = np.zeros_like(k), orders
            for j in range(len(kinds) - 1):
                edge = orders * left[j] // (len(labels) - place)  # orders that go on with those
                later = k >= edge
                row += later
                left[j] -= ~later
                low = np.maximum(low, edge * later)
                high = np.minimum(high, edge + MOST * later)
            k, orders = k - low, high - low
        return kinds[chosen.T]

    return Assignments(count, take, np.sort(labels).tobytes())


def _nested(units: Structure, labels: Vector) -> Assignments | None:
    """The first factor makes blocks, and all the others lie within them."""
    above = tuple(frozenset(f - 1 for f in axes if f) for axes in units.above[1:])
    inner = Structure(units.factors[1:], units.shape[1:], above)
    blocks, within = [], 1
    for row in labels.reshape(units.shape[0], -1):
        block = assignments(inner, row)
        if block is None or (within := within * block.count) > MOST:
            return None
        blocks.append(block)
    blocks.sort(key=lambda block: block.key)
    kind = {key: j for j, key in enumerate(dict.fromkeys(block.key for block in blocks))}
    orders = _orders(np.array([kind[block.key] for block in blocks]))
    if orders is None or within * orders.count > MOST:
        return None

    def take(k: Vector) -> Matrix:
        k, order = np.divmod(k, orders.count)
        filled = []
        for block in blocks:
            k, own = np.divmod(k, block.count)
            filled.append(_taken(block, own))
        rows = np.stack(filled, axis=1)
        if orders.count > 1:
            source = orders.take(order).argsort(axis=1, kind="stable").argsort(axis=1)
            rows = np.take_along_axis(rows, source[:, :, None], axis=1)
        return rows.reshape(len(k), -1)

    return Assignments(within * orders.count, take, b"".join(block.key for block in blocks))


def _unequal(units: Blocks, labels: Vector) -> Assignments | None:
    """An order within each block, and the blocks stay where they are."""
    mixed, count = [], 1
    for places in np.split(np.arange(units.n), units.starts[1:]):
        block = _orders(labels[places])
        if block is None or (count := count * block.count) > MOST:
            return None
        if block.count > 1:
            mixed.append((places, block))

    def take(k: Vector) -> Matrix:
        rows = np.tile(labels, (len(k), 1))
        for places, block in mixed:
            k, own = np.divmod(k, block.count)
            rows[:, places] = _taken(block, own)
        return rows

    return Assignments(count, take, np.sort(labels).tobytes())


def _taken(block: Assignments, k: Vector) -> Matrix:
    """`block.take(k)`, building each row only once if k has many repeats."""
    return block.take(np.arange(block.count))[k] if block.count < len(k) else block.take(k)


def _crossed(units: Structure, labels: Vector) -> Assignments | None:
    if units.log_count > log(MOST) and _never_repeats(units, labels):
        return None
    found = collect(units, labels)
    return None if found is None else Assignments(len(found), found.__getitem__, found[0].tobytes())


def _never_repeats(units: Structure, labels: Vector, draws: int = 4000) -> bool:
    """Among `MOST` assignments or fewer, the chance of this is below e⁻⁴⁰."""
    seen: set[int] = set()
    for batch in batches(units.n, draws):
        seen.update(map(hash, _as_bytes(units.shuffle(labels, len(batch), seed=batch.start))))
    return len(seen) == draws


def collect(units: Structure, labels: Vector) -> Matrix | None:
    """Every distinct rearrangement of the labels, in a fixed order; None if over `MOST`."""
    found = {labels.tobytes()}

    def table(rows: Iterable[bytes]) -> Matrix:
        return np.frombuffer(b"".join(rows), labels.dtype).reshape(-1, units.n)

    for swaps in _swaps(units):
        so_far = table(found)
        for swap in swaps:
            found.update(_as_bytes(so_far[:, swap]))
            if len(found) > MOST:
                return None
    return table(sorted(found))


def _as_bytes(rows: Matrix) -> list[bytes]:
    return np.ascontiguousarray(rows).view(f"V{rows[0].nbytes}").ravel().tolist()


def _swaps(units: Structure) -> Iterator[list[Vector]]:
    """Lists of swaps. One or none from each makes a randomization, as in a card shuffle."""
    identity = np.arange(units.n)
    levels = np.indices(units.shape).reshape(-1, units.n)
    for f, size in enumerate(units.shape):
        above = sorted(units.above[f])
        for place in np.ndindex(*(units.shape[g] for g in above)):
            inside = np.all(np.equal(levels[above].T, place), axis=1)
            members = [identity[inside & (levels[f] == j)] for j in range(size)]
            for j in range(1, size):
                swaps = [identity.copy() for _ in range(j)]
                for i, swap in enumerate(swaps):
                    swap[members[i]], swap[members[j]] = members[j], members[i]
                yield swaps
