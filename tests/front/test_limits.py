"""Input past a limit is refused, and input that only strains the translator is not."""
import os
import re

import pytest

import harness
from front import excess


@pytest.mark.slow
@pytest.mark.parametrize("name", excess.REFUSED)
def test_past_a_limit_a_small_stack_gets_a_clear_refusal(tmp_path, name):
    make, message, *target = excess.REFUSED[name]
    errors = excess.translate(tmp_path, make(), *target or ["opencl"]).errors
    assert message in errors
    assert len(errors) < 100_000


@pytest.mark.slow
@pytest.mark.parametrize("name", excess.STRAINING)
def test_within_the_limits_every_emitter_copes(tmp_path, name):
    for target in ("cuda", "opencl", "cpu"):
        assert excess.translate(tmp_path, excess.STRAINING[name](), target).errors == ""


def test_only_ordinary_files_are_included(work):
    os.mkfifo(work.folder / "pipe.h")
    for name in ("/dev/zero", "pipe.h"):
        [(line, message)] = work.refusal(f'\n#include "{name}"\n', "opencl")
        assert line == 2 and "not a regular file" in message


def test_the_manual_states_each_limit():
    manual = (harness.ROOT / "docs/limits.md").read_text().replace(",", "")
    limits = re.findall(r"(CW_MAX_\w+) = (\d+)", (harness.ROOT / "src/base/limits.h").read_text())
    assert limits
    for name, value in limits:
        assert re.search(rf"^\|.*\| {value}\b.*`{name}`", manual, re.M), name
