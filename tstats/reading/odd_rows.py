"""Rows that are labelled unlike the others, as a total or a mean often is."""

from typing import Any, NamedTuple

import numpy as np

from .labels import Labels

SUMMARY_WORDS = {
    *("total", "totals", "subtotal", "grand total", "sum", "mean", "means", "median", "avg"),
    *("sd", "stdev", "std dev", "standard deviation", "standard error", "variance"),
    *("summe", "gesamt", "insgesamt", "mittelwert", "totale", "totaal", "somme"),
    *("summa", "razem", "celkem", "toplam", "итого", "всего"),
    *("合計", "合计", "总计", "平均", "합계"),
}
# These are also ratings, names or departments, except in a column of numbered IDs.
DOUBTFUL_WORDS = {
    *("average", "overall", "all", "min", "max", "minimum", "maximum", "n", "count", "se"),
    *("media", "média", "moyenne", "promedio", "gemiddelde", "durchschnitt", "среднее"),
    *("sem", "suma", "soma"),
}
WORDS = SUMMARY_WORDS | DOUBTFUL_WORDS
IN_PHRASES = SUMMARY_WORDS | {"average", "overall"}  # "Class average", but not "30 min"
FOOT = 8  # a block of statistics has no more rows than this
SEVERAL = 4  # so many rows that look alike are a pattern


class Marks(NamedTuple):
    """What the labels say of each row."""

    odd: Any  # its label is blank, a word among numbered IDs, or a stray among groups
    says_so: Any  # and that label is a word such as "Total", or a footnote
    doubtful: Any  # it has such a word, or a blank, where a row of data may have one too
    named: Any  # its label is a name: a word that few rows have, and that may mean anything


def marked_rows(columns: list[Labels], measured: Any) -> Marks:
    """The marks that any of the columns gives."""
    odd, says_so, doubtful, named = np.zeros((4, len(measured)), bool)
    is_first = np.ones(len(measured), bool)  # no label stands further left in the row
    for labels in columns:
        blank, marks = labels.blank & measured, marked_labels(labels, measured, is_first)
        if blank.sum() <= measured.sum() / 2:
            gaps = blank & ~is_first  # beside an ID, or among many, a blank is a missing value
            if 0 < gaps.sum() < SEVERAL:
                gaps &= has_id(columns[0])
            odd |= (blank & ~gaps) | marks.odd
            doubtful |= gaps
            says_so |= marks.says_so
        else:  # a margin, where a "Mean" may be written beside data: only its foot counts
            foot = np.arange(len(blank)) > np.flatnonzero(blank)[-1]
            odd |= foot & marks.odd
            says_so |= foot & marks.says_so
        doubtful |= marks.doubtful
        named |= marks.named
        is_first &= labels.codes < 0
    footnotes = odd & (np.arange(len(odd)) > np.flatnonzero(measured)[-1])
    odd |= set_off(columns, measured, headings=odd & ~measured)
    named |= not any(labels.texts for labels in columns)
    return Marks(odd & measured, says_so | footnotes, doubtful & measured, named)


def marked_labels(labels: Labels, measured: Any, is_first: Any) -> Marks:
    """The marks that one column gives."""
    codes, texts, _ = labels
    unmarked = Marks(*np.zeros((4, len(codes)), bool))
    if all(map(str.isdigit, texts)):
        return unmarked

    def rows(of_labels: Any) -> Any:
        return np.append(of_labels, False)[codes]

    plain = [text.casefold().strip(":. ") for text in texts]
    sure = np.array([text in SUMMARY_WORDS for text in plain])
    word = np.array([text in WORDS for text in plain])
    has_word = word | [not IN_PHRASES.isdisjoint(text.split()) for text in plain]
    numbered = ~has_word & [text[0].isdigit() or text[-1].isdigit() for text in texts]
    spaces = np.array([text.count(" ") for text in texts])
    numbered &= spaces <= np.median(spaces) + 1  # unlike "Source: lab book 7"

    counts = np.bincount(codes + 1, minlength=len(texts) + 1)[1:]
    name = ~numbered & (counts < len(texts))  # a subtotal comes at most once for each other label
    if not (name | has_word).any():
        return unmarked
    among_ids = ~numbered & (counts <= len(texts) / 2) & (numbered.mean() >= 1 / 2)
    above, below = codes[measured][:-1], codes[measured][1:]
    repeats = np.isin(np.arange(len(texts)), below[below == above])  # as a group's label does
    usual = np.median(counts[codes[codes >= 0]])  # the size of a typical row's group
    stray = (name & ~repeats & (counts < usual)) | (has_word & (counts == 1))

    # A "total" removal beside a patient's ID is data, so a stray must be the row's first label.
    odd = rows(among_ids) | (rows(stray) & is_first)
    says_so = rows(among_ids & word) | (odd & rows(sure))
    return Marks(odd, says_so, rows(has_word & ~repeats), rows(name))


def has_id(labels: Labels) -> Any:
    """The rows with a numbered label, in a column that has more labels than rows to each."""
    codes, texts, _ = labels
    numbered = np.array([*(text[-1].isdigit() for text in texts), False])[codes] if texts else True
    return numbered & (codes >= 0) & (np.bincount(codes + 1)[codes + 1] <= codes.max())


def set_off(columns: list[Labels], measured: Any, headings: Any) -> Any:
    """The last few rows, if an empty row or a heading parts them from a far longer block."""
    foot, rows = np.zeros(len(measured), bool), np.flatnonzero(measured)
    starts = [0, *np.flatnonzero(np.diff(rows) > 1) + 1]
    if len(starts) > 1:
        last, before = rows[starts[-1] :], rows[starts[-2] : starts[-1]]
        gap = slice(before[-1] + 1, last[0])
        empty = np.all([column.codes[gap] < 0 for column in columns], axis=0)
        foot[last] = (empty | headings[gap]).any() and len(last) <= min(FOOT, len(before) / 2)
    return foot
