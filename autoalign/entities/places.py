"""Where on the Earth each node is."""

import re
from dataclasses import dataclass

import numpy as np

from autoalign.core.arrays import Floats, Ints, Mask, mask_of
from autoalign.core.strings import containing
from autoalign.core.vocabulary import GEOMETRY_PREDICATES, LATITUDE_FIRST, LATITUDES, LONGITUDES
from autoalign.entities.entities import Entities
from autoalign.entities.predicates import nearly_always, predicate_name
from autoalign.values.numbers import read_number

_DEGREES = r"[+-]?\d{1,3}(?:\.\d+)?(?:[eE]-\d+)?"
_PAIR = re.compile(rf"({_DEGREES})(?:\s*,\s*|\s+)({_DEGREES})")
_PAIR_IN_TEXT = re.compile(r"(?:^|[^\d.-])(-?\d{1,2}\.\d{3,}), *(-?\d{1,3}\.\d{3,})")
_WKT = re.compile(r"\s*(?:<(?P<system>[^>]*)>\s*|SRID=4326;)?(?:MULTI)?(?:POINT|LINESTRING|POLYGON)[\sZM]*\(", re.I)
_VERTEX = re.compile(rf"[(,]\s*({_DEGREES})\s+({_DEGREES})(?![\d.])")
_WORDS_FOR_A_POINT = {"point", "coordinates", "coordinate", "coords", "location", "position", "geo", "latlon", "latlng"}


@dataclass(frozen=True, eq=False)
class Places:
    nodes: Ints
    points: Floats  # on the unit sphere, one for each of the nodes
    predicates: Mask  # those that give coordinates, and so are no fields of their own
    axes: dict[int, int]  # 0 for each predicate that gives a latitude, and 1 for a longitude


def find_places(side: Entities) -> Places:
    graph = side.graph
    words = [set(predicate_name(graph, predicate).split()) for predicate in graph.predicates]
    degrees = np.full((len(graph.nodes), 2), np.nan)  # latitude and longitude
    used, axes = np.zeros(len(graph.predicates), bool), {}

    for axis, (standard, spellings) in enumerate(
        ((LATITUDES, {"lat", "latitude"}), (LONGITUDES, {"lon", "long", "lng", "longitude"}))
    ):
        named = [iri for iri, name in zip(graph.predicates, words, strict=True) if _names_only(name, spellings)]
        for node, predicate, literal in graph.attributes[graph.using(graph.attributes, [*standard, *named])].tolist():
            numbers = [number for number in map(read_number, side.readings(literal)) if number is not None]
            if numbers:  # of two readings, the smaller has the decimal mark
                degrees[node, axis], used[predicate], axes[predicate] = min(numbers, key=abs), True, axis

    may_be_point = containing(f"^(?i:{_WKT.pattern})|^{_PAIR.pattern}$", graph.values)
    for node, predicate, literal in graph.attributes[may_be_point[graph.attributes[:, 2]]].tolist():
        if point := _point(graph.values[literal], bool(words[predicate] & _WORDS_FOR_A_POINT)):
            degrees[node], used[predicate] = point, True

    unplaced = graph.attributes[np.isnan(degrees[graph.attributes[:, 0], 0])]
    in_text = nearly_always(containing(_PAIR_IN_TEXT.pattern, graph.values)[unplaced[:, 2]], unplaced[:, 1])
    for node, _, literal in unplaced[in_text].tolist():
        degrees[node] = _PAIR_IN_TEXT.findall(graph.values[literal])[0]

    is_placed = are_places(degrees)
    head, _, tail = graph.edges.T
    is_geometry = graph.using(graph.edges, GEOMETRY_PREDICATES) | (tail >= graph.iri_count)
    lends = is_geometry & is_placed[tail] & ~is_placed[head]
    degrees[head[lends]] = degrees[tail[lends]]
    nodes = np.flatnonzero(is_placed | mask_of(head[lends], len(is_placed)))
    return Places(nodes, on_sphere(degrees[nodes]), used if len(nodes) else np.zeros_like(used), axes)


def are_places(degrees: Floats) -> Mask:
    """Of rows of latitude and longitude. Zero and zero is where failed geocoding ends up."""
    return np.asarray((np.abs(degrees) <= (90, 360)).all(axis=1) & degrees.any(axis=1))


def _names_only(words: set[str], spellings: set[str]) -> bool:
    """Such as "lat" or "decimal latitude", but not "latitude minutes" or "long name"."""
    return bool(words & spellings) and words - spellings <= {"geo", "decimal", "deg", "dd", "wgs84", "gps", "has"}


def _point(text: str, is_called_a_point: bool) -> tuple[float, float] | None:
    """A shape counts as the mean of its corners."""
    if shape := _WKT.match(text):
        system = shape["system"] or "CRS84"
        corners = np.array(_VERTEX.findall(text), float)
        if not len(corners) or not (system.endswith("CRS84") or system in LATITUDE_FIRST):
            return None
        first, second = corners.mean(axis=0)
        return (first, second) if system in LATITUDE_FIRST else (second, first)
    pair = _PAIR.fullmatch(text)
    return (float(pair[1]), float(pair[2])) if pair and is_called_a_point else None


def on_sphere(degrees: Floats) -> Floats:
    latitude, longitude = np.radians(degrees.T)
    radius = np.cos(latitude)
    return np.column_stack([radius * np.cos(longitude), radius * np.sin(longitude), np.sin(latitude)])
