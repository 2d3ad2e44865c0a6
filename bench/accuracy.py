#!/usr/bin/env python3
"""Holds a running Concord to what `clang_truth.py` or `compiler_truth.py` wrote. It prints each miss, and the figures.

accuracy.py http://127.0.0.1:8080 TREE truth.json
"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from urllib.request import urlopen

Json = dict[str, Any]


class Score:
    def __init__(self, server: str, tree: str) -> None:
        self.server, self.tree = server, tree
        self.right: Counter[str] = Counter()
        self.asked: Counter[str] = Counter()

    def ask(self, route: str, **parameters: object) -> Json:
        with urlopen(f"{self.server}/api/v2/{route}?{urlencode({'tree': self.tree, **parameters})}") as reply:
            answer: Json = json.load(reply)
        return answer

    def add(self, measure: str, is_right: object, symbol: Json, place: list[Any]) -> None:
        self.asked[measure] += 1
        self.right[measure] += bool(is_right)
        if not is_right:
            print(f"{measure}: {symbol['path']}:{place[0]}:{place[1]} {symbol['name']}", *symbol["declared"])

    def references(self, symbol_id: str, path: str) -> dict[tuple[int, int], Json]:
        found: list[Json] = []
        offset = 0
        while offset is not None:
            page = self.ask("references", symbol=symbol_id, path=path, offset=offset, limit=1000)
            found, offset = found + page["references"], page["next_offset"]
        return {(site["line"], site["column"]): site for site in found if site["path"] == path}

    def constructor(self, symbol: Json) -> None:
        """Its use may spell a variable's name, so the way there starts from the declaration."""
        found = self.ask("symbol", name="{name}::{name}".format(**symbol), brief="true")["symbols"]
        exact = [overload for one in found for overload in one["overloads"] if is_exact(overload, symbol)]
        listed = self.references(exact[0]["id"], symbol["path"]) if exact else {}
        lines = {line for (line, _), site in listed.items() if site["certain"]}
        self.add("constructors", symbol["uses"][0][0] in lines, symbol, symbol["uses"][0])

    def name(self, symbol: Json) -> None:
        first = symbol["uses"][0]
        answer = self.ask("resolve", path=symbol["path"], line=first[0], column=first[1], brief="true")
        found = next(iter(answer["symbols"]), None)
        is_right = found is not None and symbol["declared"] in places(found)
        self.add(symbol["group"] + "s", is_right, symbol, first)
        if found is not None and answer["certain"]:
            self.add("right where certain", is_right, symbol, first)
        if symbol["rivals"]:
            self.add("overloads", answer["overload"] and is_exact(answer["overload"], symbol), symbol, first)
        found = answer["overload"] or found
        if found is None or symbol["declared"] not in places(found) or symbol["group"] == "macro":
            return
        listed = self.references(found["id"], symbol["path"])
        for use in symbol["uses"]:
            site = listed.get((use[0], use[1]), {})
            self.add("listed", site.get("certain"), symbol, use)
            if site and use[2]:
                self.add("roles", site["use"] == use[2], symbol, use)
        for other in symbol["others"]:
            self.add("left out", not listed.get((other[0], other[1]), {}).get("certain"), symbol, other)


def places(found: Json) -> list[list[Any]]:
    return [[site["path"], site["line"]] for site in found["definitions"] + found["declarations"]]


def is_exact(overload: Json, symbol: Json) -> bool:
    own = places(overload)
    return symbol["declared"] in own and not any(rival in own for rival in symbol["rivals"])


def main() -> None:
    server, tree, truth = sys.argv[1:]
    score = Score(server, tree)
    for symbol in json.loads(Path(truth).read_text()):
        if symbol["group"] == "constructor":
            score.constructor(symbol)
        else:
            score.name(symbol)
    for measure, asked in sorted(score.asked.items()):
        print(f"{measure}: {score.right[measure] / asked:.1%} of {asked}")


if __name__ == "__main__":
    main()
