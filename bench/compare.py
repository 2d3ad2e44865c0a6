#!/usr/bin/env python3
"""Runs Concord beside ripgrep, csearch and ctags on LLVM, and prints a table of ratios.

It needs a release build, and Debian 12's ripgrep, codesearch, universal-ctags and wrk. LLVM's
releases are fetched from Debian's source packages, which takes a `deb-src` line.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import CONCORD, CORPUS, RELEASES, cost, fetch_llvm, row, serving, size
from queries import Query, draw

CHECKED_QUERIES = 24
MUCH_USED = ["llvm::StringRef", "llvm::Value::getType", "llvm::SDValue::getOperand"]


def ripgrep_files(query: Query, tree: Path) -> set[str]:
    command = ["rg", "-uu", "-l", "--crlf", "--null", *query.ripgrep, "."]
    listing = subprocess.run(command, cwd=tree, check=False, capture_output=True, text=True).stdout
    return {path.removeprefix("./") for path in listing.split("\0") if path}


def measure_queries(index: Path, tree: Path, queries: list[Query], scan: float, scratch: Path) -> float:
    """Prints the rows for one tree, and returns a word's median."""

    def latency(measure: str, seconds: float) -> None:
        row(measure, f"{seconds * 1000:.1f} ms", f"1/{scan / seconds:.0f} of `rg`")

    with serving(index) as server:
        times = {query: server.first_page_seconds(query.text) for query in queries}

        def of(*kinds: str) -> list[float]:
            return [seconds for query, seconds in times.items() if query.kind in kinds]

        latency("Word or definition, median", statistics.median(of("word", "definition")))
        latency(
            "Word or definition, 99th percentile",
            statistics.quantiles(of("word", "definition"), n=100, method="inclusive")[-1],
        )
        latency("Word with filters, median", statistics.median(of("filtered")))
        latency("Literal, substring or regex, median", statistics.median(of("text")))
        peer = statistics.median(
            cost("csearch", "-l", "-i", query.regex).seconds for query in queries if query.kind == "text"
        )
        latency("The same in `csearch`, which lists all files", peer)
        for query in (query for query in queries if query.kind == "bare regex"):
            own = cost("rg", "-uu", "-l", *query.ripgrep, tree).seconds
            row(f"`{query.text}`", f"{times[query] * 1000:.0f} ms", f"{times[query] / own:.2f} of `rg` for it")
        words = [query.text for query in queries if query.kind == "word"]
        latency("32 clients on words, 99th percentile", server.slowest_under_load(words, scratch))

        checked = [query for query in queries if query.kind in ("word", "text")][::5][:CHECKED_QUERIES]
        wrong = [query.text for query in checked if server.files(query.text) != ripgrep_files(query, tree)]
        row("Queries whose files agree with `rg`'s", f"{len(checked) - len(wrong)} of {len(checked)}", " ".join(wrong))
        for query in sorted(times, key=times.__getitem__)[-8:]:
            print(f"slow: {times[query] * 1000:.0f} ms {query.text}", file=sys.stderr)
        return statistics.median(of("word"))


def measure_references(index: Path, scan: float) -> None:
    """Each name gets a new server, so that nothing is resolved yet."""
    for name in MUCH_USED:
        with serving(index) as server:
            symbol = server.get("symbol", name=name, brief="true")["symbols"][0]["id"]
            started = time.perf_counter()
            server.get("references", symbol=symbol)
            first = time.perf_counter() - started
            total = server.get("references", symbol=symbol, total="true")["total"]
            counted = time.perf_counter() - started
        whole = cost(CONCORD, "refs", "--index", index, name).seconds
        row(f"First references to `{name}`", f"{first * 1000:.0f} ms", f"1/{scan / first:.0f} of `rg`")
        count = f"{total['all']:,}" + ("" if total["complete"] else " or more")
        row(f"Their total, {count}", f"{counted:.1f} s", f"{counted / scan:.1f} `rg` scans")
        row("All of them, from `concord refs`", f"{whole:.1f} s", f"{whole / scan:.1f} `rg` scans")


def measure_releases(index: Path, trees: list[Path], words: list[str], scan: float, one_tree: float) -> None:
    indexing = cost(CONCORD, "index", "--index", index, *trees)
    row("Adding four more releases", f"{indexing.seconds:.0f} s, {indexing.peak_gigabytes:.2f} GB", "")
    row("Index of five releases", f"{size(index) / 1e6:.0f} MB", f"{size(index) / size(*trees):.1%} of the source")
    started = time.perf_counter()
    with serving(index) as server:
        server.search(words[0])
        start = time.perf_counter() - started
        median = statistics.median(map(server.first_page_seconds, words))
        unfolded = statistics.median(server.first_page_seconds(word, fold="identical") for word in words)
    row("Start to first answer, five releases", f"{start * 1000:.0f} ms", f"{start / scan:.2f} `rg` scans")
    row("Word in five releases, median", f"{median * 1000:.1f} ms", f"{median / one_tree:.1f} times one release")
    row("The same with `fold=identical`", f"{unfolded * 1000:.1f} ms", f"{unfolded / one_tree:.1f} times one release")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=CORPUS)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--one-release", action="store_true", help="leave out the rows for five releases")
    options = parser.parse_args()
    tree = fetch_llvm(options.corpus, RELEASES[-1])
    queries = draw(tree, options.seed)
    print("| Measure | Figure | Ratio |\n|---|---|---|")
    scan = min(cost("rg", "-uu", "-w", "FMINIMUM", tree).seconds for _ in range(5))
    row("One `rg -uu -w` scan", f"{scan * 1000:.0f} ms", "")
    with TemporaryDirectory() as folder:
        scratch, index = Path(folder), Path(folder, "index")
        os.environ["CSEARCHINDEX"] = str(scratch / "csearch")
        peers = (
            cost("ctags", "-R", "--languages=C,C++", "-f", scratch / "tags", tree).seconds
            + cost("cindex", tree).seconds
        )
        indexing = cost(CONCORD, "index", "--index", index, tree)
        row(
            "Indexing",
            f"{indexing.seconds:.1f} s",
            f"{indexing.seconds / peers:.2f} times ctags plus `cindex` ({peers:.1f} s)",
        )
        row("Peak memory while indexing", f"{indexing.peak_gigabytes:.2f} GB", "")
        row("Index, with content", f"{size(index) / 1e6:.0f} MB", f"{size(index) / size(tree):.1%} of the source")
        again = cost(CONCORD, "index", "--index", index, tree).seconds
        row("Reindexing, unchanged", f"{again:.1f} s", f"{again / scan:.1f} `rg` scans")
        word = measure_queries(index, tree, queries, scan, scratch)
        measure_references(index, scan)
        if not options.one_release:
            trees = [fetch_llvm(options.corpus, release) for release in RELEASES]
            measure_releases(index, trees, [query.text for query in queries if query.kind == "word"], scan, word)


if __name__ == "__main__":
    main()
