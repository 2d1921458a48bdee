"""A graph's literal values, field by field."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from autoalign.core.arrays import (
    Floats,
    Ints,
    Mask,
    excerpt_of,
    number,
    numbering,
    spans,
    starts_of,
    take,
    unique_inverse,
)
from autoalign.core.sparse import bags, ngrams
from autoalign.entities.entities import Entities
from autoalign.entities.figures import read_figures
from autoalign.entities.places import are_places, find_places, on_sphere
from autoalign.entities.predicates import Naming, namings, predicate_name
from autoalign.values.dates import read_date

Form = Literal["text", "figure", "place"]

_MOST_FIELDS = 30  # the most used; rarer ones count only where their values are equal
_MOST_VALUES = 8  # of one field and node
_SAMPLE_SIZE = 100
_LETTERS_WITH_TRIGRAMS = 400
_YEAR = re.compile(r"(1[6-9]|20)\d\d")
_MOSTLY = 0.8
_PARTS = (Naming.GIVEN, Naming.FAMILY)


@dataclass(frozen=True, eq=False)
class Field:
    """`numbers` and `figures` have an entry for each value that a node has."""

    name: str
    predicates: list[int]
    form: Form
    starts: Ints  # the values of node n are starts[n]:starts[n + 1]
    numbers: Ints  # the position of each value among the `distinct_texts`
    distinct_texts: list[str]  # in canonical spelling
    figures: Floats  # rows of centre and margin, or of a place's three coordinates
    is_date: bool = False  # the figures are then in years
    is_name: bool = False  # or a part of one
    axis: int | None = None  # 0 for a latitude and 1 for a longitude that are compared as plain numbers
    made_of: tuple[str, ...] = ()  # the names of the two such fields that a place was made of

    @property
    def size(self) -> int:
        return len(self.numbers)

    @property
    def texts(self) -> list[str]:
        return take(self.distinct_texts, self.numbers)

    def sample(self, most: int) -> list[str]:
        return take(self.distinct_texts, self.numbers[:: self.size // most + 1])

    @cached_property
    def mean_words(self) -> float:
        sample = self.sample(200)
        return sum(text.count(" ") + 1 for text in sample) / len(sample)

    @cached_property
    def held(self) -> Mask:
        return np.diff(self.starts) > 0

    @cached_property
    def trigrams(self) -> csr_array:
        """A row for each of the `distinct_texts`."""
        return trigrams_of(self.distinct_texts)

    @cached_property
    def words(self) -> tuple[csr_array, dict[str, int]]:
        """A row for each of the `distinct_texts`, and the column of each word."""
        vocabulary = numbering()
        return bags(map(str.split, self.distinct_texts), vocabulary=vocabulary)[0], vocabulary

    def owners(self, values: Ints) -> Ints:
        return np.searchsorted(self.starts, values, "right") - 1

    def excerpt(self, nodes: Ints) -> "Field":
        """The values of these nodes, which are numbered anew."""
        return self._of_values(*excerpt_of(self.starts, nodes))

    def firsts(self, nodes: Ints) -> "Field":
        """As `excerpt`, with only the first value of each node. All must have one."""
        return self._of_values(np.arange(len(nodes) + 1), self.starts[nodes])

    def _of_values(self, starts: Ints, values: Ints) -> "Field":
        numbers, texts = _numbered(take(self.distinct_texts, self.numbers[values]))
        return replace(self, starts=starts, numbers=numbers, distinct_texts=texts, figures=self.figures[values])


def trigrams_of(texts: list[str]) -> csr_array:
    return ngrams([text[:_LETTERS_WITH_TRIGRAMS] for text in texts])


def find_fields(side: Entities, as_places: bool = True) -> list[Field]:
    """Coordinates make one field if `as_places`. Types are left out, and so are whole names: see `name_field`."""
    graph, places = side.graph, find_places(side)
    has_key = np.fromiter(map(bool, side.value_keys), bool)
    rows = graph.attributes
    rows = rows[has_key[rows[:, 2]] & ~(as_places & places.predicates[rows[:, 1]]) & side.matchable[rows[:, 0]]]
    rows = rows[~graph.using(rows, [*side.type_predicates, *([] if _has_names_in_parts(side) else side.names.origins)])]
    uses = np.bincount(rows[:, 1])
    fields = [
        replace(_field(side, predicate, rows[rows[:, 1] == predicate]), axis=places.axes.get(predicate))
        for predicate in np.argsort(-uses, kind="stable")[:_MOST_FIELDS]
        if uses[predicate]
    ]
    if as_places and len(places.nodes):
        fields.append(_place_field(places.nodes, places.points, side.size, np.flatnonzero(places.predicates).tolist()))
    return fields


def place_of(latitude: Field, longitude: Field) -> Field:
    """The place that the first values of two fields of numbers give."""
    nodes = np.flatnonzero(latitude.held & longitude.held)
    degrees = np.column_stack([field.figures[field.starts[nodes], 0] for field in (latitude, longitude)])
    is_place, predicates = are_places(degrees), latitude.predicates + longitude.predicates
    place = _place_field(nodes[is_place], on_sphere(degrees[is_place]), len(latitude.held), predicates)
    return replace(place, made_of=(latitude.name, longitude.name))


def _place_field(nodes: Ints, points: Floats, size: int, predicates: list[int]) -> Field:
    return Field("place", predicates, "place", starts_of(nodes, size), *_numbered(map(str, points.tolist())), points)


def name_field(side: Entities) -> Field | None:
    """All of each node's names, wherever they stand. It has no predicates. Given and family names are fields apart."""
    names = side.names
    if not names.text or _has_names_in_parts(side):
        return None
    place_in_node = np.arange(len(names.text)) - names.starts[names.owner]
    kept = np.flatnonzero((place_in_node < _MOST_VALUES) & side.matchable[names.owner])
    if not len(kept):
        return None
    starts, texts = starts_of(names.owner[kept], side.size), take(names.folded, kept)
    return Field("name", [], "text", starts, *_numbered(texts), np.zeros((len(kept), 0)), is_name=True)


def _numbered(texts: Iterable[str]) -> tuple[Ints, list[str]]:
    table = numbering()
    return number(texts, table).astype(np.int32), list(table)


def _has_names_in_parts(side: Entities) -> bool:
    kinds = dict(zip(side.graph.predicates, namings(side.graph), strict=True))
    from_parts = sum(count for origin, count in side.names.origins.items() if kinds.get(origin) in _PARTS)
    return 2 * from_parts > len(side.names.text)


def _field(side: Entities, predicate: int, rows: Ints) -> Field:
    graph = side.graph
    place_in_node = np.arange(len(rows)) - starts_of(rows[:, 0], side.size)[rows[:, 0]]
    owner, _, literals = rows[place_in_node < _MOST_VALUES].T
    used, used_by = unique_inverse(literals.astype(np.int64))
    counts, spellings, keys = side.exact_keys(used)
    row, reading = spans((np.cumsum(counts) - counts)[used_by], counts[used_by])
    owner = owner[row]
    figures = read_figures(spellings)[reading]
    is_figure = np.isfinite(figures[:, 0])
    sample = spellings[:: len(spellings) // _SAMPLE_SIZE + 1]
    numbers, texts = _numbered(keys)
    return Field(
        name=predicate_name(graph, graph.predicates[predicate]),
        predicates=[predicate],
        form="figure" if is_figure.mean() > 0.5 else "text",
        starts=starts_of(owner, side.size),
        numbers=numbers[reading],
        distinct_texts=texts,
        figures=figures if is_figure.any() else np.broadcast_to(np.nan, figures.shape),  # which takes no memory
        is_name=graph.predicates[predicate] in side.names.origins,
        is_date=sum(bool(read_date(spelling) or _YEAR.fullmatch(spelling)) for spelling in sample)
        > _MOSTLY * len(sample),
    )
