"""Runs one peer over all of one input and prints its seconds, without Python's start-up: peers.py PEER INPUT"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path


def prepare(peer: str, source: Path, folder: str) -> Callable[[], object]:
    files = sorted(source.iterdir()) if source.is_dir() else [source]
    is_lines = source.suffix == ".jsonl"
    with files[0].open("rb") as first:
        is_array = not source.is_dir() and (first.read(1) == b"[" or source.suffix == ".gz")

    if peer.startswith("duckdb"):
        import duckdb

        layout = "newline_delimited" if is_lines else "array" if is_array else "unstructured"
        room = 1 << 24 if layout != "unstructured" else max(file.stat().st_size for file in files) + 4096
        reading = f"{list(map(str, files))}, format='{layout}', maximum_object_size={room}"
        everything = "sample_size=-1, maximum_sample_files=-1, union_by_name=true"
        query = {
            "duckdb-describe": f"DESCRIBE SELECT * FROM read_json({reading}, {everything})",
            "duckdb-structure": f"SELECT json_group_structure(json) FROM read_json_objects({reading})",
            "duckdb-parquet": f"COPY (SELECT * FROM read_json({reading}, {everything})) TO '{folder}/rows.parquet'",
        }[peer]
        connection = duckdb.connect(config={"memory_limit": "12GB", "autoinstall_known_extensions": False})
        connection.execute("PRAGMA disable_progress_bar")
        return lambda: connection.execute(query).fetchall()
    if peer == "polars":
        import polars

        if is_lines:
            return lambda: polars.scan_ndjson(source, infer_schema_length=None).collect_schema()
        return lambda: [polars.read_json(file, infer_schema_length=None).schema for file in files]
    if peer == "genson-rs":
        options = ["--delimiter", "newline"] if is_lines else ["--ignore-outer-array"] if is_array else []
        command = [str(Path(sys.executable).parent / peer), *options, *map(str, files)]
        return lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    if peer == "flatterer":
        import flatterer

        rows = ["features"] if source.suffix == ".geojson" else []
        settings = {"csv": False, "sqlite": True, "ndjson": is_lines, "path": rows, "threads": 0}
        return lambda: flatterer.flatten(str(source), f"{folder}/tables", **settings)
    if peer == "gdal":
        from pyogrio import raw

        def convert() -> None:
            layer, _, geometries, columns = raw.read(source)
            like = {name: layer[name] for name in ("geometry_type", "crs")}
            raw.write(f"{folder}/layer.gpkg", geometries, columns, layer["fields"], driver="GPKG", **like)

        return convert

    import simdjson

    texts = [file.read_bytes() for file in files]
    texts = [b"[%s]" % text.strip().replace(b"\n", b",") for text in texts] if is_lines else texts
    parser = simdjson.Parser()

    def parse_all() -> None:
        for text in texts:
            parser.parse(text)

    # Once untimed, so that the parser has all its memory.
    parse_all()
    return parse_all


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as out:
        job = prepare(sys.argv[1], Path(sys.argv[2]), out)
        start = time.perf_counter()
        job()
        print(time.perf_counter() - start)
