"""The course's data sets. `credits.md`, beside them, gives the source of each."""

from importlib.resources import files

import pandas as pd

from .._checks.options import check_choice

__all__ = ["load", "names"]

# Groups and IDs that are written as numbers. Any column of text is one too.
_NUMBERED = ("drug", "experiment", "litter", "patient", "run", "seed", "subject")


def names() -> list[str]:
    """The names that `load` accepts.

    Examples
    --------
    >>> import tstats as ts
    >>> ts.datasets.names()[:3]
    ['anorexia', 'bilirubin', 'f1_scores']
    """
    found = (file.name for file in files(__name__).iterdir())
    return sorted(name.removesuffix(".csv") for name in found if name.endswith(".csv"))


def load(name: str) -> pd.DataFrame:
    """A fresh copy of a data set, one row for each measurement. Groups and IDs are categorical.

    Examples
    --------
    >>> import tstats as ts
    >>> ts.datasets.load("f1_scores").head(2)
      model seed     f1
    0     A    1  0.812
    1     A    2  0.821
    """
    check_choice("name", name, names())
    with files(__name__).joinpath(f"{name}.csv").open("rb") as file:
        data = pd.read_csv(file, float_precision="round_trip")
    labels = [c for c in data if c in _NUMBERED or not pd.api.types.is_numeric_dtype(data[c])]
    return data.astype(dict.fromkeys(labels, "category"))
