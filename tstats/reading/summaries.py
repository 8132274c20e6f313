"""Rows that sum up other rows.

Any two of three signs make a summary: a label out of its column's pattern, a word such as "Total",
and numbers that are a statistic of other rows.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from math import inf, isfinite, prod, sqrt
from statistics import NormalDist
from typing import Any

import numpy as np

from .._checks.arrays import Array
from .labels import Labels

WORD = re.compile(
    r"(?i)\b((sub|grand ?)?tota+l[esi]*|sum|s[ou]m(m?[ae])?|(ins)?gesamt\w*|razem|celkem|toplam|"
    r"итого|всего|[合总總小][计計]|합계|mean|avg|mittelwert|durchschnitt|m[eé]diaa?n[ae]?|平均值?|"
    r"평균|(?P<rating>average|moyenne|promedio|m[eé]dia|gemiddelde|среднее))\b:?"
)
SPREAD = re.compile(r"(?i)(sd|sem?|st(an)?d(ard)?\W*(dev|err)\w*|(min|max)(imum)?|n|count)\W*")
LUCK = 0.01  # numbers are a statistic if a measurement would fit as well less often than this


def summary_rows(numbers: Array, columns: list[Labels]) -> list[int]:
    """The places of the summary rows, given the columns of numbers and those of labels."""
    measured = ~np.isnan(numbers).all(axis=0)
    odd, word = marked_rows(columns, measured)
    stale, odd = np.flatnonzero(odd & word).tolist(), (odd | word) & measured
    if not odd.any():
        return stale
    chance, last = partial(luck, numbers, odd, columns), np.flatnonzero(odd)[::-1]
    named = [row for row in np.flatnonzero(word) if isfinite(chance(row))]
    # Among many odd rows some fit by luck, but seldom all the last ones, or the largest value.
    largest = np.fmax(abs(numbers), 0).argmax(axis=1)
    totals = [row for row in largest if odd[row] and chance(row) < LUCK**3]
    together = prod(takewhile(isfinite, map(chance, last[:9]))) < LUCK / len(last)
    if not (stale or named or totals or together):
        return []
    fitting = [row for row in last[: 9 + 1_000_000 // len(odd)] if isfinite(chance(row))]
    found = set(map(int, stale + named + totals + fitting))
    for row in list(found):  # an SD or a maximum goes with the mean above it
        found.update(takewhile(odd.__getitem__, range(row + 1, len(odd))))
    return sorted(found)


def marked_rows(columns: list[Labels], measured: Any) -> tuple[Any, Any]:
    """Which rows are out of pattern, and which are labelled with a word that no other row has."""
    end = len(measured) - int(measured[::-1].argmax())
    odd, word = np.zeros((2, len(measured)), bool)
    for place, column in enumerate(column for column in columns if column.texts):
        strange, named = marked_labels(column, first=place == 0)
        odd, word = odd | strange, word | named
        if place == 0:  # below the last number, an odd label is a footnote
            word[end:] |= strange[end:]
    blanks = [column.codes < 0 for column in columns]
    for blank in blanks:
        if (blank & measured).sum() <= 0.6 * measured.sum():
            odd |= blank & measured
    # An empty row or a heading sets off the last few rows.
    gaps = ~measured & (np.all(blanks, axis=0) | odd)
    if len(foot := np.flatnonzero(gaps[(start := max(end - 9, end // 2)) : end])):
        odd[start + foot[0] : end] |= measured[start + foot[0] : end]
    return odd, word


def marked_labels(labels: Labels, first: bool) -> tuple[Any, Any]:
    """The same for one column. Its pattern is numbered IDs, as P1 and P2, or groups of a size."""
    codes, texts, _ = labels
    odd, word = np.zeros((2, len(texts) + 1), bool)  # the last place is for a blank
    every, counts = range(len(texts)), np.bincount(codes + 1)[1:]
    wordy = [i for i in every[1000:-1000] if texts[i][-1].isalpha()][:10_000]
    seen = {i: texts[i] for i in [*every[:1000], *wordy, *every[-1000:]]}  # all would be slow
    shapes = {i: len(text.split()) for i, text in seen.items() if any(map(str.isdigit, text))}
    [(usual, alike)] = Counter(shapes.values()).most_common(1) or [(0, 0)]
    numbered, few = alike > max(2, 0.3 * len(seen)), min(len(texts), 0.8 * counts.mean())
    for i, text in seen.items():
        if (numbered and shapes.get(i) == usual) or counts[i] > len(codes) / 3:
            continue
        odd[i] = numbered or counts[i] <= few or bool(WORD.search(text))
        word[i] = numbered and counts[i] == 1 and bool(SPREAD.fullmatch(text))
        if counts[i] == 1 and (match := WORD.fullmatch(text)):
            # A rating of "average" is data, and so is a "total" removal beside a patient's ID.
            word[i] = numbered or first or not match["rating"]
            odd[i] = numbered or (first and counts[i] <= few and not match["rating"])
    return odd[codes], word[codes]


def luck(numbers: Array, odd: Any, columns: list[Labels], row: Any) -> float:
    """The chance that a measurement fits as well as this row. Infinite unless most numbers fit."""
    filled = [(v, v[~odd & np.isfinite(v)]) for v in numbers[:8] if np.isfinite(v[row])]
    for rows in sources(row, odd, columns):
        fits = [p for v, others in filled if (p := fit(v[row], v[rows], others)) is not None]
        if len(fits) > len(filled) / 2:
            return prod(fits)
    return inf


def sources(row: int, odd: Any, columns: list[Labels]) -> Iterator[Any]:
    """The rows that this one may sum up: all above, its block, a group, or all below."""
    above, several = np.flatnonzero(~odd[:row]), odd.sum() > 1
    yield above if len(above) else ~odd
    if several:
        yield slice(row)
        yield above[np.flatnonzero(np.diff(above) > 1).max(initial=-1) + 1 :]
    for codes in (column.codes for column in columns if column.texts):
        groups = codes[above]
        for code in [codes[row]] if codes[row] in groups else range(4 * several):
            yield above[groups == code]


def fit(value: float, source: Array, others: Array) -> float | None:
    """The chance that one more measurement has this value, if it is a statistic of the source."""
    source = source[np.isfinite(source)]
    if (n := len(source)) < 2 or len(others) < 2:
        return None
    step, mean, sd = last_digit(others[:20]), source.mean(), source.std(ddof=1)
    spreads = [] if others.min() <= value <= others.max() else [sd, sd / sqrt(n), sd**2, n]
    misses = abs(np.array([source.sum(), mean, np.median(source), *spreads]) - value)
    if misses.min() > 0.501 * min(step, last_digit(value)) + 1e-13 * abs(value):
        return None
    if last_digit(value) < step:  # no measurement has so many digits
        return 0
    normal = NormalDist(others.mean(), max(others.std(ddof=1), step))
    repeats = ((others == value).sum() - 1) / len(others)  # a median is one of them
    unrounded = sd > 0 and abs(value - mean) < step / n / 2  # which is n times as hard to hit
    return float(max(step * normal.pdf(value), repeats) / (n if unrounded else 1))


def last_digit(values: Any) -> float:
    """The unit of the last decimal place that these values need."""
    return 10.0 ** -next((d for d in range(12) if np.all(np.round(values, d) == values)), 12)
