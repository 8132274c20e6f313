"""The rules that every notebook obeys. Each function lists the ways in which one breaks it."""

import ast
import base64
import io
import re
from decimal import Decimal

from matplotlib.image import imread

# Figures that a chapter may state without computing them: significance and interval levels, the
# tail areas that go with them, the usual target for power, and Cohen's three thresholds.
CONVENTIONS = {"0.05", "0.01", "5%", "2.5%", "95%", "97%", "97.5%", "80%", "0.2", "0.5", "0.8"}

NUMBER = re.compile(r"(?<![\w.])(\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)(e[-+]?\d+)?(\\?%)?(?!\.\d)")
SIGN = re.compile(r"(?:^|[\s(\[$=,])[-−]$")
NOT_PROSE = re.compile(r"\]\([^)]*\)|https?://\S+|(?:Exercise|[Ss]ection|exercise) \d+\.\d+")
POWER_OF_TEN = re.compile(r"\s*(?:\\times|×)\s*10\^\{?([-−]?\d+)\}?")
ACCIDENTAL_LIST = re.compile(r"^(?!\d+\. |[-+*] |\s).*[^\s:]\n(?:1[.)]|[-+*]) ", re.MULTILINE)
GUESS = re.compile(r"^\*\*Guess", re.MULTILINE)
ASKS = re.compile(
    r"(?:^|[.,:;?] |\*\*|and )(?:guess\W+(?:how|wh|first|again|before)|make (?:a|two) guess)",
    re.IGNORECASE | re.MULTILINE,
)


def tags(cell):
    return cell.metadata.get("tags", [])


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def outputs(notebook):
    return [output for cell in code_cells(notebook) for output in cell.outputs]


def run_faults(notebook):
    """It was run once from the top, and stores its outputs and no warning or error."""
    counts = [cell.execution_count for cell in code_cells(notebook)]
    if counts != list(range(1, len(counts) + 1)):
        yield f"not run in order from a fresh kernel: {counts}"
    if not outputs(notebook):
        yield "no stored outputs"
    for cell in code_cells(notebook):
        if re.search(r"^(print|show)\(", cell.source, re.MULTILINE) and not cell.outputs:
            yield f"cell {cell.execution_count} has lost its output"
        if re.search(r"nbval[-_]|raises-exception", f"{tags(cell)} {cell.source}", re.IGNORECASE):
            yield f"cell {cell.execution_count} is excused from nbval"
    for output in outputs(notebook):
        if output.output_type == "error" or output.get("name") == "stderr":
            yield f"a stored warning or error: {output.get('text') or output.evalue}"
        if re.search(r"np\.\w+\(| at 0x", output.get("data", {}).get("text/plain", "")):
            yield f"a repr that differs between machines: {output.data['text/plain'][:60]}"


def list_faults(notebook):
    """No sentence wraps so that its next line, such as "1. The", opens a list."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            yield from ACCIDENTAL_LIST.findall(cell.source)


def figure_faults(notebook):
    """Every picture has alt text, and a cell to itself, since the site has one alt for a cell."""
    for cell in code_cells(notebook):
        pictures = [o for o in cell.outputs if any("image/" in k for k in o.get("data", {}))]
        if len(pictures) > 1:
            yield f"cell {cell.execution_count} has {len(pictures)} figures"
        for picture in pictures:
            if len(picture.metadata.get("image/png", {}).get("alt", "").split()) < 8:
                yield f"the figure of cell {cell.execution_count} needs a sentence of alt text"


def legibility_faults(notebook):
    """A figure's text comes to 11 pixels on a phone, and none of it is cut off at the edge."""
    for cell in code_cells(notebook):
        sizes = re.findall(r"(?:font|label|title)size=([\d.]+|.\w*-?small)", cell.source)
        widths = re.findall(r"figsize=\(([\d.]+)", cell.source)
        if any("small" in s or float(s) < 13 for s in sizes) or any(float(w) > 6 for w in widths):
            yield f"cell {cell.execution_count} needs type of 13 points and a width of 6 at most"
        for png in filter(None, (o.get("data", {}).get("image/png") for o in cell.outputs)):
            if png.startswith("iVBOR"):
                picture = imread(io.BytesIO(base64.b64decode(png)))
                if min(picture[[0, -1]].min(), picture[:, [0, -1]].min()) < 0.9:
                    yield f"the figure of cell {cell.execution_count} runs off its edge"


def guess_faults(notebook):
    """A guess ends its cell, and what gives it away is tagged, for the site to hold back."""
    waiting, revealing = None, False
    for cell in notebook.cells:
        prose = cell.source if cell.cell_type == "markdown" and "exercise" not in tags(cell) else ""
        heading = re.search(r"^#+ ", prose, re.MULTILINE)
        if "reveal" in tags(cell):
            if heading or not (waiting or revealing):
                yield f"a reveal cell must follow a guess, and hold no heading: {cell.source[:50]}"
        elif waiting and (heading or cell.get("outputs") or GUESS.search(prose)):
            yield f"the result of this guess needs the tag reveal: {waiting}"
            waiting = None
        if revealing := "reveal" in tags(cell):
            waiting = None
        *earlier, last = prose.strip().split("\n\n")
        if GUESS.match(last):
            waiting, last = last[:50], ""
        for paragraph in [*earlier, last]:
            if found := GUESS.search(paragraph) or ASKS.search(paragraph):
                yield f"a guess starts **Guess and ends its cell: {paragraph[found.start() :][:50]}"
    if waiting:
        yield f"the result of this guess needs the tag reveal: {waiting}"


def markup_faults(notebook):
    """Its Markdown reads the same in JupyterLab, which knows no MyST."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            yield from re.findall(r"(?:```|:::)\{\w+|\{[\w:]+\}`|^\(\S+\)=$", cell.source, re.M)


def number_faults(notebook):
    """Every decimal figure or percentage in the prose is, at its rounding, computed or coded."""
    prose, evidence = _prose_and_evidence(notebook)
    known = [(negative, value) for _, negative, value, _ in _numbers(evidence)]
    for shown, negative, value, half_unit in _numbers(NOT_PROSE.sub(" ", prose)):
        if shown in CONVENTIONS or not ("." in shown or "%" in shown):
            continue
        # Prose may give a negative number by its size ("lower by 1.58"), but not invent a sign.
        if not any(abs(value - v) <= half_unit and (sign or not negative) for sign, v in known):
            yield "-" * negative + shown


def _numbers(text):
    """Each number as written, whether it is negative, its size, and half its last digit."""
    text = POWER_OF_TEN.sub(lambda power: "e" + power[1].replace("−", "-"), text)
    for match in NUMBER.finditer(text):
        digits, exponent, percent = match.groups("")
        value = Decimal(digits.replace(",", "") + exponent).scaleb(-2 if percent else 0)
        negative = bool(SIGN.search(text[max(match.start() - 2, 0) : match.start()]))
        half_unit = Decimal("0.5").scaleb(value.as_tuple().exponent)
        yield match[0].replace("\\", ""), negative, value, half_unit


def _prose_and_evidence(notebook):
    """Alt text is prose, although it is written in a code cell and stored as an output."""
    prose, evidence = [], []
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            # An exercise's figures are givens, written from the exercise's own data.
            (evidence if "exercise" in tags(cell) else prose).append(cell.source)
    alts = [o.get("metadata", {}).get("image/png", {}).get("alt") for o in outputs(notebook)]
    for cell in code_cells(notebook):
        tree = ast.parse(cell.source)
        for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
            given = [keyword.value for keyword in call.keywords if keyword.arg == "alt"]
            given += call.args if getattr(call.func, "id", "") == "show" else []
            for alt in (node for node in given if isinstance(node, ast.Constant)):
                alts.append(alt.value)
                alt.value = ""
        evidence.append(re.sub(r":[<>^+ z,\d]*\.\d+[fge%]\}", "}", ast.unparse(tree)))
    alts = set(filter(None, alts))
    for output in outputs(notebook):
        text = output.get("text") or output.get("data", {}).get("text/plain", "")
        for alt in alts:
            text = text.replace(alt, "")
        evidence.append(text)
    return "\n".join([*prose, *sorted(alts)]), "\n".join(evidence)
