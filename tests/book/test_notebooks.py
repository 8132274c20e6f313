"""What nbval cannot see: missing outputs, alt text, the table of contents and the prose."""

import re
from pathlib import Path

import nbformat
import notebook_rules as rules
import pytest
import yaml
from nbformat import v4

ROOT = Path(__file__).parents[2]
PATHS = sorted(p for p in ROOT.glob("book/**/*.ipynb") if ".ipynb_checkpoints" not in p.parts)
RULES = [rule for name, rule in vars(rules).items() if name.endswith("_faults")]
each_notebook = pytest.mark.parametrize("path", PATHS, ids=lambda p: f"{p.parent.name}-{p.stem}")


def read(path):
    return nbformat.read(path, as_version=4)


@each_notebook
@pytest.mark.parametrize("rule", RULES)
def test_notebook_obeys(rule, path):
    assert list(rule(read(path))) == []


@each_notebook
def test_notebook_is_in_the_table_of_contents(path):
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
    assert path.relative_to(ROOT).with_suffix("").as_posix() in re.findall(r"book/[\w/]+", str(toc))


@each_notebook
def test_notebook_starts_with_the_common_set_up_cell(path):
    first = rules.code_cells(read(path))[0]
    assert first.metadata.tags == ["setup"]
    assert first.source == rules.code_cells(read(ROOT / "book/variants/one_sample.ipynb"))[0].source


def notebook(prose="", code="print(x)", printed="t = -6.7834, p = 4.277e-05, rate 0.1074\n"):
    stream = v4.new_output("stream", text=printed)
    cell = v4.new_code_cell(code, execution_count=1, outputs=[stream])
    return v4.new_notebook(cells=[v4.new_markdown_cell(prose), cell])


@pytest.mark.parametrize(
    "prose",
    ["t is 6.78.", "$t = -6.8$", "10.7%", "11%", r"$4.3 \times 10^{-5}$", "at 0.05", "NumPy 2.0.2"],
)
def test_a_computed_figure_passes(prose):
    assert list(rules.number_faults(notebook(prose))) == []


@pytest.mark.parametrize(
    ("prose", "fault"),
    [
        ("t is 6.79.", "6.79"),
        ("t is 6.780", "6.780"),
        ("in 12% of runs", "12%"),
        (r"$10.9\%$", "10.9%"),
        ("p = .03", ".03"),
        ("a rate of −0.107", "-0.107"),
        (r"$4.3 \times 10^{-4}$", "4.3e-4"),
    ],
)
def test_any_other_figure_fails(prose, fault):
    assert list(rules.number_faults(notebook(prose))) == [fault]


def test_alt_text_comments_and_format_codes_are_no_evidence():
    code = 'print(f"{x:8.3f}")  # 1.25\nshow("A mean of 7.5")'
    assert list(rules.number_faults(notebook("8.3 or 1.25", code))) == ["8.3", "1.25", "7.5"]


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"outputs": []}, "no stored outputs"),
        ({"execution_count": 2}, "not run in order"),
        ({"execution_count": None}, "not run in order"),
        ({"outputs": [v4.new_output("stream", name="stderr", text="Oh")]}, "warning or error"),
        ({"outputs": [v4.new_output("error", evalue="Oh")]}, "warning or error"),
        ({"outputs": [v4.new_output("display_data", {"image/png": "AAAA"})]}, "alt text"),
        ({"source": "# NBVAL_IGNORE_OUTPUT\nprint(x)"}, "excused from nbval"),
        ({"source": "print(ax.text(0, 0, x, fontsize=11))"}, "13 points"),
        ({"source": "print(plt.subplots(figsize=(8, 3)))"}, "width of 6"),
        ({"metadata": {"tags": ["reveal"]}}, "must follow a guess"),
    ],
)
def test_a_spoilt_notebook_fails(change, fault):
    spoilt = notebook()
    assert [found for rule in RULES for found in rule(spoilt)] == []
    spoilt.cells[1].update(change)
    assert fault in " ".join(found for rule in RULES for found in rule(spoilt))


@pytest.mark.parametrize(
    ("prose", "tags", "fault"),
    [
        ("Two groups.\n\n**Guess first.** How often?", ["reveal"], ""),
        ("**Guess first.** How often?", [], "needs the tag reveal"),
        ("**Guess first.** How often?\n\nRather often.", [], "ends its cell"),
        ("Before you run it, guess how often.", [], "starts **Guess"),
        ("The search starts from a guess.", [], ""),
    ],
)
def test_a_guess_keeps_its_result_back(prose, tags, fault):
    asking = notebook(prose)
    asking.cells[1].metadata.tags = tags
    found = " ".join(rules.guess_faults(asking))
    assert fault in found if fault else not found
