#!/usr/bin/env python3
"""Runs Concord beside ripgrep, csearch and ctags on LLVM, and prints a table of ratios.

It needs a release build, and Debian 12's ripgrep, codesearch, universal-ctags and wrk. LLVM's
releases are fetched from Debian's source packages, which takes a `deb-src` line.
"""

import argparse
import contextlib
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlencode

from queries import Query, draw

CONCORD = os.environ.get("CONCORD", str(Path(__file__).parent.parent / "target/release/concord"))
RELEASES = [13, 14, 15, 16, 19]
CHECKED_QUERIES = 24


@dataclass
class Cost:
    seconds: float
    peak_gigabytes: float


def cost(*command: str | Path) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"failed: {command}")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1e6)


def fetch(corpus: Path, release: int) -> Path:
    tree = corpus / f"llvm-{release}"
    if not tree.exists():
        corpus.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=corpus) as folder:
            package = f"llvm-toolchain-{release}"
            subprocess.run(["apt-get", "source", "--download-only", package], cwd=folder, check=True)
            unpacked = Path(folder, "tree")
            shutil.unpack_archive(next(Path(folder).glob("*.orig.tar.?z")), unpacked)
            next(unpacked.iterdir()).rename(tree)
    return tree


def size(*folders: Path) -> int:
    return sum(path.lstat().st_size for folder in folders for path in folder.rglob("*") if path.is_file())


class Server:
    def __init__(self, address: str) -> None:
        self.address, self.connection = address, HTTPConnection(address)

    def search(self, query: str, **parameters: str | int) -> dict[str, Any]:
        self.connection.request("GET", "/api/v2/search?" + urlencode({"q": query, **parameters}))
        page: dict[str, Any] = json.load(self.connection.getresponse())
        return page

    def first_page_seconds(self, query: str) -> float:
        self.search(query)
        started = time.perf_counter()
        self.connection.request("GET", "/api/v2/search?" + urlencode({"q": query}))
        self.connection.getresponse().read()
        return time.perf_counter() - started

    def files(self, query: str) -> set[str]:
        found, offset = set(), 0
        while offset is not None:
            page = self.search(query, offset=offset, limit=1000, lines=0, fold="off")
            found |= {row["path"] for row in page["files"]}
            offset = page["next_offset"]
        return found

    def slowest_under_load(self, words: list[str], scratch: Path) -> float:
        """The 99th percentile with 32 clients, or infinity if any request fails."""
        script = scratch / "words.lua"
        script.write_text(
            f"words = {{{','.join(map(json.dumps, words))}}}\n"
            'request = function() return wrk.format("GET", "/api/v2/search?q=" .. words[math.random(#words)]) end\n'
            "done = function(run, latency) local e = run.errors\n"
            '  print(e.status + e.timeout + e.read + e.connect > 0 and "inf" or latency:percentile(99) / 1e6) end\n'
        )
        command = ["wrk", "-t1", "-c32", "-d8s", "-s", str(script), f"http://{self.address}/"]
        return float(subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()[-1])


@contextlib.contextmanager
def serving(index: Path) -> Iterator[Server]:
    command = [CONCORD, "serve", "--index", str(index), "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield Server(process.stdout.readline().split("/")[2])
        finally:
            process.kill()


def ripgrep_files(query: Query, tree: Path) -> set[str]:
    command = ["rg", "-uu", "-l", "--crlf", "--null", *query.ripgrep, "."]
    listing = subprocess.run(command, cwd=tree, check=False, capture_output=True, text=True).stdout
    return {path.removeprefix("./") for path in listing.split("\0") if path}


def row(measure: str, figure: str, ratio: str) -> None:
    print(f"| {measure} | {figure} | {ratio} |", flush=True)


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


def measure_releases(index: Path, trees: list[Path], words: list[str], scan: float, one_tree: float) -> None:
    indexing = cost(CONCORD, "index", "--index", index, *trees)
    row("Adding four more releases", f"{indexing.seconds:.0f} s, {indexing.peak_gigabytes:.2f} GB", "")
    row("Index of five releases", f"{size(index) / 1e6:.0f} MB", f"{size(index) / size(*trees):.1%} of the source")
    started = time.perf_counter()
    with serving(index) as server:
        server.search(words[0])
        start = time.perf_counter() - started
        median = statistics.median(map(server.first_page_seconds, words))
    row("Start to first answer, five releases", f"{start * 1000:.0f} ms", f"{start / scan:.2f} `rg` scans")
    row("Word in five releases, median", f"{median * 1000:.1f} ms", f"{median / one_tree:.1f} times one release")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=Path.home() / ".cache/concord-corpus")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--one-release", action="store_true", help="leave out the rows for five releases")
    options = parser.parse_args()
    tree = fetch(options.corpus, RELEASES[-1])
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
        if not options.one_release:
            trees = [fetch(options.corpus, release) for release in RELEASES]
            measure_releases(index, trees, [query.text for query in queries if query.kind == "word"], scan, word)


if __name__ == "__main__":
    main()
