"""Draws seeded queries from the lines of a tree."""

import random
import re
from dataclasses import dataclass
from pathlib import Path

ROUNDS = 32
COMMON_WORDS = ["return", "const", "i32", "CHECK", "the", "llvm", "if", "include"]
BARE_REGEXES = [r"[0-9a-f]{32}", r"\b[A-Z]{4}[0-9]{5}\b", r"\w{90}\s"]
FILTERS = ["path:lib/", "type:cxx -is:test", "path:*.h", "in:comment"]
NAME = re.compile(r"\b[A-Za-z]\w{7,}")


@dataclass(frozen=True)
class Query:
    kind: str
    text: str
    # The same query for the peers, where they have it.
    regex: str = ""
    ripgrep: tuple[str, ...] = ()


def word(text: str) -> Query:
    return Query("word", text, ripgrep=("-wi", text))


def text(query: str, regex: str) -> Query:
    return Query("text", query, regex, ("-i", "-e", regex))


def escape(plain: str) -> str:
    return re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", plain)


def quoted(plain: str) -> Query:
    return text('"' + plain.replace("\\", "\\\\").replace('"', '\\"') + '"', escape(plain))


def draw(tree: Path, seed: int) -> list[Query]:
    rng = random.Random(seed)
    files = sorted(path for path in tree.rglob("*") if path.suffix in (".cpp", ".h", ".td", ".ll") and path.is_file())
    queries = [word(common) for common in COMMON_WORDS]
    queries += [Query("bare regex", f"/{regex}/ case:yes", regex, ("-e", regex)) for regex in BARE_REGEXES]
    for _ in range(ROUNDS):
        lines: list[str] = []
        while not lines:
            content = rng.choice(files).read_text(errors="replace")
            lines = [line.strip() for line in content.split("\n") if line.isascii() and len(NAME.findall(line)) > 1]
        line = rng.choice(lines)
        first, second = NAME.findall(line)[:2]
        start = line.index(first)
        regex = rng.choice([f"{first[2:]}.*{second[:-2]}", rf"{first[:6]}\w+\(", f"{first[:3]}[a-z]{first[4:]}"])
        queries += [word(first), word(second), Query("definition", f"defs:{second}")]
        queries += [Query("filtered", f"{first} {rng.choice(FILTERS)}")]
        queries += [quoted(line[start : start + len(first) + 12]), quoted(second[1:-1]), text(f"/{regex}/", regex)]
    return queries
