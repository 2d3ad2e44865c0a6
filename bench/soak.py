#!/usr/bin/env python3
"""Holds a server under mixed load while syncs rewrite one of its trees, and checks every answer.

Answers about LLVM must stay what they were before the load. The other tree is a git repository whose
files all carry one round's number, so an answer that mixes two indexes shows.
"""

import argparse
import json
import random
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

CLIENTS = 8
CHANGING_FILES = 200
CHANGING = "/api/v2/search?q=round_marker&tree=changing&limit=1000&fold=off"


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
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=CORPUS)
    parser.add_argument("--minutes", type=float, default=10)
    options = parser.parse_args()
    tree = fetch_llvm(options.corpus, RELEASES[-1])
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        entries = f"[[tree]]\nname = '{tree.name}'\npath = '{tree}'\n[[tree]]\nname = 'changing'\ngit = 'origin'\n"
        (scratch / "concord.toml").write_text(entries)
        sync(scratch, 0)
        with serving(scratch / "index") as server, ThreadPoolExecutor(CLIENTS) as clients:
            expected = {address: get(server.connection, address) for address in addresses(server, tree)}
            end, memory = time.monotonic() + 60 * options.minutes, []
            tallies = [clients.submit(ask, server, expected, end) for _ in range(CLIENTS)]
            while time.monotonic() < end:
                memory.append(server.own_megabytes())
                sync(scratch, len(memory))
            tally = sum((one.result() for one in tallies), Counter[str]())
    fifths = [memory[len(memory) * part // 5 : len(memory) * (part + 1) // 5] for part in range(5)]
    print(f"{len(memory)} syncs; answers: {dict(tally)}")
    print("Most memory in each fifth of the run, in MB:", *(f"{max(part, default=0):.0f}" for part in fifths))
    sys.exit(any(outcome.startswith(("wrong", "500")) for outcome in tally))


if __name__ == "__main__":
    main()
