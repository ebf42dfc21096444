#!/usr/bin/env python3
"""Write the C file that holds the built-in headers: embed.py OUTPUT HEADER..."""
import json
import sys
from pathlib import Path


def main() -> None:
    output, *headers = map(Path, sys.argv[1:])
    lines = ['#include "src/preprocess/known_headers.h"', "", "const cw_named_text cw_embedded_headers[] = {"]
    # For ASCII text, JSON's strings are also C's.
    lines += [f"    {{{json.dumps(path.name)}, {json.dumps(path.read_text('ascii'))}}}," for path in headers]
    lines += ["    {NULL, NULL},", "};", ""]
    output.write_text("\n".join(lines), "ascii")


if __name__ == "__main__":
    main()
