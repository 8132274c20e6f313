"""From a long table and its design to the call that the cheat sheet gives for them."""

from typing import Any, NamedTuple

from tstats._checks.frames import in_order

from .aims import Aim, ask_aim
from .form import Elsewhere, Form, Refusal
from .models import ask_size, modelled
from .outcomes import Outcome
from .script import Code, Script, call
from .table import Table

ADJUST = {
    "no": "No",
    "yes": "Yes\nSuch as a baseline, age or site, known before the groups formed.",
}
ADJUST_PAIRS = {"no": "No", "yes": "Yes\nSomething that differs within a pair, such as the period."}
COVARIATES = {"quantity": "A quantity, such as age", "label": "A label, such as a site's number"}
FAMILIES = {
    "all": "Every group with every other",
    "control": "Each group with one control",
    "two": "Only two of them\nWhich I chose before I saw the results.",
}


class Study(NamedTuple):
    outcome: Outcome
    by: str
    basis: str
    pair: str | None = None
    unit: str | None = None
    covariates: dict[str, str] = {}  # each is a "quantity" or a "label"


def ask_covariates(table: Table, outcome: Outcome, paired: bool) -> dict[str, str]:
    form, prompt = table.form, "Should the comparison be adjusted for another column?"
    if not table.free or form.choice("adjust", prompt, ADJUST_PAIRS if paired else ADJUST) == "no":
        return {}
    names = table.columns("covariates", "Adjust for which?")
    options = COVARIATES | (
        {"log": "A baseline that multiplies too"} if outcome.kind == "log" else {}
    )
    hint = "A quantity's effect is a trend. Each label gets an effect of its own."
    roles = form.each("roles", "Is each a quantity or a label?", names, options, hint)
    for name, role in roles.items():
        if role == "label":
            table.read_labels(name, "roles")
            table.assign(name, f'data[{name!r}].astype("category")')
            continue
        table.read_numbers([name], "roles")
        if role == "log":
            if (table.frame("roles")[name] <= 0).any():
                raise Refusal(
                    "roles", f"“{name}” has values of 0 or less, which have no logarithm."
                )
            table.assign(name, f"np.log(data[{name!r}])")
    return {name: "label" if role == "label" else "quantity" for name, role in roles.items()}


def compared(table: Table, study: Study) -> Script:
    form, (outcome, by, basis, pair, unit, covariates) = table.form, study
    found = in_order(table.frame("by")[by])[1]
    if len(found) < 2:
        raise Refusal("values", "Fewer than two of the groups have any values.")
    size = ask_size(table, outcome.kind, separate=not (pair or unit))
    if _needs_model(study):
        hint = "This model compares two at a time, with no correction for other comparisons."
        groups = _two(form, found, hint if len(found) > 2 else "")
        return modelled(table, outcome, by, groups, covariates, size)._replace(basis=basis)

    for name, role in covariates.items():  # with gaps, `compare` would ask whether they are codes
        if role == "quantity" and table.frame("by")[name].hasnans:
            table.assign(name, f'data[{name!r}].astype("Float64")')

    scale = _scale(study)
    family = form.choice("family", "Which groups do you compare?", FAMILIES) if found[2:] else "two"
    groups = _two(form, found) if family == "two" else ()
    control = (
        form.pick("reference", "Which is the control?", found) if family == "control" else None
    )
    single = len(outcome.columns) == 1
    if scale == "ranks" and (pair or covariates):
        return _signed_ranks(study, groups if single else ())
    if scale == "ranks" and outcome.steps:
        places, words = map(list, zip(*outcome.steps, strict=True))
        for name in outcome.columns:
            steps = f"pd.Categorical(data[{name!r}], {places!r}, ordered=True)"
            table.assign(name, f"{steps}.rename_categories({words!r})")

    aim = Aim()
    if single and scale != "ranks" and family != "all":
        measure = "points" if outcome.kind == "binary" else "units"
        measure = measure if scale == "difference" else "ratio"
        if groups:
            aim = ask_aim(form, "“{}” against “{}”".format(*groups), measure)
        else:
            aim = ask_aim(form, f"each against “{control}”", measure, ("difference", "no_worse"))
    options: dict[str, Any] = {"by": by, "groups": groups or None, "control": control}
    options |= {"pair": pair, "unit": unit, "adjust": list(covariates)}
    options |= {"scale": None if scale == "difference" else scale} | aim.options
    if single and groups:
        test = call("result = ts.compare", Code("data"), outcome.columns[0], **options)
        chapter = _chapter(study, scale)
    else:
        test = call("result = ts.compare_many", Code("data"), outcome.columns, **options)
        chapter = "groups" if single else "outcomes"
    notes = ["scores"] * (outcome.kind == "rating" and scale != "ranks")
    notes += ["ranks"] * (scale == "ranks") + ["trend"] * _trend(study)
    return Script(aim.after(test), chapter, basis, aim.name, tuple(notes))


def _needs_model(study: Study) -> bool:
    kind, scale = study.outcome.kind, study.outcome.scale
    if study.pair or study.unit:
        return False
    adjusted_risk = kind == "binary" and (study.basis != "chance" or scale == "ratio")
    return kind in ("count", "trials") or (adjusted_risk and bool(study.covariates))


def _scale(study: Study) -> str:
    """In a harder design, ratings count as numbers. Counts in pairs give a ratio."""
    if study.outcome.kind == "rating" and (study.pair or study.unit or study.covariates):
        return "difference"
    if study.outcome.kind == "count" and study.pair and not study.covariates:
        return "ratio"
    return study.outcome.scale


def _trend(study: Study) -> bool:
    return study.basis != "chance" and "quantity" in study.covariates.values()


def _two(form: Form, found: list[Any], hint: str = "") -> tuple[Any, ...]:
    hint = f"Such as the control, or “before”. The other is measured against it. {hint}".strip()
    reference = form.pick("reference", "Which group is the reference?", found, hint)
    others = [label for label in found if label != reference]
    if len(others) > 1:
        return form.pick("group", "Which is compared with it?", others), reference
    return others[0], reference


def _signed_ranks(study: Study, groups: tuple[Any, ...]) -> Script:
    if study.covariates:
        raise Refusal(
            "adjust",
            "Ranks cannot be adjusted. If chance assigned the groups, answer “No”. Otherwise "
            "compare the values as measurements or, if all are positive, as values that multiply.",
        )
    if not groups or study.unit:
        raise Elsewhere(
            "In pairs, this page ranks only one outcome under two conditions, with one value "
            "under each. Choose those, or compare the values as measurements.",
            "ranks",
        )
    [name], (x, y) = study.outcome.columns, groups
    known = f"data.dropna(subset={[study.pair, study.by]!r})"
    wide = call(f"wide = {known}.pivot", index=study.pair, columns=study.by, values=name)
    test = call("result = ts.wilcoxon", Code(f"wide[{x!r}]"), Code(f"wide[{y!r}]"))
    return Script(f"{wide}\n{test}", "ranks", study.basis)


def _chapter(study: Study, scale: str) -> str:
    """The one that explains the hardest part of the design."""
    if study.unit:
        return "units"
    if study.covariates:
        return "crossover" if study.pair else "adjusting"
    if scale != "difference":
        return "ranks" if scale == "ranks" else "ratios"
    if study.outcome.kind == "binary":
        return "binary_pairs" if study.pair else "binary"
    return "paired" if study.pair else "independent"
