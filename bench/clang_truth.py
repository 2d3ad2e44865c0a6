#!/usr/bin/env python3
"""Writes where libclang says that the names in some files of a tree are declared.

    clang_truth.py ROOT GLOB COUNT -- CLANG_FLAGS... > truth.json

`accuracy.py` holds Concord to the result. It needs Debian's python3-clang-19.
"""

import json
import random
import sys
from pathlib import Path
from typing import Any

from clang.cindex import Cursor, CursorKind, Index, TranslationUnit  # type: ignore[import-not-found]

NAMES_PER_FILE = 100
REFERENCES = {
    CursorKind.DECL_REF_EXPR,
    CursorKind.MEMBER_REF_EXPR,
    CursorKind.MEMBER_REF,
    CursorKind.TYPE_REF,
    CursorKind.TEMPLATE_REF,
}


def is_local(target: Cursor) -> bool:
    parent = target.semantic_parent
    is_parameter = "PARAMETER" in target.kind.name or target.kind == CursorKind.PARM_DECL
    return is_parameter or (parent is not None and parent.type.kind.name == "FUNCTIONPROTO")


def jumps(root: Path, file: Path, unit: TranslationUnit) -> list[dict[str, Any]]:
    lines = file.read_bytes().split(b"\n")
    found = {}
    is_own = (top for top in unit.cursor.get_children() if str(top.location.file) == str(file))
    for cursor in (cursor for top in is_own for cursor in top.walk_preorder()):
        try:
            target = cursor.referenced if cursor.kind in REFERENCES else None
            if target is None or target.location.file is None or is_local(target):
                continue
        except ValueError:  # The bindings lack some kinds of cursor.
            continue
        place, home = cursor.location, Path(target.location.file.name).resolve()
        if str(place.file) != str(file) or not home.is_relative_to(root):
            continue
        name = target.spelling
        if name.isidentifier() and lines[place.line - 1][place.column - 1 :].startswith(name.encode()):
            found[place.line, place.column] = {
                "path": str(file.relative_to(root)),
                "line": place.line,
                "column": place.column,
                "name": name,
                "target": [str(home.relative_to(root)), target.location.line],
            }
    return random.sample(list(found.values()), min(len(found), NAMES_PER_FILE))


def main() -> None:
    root, glob, count, _, *flags = sys.argv[1:]
    top = Path(root).resolve()
    random.seed(1)
    files = sorted(top.glob(glob))
    random.shuffle(files)
    truth: list[list[dict[str, Any]]] = []
    for file in files:
        unit = Index.create().parse(str(file), flags)
        if all(problem.severity < problem.Error for problem in unit.diagnostics):
            truth.append(jumps(top, file, unit))
        if len(truth) == int(count):
            break
    json.dump([jump for file_jumps in truth for jump in file_jumps], sys.stdout)


if __name__ == "__main__":
    main()
