#!/usr/bin/env python3
"""Holds a running Concord's records to llvm-tblgen's, for every target, and prints each miss.

    tablegen_accuracy.py 127.0.0.1:8080 TREE LLVM_FOLDER

LLVM_FOLDER is the one that holds `include` and `lib`. It needs Debian's llvm-19.
"""

import json
import re
import resource
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

RECORD = re.compile(r"^([\w.]+)  \|(.*)\|$", re.MULTILINE)


def tblgen(llvm: Path, root: Path, action: str) -> str:
    command = ["llvm-tblgen-19", "-I", str(llvm / "include"), "-I", str(root.parent), action, str(root)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def main() -> None:
    server, tree, folder = sys.argv[1:]
    llvm, connection = Path(folder), HTTPConnection(server)
    files = sorted(llvm.glob("lib/Target/*/*.td"))
    roots = [file for file in files if re.search(r"^def \w+ ?: Target\b", file.read_text(), re.MULTILINE)]
    for root in roots:
        tblgen(llvm, root, "--null-backend")
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"llvm-tblgen takes {usage.ru_utime + usage.ru_stime:.1f} s of CPU for {len(roots)} roots")

    seen, found, placed = set(), 0, 0
    for root in roots:
        records = tblgen(llvm, root, "--print-detailed-records").split("-- Records (")[1]
        for name, places in RECORD.findall(records):
            if "anonymous_" in name or (name, places) in seen:
                continue
            seen.add((name, places))
            connection.request("GET", "/api/v2/symbol?" + urlencode({"tree": tree, "name": name}))
            symbols = json.load(connection.getresponse())["symbols"]
            ours = [
                {f"{Path(site['path']).name}:{site['line']}" for site in symbol["definitions"]}
                for symbol in symbols
                if symbol["kind"] == "record"
            ]
            wanted = {Path(place).name for place in places.split()}
            is_placed = any(wanted <= steps for steps in ours)
            found += bool(ours)
            placed += is_placed
            if not is_placed:
                print(root.stem, name, sorted(wanted), [sorted(steps) for steps in ours])
    print(f"{len(seen)} records: {found} found, {placed} at every line that llvm-tblgen gives")


if __name__ == "__main__":
    main()
