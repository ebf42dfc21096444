"""What the output looks like. After a change that is meant, run with UPDATE_SNAPSHOTS=1 and read the diff."""
import os
from pathlib import Path

import pytest

import harness

SOURCES = sorted(Path(__file__).with_name("snapshots").glob("*.cu"))
SUFFIXES = {"cuda": ".cuda.txt", "hip": ".hip.txt", "opencl": ".cl"}
each_snapshot = pytest.mark.parametrize("source, target", [
    pytest.param(source, target, id=f"{source.stem}-{target}") for source in SOURCES for target in SUFFIXES])


@each_snapshot
def test_snapshot(work, source, target):
    text, snapshot = work.emit(source, target), source.with_suffix(SUFFIXES[target])
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(text)
    assert text == snapshot.read_text()


@pytest.mark.slow
@each_snapshot
def test_snapshot_compiles(work, source, target):
    (harness.need_device if target == "opencl" else harness.need_compiler)(target)
    harness.crosswarp("compile", source, "--target", target, "-o", work.folder / "binary")
