#!/usr/bin/env python3
"""Holds a running Concord's fields and patterns to llvm-tblgen's, and prints each miss.

    tablegen_fields.py 127.0.0.1:8080 TREE FOLDER [RECORDS [TARGET...]]

FOLDER holds LLVM's `include` and `lib`. Of each target, RECORDS of its own records are drawn, 200
unless it is given. The server must be fresh, or the time of a first answer means nothing.
"""

import json
import random
import re
import statistics
import sys
import time
from collections import Counter
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

from tablegen_accuracy import tblgen

PROGRAM = "llvm-tblgen-19"
HEAD = re.compile(r"^(\S+)  \|(.*)\|\n(?:  Defm sequence: .*\n)?  Superclasses: (.*)\n  Fields:", re.MULTILINE)
FIELD = re.compile(r"^    (?:field )?(\S+) (\w+) = (.*?)  \|(\S+:\d+)\|$", re.MULTILINE | re.DOTALL)


class Record(NamedTuple):
    place: str
    classes: list[str]
    body: str

    def fields(self) -> dict[str, tuple[str, str, str]]:
        return {name: (ty, value, Path(place).name) for ty, name, value, place in FIELD.findall(self.body)}


def records_of(llvm: Path, root: Path) -> dict[str, Record]:
    text = tblgen(PROGRAM, llvm, root, "--print-detailed-records").stdout.split("-- Records (")[1]
    parts = iter(HEAD.split(text)[1:])
    return {
        name: Record(place, re.findall(r"\w+", classes), body)
        for name, place, classes, body in zip(parts, parts, parts, parts, strict=True)
    }


def pattern_counts(records: dict[str, Record]) -> Counter[str]:
    """How many patterns have each record as an operator of their result, or of a fragment in it."""

    def operators(value: str) -> set[str]:
        found = set(re.findall(r"\((\w+)", re.sub(r'"[^"]*"', "", value)))
        fragments = [records[name] for name in found if name in records and "PatFrags" in records[name].classes]
        return found.union(*(operators(fragment.fields()["Fragments"][1]) for fragment in fragments))

    patterns = (record for record in records.values() if "Pattern" in record.classes)
    return Counter(name for pattern in patterns for name in operators(pattern.fields()["ResultInstrs"][1]))


def agrees(theirs: str, ours: str | None) -> bool:
    """Where llvm-tblgen numbers an anonymous record, Concord spells it out."""
    first, *rest = re.split(r"anonymous_\d+", theirs)
    if ours is None or not rest:
        return ours == theirs
    # Each number may stand for any text, and an atomic group keeps that search linear.
    middle = "".join(f"(?>.+?{re.escape(piece)})" for piece in rest[:-1])
    return bool(re.fullmatch(f"{re.escape(first)}{middle}.+{re.escape(rest[-1])}", ours, re.DOTALL))


def main() -> None:
    server, tree, folder, *rest = sys.argv[1:]
    llvm, size, wanted = Path(folder), int(rest[0]) if rest else 200, rest[1:]
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()

    def ask(route: str, **query: str) -> Any:
        connection = HTTPConnection(server)
        connection.request("GET", f"/api/v2/{route}?" + urlencode({"tree": tree, **query}))
        return json.load(connection.getresponse())

    def score(measure: str, is_right: bool, *details: object) -> None:
        right[measure] += is_right
        total[measure] += 1
        if details and not is_right:
            print(f"miss [{measure}]", *(repr(detail)[:300] for detail in details))

    for root in sorted(llvm.glob("lib/Target/*/*.td")):
        target = root.parent.name
        if (wanted and target not in wanted) or not re.search(r"^def \w+ ?: Target\b", root.read_text(), re.MULTILINE):
            continue
        start = time.perf_counter()
        tblgen(PROGRAM, llvm, root, "--null-backend")
        their_time = time.perf_counter() - start
        records = records_of(llvm, root)
        selecting, times = pattern_counts(records), []
        files = {file.name for file in root.parent.rglob("*.td")}
        names = [name for name, record in records.items() if Path(record.place.split(":")[0]).name in files]
        names = [name for name in names if "anonymous_" not in name]
        for name in random.Random(0).sample(names, min(size, len(names))):
            ids = [
                symbol["id"]
                for symbol in ask("symbol", name=name, brief="true")["symbols"]
                if (symbol["kind"], symbol["name"]) == ("record", name)
                and any(f"/Target/{target}/" in site["path"] for site in symbol["definitions"])
            ]
            start = time.perf_counter()
            answer = ask("record", symbol=ids[0]) if ids else {}
            times.append(time.perf_counter() - start)
            ours, theirs = {field["name"]: field for field in answer.get("fields", [])}, records[name].fields()
            score("records", answer.get("complete", False) and ours.keys() == theirs.keys(), target, name)
            for field, (ty, value, place) in theirs.items():
                got = ours.get(field, {"type": None, "value": None, "site": {"path": "", "line": 0}})
                measure = "values with anonymous records" if "anonymous_" in value else "values"
                score(measure, agrees(value, got["value"]), target, name, field, value, got["value"])
                score("types", ty == got["type"], target, name, field, ty, got["type"])
                site = f"{Path(got['site']['path']).name}:{got['site']['line']}"
                # llvm-tblgen keeps the earlier line where a field is declared or inherited again.
                score("same lines", place == site)
            if "Instruction" in records[name].classes:
                count = selecting[name] + (theirs["Pattern"][1] not in ("?", "[]"))
                score("pattern counts", count == answer.get("total_patterns"), target, name, count)
        later = 1000 * statistics.median(times[1:] or [0])
        print(f"{root.name}: llvm-tblgen {their_time:.2f} s, first answer {times[0]:.2f} s, later {later:.1f} ms")
    print("; ".join(f"{measure} {right[measure]}/{count}" for measure, count in total.items()))


if __name__ == "__main__":
    main()
