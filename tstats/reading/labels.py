"""Labels as they are spelt, and as numbers only where that loses nothing."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .numbers import EITHER
from .workbook import MERGED, as_text

NUMBER = re.compile(r"(?!.{17}|\d{16})-?(0|[1-9]\d*)([.,]\d+)?([eE]-\d+)?", re.A)
ZEROS = re.compile(r"(?<=\d)[.,]0+$")  # -99,00 is the missing code -99
UNSEEN = str.maketrans("\u00a0", " ", "\u200b\u2060\ufeff")
DAMAGED = {
    r"#[A-Z/0]+[!?]": "a spreadsheet's error code. Correct the cell",
    r"\d[.,]\d{4,}E\+1\d": "a long ID that a spreadsheet has rounded. Export that column as text",
    r"(?s)[,;\t].*\n.*|\n.*[,;\t]": "two rows joined by a stray quote. Write out ditto marks",
}


class Labels(NamedTuple):
    """A column's distinct texts in order of appearance, and each row's place among them or -1."""

    codes: Any
    texts: list[str]
    raw: Sequence[Any] = ()  # the distinct cells as they were saved


def tidied(cells: "pd.Series[Any]", missing: dict[Any, list[Any]]) -> Labels:
    """Text without stray spaces. Of a column of numbers, only the gaps are kept."""
    if pd.api.types.is_numeric_dtype(cells):
        return Labels(-pd.isna(cells.array).astype(np.int8), [])
    codes, distinct = pd.factorize(np.asarray(cells, object))
    raw, absent = distinct.tolist(), set(map(str, missing.get(cells.name, [""])))
    texts = [cell.strip() if type(cell) is str else as_text(cell) for cell in raw]
    plain = texts == raw and absent.isdisjoint(texts) and (joined := "".join(texts)).isascii()
    if plain and not any(part in joined for part in (".0", ",0", MERGED)):
        return Labels(codes, texts, raw)  # with many IDs, the rest is slow
    texts = [unicodedata.normalize("NFC", as_text(t)).translate(UNSEEN).strip() for t in texts]
    kept = [None if {text, ZEROS.sub("", text)} & absent else text for text in texts]
    places, distinct = pd.factorize(np.array([*kept, None]))
    return Labels(places[codes], distinct.tolist(), raw)


def as_labels(cells: "pd.Series[Any]", labels: Labels, decimal: str) -> Any:
    """Numbers become categorical, in their order: a formula would fit a line through them."""
    codes, texts, raw = labels
    if pd.api.types.is_numeric_dtype(cells):
        # Sorting is twice as fast as pandas' hashing when most rows have an ID of their own.
        present, places = codes >= 0, np.full(len(codes), -1)
        levels, places[present] = np.unique(cells[present].to_numpy(), return_inverse=True)
        return pd.Categorical.from_codes(places, pd.Index(levels, dtype=cells.dtype))
    for pattern, cause in DAMAGED.items():
        for text in filter(re.compile(pattern).fullmatch, map(str, raw[:5000])):
            raise ValueError(f"Column {cells.name!r} holds {text!r:.60}, which is {cause}.")
    if (values := spelt_numbers(texts, decimal)) is None:
        return pd.array(np.array(texts, object), "string").take(codes, allow_fill=True)
    return pd.Categorical(pd.Series(values).convert_dtypes()).take(codes, allow_fill=True)


def spelt_numbers(texts: Any, decimal: str) -> list[Any] | None:
    """The labels' values, unless one such as 042, or 3.10 beside 3.2, would lose its spelling."""
    if sorted(text.lower() for text in texts[:3]) == ["false", "true"]:
        return [text.lower() == "true" for text in texts]
    doubtful = (EITHER.fullmatch(text) and text[-4] != decimal for text in texts)
    if not all(map(NUMBER.fullmatch, texts)) or any(doubtful):
        return None
    values = [float(text.replace(",", ".")) for text in texts]
    # A final zero is padding in doses 0.50 and 1.25, but not in versions 3.9, 3.10 and 3.11.
    if any(re.search(r"[.,]\d+0$", text) for text in texts):
        wholes = {int(value) for value in values}
        decimals = {len(re.sub(r"^-?\d+", "", text)) for text in texts}
        if len(decimals) > 1 or (len(wholes) == 1 and wholes != {0}):
            return None
    return values if len(set(values)) == len(values) else None
