import csv
from dataclasses import dataclass

from .hull import convex_hull


@dataclass(frozen=True)
class Well:
    name: str
    x: int
    y: int


def read_wells(path):
    with open(path, newline="", encoding="utf-8") as file:
        return [Well(row["name"], int(row["x"]), int(row["y"])) for row in csv.DictReader(file)]


def protected_hectares(wells):
    """The area of the wells' outline."""
    ring = convex_hull([(well.x, well.y) for well in wells])
    edges = zip(ring, ring[1:] + ring[:1], strict=True)
    return sum(a[0] * b[1] - b[0] * a[1] for a, b in edges) / 2 / 10_000
