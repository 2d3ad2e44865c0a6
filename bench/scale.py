#!/usr/bin/env python3
"""Grows indexes to ten times LLVM's size, to 500 trees and to twenty near copies, and prints what each step costs."""

import argparse
import os
import random
import shutil
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import CONCORD, CORPUS, RELEASES, cost, fetch, fetch_llvm, row, serving, size
from queries import Query, draw

PACKAGES = [["linux", "firefox-esr"], ["chromium"]]
SMALL_TREES = [50, 500]
NEAR_COPIES = 20
PREFIXES = ["", "third_party/llvm", "vendor/llvm-project", "src/external/toolchain"]
# The share of its source files that each copy edits.
EDITED = 0.02


def measure(index: Path, arguments: list[str | Path], source: int, trees: int, queries: list[Query]) -> None:
    indexing = cost(CONCORD, "index", "--index", index, *arguments)
    started = time.perf_counter()
    with serving(index) as server:
        server.search(queries[0].text)
        start = time.perf_counter() - started
        medians = [
            statistics.median(server.first_page_seconds(query.text) for query in queries if query.kind == kind)
            for kind in ("word", "text")
        ]
        memory = server.own_megabytes()
    row(
        str(trees),
        f"{source / 1e9:.2f} GB",
        f"{indexing.seconds:.1f} s, {indexing.peak_gigabytes:.2f} GB",
        f"{size(index) / 1e9:.3f} GB",
        f"{start * 1000:.0f} ms, {memory:.0f} MB",
        *(f"{median * 1000:.1f} ms" for median in medians),
    )


def edit(file: Path, rng: random.Random) -> None:
    """Replaces a few runs of lines with others from the same file, marked so that each is new."""
    lines = file.read_bytes().splitlines(keepends=True) or [b"\n"]
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(lines))
        added = [b"/* local_%x */ " % rng.getrandbits(24) + rng.choice(lines) for _ in range(rng.randint(1, 8))]
        lines[start : start + rng.randint(0, 4)] = added
    # It may be a hard link to the other copies.
    file.unlink()
    file.write_bytes(b"".join(lines))


def near_copies(release: Path, parent: Path) -> list[Path]:
    """The release, and then copies of it with seeded edits, under varied prefixes."""
    trees = [parent / f"copy-{number}" for number in range(NEAR_COPIES + 1)]
    shutil.copytree(release, trees[0], symlinks=True)
    files = sorted(path for path in trees[0].rglob("*") if path.suffix in (".c", ".cpp", ".h", ".ll"))
    files = [path.relative_to(trees[0]) for path in files if path.is_file() and not path.is_symlink()]
    for number, tree in enumerate(trees[1:], 1):
        rng, top = random.Random(number), tree / PREFIXES[number % len(PREFIXES)]
        shutil.copytree(trees[0], top, symlinks=True, copy_function=os.link)
        for file in rng.sample(files, round(len(files) * EDITED)):
            edit(top / file, rng)
    return trees


def measure_near_copies(release: Path, folder: Path, queries: list[Query]) -> None:
    first, *others = near_copies(release, folder / "copies")
    measure(folder / "index-copies", [first], size(first), 1, queries)
    measure(folder / "index-copies", list(others), size(first, *others), 1 + len(others), queries)


def print_header() -> None:
    row("Trees", "Source", "Adding them: time, memory", "Index", "Server: start, memory", "Word", "Text")
    print("|---" * 7 + "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=CORPUS)
    parser.add_argument("--copies-of", type=Path, metavar="FOLDER", help="measure only near copies, of this folder")
    arguments = parser.parse_args()
    corpus = arguments.corpus
    print_header()
    if arguments.copies_of:
        corpus.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=corpus) as folder:
            measure_near_copies(arguments.copies_of, Path(folder), draw(arguments.copies_of, 1))
        return
    *older, newest = (fetch_llvm(corpus, release) for release in RELEASES)
    steps = [[newest], older, *([fetch(f"{name}/bookworm", corpus / name) for name in names] for names in PACKAGES)]
    queries = draw(newest, 1)
    with TemporaryDirectory(dir=corpus) as folder:
        source, trees = 0, 0
        for step in steps:
            source, trees = source + size(*step), trees + len(step)
            measure(Path(folder, "large"), list(step), source, trees, queries)

        leaves = sorted(Path(path) for path, inner, files in os.walk(newest) if not inner and 10 <= len(files) <= 200)
        for count in SMALL_TREES:
            parent = Path(folder, f"small-{count}")
            for number, leaf in enumerate(leaves[:: len(leaves) // count][:count]):
                shutil.copytree(leaf, parent / f"{leaf.name}-{number}", symlinks=True)
            measure(Path(folder, f"index-{count}"), ["--each", parent], size(parent), count, queries)

        measure_near_copies(newest, Path(folder), queries)


if __name__ == "__main__":
    main()
