// A server on a copy of the fixtures, and Chromium to look at it.

import { execFileSync, spawn } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { chromium } from "playwright-core";

export const launch = () =>
  chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });

/** @param {string} [rules] The text of an access file. */
export async function serve(rules) {
  const folder = mkdtempSync(join(tmpdir(), "concord-"));
  const trees = join(folder, "trees");
  cpSync("fixtures", trees, { recursive: true });
  const rows = Array.from({ length: 20_000 }, (_, row) => `  ROW_${row + 2},\n`);
  writeFileSync(join(trees, "synth/rows.inc"), `enum Rows {\n${rows.join("")}}; // ${"long ".repeat(200_000)}\n`);
  const methods = Array.from({ length: 450 }, (_, number) => `void Big::step${number}() { total += ${number}; }\n`).join("");
  writeFileSync(join(trees, "synth/big.cpp"), `class Later;\nstruct Big {\n  int total;\n};\n${methods}int wide = ${"1 + ".repeat(150)}1;\n`);
  // All have the words of `1 << 12`, and every other one has that text.
  mkdirSync(join(trees, "synth/masks"));
  for (let number = 0; number < 120; number++) writeFileSync(join(trees, `synth/masks/${number}.${number % 4 ? "c" : "py"}`), `${number % 2 ? "12 << 1" : "1 << 12"}\n${number}\n`);
  const identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.org", "-c", "commit.gpgSign=false"];
  for (const command of ["init -q", "add -A", "commit -q -m Start"]) {
    execFileSync("git", [...identity, ...command.split(" ")], { cwd: join(trees, "toyc-2.0") });
  }
  // A file with three commits, of which the second renames it.
  const git = (...words) => execFileSync("git", [...identity, ...words], { cwd: join(trees, "toyc-2.0") });
  const steps = Array.from({ length: 9 }, (_, step) => `int step${step} = ${step};\n`).join("");
  for (const [name, text] of [["old.c", steps], ["steps.c", `// Steps\n${steps.replace("= 5", "= 50")}`], ["steps.c", `// The steps\n${steps.replace("= 5", "= 50")}`]]) {
    rmSync(join(trees, "toyc-2.0/old.c"), { force: true });
    writeFileSync(join(trees, "toyc-2.0", name), text);
    git("add", "-A");
    git("commit", "-q", "-m", `Write ${name}`);
  }
  git("-c", "tag.gpgSign=false", "tag", "v2.0");
  const options = ["serve", "--each", trees, "--index", join(folder, "index"), "--listen", "127.0.0.1:0"];
  if (rules) {
    writeFileSync(join(folder, "access.toml"), rules);
    options.push("--access", join(folder, "access.toml"));
  }
  const server = spawn(process.env.CONCORD ?? "target/debug/concord", options, { stdio: ["ignore", "pipe", "inherit"] });
  for await (const line of createInterface({ input: server.stdout })) {
    const [, address] = line.match(/^Serving on (.*)\/$/) ?? [];
    if (address) return { address, stop: () => (server.kill(), rmSync(folder, { recursive: true })) };
  }
  throw new Error("the server did not start");
}
