#!/usr/bin/env python3
"""Times `jhound transform --each` beside `jq -c` doing the same, and checks that their results are equal."""

import argparse
import json
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

RECODE = {
    "operation": "shift",
    "spec": {
        "id": "id",
        "name": "person.name",
        "age": "person.age",
        "status": {"1": {"#active": "status"}, "0": {"#closed": "status"}},
        "address": {"city": "city"},
        "tags": "labels",
    },
}
RECODE_JQ = (
    '{id, person: {name, age}, status: (if .status == "1" then "active" else "closed" end),'
    " city: .address.city, labels: .tags}"
)
CLEAN = [
    {"operation": "modify-overwrite", "spec": {"status": "=toInteger", "label": "=concat(@(1,name),' ',@(1,id))"}},
    {"operation": "default", "spec": {"country": "CH"}},
    {"operation": "remove", "spec": {"tags": ""}},
]
CLEAN_JQ = '.status |= tonumber | .label = "\\(.name) \\(.id)" | .country //= "CH" | del(.tags)'


@dataclass(frozen=True)
class Task:
    name: str
    file: str
    spec: object
    jq: str


TASKS = [
    Task("shift, JSON Lines", "rows.jsonl", [RECODE], RECODE_JQ),
    Task("shift, one array", "rows.json", [RECODE], f".[] | {RECODE_JQ}"),
    Task("modify, default, remove, JSON Lines", "rows.jsonl", CLEAN, CLEAN_JQ),
]


@dataclass(frozen=True, order=True)
class Timing:
    wall: float
    cpu: float
    megabytes: float


def records(count: int) -> Iterator[str]:
    chance = random.Random(1)
    words = ["alder", "birch", "cedar", "elm", "fir", "hazel", "larch", "maple", "oak", "pine", "rowan", "yew"]
    for number in range(count):
        record = {
            "id": number,
            "name": " ".join(chance.choices(words, k=2)).title(),
            "age": chance.randrange(100),
            "status": chance.choice("01"),
            "address": {"city": chance.choice(words).title() + "ton", "zip": str(chance.randrange(1000, 9999))},
            "tags": chance.choices(words, k=chance.randrange(4)),
        }
        yield json.dumps(record, separators=(",", ":"))


def write_inputs(folder: Path, count: int) -> None:
    with (folder / "rows.jsonl").open("w") as lines, (folder / "rows.json").open("w") as array:
        for number, record in enumerate(records(count)):
            lines.write(record + "\n")
            array.write((",\n" if number else "[") + record)
        array.write("]\n")


def timed(command: list[str], out: Path) -> Timing:
    with out.open("wb") as sink:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=sink)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise SystemExit(f"{command[0]} ended with status {process.returncode}")
    return Timing(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jhound", help="a release build")
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=3, help="the fastest counts")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(folder, args.records)
        spec, ours_out, jq_out = folder / "spec.json", folder / "jhound.out", folder / "jq.out"
        print("| task | jhound | jq | times as fast | by CPU time | jhound's memory | jq's |")
        print("|---|---|---|---|---|---|---|")
        for task in TASKS:
            spec.write_text(json.dumps(task.spec))
            data = str(folder / task.file)
            ours = min(timed([args.jhound, "transform", str(spec), data, "--each"], ours_out) for _ in range(args.runs))
            jq = min(timed(["jq", "-c", task.jq, data], jq_out) for _ in range(args.runs))
            if subprocess.run(["cmp", ours_out, jq_out], check=False).returncode != 0:
                raise SystemExit(f"{task.name}: the results differ")
            print(
                f"| {task.name} | {ours.wall:.2f} s | {jq.wall:.2f} s | {jq.wall / ours.wall:.1f} "
                f"| {jq.cpu / ours.cpu:.1f} | {ours.megabytes:.0f} MB | {jq.megabytes:.0f} MB |",
                flush=True,
            )


if __name__ == "__main__":
    main()
