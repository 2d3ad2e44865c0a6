#!/usr/bin/env python3
"""Times `concord lsp` on LLVM 19 as an editor would see it, beside a ripgrep scan and clangd."""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from harness import CONCORD, CORPUS, cost, fetch_llvm, row

FILE = "llvm/lib/Target/X86/X86ISelLowering.cpp"
EDITS = 21


class Editor:
    """Starts a language server, and opens FILE in it."""

    def __init__(self, command: list[str], root: Path) -> None:
        self.started, self.count = time.perf_counter(), 0
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.document, text = {"uri": (root / FILE).as_uri()}, (root / FILE).read_text()
        self.lines = text.split("\n")
        self.ask("initialize", {"rootUri": root.as_uri(), "capabilities": {"window": {"workDoneProgress": True}}})
        self.send(method="initialized", params={})
        self.send(method="textDocument/didOpen", params={"textDocument": {**self.document, "languageId": "cpp", "version": 0, "text": text}})
        self.is_indexed = False

    def send(self, **message: Any) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def read(self) -> dict[str, Any]:
        assert self.process.stdout
        length = int(self.process.stdout.readline().split(b":")[1])
        self.process.stdout.readline()
        message: dict[str, Any] = json.loads(self.process.stdout.read(length))
        if message.get("method") == "$/progress":
            self.is_indexed = message["params"]["value"]["kind"] == "end"
        return message

    def ask(self, method: str, parameters: dict[str, Any]) -> Any:
        self.count += 1
        self.send(id=self.count, method=method, params=parameters)
        while "method" in (message := self.read()):
            pass
        return message["result"]

    def define_a_call(self, rng: random.Random, after_edit: bool) -> float:
        """How long it takes to find the definition of a method that some line calls."""
        calls = [(at, found.start(1)) for at, line in enumerate(self.lines) if (found := re.search(r"^ +[^/]* DAG\.(get\w+)\(", line))]
        (line, character), started = rng.choice(calls), time.perf_counter()
        if after_edit:
            self.lines.insert(line, "")
            start, line = {"line": line, "character": 0}, line + 1
            change = {"range": {"start": start, "end": start}, "text": "\n"}
            self.send(method="textDocument/didChange", params={"textDocument": {**self.document, "version": self.count}, "contentChanges": [change]})
        found = self.ask("textDocument/definition", {"textDocument": self.document, "position": {"line": line, "character": character}})
        assert found, f"no definition on line {line + 1}"
        return time.perf_counter() - started

    def megabytes(self, measure: str) -> str:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return f"{int(status.split(measure + ':')[1].split()[0]) / 1000:.0f} MB"


def measure(label: str, command: list[str], root: Path, edits: int) -> None:
    editor, rng = Editor(command, root), random.Random(1)
    try:
        editor.define_a_call(rng, after_edit=False)
        first = time.perf_counter() - editor.started
        while command[0] == CONCORD and not editor.is_indexed:
            editor.read()
        times = [statistics.median(editor.define_a_call(rng, edit) for _ in range(edits)) for edit in (False, True)]
        row(label, f"{first:.2f} s", *(f"{it * 1000:.0f} ms" for it in times), editor.megabytes("VmHWM"), editor.megabytes("RssAnon"))
    finally:
        editor.process.kill()
        editor.process.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=CORPUS, help="where the sources are kept")
    parser.add_argument("--build", type=Path, help="a build of that LLVM with its generated files and compile_commands.json, for clangd-19")
    options = parser.parse_args()
    root = fetch_llvm(options.corpus, 19)
    row("One rg scan", f"{min(cost('rg', '-uu', '-w', 'FMINIMUM', root).seconds for _ in range(5)) * 1000:.0f} ms")
    with TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        row("concord index", f"{cost(CONCORD, 'index', '--gitignore', '--index', Path(scratch, 'index'), root).seconds:.1f} s")
        row("Server", "First definition", "A later one", "After an edit", "Peak memory", "Memory at the end")
        measure("Concord, cold", [CONCORD, "lsp"], root, EDITS)
        measure("Concord, warm", [CONCORD, "lsp"], root, EDITS)
    if options.build:
        measure("clangd-19", ["clangd-19", "--background-index=false", f"--compile-commands-dir={options.build}"], root, 3)


if __name__ == "__main__":
    main()
