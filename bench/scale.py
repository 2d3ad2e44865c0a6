#!/usr/bin/env python3
"""Grows one index to ten times LLVM's size, and another to 500 trees, and prints what each step costs."""

import argparse
import os
import shutil
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import CONCORD, CORPUS, RELEASES, cost, fetch, fetch_llvm, row, serving, size
from queries import Query, draw

PACKAGES = [["linux", "firefox-esr"], ["chromium"]]
SMALL_TREES = [50, 500]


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
        f"{size(index) / 1e9:.2f} GB",
        f"{start * 1000:.0f} ms, {memory:.0f} MB",
        *(f"{median * 1000:.1f} ms" for median in medians),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=CORPUS)
    corpus = parser.parse_args().corpus
    *older, newest = (fetch_llvm(corpus, release) for release in RELEASES)
    steps = [[newest], older, *([fetch(f"{name}/bookworm", corpus / name) for name in names] for names in PACKAGES)]
    queries = draw(newest, 1)
    row("Trees", "Source", "Adding them: time, memory", "Index", "Server: start, memory", "Word", "Text")
    print("|---" * 7 + "|")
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


if __name__ == "__main__":
    main()
