"""Reads the cases in this folder. README.md gives their format."""
import re
import shlex
from pathlib import Path

import numpy as np

SIZE, N = 1024, 1000
A = np.array([pow(48271, i + 1, 2**31 - 1) % 201 - 100 for i in range(SIZE)], "i4")
# Eighths, so that sums are exact.
X = np.array([(pow(69621, i + 1, 2**31 - 1) % 128 - 64) / 8 for i in range(SIZE)], "f4")
ARGUMENTS = {"a": A, "x": X, "r": f"zeros:{SIZE}", "y": f"zeros:{SIZE}", "n": N}


class Case:
    def __init__(self, path):
        self.path = path
        self.group = path.parent.name
        self.text = path.read_text(errors="replace")
        words = shlex.split(self.directive("launch") or "")
        self.launch = {"--kernel": "test"} | dict(zip(words[::2], words[1::2]))
        self.flags = [word for pair in self.launch.items() for word in pair]

    def __str__(self):
        return f"{self.group}/{self.path.stem}"

    def directive(self, name):
        found = re.search(rf"^\W*// {name}: (.*?)\s*$", self.text, re.M)
        return found[1] if found else None

    def compare(self, arrays):
        """Checks the arrays `r` and `y` against the expected values."""
        tolerance = float(self.directive("tolerance") or 1e-5)
        lines = self.path.with_suffix(".expected").read_text().splitlines()
        assert lines, "the case expects nothing"
        for line in lines:
            name, *words = line.replace(":", "").split()
            wanted = np.array([float(word) for word in words] + [0.0] * (SIZE - len(words)))
            got = arrays[name].astype("f8")
            with np.errstate(invalid="ignore"):
                slack = (name == "y") * tolerance * np.maximum(1, np.maximum(abs(wanted), abs(got)))
                is_close = np.isfinite(slack) & (abs(got - wanted) <= slack)
            wrong = np.flatnonzero(~(is_close | (got == wanted) | (np.isnan(got) & np.isnan(wanted))))
            assert wrong.size == 0, f"{name}[{wrong[0]}] is {got[wrong[0]]}, not {wanted[wrong[0]]}"


ALL = [Case(path) for path in sorted(Path(__file__).parent.glob("*/*.cu"))]
ANSWERED = [case for case in ALL if not case.directive("refused")]
REFUSED = [case for case in ALL if case.directive("refused")]
