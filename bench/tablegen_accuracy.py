#!/usr/bin/env python3
"""Holds a running Concord's records to llvm-tblgen's, and prints each miss.

    tablegen_accuracy.py 127.0.0.1:8080 TREE FOLDER [PROGRAM]

If FOLDER holds LLVM's `include` and `lib`, every target is checked. Otherwise it is taken for a
folder of headers, such as /usr/include/llvm-22, and every .td file that PROGRAM accepts by itself
is checked. PROGRAM is llvm-tblgen-19 unless it is given.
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


def tblgen(program: str, llvm: Path, root: Path, action: str, check: bool = True) -> subprocess.CompletedProcess[str]:
    folders = [f"-I{folder}" for folder in (llvm / "include", llvm, root.parent)]
    return subprocess.run([program, *folders, action, root], check=check, capture_output=True, text=True)


def main() -> None:
    server, tree, folder, *given = sys.argv[1:]
    llvm, connection, program = Path(folder), HTTPConnection(server), given[0] if given else "llvm-tblgen-19"
    files = sorted(llvm.glob("lib/Target/*/*.td"))
    targets = [file for file in files if re.search(r"^def \w+ ?: Target\b", file.read_text(), re.MULTILINE)]
    roots = [
        root
        for root in targets or sorted(llvm.rglob("*.td"))
        if tblgen(program, llvm, root, "--null-backend", check=bool(targets)).returncode == 0
    ]
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"llvm-tblgen takes {usage.ru_utime + usage.ru_stime:.1f} s of CPU for {len(roots)} roots")

    seen, found, placed = set(), 0, 0
    for root in roots:
        records = tblgen(program, llvm, root, "--print-detailed-records").stdout.split("-- Records (")[1]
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
