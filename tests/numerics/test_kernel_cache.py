"""Compiled kernels are kept between runs, but never outlive the code that they were made from."""

import os
import shutil
import subprocess
import sys

import pytest

from bench.numerics import compute

KERNEL = """
from numerics.compute import kernel, when_compiling
from numerics.shared import shared
from sibling import OFFSET

@kernel
def answer():
    return shared() + OFFSET

notices = []
with when_compiling(lambda: notices.append("compiled")):
    print(answer(), *notices or ["cached"])
assert answer.stats.cache_hits or notices
"""
STEP = "from numerics.compute import step\n@step\ndef shared():\n    return {}\n"


@pytest.fixture
def run(tmp_path):
    """Runs a kernel that uses a step from the shared folder and a constant from its own."""
    (tmp_path / "numerics").mkdir()
    shutil.copy(compute.__file__, tmp_path / "numerics")
    (tmp_path / "numerics/shared.py").write_text(STEP.format(1))
    (tmp_path / "sibling.py").write_text("OFFSET = 10")
    (tmp_path / "main.py").write_text(KERNEL)

    def run(**variables):
        command = [sys.executable, "-B", tmp_path / "main.py"]
        environment = os.environ | {"NUMBA_CACHE_DIR": ""} | variables
        return subprocess.check_output(command, env=environment, text=True).strip()

    return run


def test_editing_what_a_kernel_imports_compiles_it_again(run, tmp_path):
    assert [run(), run()] == ["11 compiled", "11 cached"]
    (tmp_path / "numerics/shared.py").write_text(STEP.format(2))
    assert run() == "12 compiled"
    (tmp_path / "sibling.py").write_text("OFFSET = 20")
    assert run() == "22 compiled"


def test_kernels_run_where_no_cache_can_be_written(run, tmp_path):
    # A file in a folder's place stops even the superuser, which permissions would not.
    blocked = tmp_path / "__pycache__"
    blocked.touch()
    assert run(HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == "11 compiled"
