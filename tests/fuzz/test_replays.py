"""Runs each fuzz target on its seeds, and on the inputs that once made it fail."""
import subprocess
from pathlib import Path

import pytest

import harness
from fuzz import seeds

FINDINGS = sorted(Path(__file__).parent.glob("replays/*/*"))


def replay(target, paths):
    assert paths
    done = subprocess.run([harness.BUILD / "tests/fuzz" / target, *paths], capture_output=True,
                          errors="replace", timeout=600)
    assert done.returncode == 0, done.stderr[-4000:]


@pytest.mark.parametrize("target", seeds.TARGETS)
def test_seeds(tmp_path, target):
    seeds.write(target, tmp_path)
    replay(target, sorted(tmp_path.iterdir()))


@pytest.mark.parametrize("path", FINDINGS, ids=lambda path: path.stem)
def test_finding(path):
    replay(path.parent.name, [path])
