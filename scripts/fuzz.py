#!/usr/bin/env python3
"""Fuzz what bash-diet parses itself, seeded from the fixtures. Needs `cargo install cargo-fuzz`.

scripts/fuzz.py [--seconds N] [TARGET ...]
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FIXTURES = ROOT / "crates/condense/tests/fixtures"
# Longer inputs slow the fuzzer down more than they reach.
MAX_BYTES = {"command": 2048, "escapes": 2048, "recognisers": 4096, "rules": 1024, "transcripts": 2048}


def seeds(target: str) -> Iterator[bytes]:
    yield from (path.read_bytes() for path in sorted(ROOT.glob(f"fuzz/seeds/{target}/*")))
    for case in sorted(FIXTURES.glob("*/*/case.json")):
        command = json.loads(case.read_text())["command"].encode()
        output = case.with_name("output.txt").read_bytes()
        if target == "command":
            yield command
        elif target == "recognisers":
            yield command + b"\n" + output[-(MAX_BYTES[target] - 200) :]
        elif target == "escapes" and (b"\x1b" in output or b"\r" in output):
            yield output[: MAX_BYTES[target]]


def fuzz(target: str, seconds: int) -> int:
    corpus = ROOT / "fuzz/corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds(target)):
        (corpus / f"seed-{number}").write_bytes(seed)
    options = [f"-max_total_time={seconds}", f"-max_len={MAX_BYTES[target]}", "-timeout=10", "-print_final_stats=1"]
    # The parsers are safe Rust, so a sanitizer would only cost speed and need a nightly compiler.
    return subprocess.call(["cargo", "fuzz", "run", "--sanitizer=none", target, "--", *options], cwd=ROOT)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("targets", nargs="*", default=list(MAX_BYTES), help=", ".join(MAX_BYTES))
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    options = parser.parse_args()
    failed = [target for target in options.targets if fuzz(target, options.seconds) != 0]
    if failed:
        print(f"findings in fuzz/artifacts for: {', '.join(failed)}", file=sys.stderr)
    return len(failed)


if __name__ == "__main__":
    sys.exit(main())
