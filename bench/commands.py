#!/usr/bin/env python3
"""Times each command that reads files, at two sizes, against a plain profile of the same input."""

import argparse
import json
import shutil
import subprocess
import tempfile
import threading
from concurrent.futures import ProcessPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import shapes
from speed import BENCH, run

ROWS_PER_PAGE = 5000

COMMANDS = [
    "profile records.json --format json",
    *(f"profile records.json --format {form}" for form in ("text", "csv", "markdown", "html")),
    "profile ids-as-keys.json --map $",
    "profile cube.json",
    "profile cube.json --as-written",
    "profile column-lists.json",
    "diff records.json shuffled-keys.json",
    "check records.json",
    "check records.json --schema SCHEMA",
    "check records.json --against shuffled-keys.json",
    "schema records.json --open",
    *(f"schema records.json --as {form}" for form in ("json-schema", "sqlite", "mapping")),
    "schema nested.jsonl --as trino",
    "transform SPEC records.json --each",
    "transform SPEC records.json --each --drop-null",
    "load records.json --into OUT/tables.db",
    "load records.json --into OUT/cast.db --cast",
    "load records.json --into OUT/tables.db --mode append",
    "load records.json --into OUT/cast.db --mode upsert --key tree_id,tag --last-wins",
    "load records.json --into OUT/typed.db --type inspected_at=timestamp --on-drift extra",
    "load points.geojson --into OUT/tidy.db --tidy",
    "load points.geojson --into OUT/points.gpkg",
    "load polygons.geojson --into OUT/geoparquet --format parquet --tidy",
    "load cube.json --into OUT/cube.db",
    "load PAGES --into OUT/pages.db",
    "load records.json --into OUT/csv --format csv",
    "load records.json --into OUT/verbatim --format csv --verbatim",
    "load records.json --into OUT/parquet --format parquet",
    "load records.json --into POSTGRES --mode replace",
    "profile PAGES --all-pages",
    "crawl CATALOGUE --dry-run",
    "profile small-files",
    *(
        f"{command} --db {database}"
        for database in ("OUT/jhound.db", "POSTGRES")
        for command in ("profile small-files", "families", "report --out OUT/report")
    ),
]


def write_tables(folder: Path, megabytes: float) -> dict[str, str]:
    """Formats whose rows must be put together, and a catalogue."""
    towns, days = int(megabytes * 170), 1000
    numbers = [shapes.chance.randrange(10**5) for _ in range(towns * days)]
    dimensions = {
        name: {"category": {"index": [f"{name}{n}" for n in range(size)]}}
        for name, size in (("town", towns), ("day", days))
    }
    third = len(numbers) // 3
    file = {"downloadURL": "rows.json", "format": "JSON"}
    datasets = (
        {"identifier": f"d{n}", "title": shapes.words(8), "description": "trees " * 135, "distribution": [file]}
        for n in range(int(megabytes * 1000))
    )
    documents = {
        "cube.json": {"id": list(dimensions), "size": [towns, days], "dimension": dimensions, "value": numbers},
        "column-lists.json": {name: numbers[n * third : (n + 1) * third] for n, name in enumerate("abc")},
        "data.json": {"dataset": list(datasets)},
    }
    for name, document in documents.items():
        (folder / name).write_text(shapes.tight(document))
    return {name: str(folder / name) for name in documents}


def write_pages(records: Path, folder: Path) -> range:
    """Writes the records in pages, each named by the number of its first row."""
    rows = json.loads(records.read_bytes())
    pages = range(0, len(rows), ROWS_PER_PAGE)
    for start in pages:
        (folder / str(start)).write_text(shapes.tight(rows[start : start + ROWS_PER_PAGE]))
    return pages


def serve(folder: Path, pages: range) -> ThreadingHTTPServer:
    """Serves the files of a folder on loopback. Each page has a Link header that names the next."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            file = folder / Path(self.path).name
            self.send_response(200)
            self.send_header("Content-Length", str(file.stat().st_size))
            if file.name.isdigit() and int(file.name) != pages[-1]:
                self.send_header("Link", f'<{int(file.name) + ROWS_PER_PAGE}>; rel="next"')
            self.end_headers()
            with file.open("rb") as body:
                self.connection.sendfile(body)

        def log_message(self, *_: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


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
            schema = Path(out, "schema.json")
            schema.write_bytes(subprocess.check_output([args.jhound, "schema", inputs["records.json"], "--open"]))
            # In another process, since the peak memory of a command is never less than that of what started it.
            with ProcessPoolExecutor(1) as writer:
                tables = writer.submit(write_tables, Path(out), megabytes).result()
                pages = writer.submit(write_pages, Path(inputs["records.json"]), Path(out)).result()
            server = serve(Path(out), pages)
            site = f"http://127.0.0.1:{server.server_port}"
            names = {**inputs, **tables, "SPEC": str(spec), "SCHEMA": str(schema)}
            names |= {"PAGES": f"{site}/0", "CATALOGUE": f"{site}/data.json", "POSTGRES": args.postgres}
            for command in commands:
                words = [names.get(word) or word.replace("OUT", out) for word in command.split()]
                # Once only for what stores, since a second run would find its work done, and for what waits.
                stores = "--db" in command or "--into" in command or "PAGES" in command
                timed = run([args.jhound, *words], 1 if stores else 3, warm=not stores)
                timings[command].append((timed.seconds, timed.megabytes))
                shutil.rmtree(Path(out, "report"), ignore_errors=True)
            server.shutdown()

    print("| Command | Profiles' worth of time, 100 MB | Growth from 10 MB | Peak MB |\n|---|--:|--:|--:|")
    for command, ((small, _), (large, peak)) in timings.items():
        shown = command.replace("OUT/", "")
        print(f"| `{shown}` | {large / timings[COMMANDS[0]][1][0]:.1f} | {large / small:.1f} | {peak:.0f} |")


if __name__ == "__main__":
    main()
