"""Labels as they are spelt, and as numbers only where that loses nothing."""

import re
import unicodedata
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._checks.frames import listed
from .columns import Column
from .errors import ReadError
from .numbers import EITHER
from .workbook import as_text

# No zero in front, and few enough digits for a float to hold them all.
NUMBER = re.compile(r"(?!.{17}|\d{16})-?(0|[1-9]\d*)([.,]\d+)?([eE]-\d+)?", re.A)
UNSEEN = str.maketrans("\u00a0", " ", "\u200b\u2060\ufeff")
DAMAGED = {
    r"#[A-Z/0]+[!?]": "a spreadsheet's error code. Correct the cell",
    r"\d[.,]\d{4,}E\+1\d": "a long ID that a spreadsheet has rounded. Export that column as text",
    r"(?s)[,;\t].*\n.*|\n.*[,;\t]": "two rows joined by a stray quote. Write out ditto marks",
    r'["〃″”]|\'\'|(?i:ditto)': "a ditto mark. Write out the label that it stands for",
}


class Labels(NamedTuple):
    """A column of labels. Each row's code is the place of its label in `texts`, or -1 for none."""

    codes: Any
    texts: list[str]  # left empty if pandas has read the column as numbers
    blank: Any  # the rows that have no label, and no code to say that it is missing


def tidied(column: Column) -> Labels:
    """Labels that look the same become the same."""
    is_numeric = pd.api.types.is_numeric_dtype(column.cells)
    codes, distinct = pd.factorize(column.cells if is_numeric else np.asarray(column.cells, object))
    typed = [] if is_numeric else distinct.tolist()
    blank, texts = codes < 0, [visible(as_text(cell)) for cell in typed]
    absent = spellings(column.missing)
    if texts != typed or not absent.isdisjoint(texts):
        blank = np.array([*(not text for text in texts), True])[codes]
        kept = [None if text in absent else text for text in texts]
        places, distinct = pd.factorize(np.array([*kept, None], object))
        codes, texts = places[codes], distinct.tolist()
    return Labels(codes, texts, blank & ("" not in column.missing))


def spellings(missing: list[Any]) -> set[str]:
    """The texts that mean missing. A spreadsheet may save the code -99 as -99,00."""
    codes = {"", *map(as_text, missing)}
    numeric = [code for code in codes if code[-1:].isdigit()]
    return codes | {c + mark + "0" * n for c in numeric for mark in ".," for n in range(1, 16)}


def visible(text: str) -> str:
    return (
        text if text.isascii() else unicodedata.normalize("NFC", text).translate(UNSEEN)
    ).strip()


def as_labels(column: Column, labels: Labels, decimal: str) -> Any:
    """Numbers become categorical, in their order: a formula would fit a line through them."""
    cells, (codes, texts, _) = column.cells, labels
    if pd.api.types.is_numeric_dtype(cells):
        return pd.Categorical(cells)
    if column.typed:
        return cells.array
    saved = list(map(str, cells.array[:5000].unique()))
    for pattern, cause in DAMAGED.items():
        for text in filter(re.compile(pattern).fullmatch, saved):
            raise ReadError(f"Column {cells.name!r} holds {text!r:.60}, which is {cause}.")
    if (values := spelt_numbers(texts, decimal)) is None:
        return pd.array(np.array(texts, object), "string").take(codes, allow_fill=True)
    return pd.Categorical(pd.Series(values).convert_dtypes()).take(codes, allow_fill=True)


def on_scale(column: Column, labels: Labels, scale: pd.CategoricalDtype) -> Any:
    """The labels as the categories that the user listed."""
    steps = {as_text(step): place for place, step in enumerate(scale.categories)}
    if strays := [text for text in labels.texts if text not in steps]:
        raise ReadError(
            f"Column {column.cells.name!r} holds {listed(strays)}, besides the categories "
            f"{listed(steps)}. Correct the spelling, or empty a cell that holds no answer.",
            "add it to the categories, or to na_values if it is no answer",
        )
    places = np.array([*(steps[text] for text in labels.texts), -1])
    return pd.Categorical.from_codes(places[labels.codes], dtype=scale)


def spelt_numbers(texts: list[str], decimal: str) -> list[Any] | None:
    """The labels' values, unless one such as 042, or 3.10 beside 3.2, would lose its spelling."""
    if sorted(text.lower() for text in texts[:3]) == ["false", "true"]:
        return [text.lower() == "true" for text in texts]
    if not all(map(NUMBER.fullmatch, texts)):
        return None
    if all(map(str.isdigit, texts)):
        return list(map(int, texts))
    if any(EITHER.fullmatch(text) and text[-4] != decimal for text in texts):
        return None
    values = [float(text.replace(",", ".")) for text in texts]
    # A final zero is padding in doses 0.50 and 1.25, but not in versions 3.9, 3.10 and 3.11.
    if any(re.search(r"[.,]\d+0$", text) for text in texts):
        wholes = {int(value) for value in values}
        decimals = {len(re.sub(r"^-?\d+", "", text)) for text in texts}
        if len(decimals) > 1 or (len(wholes) == 1 and wholes != {0}):
            return None
    return values if len(set(values)) == len(values) else None
