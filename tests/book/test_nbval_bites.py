"""A fault in the package must make a chapter fail."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_a_wrong_ddof_fails_chapter_one(tmp_path):
    for name in ("pyproject.toml", "tests/nbval.cfg", "book/variants/one_sample.ipynb"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    source = shutil.copytree(ROOT / "tstats", tmp_path / "tstats") / "_checks/samples.py"
    right = source.read_text(encoding="utf-8")
    assert " / (n - 1)" in right
    source.write_text(right.replace(" / (n - 1)", " / n"), encoding="utf-8")

    run = subprocess.run(
        [sys.executable, "-m", "pytest", "--exitfirst", "book"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
    )
    assert run.returncode == 1
    assert b"Cell outputs differ" in run.stdout
    assert b"0.005439" in run.stdout  # the SD, 0.005958, times the root of 5 / 6
