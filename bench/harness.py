"""What the benchmarks share: sources, timed commands and a running server."""

import contextlib
import json
import os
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

CONCORD = os.environ.get("CONCORD", str(Path(__file__).parent.parent / "target/release/concord"))
RELEASES = [13, 14, 15, 16, 19]
CORPUS = Path.home() / ".cache/concord-corpus"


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


def fetch(package: str, tree: Path) -> Path:
    """Unpacks a Debian source package, unless it is there."""
    if not tree.exists():
        tree.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=tree.parent) as folder:
            subprocess.run(["apt-get", "source", "--download-only", package], cwd=folder, check=True)
            unpacked = Path(folder, "tree")
            unpacked.mkdir()
            archive = next(Path(folder).glob("*.orig.tar.?z"))
            subprocess.run(["tar", "-xf", archive, "-C", unpacked, "--strip-components=1"], check=True)
            unpacked.rename(tree)
    return tree


def fetch_llvm(corpus: Path, release: int) -> Path:
    return fetch(f"llvm-toolchain-{release}", corpus / f"llvm-{release}")


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def size(*folders: Path) -> int:
    return sum(path.lstat().st_size for folder in folders for path in folder.rglob("*") if path.is_file())


class Server:
    def __init__(self, address: str, process: int) -> None:
        self.address, self.process, self.connection = address, process, HTTPConnection(address)

    def own_megabytes(self) -> float:
        """Its memory, without the files that it maps."""
        status = Path(f"/proc/{self.process}/status").read_text()
        return int(status.split("RssAnon:")[1].split()[0]) / 1000

    def search(self, query: str, **parameters: str | int) -> dict[str, Any]:
        return self.get("search", q=query, **parameters)

    def first_page_seconds(self, query: str, **parameters: str) -> float:
        self.search(query, **parameters)
        started = time.perf_counter()
        self.connection.request("GET", "/api/v2/search?" + urlencode({"q": query, **parameters}))
        self.connection.getresponse().read()
        return time.perf_counter() - started

    def get(self, route: str, **parameters: str | int) -> dict[str, Any]:
        self.connection.request("GET", f"/api/v2/{route}?{urlencode(parameters)}")
        answer: dict[str, Any] = json.load(self.connection.getresponse())
        return answer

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
def serving(index: Path | str) -> Iterator[Server]:
    command = [CONCORD, "serve", "--index", str(index), "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield Server(process.stdout.readline().split("/")[2], process.pid)
        finally:
            process.kill()
