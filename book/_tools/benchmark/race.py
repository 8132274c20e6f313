"""A call of ours and its peers, and how they are measured."""

import tempfile
import timeit
import tracemalloc
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

Call = Callable[[], Any]
SCRATCH = tempfile.TemporaryDirectory()


class Race(NamedTuple):
    ours: Call
    peers: dict[str, Call] = {}
    tolerance: float = 1e-9  # how far the answers may differ
    traced: bool = True  # whether it runs in this process, where its memory can be seen


def seconds(*calls: Call) -> list[float]:
    """Each call's best time. The calls take turns, so that a busy moment favours none."""
    first = [timeit.timeit(call, number=1) for call in calls]
    repeats = [int(0.02 / time) + 1 for time in first]
    rounds = [
        [timeit.timeit(call, number=n) / n for call, n in zip(calls, repeats, strict=True)]
        for _ in range(np.clip(int(1.5 / sum(first)), 1, 7))
    ]
    return list(np.min([first, *rounds], axis=0))


def memory(call: Call) -> int:
    """The most bytes that the call allocates at once."""
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def normals(*shape: int) -> Any:
    """Two arrays of this shape."""
    return np.random.default_rng(0).normal(size=(2, *shape))


def long_table(n: int, rows: int = 1) -> pd.DataFrame:
    """Shuffled rows of n units in each of two groups."""
    group, unit = np.repeat(["A", "B"], n * rows), np.arange(2 * n * rows) // rows
    y = normals(n * rows).ravel()
    columns = {"y": y, "size": np.exp(y), "yes": y > 0, "G": group, "unit": unit, "pair": unit % n}
    return pd.DataFrame(columns).sample(frac=1, random_state=0, ignore_index=True)
