#!/usr/bin/env python3
"""Times `jhound profile` and `jhound load` beside their peers on every shape, and prints the tables of docs/speed.md."""

import argparse
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import shapes

BENCH = Path(__file__).parent
PEERS = ["duckdb-describe", "duckdb-structure", "polars", "genson-rs"]
PACKAGES = ["duckdb", "polars", "pysimdjson", "flatterer", "pyogrio"]
PEER_SECONDS = 8
LOAD_SECONDS = 60
# The input, where `jhound load` puts it, and the peer that does the same.
LOADS = [
    *((name, "tables.db", "flatterer") for name in ("records.json", "nested.jsonl", "polygons.geojson")),
    *(
        (name, "out --format parquet", "duckdb-parquet")
        for name in ("records.json", "shuffled-keys.json", "nested.jsonl")
    ),
    *((name, "layer.gpkg", "gdal") for name in ("points.geojson", "polygons.geojson")),
]


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float


def run(command: list[str], times: int, warm: bool = True) -> Run:
    """The median time and the peak memory, by default after one run to warm the cache."""
    seconds, peak = [], 0
    for _ in range(times + warm):
        start = time.perf_counter()
        quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
        _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ, file_actions=quiet), 0)
        if status != 0:
            raise SystemExit(f"{command} failed")
        seconds.append(time.perf_counter() - start)
        peak = max(peak, usage.ru_maxrss)
    return Run(statistics.median(seconds[warm:]), peak / 1000)


def install_peers(folder: Path) -> None:
    if not (folder / "bin/genson-rs").exists():
        subprocess.run([sys.executable, "-m", "venv", str(folder)], check=True)
        subprocess.run([folder / "bin/pip", "install", "-q", *PACKAGES], check=True)
        subprocess.run(["cargo", "install", "-q", "--root", folder, "genson-rs"], check=True)


def peer_seconds(folder: Path, peer: str, source: Path, limit: float = PEER_SECONDS) -> float | None:
    """None if the peer fails on this input, or is far too slow to be the fastest."""
    command = [str(folder / "bin/python"), str(BENCH / "peers.py"), peer, str(source)]
    # In a group of its own, so that a program which it starts ends with it and does not slow the next timing.
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True) as timed:
        try:
            printed, _ = timed.communicate(timeout=limit)
        except subprocess.TimeoutExpired:
            os.killpg(timed.pid, signal.SIGKILL)
            return None
    return float(printed.split()[-1]) if timed.returncode == 0 else None


def fastest(folder: Path, peers: list[str], source: Path, times: int) -> tuple[float, str] | None:
    tried = [(seconds, peer) for peer in peers if (seconds := peer_seconds(folder, peer, source))]
    if not tried:
        return None

    def median(first: float, peer: str) -> float:
        return statistics.median([first, *(peer_seconds(folder, peer, source) or first for _ in range(times - 1))])

    # One slow try must not rule out the peer that is in fact the fastest.
    return min((median(first, peer), peer) for first, peer in tried if first < 2.5 * min(tried)[0])


def race_loads(jhound: str, peers: Path, folder: Path) -> None:
    print("| Input | Loaded into | Peer | Times as fast | Peak MB |\n|---|---|---|--:|--:|")
    for name, target, peer in LOADS:
        into, *options = target.split()
        with tempfile.TemporaryDirectory() as out:
            ours = run([jhound, "load", str(folder / name), "--into", f"{out}/{into}", *options], 1, warm=False)
        theirs = peer_seconds(peers, peer, folder / name, LOAD_SECONDS)
        lead = f"{theirs / ours.seconds:.1f}" if theirs else ""
        print(f"| {name} | `{target}` | {peer} | {lead} | {ours.megabytes:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jhound", help="a release build")
    parser.add_argument("inputs", nargs="*", type=Path, help="files or folders to time instead of the invented ones")
    parser.add_argument("--megabytes", type=float, default=100)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--peers", type=Path, default=BENCH.parent / "target/peers", help="where they are installed")
    args = parser.parse_intermixed_args()
    install_peers(args.peers)
    folder = BENCH.parent / f"target/shapes-{args.megabytes:g}"

    def profile(source: Path, *options: str, times: int = args.runs * 3) -> Run:
        return run([args.jhound, "profile", str(source), "--format", "json", *options], times)

    print("| Input | MB/s | Fastest peer | Times as fast | Against simdjson | Against one thread | Peak MB |")
    print("|---|--:|---|--:|--:|--:|--:|")
    for source in args.inputs or shapes.write_all(folder, args.megabytes):
        ours, alone = profile(source), profile(source, "--threads", "1")
        plain = source.with_suffix("") if source.suffix == ".gz" else source
        size = sum(file.stat().st_size for file in [plain, *plain.glob("*")] if file.is_file())
        rival, parse = (fastest(args.peers, peers, source, args.runs) for peers in (PEERS, ["simdjson"]))
        lead, ceiling = (f"{best[0] / ours.seconds:.1f}" if best else "" for best in (rival, parse))
        cells = [source.name, f"{size / 1e6 / ours.seconds:,.0f}", rival[1] if rival else "none finished", lead]
        cells += [ceiling, f"{alone.seconds / ours.seconds:.2f}", f"{ours.megabytes:.0f}"]
        print(f"| {' | '.join(cells)} |", flush=True)

    if args.inputs:
        return

    print()
    race_loads(args.jhound, args.peers, folder)
    tiny = BENCH.parent / "examples/stations.json"
    ratio = profile(tiny, times=500).seconds / run([args.jhound, "--version"], 500).seconds
    print(f"\nA 2 kB file takes {ratio:.2f} times as long as `jhound --version`.")


if __name__ == "__main__":
    main()
