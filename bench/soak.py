#!/usr/bin/env python3
"""Holds a server under mixed load while syncs rewrite one of its trees, and checks every answer.

Answers about LLVM must stay what they were before the load. The other tree is a git repository whose
files all carry one round's number, so an answer that mixes two indexes shows.

With --hostile, a quarter of the clients ask for the costliest answers, and another quarter do so and
read nothing. The server must stay within its memory, and go on answering a cheap search.
"""

import argparse
import json
import random
import socket
import statistics
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote, urlencode

from harness import CONCORD, CORPUS, RELEASES, Server, fetch_llvm, serving
from queries import draw

CHANGING_FILES = 200
CHANGING = "/api/v2/search?q=round_marker&tree=changing&limit=1000&fold=off"
CHEAP = "/api/v2/search?q=FMINIMUM"
LARGE_FILE = "llvm/lib/Target/X86/X86ISelLowering.cpp"
STALL_SECONDS = 40
RETRY_SECONDS = 2


def get(connection: HTTPConnection, address: str) -> tuple[int, Any]:
    """The status, and what of the answer must not change."""
    connection.request("GET", address)
    reply = connection.getresponse()
    body = reply.read()
    if address.startswith("/api/") and reply.status == 200:
        return 200, json.loads(body) | {"generation": None}
    return reply.status, body if address.startswith("/raw/") else None


def sync(scratch: Path, number: int) -> None:
    origin = scratch / "origin"
    origin.mkdir(exist_ok=True)
    for file in range(CHANGING_FILES):
        filler = "".join(f"int f{random.getrandbits(60)}();\n" for _ in range(300))
        (origin / f"{file}.c").write_text(f"int round_marker = {number};\n{filler}")
    for command in ("init -q", "add -A", "-c user.name=soak -c user.email=soak@example.org commit -qm Round"):
        subprocess.run(["git", *command.split()], cwd=origin, check=True)
    subprocess.run([CONCORD, "sync", "--index", "index"], cwd=scratch, check=True, stdout=subprocess.DEVNULL)


def addresses(server: Server, tree: Path) -> list[str]:
    found = []
    for query in draw(tree, 1):
        search = urlencode({"q": query.text, "tree": tree.name})
        found += [f"/api/v2/search?{search}", f"/search?{search}"]
        for row in server.search(query.text, tree=tree.name, limit=1)["files"] if query.kind == "definition" else []:
            found += [f"/{page}/{tree.name}/{quote(row['path'])}" for page in ("xref", "raw")]
            name = urlencode({"name": query.text.removeprefix("defs:"), "tree": tree.name})
            found += [f"/api/v2/symbol?{name}", f"/symbol?{name}"]
    return found


def ask(server: Server, expected: dict[str, tuple[int, Any]], end: float) -> Counter[str]:
    connection, tally, choices = HTTPConnection(server.address), Counter[str](), list(expected)
    while time.monotonic() < end:
        address = CHANGING if random.random() < 0.05 else random.choice(choices)
        status, answer = get(connection, address)
        outcome = str(status)
        if status == 200 and address == CHANGING:
            rounds = Counter(row["lines"][0]["text"] for row in answer["files"])
            is_right = list(rounds.values()) == [CHANGING_FILES]
        elif isinstance(answer, dict) and answer.get("complete") is False:
            rows, outcome = answer["files"], "marked as partial"
            is_right = rows == expected[address][1]["files"][: len(rows)]
        else:
            is_right = status == 503 or (status, answer) == expected.get(address)
        tally[outcome if is_right else f"wrong: {status} {address}"] += 1
        if status == 503:
            time.sleep(RETRY_SECONDS)
    return tally


def costly_addresses(tree: str) -> list[str]:
    large, other = f"/{tree}/{LARGE_FILE}", f"/{tree}/llvm/lib/CodeGen/SelectionDAG/DAGCombiner.cpp"
    return [
        "/api/v2/search?q=/./&lines=all&limit=1000",
        "/api/v2/search?q=/[a-z]{9}[0-9]{9}x/&count=exact",
        "/api/v1/search?full=the&maxresults=99999999",
        "/api/v2/symbol?name=run",
        "/symbol?name=llvm::StringRef&start=90000",
        "/search?q=const&n=10000",
        f"/more{large}?q=/./",
        f"/xref{large}?whole=true",
        f"/raw{large}",
        f"/diff{large}?r1={large}&r2={other}",
    ]


def ask_costly(server: Server, choices: list[str], end: float, reads: bool) -> Counter[str]:
    host, port = server.address.split(":")
    tally = Counter[str]()
    while time.monotonic() < end:
        with socket.create_connection((host, int(port))) as connection:
            connection.sendall(f"GET {random.choice(choices)} HTTP/1.0\r\n\r\n".encode())
            status = connection.recv(len("HTTP/1.0 200")).decode()[-3:]
            while reads and connection.recv(1 << 20):
                pass
            if status == "503":
                time.sleep(RETRY_SECONDS)
            elif not reads:
                time.sleep(min(STALL_SECONDS, max(0, end - time.monotonic())))
        tally[status if status == "500" else f"costly {status}"] += 1
    return tally


def watch_memory(server: Server, end: float) -> list[float]:
    samples = []
    while time.monotonic() < end:
        samples.append(server.own_megabytes())
        time.sleep(0.05)
    return samples


def probe(server: Server, end: float) -> tuple[list[float], int]:
    """The time of each answer to a cheap search, and how often it was refused."""
    connection, times, refusals = HTTPConnection(server.address), [], 0
    while (started := time.monotonic()) < end:
        if get(connection, CHEAP)[0] == 200:
            times.append(time.monotonic() - started)
        else:
            refusals += 1
        time.sleep(0.2)
    return times, refusals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=CORPUS)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("--hostile", action="store_true")
    options = parser.parse_args()
    tree = fetch_llvm(options.corpus, RELEASES[-1])
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        entries = f"[[tree]]\nname = '{tree.name}'\npath = '{tree}'\n[[tree]]\nname = 'changing'\ngit = 'origin'\n"
        (scratch / "concord.toml").write_text(entries)
        sync(scratch, 0)
        with serving(scratch / "index") as server, ThreadPoolExecutor(options.clients + 2) as clients:
            expected = {address: get(server.connection, address) for address in addresses(server, tree)}
            end, syncs = time.monotonic() + 60 * options.minutes, 0
            watching, probing = clients.submit(watch_memory, server, end), clients.submit(probe, server, end)
            hostile = options.clients // 2 if options.hostile else 0
            costly = costly_addresses(tree.name)
            tallies = [clients.submit(ask_costly, server, costly, end, n % 2 == 0) for n in range(hostile)]
            tallies += [clients.submit(ask, server, expected, end) for _ in range(options.clients - hostile)]
            while time.monotonic() < end:
                syncs += 1
                sync(scratch, syncs)
            tally = sum((one.result() for one in tallies), Counter[str]())
            files = sum(row["files"] for row in get(HTTPConnection(server.address), "/api/v2/trees")[1]["trees"])
            memory, (times, refusals) = watching.result(), probing.result()
    fifths = [memory[len(memory) * part // 5 : len(memory) * (part + 1) // 5] for part in range(5)]
    print(f"{syncs} syncs; answers: {dict(tally)}")
    print(
        f"A cheap search was answered {len(times)} times and refused {refusals} times;",
        f"median {statistics.median(times):.2f} s, slowest {max(times):.2f} s",
    )
    print("Most memory in each fifth of the run, in MB:", *(f"{max(part, default=0):.0f}" for part in fifths))
    limit = ((512 << 20) + 2048 * files) / 1e6
    print(f"The default limit on allocations is {limit:.0f} MB, and the process may be twice that")
    is_wrong = any(outcome.startswith(("wrong", "500")) for outcome in tally)
    sys.exit(is_wrong or max(memory) > 2 * limit or refusals > len(times) / 10)


if __name__ == "__main__":
    main()
