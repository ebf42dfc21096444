"""Runs each test program that is registered with Meson, so that one report covers all the tests."""
import json
import os
import subprocess

import pytest

import harness

LISTING = harness.BUILD / "meson-info/intro-tests.json"
SKIPPED = 77  # the exit status by which a program tells Meson that it could not run


def programs():
    for program in json.loads(LISTING.read_text()):
        is_slow = any(suite.endswith(":slow") for suite in program["suite"])
        yield pytest.param(program, id=program["name"], marks=[pytest.mark.slow] * is_slow)


@pytest.mark.parametrize("program", programs())
def test_program(program):
    done = subprocess.run(program["cmd"], cwd=program["workdir"] or harness.BUILD, timeout=600,
                          env={**os.environ, **program["env"]}, capture_output=True, errors="replace")
    if done.returncode == SKIPPED:
        harness.missing(done.stdout.strip() or "what it needs")
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
