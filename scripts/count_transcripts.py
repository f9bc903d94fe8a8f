#!/usr/bin/env python3
"""Counts shell calls and tokens in a folder of transcripts, as a check on `bash-diet discover` that shares no code.

    scripts/count_transcripts.py BINARY CONFIG_DIR

CONFIG_DIR holds `projects/`. Prints both sets of totals, and exits with 1 if they differ.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

TOKENS = ("input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def messages(projects: Path) -> Iterator[dict]:
    for path in projects.rglob("*.jsonl"):
        for line in path.read_bytes().splitlines():
            try:
                record = json.loads(line)
            except ValueError:
                continue
            if record.get("type") == "progress" and record["data"].get("type") == "agent_progress":
                record = record["data"]["message"]
            if record.get("type") in ("user", "assistant"):
                yield record["message"]


def length(content: str | list[dict]) -> int:
    return len(content if isinstance(content, str) else "\n".join(part["text"] for part in content if "text" in part))


def count(projects: Path) -> dict[str, int]:
    usage: dict[str, list[int]] = {}
    shell_calls: set[str] = set()
    lengths: dict[str, int] = {}
    for message in messages(projects):
        if "usage" in message and message["model"] != "<synthetic>":
            so_far = usage.get(message["id"], [0] * len(TOKENS))
            usage[message["id"]] = [max(n, message["usage"].get(key, 0)) for n, key in zip(so_far, TOKENS, strict=True)]
        for block in message["content"] if isinstance(message["content"], list) else []:
            if block["type"] == "tool_use" and block["name"] == "Bash" and "command" in block["input"]:
                shell_calls.add(block["id"])
            elif block["type"] == "tool_result":
                lengths.setdefault(block["tool_use_id"], length(block.get("content", "")))
    answered = [lengths[call] for call in shell_calls if call in lengths]
    tokens = {key: sum(counts[at] for counts in usage.values()) for at, key in enumerate(TOKENS)}
    return {"calls": len(answered), "characters": sum(answered), "requests": len(usage), **tokens}


def reported(binary: str, config: Path) -> dict[str, int]:
    words = [binary, "discover", "36500", "all", "--json"]
    report = json.loads(subprocess.check_output(words, env={"HOME": str(config), "CLAUDE_CONFIG_DIR": str(config)}))
    kinds = (["input"], ["output"], ["cache_write_5m", "cache_write_1h"], ["cache_read"])
    sums = [sum(model["tokens"][part] for model in report["models"] for part in parts) for parts in kinds]
    requests = sum(model["requests"] for model in report["models"])
    totals = {"calls": report["calls"], "characters": report["chars_before"], "requests": requests}
    return totals | dict(zip(TOKENS, sums, strict=True))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    folder = Path(sys.argv[2]).resolve()
    ours, theirs = count(folder / "projects"), reported(sys.argv[1], folder)
    print(f"{'':30}{'counted':>16}{'discover':>16}")
    for name, number in ours.items():
        print(f"{name:30}{number:16,}{theirs[name]:16,}")
    sys.exit(ours != theirs)
