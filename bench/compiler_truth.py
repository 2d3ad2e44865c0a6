#!/usr/bin/env python3
"""Asks a compiler what the names in some files mean, and prints that for `accuracy.py`.

compiler_truth.py go|java|typescript|scip ROOT FILES [SEED] > truth.json

With `scip`, the answers are those of ROOT/index.scip, in any language.
"""

import json
import random
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

PROGRAMS = Path(__file__).parent / "names"
COMMANDS: dict[str, list[str | Path]] = {
    "go": ["go", "run", PROGRAMS / "names.go"],
    "java": ["java", PROGRAMS / "Names.java"],
    "typescript": ["node", PROGRAMS / "names.js"],
    "scip": ["cargo", "run", "--quiet", "--example", "scip-names"],
}
SYMBOLS_OF_FILE = 25
USES = 8


class Symbol(NamedTuple):
    name: str
    path: str
    line: int
    is_local: bool


def main() -> None:
    language, root, count = sys.argv[1], Path(sys.argv[2]).resolve(), int(sys.argv[3])
    rng = random.Random(int(sys.argv[4]) if len(sys.argv) > 4 else 1)
    listing = subprocess.run([*COMMANDS[language], root], check=True, stdout=subprocess.PIPE, text=True).stdout
    files: dict[str, dict[Symbol, list[tuple[int, int, str]]]] = defaultdict(lambda: defaultdict(list))
    for path, line, column, name, home, home_line, is_local in sorted(row.split("\t") for row in listing.splitlines()):
        files[path][Symbol(name, home, int(home_line), is_local == "true")].append((int(line), int(column), ""))
    # Some compilers count characters, and Concord counts bytes.
    plain = [path for path in files if Path(path).read_bytes().isascii()]
    truth: list[dict[str, Any]] = []
    for path in rng.sample(plain, min(count, len(plain))):
        inside = [symbol for symbol in files[path] if Path(symbol.path).is_relative_to(root)]
        for symbol in rng.sample(inside, min(SYMBOLS_OF_FILE, len(inside))):
            uses = files[path][symbol]
            others = [use for other, its in files[path].items() if other.name == symbol.name and other != symbol for use in its]
            truth.append({
                "path": str(Path(path).relative_to(root)),
                "group": "local" if symbol.is_local else "jump",
                "name": symbol.name,
                "declared": [str(Path(symbol.path).relative_to(root)), symbol.line],
                "rivals": [],
                "uses": rng.sample(uses, min(USES, len(uses))),
                # One word may be a use of two symbols, as in Rust's `Point { x }`.
                "others": [place for place in others if place not in uses][:USES],
            })
    json.dump(truth, sys.stdout)


if __name__ == "__main__":
    main()
