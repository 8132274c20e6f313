"""Chapter 15: more groups, covariates and repeated measures."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from tstats.exercises import Choice, Draw, Number, Written
from tstats.exercises import mistakes as usual
from tstats.exercises.bank import by_hand, fixed

PEOPLE, SESSIONS = 8, 6


def three_groups(draw: Draw) -> dict[str, Any]:
    n = draw.integers(5, 7)
    means = draw.normal(50, 4, size=3, decimals=0)
    return {
        name: draw.normal(mean, 3, n, decimals=1) for name, mean in zip("xyz", means, strict=True)
    }


def f_value(x: Any, y: Any, z: Any, ddof: int = 1) -> Any:
    groups = np.array([x, y, z])
    return len(x) * groups.mean(axis=1).var(ddof=ddof) / groups.var(axis=1, ddof=ddof).mean()


def course(draw: Draw) -> dict[str, Any]:
    tutored = np.repeat([0, 1], 8)
    before = draw.normal(60 - 10 * tutored, 8, decimals=0)
    effect = draw.uniform(2, 12, decimals=1)
    after = draw.normal(30 + 0.6 * before + effect * tutored, 3, decimals=0)
    return {"tutored": tutored, "before": before, "after": after}


def coefficients(outcome: Any, *predictors: Any) -> Any:
    """Least squares, without the intercept."""
    design = np.column_stack([np.ones(len(outcome)), *predictors])
    return np.linalg.lstsq(design, outcome)[0][1:]


def practice(draw: Draw) -> dict[str, Any]:
    person, session = np.divmod(np.arange(PEOPLE * SESSIONS), SESSIONS)
    start = draw.normal(50, 8, PEOPLE, decimals=1)
    slope = draw.normal(3, draw.uniform(1.5, 4, decimals=1), PEOPLE, decimals=2)
    speed = draw.normal(start[person] + slope[person] * session, 2.5, decimals=1)
    return {"typing": pd.DataFrame({"person": person + 1, "session": session, "speed": speed})}


def own_slopes(typing: pd.DataFrame) -> Any:
    speeds = typing["speed"].to_numpy().reshape(PEOPLE, SESSIONS)
    return np.polyfit(np.arange(SESSIONS), speeds.T, deg=1)[0]


def common_slope_se(typing: pd.DataFrame, own_levels: bool) -> Any:
    """The standard error of one slope for everybody, from the scatter around it."""
    speeds = typing["speed"].to_numpy().reshape(PEOPLE, SESSIONS)
    session = np.arange(SESSIONS) - (SESSIONS - 1) / 2
    levels = speeds.mean(axis=1 if own_levels else None, keepdims=True)
    scatter = ((speeds - levels - own_slopes(typing).mean() * session) ** 2).sum()
    return np.sqrt(scatter / (speeds.size - levels.size - 1) / (PEOPLE * session @ session))


# Which draws are given out. Students' stored work depends on these, so they never change.


def suits_f_by_hand(x: Any, y: Any, z: Any) -> bool:
    f = f_value(x, y, z)
    p = stats.f.sf(f, 2, 3 * (len(x) - 1))
    return 1.5 < f < 25 and fixed.apart(f, f / len(x), f_value(x, y, z, ddof=0), p)


def suits_adjusted_difference(tutored: Any, before: Any, after: Any) -> bool:
    gap, slope = coefficients(after, tutored, before)
    raw, of_gains = (coefficients(marks, tutored)[0] for marks in (after, after - before))
    return gap > 1 and fixed.apart(gap, raw, of_gains, slope, -gap)


def suits_slopes_that_vary(typing: Any) -> bool:
    sd, with_n = (own_slopes(typing).std(ddof=ddof) for ddof in (1, 0))
    common = (common_slope_se(typing, own_levels) for own_levels in (True, False))
    return fixed.apart(sd / np.sqrt(PEOPLE), *common, sd, with_n / np.sqrt(PEOPLE))


EXERCISES = [
    Number(
        "many_metrics",
        "Many chances to be unlucky",
        """
        You run `=m` independent tests, each at a significance level of `=alpha`, and every null
        hypothesis is true. Find the probability of at least one false positive, which is the
        family-wise error rate.
        """,
        section="Why not test every pair?",
        rate=True,
        data=lambda draw: {"m": draw.integers(6, 30), "alpha": draw.integers(10, 60) / 1000},
        require=lambda m, alpha: fixed.apart(
            1 - (1 - alpha) ** m, m * alpha, (1 - alpha) ** m, alpha / m
        ),
        answer=lambda m, alpha: 1 - (1 - alpha) ** m,
        also=lambda m, alpha: by_hand.worked(lambda none: 1 - none, (1 - alpha) ** m),
        mistakes={
            "This is the expected number of false positives. As a probability, it counts twice "
            "the experiments in which two tests go wrong.": lambda m, alpha: m * alpha,
            "This is the probability of no false positive at all.": (
                lambda m, alpha: (1 - alpha) ** m
            ),
            "This is the level at which Bonferroni would run each test.": (
                lambda m, alpha: alpha / m
            ),
        },
    ),
    Number(
        "f_by_hand",
        "F by hand",
        """
        `x`, `y` and `z` hold the yields of three varieties of wheat, on equal numbers of separate
        plots. Without calling a test function, find the F statistic of the one-way analysis of
        variance (ANOVA).
        """,
        section="One question for all the groups",
        data=three_groups,
        require=suits_f_by_hand,
        answer=f_value,
        mistakes={
            "You seem to have compared the variance of the means directly with that of single "
            "values. How much less does a mean vary?": lambda x, y, z: f_value(x, y, z) / len(x),
            "Your variances seem to divide by n, as NumPy does by default. How many degrees of "
            "freedom does each have?": lambda x, y, z: f_value(x, y, z, ddof=0),
            "This is the p-value. The question asks for the statistic.": (
                lambda x, y, z: stats.f.sf(f_value(x, y, z), 2, 3 * (len(x) - 1))
            ),
        },
        interpret="""
        Quote your F with its degrees of freedom and p-value. Say what it shows about the three
        varieties, what it leaves open, and what you would do next.
        """,
        rubric="""
        1 point: Quotes F with 2 and 3(n - 1) degrees of freedom and its p-value, and draws a
        conclusion that fits.
        1 point: Says that F does not tell which varieties differ or by how much, and would compare
        pairs with an allowance for their number.
        """,
    ),
    Choice(
        "which_covariate",
        "Which covariate?",
        """
        Runners are assigned at random to two training plans, and you want the whole effect of the
        plan on their time in a race three months later. Which covariate would help most?
        """,
        section="Adjusting for a covariate",
        right="Their time in a race just before they were assigned.",
        place=3,
        wrong={
            "The distance that they covered during the training.": (
                "This is part of what the plans change, so you would compare them with their "
                "main difference taken away."
            ),
            "The number on the shirt that they were handed at random.": (
                "This does no harm beyond costing a degree of freedom, but it explains none of "
                "the noise."
            ),
            "Their resting pulse in the last week of the training.": (
                "The plan can change this. Holding it fixed removes the part of the effect that "
                "works through fitness."
            ),
        },
    ),
    Number(
        "adjusted_difference",
        "Pupils who started behind",
        """
        Weaker pupils were more likely to be given a tutor. `tutored` is 1 for those who had one,
        and `before` and `after` hold everyone's marks. Run an analysis of covariance (ANCOVA),
        which is a regression with parallel lines, and find the difference in `after`, tutored minus
        not, between pupils with the same `before`. Use `ts.compare` with `adjust`; `smf.ols` gives
        the same estimate.
        """,
        section="Adjusting for a covariate",
        python=True,
        data=course,
        require=suits_adjusted_difference,
        answer=lambda tutored, before, after: coefficients(after, tutored, before)[0],
        mistakes={
            "This is the raw difference, which takes no account of where the pupils started.": (
                lambda tutored, after: coefficients(after, tutored)[0]
            ),
            "This compares the gains, which fixes the slope on the earlier mark at one. Let the "
            "regression estimate that slope.": (
                lambda tutored, before, after: coefficients(after - before, tutored)[0]
            ),
            "This is the slope on the covariate. Which coefficient is the gap between the lines?": (
                lambda tutored, before, after: coefficients(after, tutored, before)[1]
            ),
            usual.REVERSED_SIGN: (
                lambda tutored, before, after: -coefficients(after, tutored, before)[0]
            ),
        },
        interpret="""
        Quote your adjusted difference and the raw one, and explain why they differ. Does your
        number show that tutoring caused the gap? Say what else would have to be true.
        """,
        rubric="""
        1 point: Quotes both differences, and explains the gap between them: the tutored pupils
        started lower.
        1 point: Says that a causal reading needs no other difference between the groups that
        affects the marks, since tutors were not assigned at random.
        """,
    ),
    Number(
        "slopes_that_vary",
        "Slopes that vary",
        """
        `typing` holds the speed of eight people, in words per minute, at six practice sessions.
        People improve at different rates. Find the standard error of the mean improvement per
        session, in a way that allows for that. If you use a mixed model, check it against a
        simpler method: with so few people, its fit does not always converge.
        """,
        section="Random slopes",
        python=True,
        data=practice,
        require=suits_slopes_that_vary,
        answer=lambda typing: own_slopes(typing).std(ddof=1) / np.sqrt(PEOPLE),
        mistakes={
            "This is what random intercepts alone give. That model believes that everybody has "
            "the same true slope.": lambda typing: common_slope_se(typing, own_levels=True),
            "This treats all the rows as independent, although each person gave several.": (
                lambda typing: common_slope_se(typing, own_levels=False)
            ),
            usual.SD_FOR_SE: lambda typing: own_slopes(typing).std(ddof=1),
            usual.SD_WITH_N: lambda typing: own_slopes(typing).std() / np.sqrt(PEOPLE),
        },
    ),
    Written(
        "sphericity",
        "When the lines fan out",
        """
        Simulate 10,000 studies of 18 people on 8 days. Give each person a slope from Normal(0, 7),
        so that the days' true means are all equal, and add noise with an SD of 25. How often does
        repeated-measures ANOVA reject at the 5% level? Repeat with all slopes zero, and explain the
        difference, which is a failure of sphericity. For speed, compute F with NumPy. Its top is 18
        times the variance of the days' means. Its bottom is the sum of squares left after removing
        each person's mean and then each day's, divided by 17 × 7. If you have statsmodels, check
        one study against its `AnovaRM`.
        """,
        python=True,
        rubric="""
        1 point: Finds about 5% with all slopes zero, and clearly more when the slopes vary.
        1 point: Explains that varying slopes tilt all the days' means together, against the test's
        assumption that they err separately.
        """,
    ),
    Written(
        "two_therapies",
        "Two therapies and a control",
        """
        `therapy` holds the pounds gained by young women with anorexia under two therapies and a
        control. Suppose that the plan was to compare each therapy with the control. Give intervals
        for those two comparisons that hold together with 95% confidence, by `ts.compare_many`. One
        therapy's interval leaves out zero and the other's does not: does that show that the
        therapies differ?
        """,
        python=True,
        starter="""
        therapy = ts.datasets.load("anorexia")
        therapy = therapy.eval("gain = after_lb - before_lb")
        """,
        rubric="""
        1 point: Gives two intervals that are corrected for two comparisons, as Welch's at 97.5%
        are.
        1 point: Says that two verdicts are no comparison, and that the therapies' own difference
        has an interval that includes zero.
        """,
    ),
]
