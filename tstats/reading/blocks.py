"""Labels that are written once for a block of rows, such as a patient's visits."""

from typing import Any

import numpy as np

from .columns import Column
from .labels import Labels
from .sheet import Sheet


def filled_down(column: Column, labels: Labels, in_use: Any) -> Column:
    """Each blank in a row that is in use takes the last label above it."""
    rows = np.arange(len(in_use))
    last_written = np.maximum.accumulate(np.where(labels.blank, 0, rows))
    cells = column.cells.iloc[np.where(in_use, last_written, rows)]
    return column._replace(cells=cells.reset_index(drop=True))


def refuse_blocks(name: str, columns: dict[Any, Labels], measured: Any, sheet: Sheet) -> None:
    """Rows without a label would be dropped as missing, so ask when they seem to share one."""
    labels = columns[name]
    if not (labels.blank & measured).any():
        return
    rows = np.flatnonzero(measured | ~labels.blank)
    codes, blank = labels.codes[rows], labels.blank[rows]
    others = [other.codes[rows] for key, other in columns.items() if key != name]
    if not blank.all() and (heads_blanks(codes, blank) or any(heads(o, blank) for o in others)):
        [first], _ = sheet.locate([int(rows[blank.argmax()])])
        unknown = f"na_values={{{name!r}: ['']}} if they are unknown"
        raise sheet.refusal(
            f"seems to give {name!r} only once for each block of rows: it is blank first "
            f"in row {first}. Delete any rows of totals or means, then fill "
            "in the label on every row, and write NA where it is unknown.",
            f"pass {unknown}"
            if blank[0]
            else f"pass fill_down=[{name!r}] if blanks repeat the label above, or {unknown}",
        )


def heads_blanks(codes: Any, blank: Any) -> bool:
    """Whether most labels have a blank below, and they start in the first row or all differ."""
    written = codes[~blank]
    followed = (~blank[:-1] & blank[1:]).sum()
    once_each = np.bincount(written + 1).max() == 1 < len(written)
    return blank.sum() > 1 and followed > len(written) / 2 and (not blank[0] or once_each)


def heads(ids: Any, blank: Any) -> bool:
    """Whether the label is blank in every row that goes on with the ID above, or has no ID."""
    goes_on = np.append(False, (ids[1:] == ids[:-1]) | (ids[1:] < 0))
    # One such row at the very end is likelier to be a summary.
    return bool(goes_on[:-2].any() and blank[goes_on].all() and not blank[0])
