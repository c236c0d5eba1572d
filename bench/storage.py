#!/usr/bin/env python3
"""What storing profiles costs, in room and in time, for a folder of real files that is copied with its values changed."""

import argparse
import json
import random
import subprocess
import tempfile
from pathlib import Path

from speed import run

chance = random.Random(3)


def changed(value: object) -> object:
    """The same shape, with one value in four a little different."""
    if isinstance(value, dict):
        return {key: changed(member) for key, member in value.items()}
    if isinstance(value, list):
        return [changed(item) for item in value]
    if isinstance(value, bool) or chance.random() < 0.75:
        return value
    if isinstance(value, int):
        return value + chance.randint(0, 3)
    if isinstance(value, float):
        return round(value * chance.uniform(0.999, 1.001), 6)
    if isinstance(value, str) and " " in value:
        return value + chance.choice("abcdef")
    return value


def documents_in(folder: Path) -> dict[str, object]:
    """Those files that are one JSON value in UTF-8."""
    documents = {}
    for file in sorted(folder.iterdir()):
        try:
            documents[file.stem] = json.loads(file.read_bytes())
        except ValueError:
            continue
    return documents


def write_copies(documents: dict[str, object], copies: int, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for copy in range(copies):
        for name, document in documents.items():
            # White space at the end makes the bytes new even where no value has changed.
            ending = "".join(chance.choices(" \n", k=24))
            (folder / f"{name}-{copy}.json").write_text(json.dumps(changed(document)) + ending)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jhound", help="a release build")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--versions", type=int, default=4)
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the copies and the database")
    args = parser.parse_args()
    documents = documents_in(args.folder)
    resources = len(documents) * args.copies
    with tempfile.TemporaryDirectory() as scratch:
        files, database = (Path(args.keep or scratch, name) for name in ("files", "jhound.db"))
        profile = [args.jhound, "profile", str(files), "--format", "json"]
        sizes = []
        for _ in range(args.versions):
            write_copies(documents, args.copies, files)
            subprocess.run([*profile, "--db", database], stdout=subprocess.DEVNULL, check=True)
            sizes.append(database.stat().st_size / resources / 1000)
        stored = min(run([*profile, "--db", f"{scratch}/{n}.db"], 1, warm=False).seconds for n in range(5))
        plain = min(run(profile, 1, warm=False).seconds for _ in range(5))
    print(f"{resources} resources, each in {args.versions} versions")
    print(f"one resource          {sizes[0]:5.1f} kB")
    print(f"each further version  {(sizes[-1] - sizes[0]) / (args.versions - 1):5.1f} kB")
    print(f"profile --db takes    {stored / plain:5.1f} times as long as profile --format json")


if __name__ == "__main__":
    main()
