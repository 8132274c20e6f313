"""Which typed numbers count as having reached a result."""

import itertools
import math

from .forms import Numbers

# A (low, high), ends included, for each number of an answer.
Bounds = tuple[tuple[float, float], ...]


def passing(result: Numbers, within: float | None, runs: int | None) -> list[Bounds]:
    """By default 1% either way, or the result in two digits. An interval goes by its width."""
    size, rounded = abs(result[0] if len(result) == 1 else result[1] - result[0]), result
    if within is not None:
        reach = float(within) * (1 + 1e-9)
    elif runs:
        # An honest simulation misses by four standard errors about once in 16,000 tries. The last
        # term allows for rounding to a tenth of a per cent.
        reach = 4 * math.sqrt(max(result[0] * (1 - result[0]), 1 / runs) / runs) + 0.0005
    elif size < 1e-300:
        reach = 1e-9
    else:
        two_digits = 1 - math.floor(math.log10(size) + 1e-9)
        reach, rounded = size / 100, tuple(round(value, two_digits) for value in result)
    spans = [
        [_around(value, reach)] + [_around(short, 0)] * (abs(short - value) > 0.999 * reach)
        for value, short in zip(result, rounded, strict=True)
    ]
    return list(itertools.product(*spans))


def as_percentages(bounds: Bounds) -> Bounds | None:
    """The same bounds in per cent, if any are left: a number up to 1 is never read as one."""
    scaled = tuple((max(100 * low, 1 + 1e-9), min(100 * high, 100)) for low, high in bounds)
    return scaled if all(low <= high for low, high in scaled) else None


def inside(answer: Numbers, bounds: Bounds) -> bool:
    return all(low <= x <= high for x, (low, high) in zip(answer, bounds, strict=True))


def _around(value: float, reach: float) -> tuple[float, float]:
    reach = max(reach, 1e-12 * abs(value))  # room for the last digits of a calculation
    return value - reach, value + reach
