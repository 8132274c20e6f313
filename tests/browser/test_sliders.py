"""Every slider moves its figure, on the site and in JupyterLab."""

import json
import os
import re
import secrets
import subprocess
import sys
import time
from itertools import product

import nbformat
import pytest
from browser.sites import NOTEBOOKS, ROOT, visit
from playwright.sync_api import expect


def slider_cells(name):
    cells = nbformat.read(ROOT / f"{name}.ipynb", as_version=4).cells
    return [cell for cell in cells if "tstats-slider" in str(cell.get("outputs"))]


CELLS = {name: cells for name in NOTEBOOKS if (cells := slider_cells(name))}

# A checksum of the picture's pixels as the browser draws them. It fails on a broken drawing.
PIXELS = """async (picture) => {
  await picture.decode();
  const canvas = new OffscreenCanvas(400, 300).getContext("2d");
  canvas.drawImage(picture, 0, 0, 400, 300);
  return canvas.getImageData(0, 0, 400, 300).data.reduce((sum, x) => (sum * 31 + x) | 0, 0);
}"""


def pixels(figure):
    return figure.locator("img").evaluate(PIXELS)


# What a reader can move in each chapter. A word of each slider's label is enough.
CONTROLS = {
    "book/variants/one_sample": ["Degrees of freedom"],
    "book/variants/independent": ["Variance", "Sizes"],
    "book/variants/paired": ["Correlation"],
    "book/effect_size/cohens_d": ["Effect size"],
    "book/effect_size/power": ["Size"],
    "book/derivation/regression": ["Lower bound"],
    "book/derivation/building_t": ["Difference", "SD", "n in each group"],
    "book/glms/binary": ["Log odds"],
    "book/glms/proportions": ["Mean", "Concentration"],
    "book/studies/cases": ["Effect of the dose"],
}


@pytest.mark.parametrize("name", CONTROLS)
def test_the_chapter_has_its_sliders(name):
    readouts = "".join(cell.outputs[-1].data["text/plain"] for cell in CELLS[name])
    for word in CONTROLS[name]:
        assert re.search(rf"{word}[^=\n]* = ", readouts)


def test_the_stored_sliders_hold_the_present_script():
    """nbval ignores a slider's markup, so it would not ask for these notebooks to be run again."""
    script = (ROOT / "tstats/sliders.js").read_text(encoding="utf-8")
    stored = [(name, cell.outputs[-1].data["text/html"]) for name in CELLS for cell in CELLS[name]]
    assert [name for name, html in stored if script not in html] == []


@pytest.mark.parametrize("name", CELLS)
def test_keyboard_and_touch_change_the_figure(name, phone, full):
    visit(phone, (full / f"{name}.html").as_uri())
    phone.locator(".tstats-guess > button").evaluate_all("(all) => all.forEach((b) => b.click())")
    figures = phone.locator(".tstats-slider:not(.tstats-solution *)").all()
    for figure, cell in zip(figures, CELLS[name], strict=True):
        controls = figure.get_by_role("slider").all()
        assert controls
        for control in controls:
            start = control.input_value()
            control.press("Home")
            first = pixels(figure)
            control.press("ArrowRight")
            assert control.input_value() == "1"
            box = control.bounding_box()
            control.tap(position={"x": box["width"] - 2, "y": box["height"] / 2})
            assert control.input_value() == control.get_attribute("max")
            assert pixels(figure) != first
            control.fill(start)
        assert_readouts_are_those_that_nbval_checks(figure, controls, cell)

    phone.emulate_media(media="print")
    for figure in figures:
        expect(figure.locator("img")).to_be_visible()
        expect(figure.locator("label").first).to_be_visible()
        expect(figure.locator("input:visible")).to_have_count(0)


def test_after_back_the_handle_and_the_figure_agree(reader):
    reader.open(next(iter(CELLS)))
    page = reader.page
    page.locator(".tstats-guess > button").evaluate_all("(all) => all.forEach((b) => b.click())")
    figure = page.locator(".tstats-slider").first
    control = figure.get_by_role("slider").first
    drawn = {control.input_value(): pixels(figure)}
    control.press("Home" if int(control.input_value()) else "End")
    drawn[control.input_value()] = pixels(figure)
    reader.open("book/index")
    page.go_back()
    page.wait_for_timeout(500)  # a browser restores a form some time after the page has loaded
    assert len(set(drawn.values())) == 2
    assert pixels(figure) == drawn[control.input_value()]


def assert_readouts_are_those_that_nbval_checks(figure, controls, cell):
    stops = [range(int(control.get_attribute("max")) + 1) for control in controls]
    shown = figure.evaluate(
        """async (figure, settings) => {
          const lines = [];
          for (const setting of settings) {
            const names = [...figure.querySelectorAll("input")].map((input, i) => {
              input.value = setting[i];
              input.dispatchEvent(new Event("input", { bubbles: true }));
              return `${input.ariaLabel} = ${input.ariaValueText}`;
            });
            await figure.querySelector("img").decode();
            lines.push(`${names.join(", ")}: ${figure.querySelector("figcaption").textContent}`);
          }
          return lines;
        }""",
        [list(setting) for setting in product(*stops)],
    )
    (output,) = (output for output in cell.outputs if "tstats-slider" in str(output))
    assert output.data["text/plain"].endswith("\n".join(shown))


@pytest.fixture
def lab(tmp_path):
    """A JupyterLab of our own, holding one slider in a trusted and in an untrusted notebook."""
    cell = next(iter(CELLS.values()))[0]
    kernel = nbformat.read(ROOT / f"{NOTEBOOKS[0]}.ipynb", as_version=4).metadata
    for name in ("trusted", "untrusted"):
        cells = [nbformat.v4.new_markdown_cell(name), cell]
        notebook = nbformat.v4.new_notebook(cells=cells, metadata=kernel)
        nbformat.write(notebook, tmp_path / f"{name}.ipynb")
    folders = {f"JUPYTER_{kind}_DIR": str(tmp_path) for kind in ("CONFIG", "DATA", "RUNTIME")}
    where = {"cwd": tmp_path, "env": os.environ | folders | {"JUPYTER_TOKEN": secrets.token_hex()}}
    subprocess.run([sys.executable, "-m", "jupyter", "trust", "trusted.ipynb"], check=True, **where)
    offline = [
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
    command += ["--ip=127.0.0.1", "--port=0"]
    with subprocess.Popen([*command, *offline], **where) as server:
        try:
            while not list(tmp_path.glob("jpserver-*.html")):  # written after the details below
                assert server.poll() is None
                time.sleep(0.2)
            details = json.loads(next(tmp_path.glob("jpserver-*.json")).read_text())
            yield f"{details['url']}lab/tree/{{}}.ipynb?reset&token={details['token']}"
        finally:
            server.terminate()


def test_jupyterlab_shows_a_still_until_the_notebook_is_trusted(chromium, lab):
    with chromium.new_page() as page:
        page.set_default_timeout(120_000)
        figure = page.locator(".tstats-slider:visible")

        page.goto(lab.format("untrusted"))
        figure.wait_for()
        assert pixels(figure) != 0
        expect(figure).to_contain_text("trust this notebook")

        page.goto(lab.format("trusted"))
        control = figure.get_by_role("slider").first
        control.click()
        control.press("Home")
        first = pixels(figure)
        control.press("ArrowRight")
        control.press("ArrowUp")
        assert control.input_value() == "2"
        assert pixels(figure) != first
