"""Adds up pytest's reports and the steps of a CI run, each of which counts as one check."""
import argparse
import sys
from pathlib import Path
from xml.etree import ElementTree


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", nargs="+", type=Path, required=True, metavar="JUNIT.xml")
    parser.add_argument("--steps", nargs="+", required=True, metavar="STATUS:COMMAND")
    options = parser.parse_args()

    passed, skipped, failures = 0, 0, []
    for status, _, command in (step.partition(":") for step in options.steps):
        if status == "0":
            passed += 1
        else:
            failures.append(command)
    for report in options.reports:
        if not report.exists():
            failures.append(f"{report} was not written")
            continue
        for test in ElementTree.parse(report).iter("testcase"):
            outcomes = {child.tag for child in test}
            if outcomes & {"failure", "error"}:
                failures.append(f"{report.parent}: {test.get('classname')}::{test.get('name')}")
            elif "skipped" in outcomes:
                skipped += 1
            else:
                passed += 1

    for failure in failures:
        print("FAILED", failure)
    print(f"{skipped} skipped")
    print(f"{passed} passed, {len(failures)} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
