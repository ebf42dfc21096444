"""The folders depend on one another only as docs/architecture.md says."""
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOP_FOLDERS = ("src", "emit", "runtime", "cli")


def layers():
    """For each row of the page's table, its own folders and the others that it may use."""
    table = (ROOT / "docs/architecture.md").read_text().split("## Folders")[1].split("##")[0]
    rows = [line.split("|") for line in table.splitlines() if line.startswith("| `")]
    return [(re.findall(r"`(.*?)`", row[1]), re.findall(r"`(.*?)`", row[3])) for row in rows]


def lies_in(path, folders):
    return any(Path(path).is_relative_to(folder) for folder in folders)


def test_includes_follow_the_table():
    table = layers()
    files = [path for folder in TOP_FOLDERS for path in (ROOT / folder).rglob("*.[ch]")]
    assert len(files) > 100
    strays = []
    for file in files:
        name = file.relative_to(ROOT)
        own, allowed = next(row for row in table if lies_in(name, row[0]))
        for header in re.findall(r'^#include "(.*)"', file.read_text(), re.M):
            assert ".." not in header, f"{name} reaches {header} by a relative path"
            if lies_in(header, TOP_FOLDERS) and not lies_in(header, own + allowed):
                strays.append(f"{name} includes {header}")
    assert not strays
