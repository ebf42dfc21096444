"""The processor time and resident memory of the costliest inputs: past each limit, and just within them."""
import tempfile
from pathlib import Path

from front import excess

SHOWN = 4


def report(title, jobs):
    with tempfile.TemporaryDirectory() as folder:
        outcomes = {f"{name} on {target}": excess.translate(Path(folder), make(), target)
                    for name, make, target in jobs}
    print(f"{title}: the costliest of {len(outcomes)}")
    slowest = sorted(outcomes, key=lambda name: -outcomes[name].seconds)[:SHOWN]
    largest = max(outcomes, key=lambda name: outcomes[name].megabytes)
    for name in dict.fromkeys([*slowest, largest]):
        print(f"  {name:44}{outcomes[name].seconds:6.2f} s{outcomes[name].megabytes:6.0f} MB")


if __name__ == "__main__":
    report("Refusals, which may take 2 s and 1,000 MB",
           [(name, make, *(target or ["opencl"])) for name, (make, _, *target) in excess.REFUSED.items()])
    report("Translations that strain",
           [(name, make, target) for name, make in excess.STRAINING.items()
            for target in ("cuda", "opencl", "cpu")])
