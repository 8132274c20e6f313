"""Formulas that patsy would misread, and R's habits, with the spelling that works."""

import keyword
import re
from collections.abc import Iterator
from math import comb
from typing import Any

import pandas as pd

from .limits import MOST_PARAMETERS, RANDOM_EFFECTS, refuse_too_many

QUOTED = r"""'[^']*'|"[^"]*"|`[^`]+`"""
HABITS = {
    r"\^": "a power is written **, as in I(x**2), or (a + b)**2 for all interactions",
    r"(?<!\w)\((?:[^()]|\w\([^()]*\))*\|(?!\s*\()|\bError\(": RANDOM_EFFECTS,
    r"\boffset\(": "for offset(log(time)), pass exposure='time', without the logarithm",
    r"\b(cbind|trials)\(": "for k of n, put k on the left, with family='binomial' and trials='n'",
    r"\b(factor|relevel)\(": "groups are written C(g), or C(g, Treatment('a')) with a baseline",
    r"\b(poly|s|ns)\(": "a curve is written x + I(x**2), or bs(x, df=4) for a spline",
    r"\bifelse\(": "R's ifelse() is written np.where()",
    r"\blog\(([^(),]|\([^()]*\))*,": "log takes no base. Write log10(x), log2(x) or log(x)",
    r"\bas\.(numeric|integer)\(": "convert the column beforehand, with .astype(float)",
    r"%in%|\binteraction\(": "b %in% a and interaction(a, b) are written a:b",
    r"%\S*%": "R's %% and %/% are written I(x % z) and I(x // z), and a product I(x * z)",
    r"(?s)~.*~": "it needs one outcome, then one ~, then the terms, as in 'y ~ G + x'",
    r"\w\$": "a column is named alone, as y rather than data$y",
    r"[~+]\s*\.(?!\d)": "a dot does not stand for the other columns. Name each of them",
}


def parsed(formula: str, data: pd.DataFrame) -> tuple[Any, list[Any]]:
    """Patsy's reading: the outcome's factor and the terms."""
    from patsy import ModelDesc
    from patsy.parse_formula import parse_formula

    def quoted(match: re.Match[str]) -> str:  # R allows `my score`, Petal.Width and yield
        name = match[0]
        awkward = keyword.iskeyword(name) or ("." in name and not name[0].isdigit())
        return f"Q({name.strip('`')!r})" if name[0] == "`" or (awkward and name in data) else name

    def refusal(remedy: str) -> ValueError:
        return ValueError(f"formula {formula!r} cannot be used: {remedy}.")

    text = re.sub(rf"{QUOTED}|[\w.]+", quoted, formula)
    for habit, remedy in HABITS.items():
        if re.search(habit, re.sub(QUOTED, "''", text)):
            raise refusal(remedy)
    tree = parse_formula(text)
    if len(tree.args) == 2 and tree.args[0].type != "PYTHON_EXPR":
        left = text[: tree.token.origin.start].strip()
        raise refusal(f"the outcome must be one term. Write I({left}) to compute it")
    # Patsy would take hours to list a million terms. The count is loose, so it is given room.
    if (terms := most_terms(tree.args[-1])) > 5 * MOST_PARAMETERS:
        refuse_too_many(terms, "With all its interactions, the formula")
    parts = ModelDesc.from_formula(tree)
    if not (parts.lhs_termlist and parts.rhs_termlist):
        raise refusal("it needs one outcome, then ~, then at least one term, as in 'y ~ G'")
    for remedy in arithmetic(tree.args[1], codes(parts.rhs_termlist), data):
        raise refusal(remedy)
    return parts.lhs_termlist[0].factors[0], parts.rhs_termlist


def most_terms(node: Any) -> int:
    """How many terms a part of a formula stands for, if none of them is repeated."""
    if len(node.args) < 2:
        return most_terms(node.args[0]) if node.args else 1
    left, right = most_terms(node.args[0]), most_terms(node.args[1])
    if node.type == "**":
        power = "" if node.args[1].args else node.args[1].token.extra
        order = min(int(power), left, MOST_PARAMETERS) if power.isdecimal() else 1
        return sum(comb(left, k) for k in range(1, order + 1))
    counts = {"*": left + right + left * right, ":": left * right, "-": left}
    return counts.get(node.type, left + right)


def arithmetic(node: Any, used: set[str], data: pd.DataFrame) -> Iterator[str]:
    """A remedy for each sign that was meant as arithmetic. Between terms, signs do none."""
    from patsy.desc import Evaluator

    for side in node.args:
        yield from arithmetic(side, used, data)
    if len(node.args) < 2 or (sign := node.type) == "+":
        return
    first, second = ("" if side.args else side.token.extra for side in node.args)
    meant = f"For arithmetic, write I({first or 'x'} {sign} {second or 'z'})"
    if first and (sign == "**" or (sign in "*:" and first == second)):
        yield f"a power outside I() does nothing. For a square, write I({first}**2)"
    elif sign in "-/":
        left, right = (set(Evaluator().eval(side).terms) for side in node.args)
        if sign == "-" and right and not (right & left and (not second or second in used)):
            yield f"a minus sign removes a term. {meant}"
        plain = " ".join(code for code in codes(left) if not code.startswith("C("))
        names = {word.strip("'\"") for word in re.findall(rf"{QUOTED}|\w+", plain)}
        if sign == "/" and not names.isdisjoint(data.select_dtypes("number")):
            yield f"a slash nests terms. {meant}; for nesting, C({first or 'x'})/..."


def codes(terms: Any) -> set[str]:
    return {factor.code for term in terms for factor in term.factors}


def refuse_unquoted(formula: str, names: Any) -> None:
    """Refuse the names that need Q() and stand in the formula without it."""
    awkward = [name for name in names if re.search(r"[^\w.]|^\d[\d.]*[^\d.]|^\d\d", str(name))]
    if bare := [name for name in awkward if str(name) in re.sub(QUOTED, "", formula)]:
        remedy = ", and ".join(f"the column {name!r} is written Q({name!r})" for name in bare)
        raise ValueError(f"formula {formula!r} cannot be used: {remedy}.") from None
