"""Runs the front end's stages alone, through the `dump` program."""
import subprocess

import harness

DUMP = harness.BUILD / "tests/front/dump"


def attempt(work, stage, source, *flags):
    path = work.folder / "main.cu"
    path.write_bytes(source if isinstance(source, bytes) else source.encode())
    return subprocess.run([DUMP, stage, path.name, *flags], cwd=work.folder, capture_output=True, text=True,
                          timeout=60)


def dump(work, stage, source, *flags):
    done = attempt(work, stage, source, *flags)
    assert done.returncode == 0, done.stderr
    return done.stdout


def spellings(work, source, *flags):
    """The final tokens."""
    return [line.split("\t", 3)[3] for line in dump(work, "tokens", source, *flags).splitlines()]


def words(work, source, *flags):
    return " ".join(spellings(work, source, *flags))


def complaint(work, stage, source, *flags):
    """The diagnostics of a source that must be refused."""
    done = attempt(work, stage, source, *flags)
    assert done.returncode == 1, done.stdout + done.stderr
    return done.stderr
