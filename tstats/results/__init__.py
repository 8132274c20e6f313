"""What the statistics return. A result holds numbers, and can print, report and plot them."""

from .base import Interval, Result
from .comparison import Comparison, Equivalence
from .proportions import Proportions
from .ranks import RankTest, Superiority
from .resampling import Bootstrap, Permutation
from .ttest import EffectSize, Kind, TTest

__all__ = [
    "Bootstrap",
    "Comparison",
    "EffectSize",
    "Equivalence",
    "Interval",
    "Kind",
    "Permutation",
    "Proportions",
    "RankTest",
    "Result",
    "Superiority",
    "TTest",
]
