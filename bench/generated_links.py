#!/usr/bin/env python3
"""Clicks on sampled uses of generated names in llvm-project, and counts where they lead.

    generated_links.py 127.0.0.1:8080 TREE FOLDER [SAMPLES]

Uses are found by regexes, and a hit is a first answer that is defined in a file where that kind of
name belongs. So it measures reach, and does not show that the line is the right one.
"""

import json
import random
import re
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

TARGET = r"llvm/(lib|include/llvm)/Target/.*\.td"
MLIR, CLANG = r"mlir/.*\.td", r"clang/include/.*\.td"
# Each kind has its files, a regex whose group is a use, and a regex for the file that defines it.
KINDS = {
    "MIR opcodes": ("llvm/test/CodeGen/*/**/*.mir", r"^ +[%$][^=\n]* = (?:[a-z-]+ )*(\w*[A-Z]\w*)\s", TARGET),
    "mnemonics": ("llvm/test/MC/*/**/*.s", r"^[ \t]*([a-z][\w.]*)[ \t]+[^:=\s]", TARGET + r"|.*/MC/.*\.s"),
    "subtarget getters": ("llvm/lib/Target/*/*.cpp", r"Subtarget(?:\.|->)((?:has|is|use)\w+)\(", r"llvm/.*"),
    "register masks": ("llvm/lib/Target/*/*.cpp", r"\b(CSR_\w+_(?:SaveList|RegMask))\b", TARGET),
    "builtins": ("clang/lib/**/*.cpp", r"\bBuiltin::(BI\w+)", CLANG),
    "NEON builtins": ("clang/lib/**/*.cpp", r"\bNEON::(BI\w+)", CLANG),
    "attributes": ("clang/lib/**/*.cpp", r"(?:\bParsedAttr::|\battr::|(?:get|has)Attr<)(\w\w+)\b(?![(:])", CLANG),
    "AST kinds": ("clang/lib/**/*.cpp", r"case (?:Stmt|Decl|Type)::(\w+):", CLANG),
    "diagnostics and options": ("clang/lib/**/*.cpp", r"(?:\bdiag::(?=err_|warn_|note_)|options::(?=OPT_))(\w+)", CLANG),
    "OpenMP": ("clang/lib/**/*.cpp", r"case (OMP[DC]_[a-z_]+):", r".*\.(td|def|h)"),
    "MLIR ops in C++": ("mlir/lib/**/*.cpp", r"create<(?:\w+::)*([A-Z]\w+Op)>", MLIR),
    "MLIR accessors": ("mlir/lib/**/*.cpp", r"\b(?:op|adaptor|[a-z]+Op)\.(get[A-Z]\w*)\(", r"mlir/.*"),
    "MLIR pass bases": ("mlir/lib/**/*.cpp", r"\bimpl::(\w+Base)<", MLIR),
    "MLIR ops in tests": ("mlir/test/**/*.mlir", r"^ +%\w+ = ([a-z_]+\.[\w.]+) ", MLIR),
    "passes": ("llvm/test/**/*.ll", r"RUN:.* -passes=([a-z][\w-]+)[ ,]", r"llvm/.*\.(def|cpp)"),
    "machine passes": ("llvm/test/**/*.mir", r"RUN:.*-run-pass[= ](?!none)([a-z][\w-]+)", r"llvm/.*\.(def|cpp)"),
    "flags of opt and llc": ("llvm/test/**/*.ll", r"RUN: (?:opt|llc) [^|\n]* --?([a-z]+-[\w-]+)", r"llvm/.*\.(def|cpp)"),
    "flags of mlir-opt": ("mlir/test/**/*.mlir", r"RUN: mlir-opt[^|\n]*? --?([a-z][\w-]+)", r"mlir/.*"),
    "flags of clang": ("clang/test/**/*.c", r"RUN: %clang[^|\n]* -([Wf][\w-]+)", CLANG),
}


def uses(root: Path, files: str, pattern: str, count: int) -> list[tuple[str, int, int, str]]:
    """Up to `count` uses, spread over as many files as have any."""
    chance, paths, by_file = random.Random(1), sorted(root.glob(files)), []
    chance.shuffle(paths)
    for path in filter(Path.is_file, paths):
        text = path.read_bytes().decode("latin1")
        found = list(re.finditer(pattern, text, re.MULTILINE))
        chance.shuffle(found)
        if found:
            by_file.append((path.relative_to(root).as_posix(), text, found))
        if len(by_file) == count:
            break
    taken = [(path, text, found[turn]) for turn in range(count) for path, text, found in by_file if turn < len(found)]
    return [
        (path, text.count("\n", 0, use.start(1)) + 1, use.start(1) - text.rfind("\n", 0, use.start(1)), use[1])
        for path, text, use in taken[:count]
    ]


def main() -> None:
    server, tree, folder, *given = sys.argv[1:]
    connection = HTTPConnection(server)
    for kind, (files, pattern, home) in KINDS.items():
        sample, hits, certain = uses(Path(folder), files, pattern, int(given[0]) if given else 200), 0, 0
        for path, line, column, name in sample:
            query = {"tree": tree, "path": path, "line": line, "column": column, "brief": "true"}
            connection.request("GET", "/api/v2/resolve?" + urlencode(query))
            reply = json.load(connection.getresponse())
            sites = [site for first in reply["symbols"][:1] for site in first["definitions"] + first["declarations"]]
            is_hit = any(re.fullmatch(home, site["path"]) for site in sites)
            hits += is_hit
            certain += is_hit and reply["certain"]
            if not (is_hit and reply["certain"]):
                found = sites[0]["path"] if sites else "nothing"
                print(f"  {'guess' if is_hit else 'miss'} [{kind}] {path}:{line}:{column} {name}: {found}", file=sys.stderr)
        print(f"{kind}: {len(sample)} uses, {hits} lead there, {certain} as certain")


if __name__ == "__main__":
    main()
