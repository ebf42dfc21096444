#!/usr/bin/env python3
"""Join the parts of the HTML page into two C strings: embed.py OUTPUT.c PAGE.html PART..."""
import json
import sys
from pathlib import Path


def main() -> None:
    output, template, *parts = map(Path, sys.argv[1:])
    page = template.read_text("ascii")
    for part in parts:
        page = page.replace(f"@{part.name}@", part.read_text("ascii"))
    head, tail = page.split("@report@")
    # For ASCII text, JSON's strings are also C's.
    output.write_text(f"const char page_head[] = {json.dumps(head)};\n"
                      f"const char page_tail[] = {json.dumps(tail)};\n", "ascii")


if __name__ == "__main__":
    main()
