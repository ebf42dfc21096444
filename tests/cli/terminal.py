"""Runs the command with its standard error on a pseudo-terminal."""
import contextlib
import os
import pty
import subprocess

import harness


def stderr_on_terminal(*words, **variables):
    ours, theirs = pty.openpty()
    shown = b""
    with subprocess.Popen([harness.CROSSWARP, *words], stdout=subprocess.DEVNULL, stderr=theirs,
                          env={**os.environ, "TERM": "xterm", **variables}):
        os.close(theirs)
        with contextlib.suppress(OSError):  # Linux ends a terminal's output with EIO
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    return shown.decode()
