"""Every public call and command, with its small and its large size."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from scipy import stats

import tstats as ts

from . import comparisons, files, models
from .race import Race


class Job(NamedTuple):
    name: str
    race: Callable[[int], Race]
    small: int
    large: int = 0
    grows: bool = True  # whether it can be run at a tenth of its large size


MILLION = 1_000_000
groups = comparisons.compare_groups

# Each heading says what its sizes count.
JOBS = {
    "With their intervals, by values a group": [
        Job("`one_sample`", comparisons.one_sample, 30, MILLION),
        Job("`welch`", partial(comparisons.two_samples, False), 30, MILLION),
        Job("`pooled`", partial(comparisons.two_samples, True), 30, MILLION),
        Job("`paired`", comparisons.paired, 30, MILLION),
        Job("`cohens_d`", comparisons.cohens_d, 30, MILLION),
        Job("`proportions`", comparisons.shares, 100, MILLION),
    ],
    "Other comparisons, by values a group": [
        Job("`corrected_cv`", comparisons.corrected_cv, 30, MILLION),
        Job("`hedges_g`", comparisons.hedges_g, 30, MILLION),
        Job("`equivalence`", comparisons.equivalence, 30, MILLION),
        Job("`proportions`, paired", comparisons.paired_shares, 60, MILLION),
        *(
            Job(f"`{ours.__name__}`", partial(comparisons.ranks, ours, peer), 20, 100_000)
            for ours, peer in [
                (ts.mann_whitney, stats.mannwhitneyu),
                (ts.wilcoxon, stats.wilcoxon),
                (ts.brunner_munzel, stats.brunnermunzel),
            ]
        ),
        Job("`bootstrap`", comparisons.bootstrap, 30, 2000),
        Job("`permutation`", comparisons.permutation, 30, 2000),
        Job("`sample_size`", comparisons.sample_size, 64, 10_000, grows=False),
        Job("Table, `report` and `steps`", comparisons.words, 30, MILLION),
        Job("`plot`, saved as a PNG", comparisons.plot, 30, 100_000),
    ],
    "Many at once, by experiments": [
        Job("`welch`, 20 a group", comparisons.many_tests, 1000, 100_000),
        Job("Intervals of d", comparisons.many_ds, 3, 300),
        Job("`power`", comparisons.power, 2, 10_000),
    ],
    "Shuffled tables, by units a group": [
        Job("`compare`", partial(groups, "y", "difference"), 30, 80_000),
        Job("`compare`, logs", partial(groups, "size", "log"), 30, 80_000),
        Job("`compare`, ratio", partial(groups, "size", "ratio"), 30, 80_000),
        Job("`compare`, yes or no", comparisons.compare_yeses, 100, 80_000),
        Job("`compare`, pairs", comparisons.compare_pairs, 30, 80_000),
        Job("`compare`, 10 rows a unit", comparisons.compare_units, 6, 40_000),
        Job("`compare`, adjusted", partial(comparisons.compare_adjusted, False), 100, 100_000),
        Job(
            "`compare`, adjusted, beside bare arrays",
            partial(comparisons.compare_adjusted, True),
            100,
            100_000,
        ),
        Job("`compare`, ranks", comparisons.compare_ranks, 30, 80_000),
        Job("`compare_many`, 4 groups", comparisons.compare_many, 10, 50_000),
    ],
    "A fit of `y ~ G + x` with a contrast, by rows": [
        *(
            Job(f"`quap`, {family}", partial(models.quap, family, "G + x"), 200, 80_000)
            for family in models.PEERS
        ),
        Job(
            "`quap`, normal, `G` categorical",
            partial(models.quap, "normal", "G + x", groups="category"),
            200,
            80_000,
        ),
        Job("`quap`, poisson, `y ~ G`", partial(models.quap, "poisson", "G"), 200, 80_000),
        *(
            Job(
                f"`quap`, {family}, 50 covariates",
                partial(models.wide, family),
                2000,
                20_000,
                grows=False,
            )
            for family in ("bernoulli", "poisson")
        ),
    ],
    "From a fit, by rows": [
        Job("`predict`, 1,000 draws", partial(models.of_fit, "predict", draws=1000), 200, 20_000),
        Job("`simulate`", partial(models.of_fit, "simulate", rng=1), 200, 20_000),
        Job("`prior`", partial(models.of_fit, "prior", rng=1), 200, 20_000),
        Job("`summary`", partial(models.of_fit, "summary"), 200, 20_000),
    ],
    "Files, by rows": [
        Job("`read_table`, CSV", partial(files.read_table, "csv"), 100, 800_000),
        Job("`read_table`, xlsx", partial(files.read_table, "xlsx"), 100, 5000),
        Job("`datasets.load`, again", files.load, 12, 1314, grows=False),
    ],
    "Commands, with starting Python": [
        Job("`import tstats`", files.importing, 1),
        Job("`tstats list`", files.listing, 1),
        Job("`tstats assign`, by chapters", files.assign, 2, 20),
        Job("`tstats grade`, by students", files.grade, 10, 100),
        *(
            Job(f"`tstats quiz` for {kind}, by variants", partial(files.quiz, kind), 5, 50)
            for kind in ("moodle", "canvas", "paper")
        ),
        Job("`make book`", files.site, 1),
    ],
}
