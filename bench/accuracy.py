#!/usr/bin/env python3
"""Holds a running Concord's jumps to what `clang_truth.py` wrote, and prints each miss.

accuracy.py http://127.0.0.1:8080 TREE truth.json
"""

import json
import statistics
import sys
import time
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import urlopen


def main() -> None:
    server, tree, truth = sys.argv[1:]
    jumps = json.loads(Path(truth).read_text())
    right, certain, wrongly_certain, times = 0, 0, 0, []
    for jump in jumps:
        place = {key: jump[key] for key in ("path", "line", "column")}
        started = time.perf_counter()
        with urlopen(f"{server}/api/v2/resolve?{urlencode({'tree': tree, **place})}") as reply:
            answer = json.load(reply)
        times.append(time.perf_counter() - started)
        first = answer["symbols"][:1]
        sites = [site for symbol in first for site in symbol["definitions"] + symbol["declarations"]]
        is_right = jump["target"] in ([site["path"], site["line"]] for site in sites)
        right += is_right
        certain += answer["certain"]
        wrongly_certain += answer["certain"] and not is_right
        if not is_right:
            found = [symbol["id"] for symbol in first]
            print("{path}:{line}:{column} {name} {target}".format(**jump), found, answer["certain"])
    count = len(jumps)
    print(
        f"{count} jumps: {right / count:.1%} right; {certain / count:.1%} certain, "
        f"of which {wrongly_certain / certain:.1%} wrong; "
        f"median {statistics.median(times) * 1000:.1f} ms, slowest {max(times) * 1000:.0f} ms"
    )


if __name__ == "__main__":
    main()
