"""Comparing two groups: the package behind the tstats course.

Examples
--------
>>> import tstats as ts
>>> scores = ts.datasets.load("f1_scores")
>>> result = ts.compare(scores, "f1", by="model", pair="seed")
>>> round(result.statistic, 3)
12.19
"""

from . import datasets
from ._checks.samples import Count, Summary
from .binary import proportions
from .effects import cohens_d, hedges_g
from .margins import equivalence
from .models import Contrast, Draws, Exponential, Family, Fit, LogUniform, Normal, Uniform, quap
from .planning import power, sample_size
from .ranks import brunner_munzel, mann_whitney, wilcoxon
from .reading import read_table
from .resampling.bootstrap import bootstrap
from .resampling.permutation import permutation
from .results import Interval
from .results.comparison import Equivalence
from .results.proportions import Proportions
from .results.ranks import RankTest, Superiority
from .results.resampling import Bootstrap, Permutation
from .results.ttest import EffectSize, TTest
from .tables import compare
from .ttests import corrected_cv, one_sample, paired, pooled, welch

__version__ = "0.2.0"

__all__ = [
    "Bootstrap",
    "Contrast",
    "Count",
    "Draws",
    "EffectSize",
    "Equivalence",
    "Exponential",
    "Family",
    "Fit",
    "Interval",
    "LogUniform",
    "Normal",
    "Permutation",
    "Proportions",
    "RankTest",
    "Summary",
    "Superiority",
    "TTest",
    "Uniform",
    "bootstrap",
    "brunner_munzel",
    "cohens_d",
    "compare",
    "corrected_cv",
    "datasets",
    "equivalence",
    "hedges_g",
    "mann_whitney",
    "one_sample",
    "paired",
    "permutation",
    "pooled",
    "power",
    "proportions",
    "quap",
    "read_table",
    "sample_size",
    "welch",
    "wilcoxon",
]
