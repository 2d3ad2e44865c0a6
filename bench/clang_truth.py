#!/usr/bin/env python3
"""Writes what libclang says of the uses in some files of a tree.

    clang_truth.py ROOT GLOB COUNT -- CLANG_FLAGS... > truth.json

`accuracy.py` holds Concord to the result. It needs Debian's python3-clang-19.
"""

import functools
import json
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from clang.cindex import Cursor, CursorKind, Index, TranslationUnit, TypeKind  # type: ignore[import-not-found]

SYMBOLS_PER_FILE = 60
VALUES = {CursorKind.DECL_REF_EXPR, CursorKind.MEMBER_REF_EXPR, CursorKind.MEMBER_REF}
REFERENCES = VALUES | {CursorKind.TYPE_REF, CursorKind.TEMPLATE_REF, CursorKind.MACRO_INSTANTIATION}
FUNCTIONS = {CursorKind.FUNCTION_DECL, CursorKind.CXX_METHOD, CursorKind.CONSTRUCTOR, CursorKind.FUNCTION_TEMPLATE}
VARIABLES = {CursorKind.VAR_DECL, CursorKind.PARM_DECL, CursorKind.FIELD_DECL}
# What a constructor's call stands in, or starts with, where the source asks for an object.
MAKERS = {CursorKind.CXX_FUNCTIONAL_CAST_EXPR, CursorKind.CXX_NEW_EXPR, CursorKind.CONSTRUCTOR}
TYPE_NAMES = {CursorKind.TYPE_REF, CursorKind.TEMPLATE_REF, CursorKind.NAMESPACE_REF}

Place = tuple[str, int]


@functools.cache
def source(path: str) -> bytes:
    return Path(path).read_bytes()


@functools.cache
def relative(root: Path, path: str) -> str | None:
    whole = Path(path).resolve()
    return str(whole.relative_to(root)) if whole.is_relative_to(root) else None


def place_of(root: Path, cursor: Cursor) -> Place | None:
    path = cursor.location.file and relative(root, cursor.location.file.name)
    return (path, cursor.location.line) if path else None


def walk(cursor: Cursor, parents: list[Cursor]) -> Iterator[tuple[Cursor, list[Cursor]]]:
    """Each cursor with those around it, nearest first."""
    yield cursor, parents
    for child in cursor.get_children():
        yield from walk(child, [cursor, *parents[:2]])


def group_of(cursor: Cursor, parent: Cursor, target: Cursor) -> str | None:
    """What sort of use it is. None if the source does not show it, as with a conversion."""
    text = source(cursor.location.file.name)[cursor.location.offset :][:200]
    if target.kind == CursorKind.CONSTRUCTOR:
        first = next(cursor.get_children(), None)
        is_declared = parent.kind == CursorKind.VAR_DECL and parent.location == cursor.location
        is_asked_for = is_declared or parent.kind in MAKERS or (first is not None and first.kind in TYPE_NAMES)
        is_written = target.location != target.semantic_parent.location and re.match(rb"[\w:]+\s*[({<;]", text)
        is_in_macro = re.match(rb"[A-Z_0-9]{4,}\(", text)
        return "constructor" if is_asked_for and is_written and not is_in_macro else None
    if cursor.kind == CursorKind.CALL_EXPR:
        return None
    if sign := re.fullmatch(r"operator([^\w\s(\[]+)", target.spelling):
        is_written = target.location != target.semantic_parent.location and text.startswith(sign[1].encode())
        return "operator" if is_written else None
    if not target.spelling.isidentifier() or not re.match(re.escape(target.spelling.encode()) + rb"\b", text):
        return None
    if target.kind == CursorKind.MACRO_DEFINITION:
        return "macro"
    if target.kind in VARIABLES and target.semantic_parent.kind in FUNCTIONS:
        return "local"
    # Clang counts the name in a constructor's head as a use of the class.
    is_head = parent.kind in (CursorKind.CONSTRUCTOR, CursorKind.DESTRUCTOR) and re.match(rb"\w+\s*\(", text)
    return None if "PARAMETER" in target.kind.name or (is_head and cursor.kind in TYPE_NAMES) else "name"


def role_of(cursor: Cursor, parents: list[Cursor], target: Cursor) -> str | None:
    """Whether it is a call, a read or a write, where the tree leaves no doubt."""
    parent = parents[0]
    if target.kind in FUNCTIONS:
        calls = [one.referenced for one in (cursor, *parents) if one.kind == CursorKind.CALL_EXPR]
        return "call" if any(called is not None and called == target for called in calls) else None
    if target.kind not in VARIABLES or cursor.kind not in VALUES:
        return None
    if cursor.kind == CursorKind.MEMBER_REF:
        return "write" if parent.kind == CursorKind.CONSTRUCTOR else None
    text, own, whole = source(cursor.location.file.name), cursor.extent, parent.extent
    before, after = text[whole.start.offset : own.start.offset], text[own.end.offset : whole.end.offset]
    if parent.kind == CursorKind.UNARY_OPERATOR:
        return "write" if (before + after).strip() in (b"++", b"--") else None
    if parent.kind in (CursorKind.BINARY_OPERATOR, CursorKind.COMPOUND_ASSIGNMENT_OPERATOR):
        return "write" if not before and re.match(rb"\s*([-+*/%&|^]|<<|>>)?=[^=]", after) else None
    kind = cursor.type.get_canonical().kind
    is_scalar = kind in (TypeKind.POINTER, TypeKind.ENUM) or TypeKind.BOOL.value <= kind.value <= TypeKind.DOUBLE.value
    is_loaded = parent.kind == CursorKind.UNEXPOSED_EXPR and parents[1].kind != CursorKind.CALL_EXPR
    return "read" if is_scalar and is_loaded else None


def rivals_of(root: Path, target: Cursor) -> list[Place]:
    """The other overloads that stand in the same class, or in the same block of a namespace."""
    if target.kind not in FUNCTIONS:
        return []
    first = target.canonical
    siblings = (one for one in first.lexical_parent.get_children() if one.spelling == first.spelling)
    # An instance of a template has the place of its definition, and not that of its declaration.
    others = (one for one in siblings if one.kind in FUNCTIONS and (one.get_definition() or one).location != target.location)
    places = {place_of(root, one.canonical) for one in others}
    return sorted(place for place in places - {place_of(root, first), place_of(root, target)} if place)


def is_namesake(other: tuple[Place, int, str, str], own: tuple[Place, int, str, str]) -> bool:
    """A constructor's place may also name its class."""
    return other != own and other[3] == own[3] and "constructor" not in (other[2], own[2])


def symbols(root: Path, file: Path, unit: TranslationUnit) -> list[dict[str, Any]]:
    """Some of the symbols that the file uses, each with all its uses there and its namesakes' uses."""
    found: dict[tuple[Place, int, str, str], tuple[Cursor, dict[tuple[int, int], str | None]]] = {}
    is_own = (top for top in unit.cursor.get_children() if str(top.location.file) == str(file))
    for cursor, parents in (pair for top in is_own for pair in walk(top, [unit.cursor])):
        try:
            target = cursor.referenced if cursor.kind in REFERENCES | {CursorKind.CALL_EXPR} else None
            if target is None or target.kind == CursorKind.OVERLOADED_DECL_REF or str(cursor.location.file) != str(file):
                continue
            # A type's first declaration may be a friend's, and `if (T x = ...)` reads x where it is declared.
            declared = (cursor.kind in TYPE_NAMES and target.get_definition()) or target.canonical
            home = place_of(root, declared) if cursor.location != target.location else None
            if home and (group := group_of(cursor, parents[0], target)):
                uses = found.setdefault((home, declared.location.column, group, target.spelling), (target, {}))[1]
                uses[cursor.location.line, cursor.location.column] = role_of(cursor, parents, target)
        except (ValueError, AttributeError):  # The bindings lack some kinds of cursor.
            continue
    chosen = []
    for key in random.sample(sorted(found), min(len(found), SYMBOLS_PER_FILE)):
        target, uses = found[key]
        namesakes = (theirs for other, (_, theirs) in found.items() if is_namesake(other, key))
        chosen.append(
            {
                "path": str(file.relative_to(root)),
                "group": key[2],
                "name": target.spelling.split("<")[0] if key[2] == "constructor" else target.spelling,
                "declared": key[0],
                "rivals": rivals_of(root, target),
                "uses": [[*place, role] for place, role in sorted(uses.items())],
                "others": sorted({place for theirs in namesakes for place in theirs} - uses.keys()),
            }
        )
    return chosen


def main() -> None:
    root, glob, count, _, *flags = sys.argv[1:]
    top = Path(root).resolve()
    sys.setrecursionlimit(20_000)
    random.seed(2)
    files = sorted(top.glob(glob))
    random.shuffle(files)
    truth: list[list[dict[str, Any]]] = []
    for file in files:
        unit = Index.create().parse(str(file), flags, options=TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD)
        if all(problem.severity < problem.Error for problem in unit.diagnostics):
            truth.append(symbols(top, file, unit))
        if len(truth) == int(count):
            break
    json.dump([symbol for in_file in truth for symbol in in_file], sys.stdout)


if __name__ == "__main__":
    main()
