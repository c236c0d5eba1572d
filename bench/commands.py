#!/usr/bin/env python3
"""Times each command that reads files, at two sizes, against a plain profile of the same input."""

import argparse
import shutil
import tempfile
from pathlib import Path

import shapes
from speed import BENCH, run

COMMANDS = [
    "profile records.json --format json",
    *(f"profile records.json --format {form}" for form in ("text", "csv", "markdown", "html")),
    "diff records.json shuffled-keys.json",
    *(f"schema records.json --as {form}" for form in ("json-schema", "sqlite", "mapping")),
    "schema nested.jsonl --as trino",
    "transform SPEC records.json --each",
    "load records.json --into OUT/tables.db",
    "load records.json --into OUT/cast.db --cast",
    "load records.json --into OUT/csv --format csv",
    "load records.json --into OUT/parquet --format parquet",
    "load records.json --into POSTGRES --mode replace",
    "profile small-files",
    *(
        f"{command} --db {database}"
        for database in ("OUT/jhound.db", "POSTGRES")
        for command in ("profile small-files", "families", "report --out OUT/report")
    ),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jhound", help="a release build")
    parser.add_argument("--postgres", help="the URL of an empty database to time too")
    args = parser.parse_args()
    commands = [command for command in COMMANDS if args.postgres or "POSTGRES" not in command]
    timings: dict[str, list[tuple[float, float]]] = {command: [] for command in commands}
    for megabytes in (10, 100):
        inputs = {
            path.name: str(path) for path in shapes.write_all(BENCH.parent / f"target/shapes-{megabytes}", megabytes)
        }
        with tempfile.TemporaryDirectory() as out:
            spec = Path(out, "spec.json")
            spec.write_text('[{"operation": "shift", "spec": {"tree_id": "id", "*": "tree.&"}}]')
            names = {**inputs, "SPEC": str(spec), "POSTGRES": args.postgres}
            for command in commands:
                words = [names.get(word) or word.replace("OUT", out) for word in command.split()]
                # Once only for what stores: a second run would find its work done.
                stores = "--db" in command or "--into" in command
                timed = run([args.jhound, *words], 1 if stores else 3, warm=not stores)
                timings[command].append((timed.seconds, timed.megabytes))
                shutil.rmtree(Path(out, "report"), ignore_errors=True)

    print("| Command | Profiles' worth of time, 100 MB | Growth from 10 MB | Peak MB |\n|---|--:|--:|--:|")
    for command, ((small, _), (large, peak)) in timings.items():
        shown = command.replace("OUT/", "")
        print(f"| `{shown}` | {large / timings[COMMANDS[0]][1][0]:.1f} | {large / small:.1f} | {peak:.0f} |")


if __name__ == "__main__":
    main()
