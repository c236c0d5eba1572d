"""Invented JSON in the shapes that open data takes, seeded so that every run has the same."""

import gzip
import json
import random
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

chance = random.Random(5)
TREES = ["alder", "beech", "cedar", "elm", "hazel", "larch", "lime", "maple", "oak", "plane", "rowan", "yew", "Ölbaum"]


def words(most: int) -> str:
    return " ".join(chance.choices(TREES, k=chance.randint(1, most)))


def inspection(number: int) -> dict[str, object]:
    day = f"20{chance.randint(10, 26)}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
    return {
        "tree_id": number,
        "tag": f"T-{chance.randrange(10**6):06}",
        "species": chance.choice(TREES),
        "street": words(3).title(),
        "postcode": f"{chance.randrange(10**5):05}",
        "inspected_at": f"{day}T{chance.randrange(24):02}:30:00",
        "height_m": round(chance.uniform(1, 40), 1),
        "girth_cm": str(chance.randint(10, 600)),
        "protected": chance.random() < 0.1,
        "planted": chance.choice([None, chance.randint(1850, 2025)]),
        "condition": chance.choice(["good", "fair", "poor", ""]),
        "remarks": words(18),
    }


def shuffled(number: int) -> dict[str, object]:
    members = list(inspection(number).items())
    return dict(chance.sample(members, len(members)))


def line(positions: int) -> list[list[float]]:
    x, y = chance.uniform(-20, 30), chance.uniform(35, 60)
    return [[round(x + chance.gauss(0, 0.01), 6), round(y + chance.gauss(0, 0.01), 6)] for _ in range(positions)]


def feature(kind: str, coordinates: object, properties: object) -> dict[str, object]:
    return {"type": "Feature", "properties": properties, "geometry": {"type": kind, "coordinates": coordinates}}


def ring() -> list[list[float]]:
    positions = line(chance.randint(4, 200))
    return [*positions, positions[0]]


def visit(number: int) -> dict[str, object]:
    tasks = [{"kind": chance.choice(TREES), "hours": chance.randint(1, 8)} for _ in range(chance.randrange(4))]
    crew = {"lead": words(2), "size": chance.randint(1, 6)} if chance.random() < 0.8 else None
    extra = {"notes": words(12)} if chance.random() < 0.5 else {}
    return {"visit": number, "crew": crew, "site": {"at": line(1)[0], "name": words(2)}, "tasks": tasks, **extra}


def tight(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


@dataclass(frozen=True)
class Shape:
    item: Callable[[int], str]
    frame: str = "[%]"
    between: str = ","

    def write(self, path: Path, size: float) -> None:
        before, after = self.frame.split("%")
        with path.open("w", encoding="utf-8") as out:
            written, number = out.write(before + self.item(0)), 1
            while written < size:
                written, number = written + out.write(self.between + self.item(number)), number + 1
            out.write(after)


FEATURES = '{"type":"FeatureCollection","features":[%]}'
SHAPES = {
    "records.json": Shape(lambda n: tight(inspection(n))),
    "nested.jsonl": Shape(lambda n: tight(visit(n)), "%\n", "\n"),
    "points.geojson": Shape(lambda n: json.dumps(feature("Point", line(1)[0], inspection(n)), indent=2), FEATURES),
    "polygons.geojson": Shape(lambda n: tight(feature("Polygon", [ring()], {"plot": n})), FEATURES),
    "shuffled-keys.json": Shape(lambda n: tight(shuffled(n))),
    "ids-as-keys.json": Shape(lambda n: f'"{n * 13}":{tight(inspection(n))}', "{%}"),
    "nested-maps.json": Shape(lambda n: f'"{n}":' + tight({f"{n}-{k}": visit(k) for k in range(12)}), "{%}"),
    "one-geometry.geojson": Shape(lambda _: tight([ring()]), '{"type":"MultiPolygon","coordinates":[%]}'),
    "escapes.json": Shape(lambda n: json.dumps({"n": n, "text": words(20).replace("e", "\u4e16").replace(" ", '"\n')})),
    "long-strings.json": Shape(lambda n: tight({"n": n, "text": words(20) * 200})),
}


def write_all(folder: Path, megabytes: float) -> list[Path]:
    """Writes what is not there yet, and returns all of it."""
    small, packed = folder / "small-files", folder / "records.json.gz"
    if not packed.exists():
        small.mkdir(parents=True, exist_ok=True)
        for name, shape in SHAPES.items():
            shape.write(folder / name, megabytes * 1e6)
        kinds = [SHAPES[name] for name in ("records.json", "points.geojson", "polygons.geojson")]
        for number in range(int(megabytes * 20)):
            kinds[number % 3].write(small / f"{number}.json", chance.uniform(2e3, 98e3))
        with (folder / "records.json").open("rb") as plain, gzip.open(packed, "wb", 6) as out:
            shutil.copyfileobj(plain, out)
    return [*(folder / name for name in SHAPES), small, packed]
