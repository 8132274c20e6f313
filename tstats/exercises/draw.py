"""Random data that depend on a piece of text alone.

NumPy's `Generator` may change its streams between versions. Here the randomness is a SHAKE-256
hash, each distribution is a quantile function applied to it, and rounding removes the last digits,
in which platforms can differ.
"""

import hashlib
import json
import math
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import special, stats

T = TypeVar("T")


class Draw:
    """The source of one student's data for one exercise.

    As in NumPy, parameters may be arrays, and without `size` plain numbers give one plain number.

    Examples
    --------
    >>> draw = Draw("any text")
    >>> before = draw.normal(120, 10, size=5, decimals=0)
    >>> after = draw.normal(before - 4, 2, decimals=0)
    >>> after.shape
    (5,)
    """

    def __init__(self, *key: str | int) -> None:
        self._key = key
        self._calls = 0

    def uniform(self, low: float, high: float, size: int | None = None, *, decimals: int) -> Any:
        """Values spread evenly between `low` and `high`."""
        return _rounded(low + (high - low) * self._shares(size), decimals)

    def normal(
        self, mean: ArrayLike, sd: ArrayLike, size: int | None = None, *, decimals: int
    ) -> Any:
        """Values from a normal distribution."""
        return _rounded(mean + sd * special.ndtri(self._shares(size, mean, sd)), decimals)

    def lognormal(
        self, mean: ArrayLike, sd: ArrayLike, size: int | None = None, *, decimals: int
    ) -> Any:
        """Skewed values, whose logarithms have this mean and SD."""
        return _rounded(np.exp(self.normal(mean, sd, size, decimals=8)), decimals)

    def beta(self, a: ArrayLike, b: ArrayLike, size: int | None = None, *, decimals: int) -> Any:
        """Values between 0 and 1 from a beta distribution."""
        return _rounded(special.betaincinv(a, b, self._shares(size, a, b)), decimals)

    def integers(self, low: int, high: int, size: int | None = None) -> Any:
        """Whole numbers from `low` to `high`, both included."""
        return _whole(low + np.floor((high - low + 1) * self._shares(size)))

    def binomial(self, n: ArrayLike, p: ArrayLike, size: int | None = None) -> Any:
        """Counts of successes in `n` trials; with `n` of 1, ones and zeros."""
        return _whole(stats.binom.ppf(self._shares(size, n, p), n, p))

    def poisson(self, mean: ArrayLike, size: int | None = None) -> Any:
        """Counts from a Poisson distribution."""
        return _whole(stats.poisson.ppf(self._shares(size, mean), mean))

    def choice(self, options: Sequence[T]) -> T:
        """One of the options."""
        return options[int(self.integers(0, len(options) - 1))]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        """The options in a random order."""
        return [options[i] for i in np.argsort(self._shares(len(options)), kind="stable")]

    def _shares(self, size: int | None, *parameters: ArrayLike) -> Any:
        """Uniform values strictly between 0 and 1, exact in floating point."""
        shape = np.broadcast_shapes(() if size is None else size, *map(np.shape, parameters))
        self._calls += 1
        stream = hashlib.shake_256(json.dumps([*self._key, self._calls]).encode())
        words = np.frombuffer(stream.digest(4 * math.prod(shape)), dtype=">u4")
        return (words.reshape(shape) + 0.5) / 2**32


def _rounded(values: Any, decimals: int) -> Any:
    values = np.round(values, decimals) + 0.0  # adding zero turns -0.0 into 0.0
    return values if values.ndim else float(values)


def _whole(values: Any) -> Any:
    return values.astype(np.int64) if values.ndim else int(values)
