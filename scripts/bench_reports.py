#!/usr/bin/env python3
"""Measures `discover` and `bill` on generated transcripts, and a condensed call beside a short and a long ledger.

    cargo build --release && scripts/bench_reports.py [BINARY]

Needs 1.3 GB in the temporary folder. Times are CPU times. Exits with 1 if a target is missed.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MB = 1_000_000
SESSION_BYTES = 5 * MB
# In public transcripts a third of the calls are the shell's, and three in five of those print little.
SHELL_SHARE, SMALL_SHARE = 0.35, 0.6
# For each report: the least megabytes a second, and the most megabytes of memory.
TARGETS = {"discover": (100, 100), "bill": (80, 150)}


def run(words: list[str], home: Path) -> tuple[float, float, bytes]:
    """CPU seconds, peak megabytes and output."""
    with tempfile.TemporaryFile() as output:
        env = {"HOME": str(home), "TMPDIR": str(home), "PATH": os.environ["PATH"]}
        child = subprocess.Popen(words, env=env, cwd=home, stdin=subprocess.DEVNULL, stdout=output)
        _, child.returncode, used = os.wait4(child.pid, 0)
        if child.returncode:
            sys.exit(f"{words} failed")
        output.seek(0)
        return (
            used.ru_utime + used.ru_stime,
            used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / MB,
            output.read(),
        )


def calls() -> Iterator[tuple[str, dict, str]]:
    """Tool, input and result: the engine's fixtures for the shell, and this repository's source for Read and Edit."""
    cases = sorted((ROOT / "crates/condense/tests/fixtures").glob("*/*/case.json"))
    shell = [(json.loads(case.read_text())["command"], output_of(case.parent)) for case in cases]
    shell = [(command, output) for command, output in shell if len(output) <= 30_000]
    sources = [path.read_text() for path in sorted(ROOT.glob("crates/*/src/**/*.rs"))]
    chance = random.Random(1)
    while True:
        if chance.random() < SHELL_SHARE:
            command, output = chance.choice(shell)
            yield "Bash", {"command": command}, output[:200] if chance.random() < SMALL_SHARE else output
        elif chance.random() < 0.5:
            yield "Read", {"file_path": "/src/lib.rs"}, chance.choice(sources)
        else:
            yield "Edit", {"file_path": "/src/lib.rs", "new_string": chance.choice(sources)[:1000]}, "Updated."


def output_of(case: Path) -> str:
    return next(case.glob("output*")).read_text(errors="replace")


def write_session(path: Path, source: Iterator[tuple[str, dict, str]]) -> None:
    common = {"cwd": "/src", "sessionId": path.stem, "timestamp": time.strftime("%FT%TZ", time.gmtime())}
    cached, new = 0, 25_000
    with path.open("w") as file:
        for number, (tool, args, result) in enumerate(source):
            key = f"{path.stem}_{number}"
            usage = {"output_tokens": 200, "cache_creation_input_tokens": new, "cache_read_input_tokens": cached}
            cached, new = cached + new, 200 + len(result) * 10 // 24
            call = {"type": "tool_use", "id": key, "name": tool, "input": args}
            for block in ({"type": "thinking", "signature": "x" * 1000}, call):
                message = {"id": key, "model": "claude-opus-5", "content": [block], "usage": usage}
                print(json.dumps({"message": message, "type": "assistant", **common}), file=file)
            message = {"content": [{"type": "tool_result", "tool_use_id": key, "content": result}]}
            print(json.dumps({"type": "user", "message": message, "toolUseResult": result, **common}), file=file)
            if file.tell() >= SESSION_BYTES:
                return


def measure_reports(binary: str, home: Path) -> bool:
    project, source = home / ".claude/projects/-src", calls()
    project.mkdir(parents=True)
    written = 0
    for size in (100 * MB, 1000 * MB):
        while written * SESSION_BYTES < size:
            write_session(project / f"session{written}.jsonl", source)
            written += 1
        met = [measure_report(binary, home, name) for name in TARGETS]
    return all(met)


def measure_report(binary: str, home: Path, name: str) -> bool:
    seconds, memory, output = run([binary, name, "all", "--json"], home)
    megabytes = json.loads(output)["transcripts"]["bytes"] / MB
    print(f"{name}, {megabytes:.0f} MB: {megabytes / seconds:.0f} MB/s, at most {memory:.0f} MB")
    least_speed, most_memory = TARGETS[name]
    return megabytes / seconds >= least_speed and memory < most_memory


def measure_ledger(binary: str, scratch: Path) -> bool:
    script = 'BEGIN { print "running 400 tests"; for (i = 0; i < 400; i++) print "test case_" i " ... ok" }'
    words, homes = [binary, "run", "--", "awk", script], [scratch / "short", scratch / "long"]
    for home in homes:
        home.mkdir()
    for home, count in zip(homes, (10, 200), strict=True):
        for _ in range(count):
            run(words, home)
    day = max((homes[1] / ".claude/bash-diet/gain").glob("*.jsonl"))
    lines = day.read_text()
    with day.open("a") as file:
        file.writelines(lines for _ in range(5_000))

    rounds = [[run(words, home)[0] for home in homes] for _ in range(30)]
    short, long = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"a condensed call with a million entries in the ledger: {long / short:.2f} times that with ten")
    seconds, memory, _ = run([binary, "gain"], homes[1])
    print(f"gain on those: {seconds:.1f} s, at most {memory:.0f} MB")
    return long / short < 1.1


if __name__ == "__main__":
    program = str(Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "target/release/bash-diet").resolve())
    with tempfile.TemporaryDirectory() as folder:
        met = [measure_ledger(program, Path(folder)), measure_reports(program, Path(folder))]
    sys.exit(None if all(met) else "a target is missed")
