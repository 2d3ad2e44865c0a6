#!/usr/bin/env python3
"""Measures an index on OpenSearch and S3 beside the same one in a folder. Run it through tests/cluster."""

import argparse
import contextlib
import os
import statistics
import subprocess
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any
from urllib.parse import urlsplit

from harness import CONCORD, CORPUS, RELEASES, Server, cost, fetch_llvm, row, serving, size
from queries import draw

ADDED_SECONDS = 0.02
# Each is searched for, has its references listed, and has one of those clicked.
NAMES = ["ISD::FMINIMUM", "SelectionDAG::getSetCC", "LoopInfoBase::getLoopFor", "Sema::BuildCallExpr", "Triple::isOSAIX"]
SERVERS = ["AWS_ENDPOINT_URL", "CONCORD_OPENSEARCH"]


class Relay(ThreadingHTTPServer):
    """Stands before a server, holds each request back, and notes when it came and when it was answered."""

    request_queue_size = 256

    def __init__(self, url: str, spans: list[tuple[float, float]]) -> None:
        super().__init__(("127.0.0.1", 0), Relayed)
        self.target, self.spans = urlsplit(url).netloc, spans
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A server of Concord's that is stopped resets its connections."""


class Relayed(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Relay

    def relay(self) -> None:
        started, body = time.perf_counter(), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        time.sleep(ADDED_SECONDS)
        with contextlib.closing(HTTPConnection(self.server.target)) as connection:
            connection.request(self.command, self.path, body, dict(self.headers))
            reply = connection.getresponse()
            content = reply.read()
        # Each second a server looks for a new manifest and counts its documents, whatever it is asked.
        if not self.path.endswith("manifest.json") and body.count(b"\n") != 2:
            self.server.spans.append((started, time.perf_counter()))
        self.send_response_only(reply.status)
        for name, value in {"content-length": str(len(content)), **{k.lower(): v for k, v in reply.getheaders()}}.items():
            if name not in ("transfer-encoding", "connection"):
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_HEAD = do_POST = relay

    def log_message(self, format: str, *args: Any) -> None:
        pass


def in_a_row(spans: list[tuple[float, float]]) -> int:
    """The most requests of which each began after the one before it had ended."""
    count, free = 0, 0.0
    for start, end in sorted(spans, key=lambda span: span[1]):
        if start >= free:
            count, free = count + 1, end
    return count


def new_address() -> str:
    return f"{os.environ['CONCORD_TEST_S3']}/{uuid.uuid4().hex}"


@contextlib.contextmanager
def new_server(index: str) -> Iterator[Server]:
    """One on a machine that has nothing of the index yet."""
    with TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        with serving(index) as server:
            server.get("trees")
            yield server


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def round_trips(folder: Path, index: str, tree: str) -> None:
    asks: dict[str, list[tuple[str, dict[str, Any]]]] = {"A search": [], "A click": [], "100 references": []}
    with serving(folder) as server:
        for name in NAMES:
            symbol = server.get("symbol", name=name, tree=tree)["symbols"][0]
            site = server.get("references", symbol=symbol["id"], tree=tree)["references"][-1]
            asks["A search"].append(("search", {"q": symbol["name"]}))
            asks["A click"].append(("resolve", {key: site[key] for key in ("tree", "path", "line", "column")} | {"brief": "true"}))
            asks["100 references"].append(("references", {"symbol": symbol["id"], "tree": tree}))
    spans: list[tuple[float, float]] = []
    direct = {name: os.environ[name] for name in SERVERS}
    os.environ.update({name: f"http://127.0.0.1:{Relay(url, spans).server_port}" for name, url in direct.items()})
    row("On a new server", "In a row", "Requests", "With 20 ms added", "Again: in a row, time")
    for label, all_of_sort in asks.items():
        figures = []
        for route, parameters in all_of_sort:
            with new_server(index) as server:
                figure: list[float] = []
                for _ in range(2):
                    spans.clear()
                    seconds = timed(partial(server.get, route, **parameters))
                    figure += [in_a_row(spans), len(spans), seconds * 1000]
                figures.append(figure)
        rounds, requests, cold, again, _, warm = map(statistics.median, zip(*figures, strict=True))
        most = max(figure[0] for figure in figures)
        row(label, f"{rounds:.0f}, at most {most:.0f}", f"{requests:.0f}", f"{cold:.0f} ms", f"{again:.0f}, {warm:.0f} ms")
    os.environ.update(direct)


def words_each_second(servers: list[Server], words: list[str]) -> float:
    def ask(server: Server) -> None:
        client = Server(server.address, server.process)
        for word in words:
            client.search(word)

    for server in servers:
        ask(server)
    clients = servers * (4 // len(servers))
    with ThreadPoolExecutor(len(clients)) as pool:
        return len(clients) * len(words) / timed(lambda: list(pool.map(ask, clients)))


def indexers(trees: list[Path], scratch: str) -> None:
    def index(address: str | Path, tree: Path) -> None:
        command = [CONCORD, "index", "--index", str(address), str(tree)]
        environment = {**os.environ, "XDG_CACHE_HOME": mkdtemp(dir=scratch)}
        subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)

    def seconds(address: str | Path, at_once: int) -> str:
        with ThreadPoolExecutor(at_once) as pool:
            return f"{timed(lambda: list(pool.map(lambda tree: index(address, tree), trees))):.0f} s"

    row("Indexing two trees in turn", seconds(Path(scratch, "small"), 1), seconds(new_address(), 1))
    row("The same, by two indexers at once", "", seconds(new_address(), 2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=CORPUS, help="where the sources are kept")
    parser.add_argument("--folder", type=Path, help="an index of the five releases, if there is one already")
    options = parser.parse_args()
    trees = [fetch_llvm(options.corpus, release) for release in RELEASES]
    queries = draw(trees[-1], 1)
    words = [query.text for query in queries if query.kind == "word"]
    with TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        folder, index = options.folder or Path(scratch, "index"), new_address()
        if not options.folder:
            cost(CONCORD, "index", "--index", folder, *trees)
        copying = cost(CONCORD, "copy", "--index", folder, "--to", index)
        row("Measure", "Folder", "Cluster")
        row("The index; copying it", f"{size(folder) / 1e6:.0f} MB", f"{copying.seconds:.0f} s")
        started = time.perf_counter()
        with new_server(index) as far:
            row("A new server's start", "", f"{time.perf_counter() - started:.1f} s")
            with serving(folder) as near, new_server(index) as second:
                for kind in ("word", "text"):
                    texts = [query.text for query in queries if query.kind == kind]
                    for turn in ("first", "second"):
                        times = [[timed(partial(server.search, text)) for text in texts] for server in (near, far)]
                        row(f"A {kind}, asked for the {turn} time", *(f"{statistics.median(it) * 1000:.1f} ms" for it in times))
                row("Words each second, for four clients", *(f"{words_each_second([it], words):.0f}" for it in (near, far)))
                row("The same, on two servers", "", f"{words_each_second([far, second], words):.0f}")
        indexers([trees[-1] / "clang", trees[-1] / "mlir"], scratch)
        round_trips(folder, index, trees[-1].name)


if __name__ == "__main__":
    main()
