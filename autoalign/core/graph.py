"""A graph as integer arrays and string tables."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

import numpy as np

from autoalign.core.arrays import Ints, Mask, blocks, take

# Subject, predicate, object and tag. The tag is None where the object is a node,
# and otherwise "@language" or a datatype IRI. Blank nodes begin with "_:".
Statement = tuple[str, str, str, str | None]

COLUMN_PREFIX = "urn:autoalign:column:"
DERIVED_ID_PREFIX = "row-"  # before the hash that names a row of a table with no ids


def column_predicate(name: str) -> str:
    return COLUMN_PREFIX + quote(name, safe="")


@dataclass(frozen=True, eq=False)
class Graph:
    """Everything is sorted, so that the order of a file's triples leaves no trace."""

    nodes: list[str]  # the IRIs or a table's ids, then the blank nodes
    iri_count: int
    predicates: list[str]
    values: list[str]  # each literal as it was written
    tags: list[str]  # each literal's tag
    edges: Ints  # rows of (node, predicate, node)
    attributes: Ints  # rows of (node, predicate, literal)
    opaque_ids: bool = False  # the nodes are rows, whose ids are no evidence, whatever they look like
    id_column: str | None = None  # of a table that has one
    id_columns: tuple[str, ...] = ()  # those of all its tables
    columns: Sequence[str] = ()  # the predicates of a table, from left to right
    row_numbers: list[int] = field(default_factory=list)  # in a table with no ids, each node's row, from 1
    notes: tuple[str, ...] = ()  # the columns and keys that were read
    name_predicates: tuple[str, ...] = ()  # those that the user says hold the names

    def __len__(self) -> int:
        return len(self.edges) + len(self.attributes)

    def __contains__(self, iri: object) -> bool:
        return isinstance(iri, str) and self.node(iri) >= 0

    @property
    def is_table(self) -> bool:
        return self.opaque_ids or self.id_column is not None

    @property
    def has_derived_ids(self) -> bool:
        """Whether it is a table whose rows are named by a hash of their cells."""
        return self.opaque_ids and self.id_column is None and self.nodes[0].startswith(DERIVED_ID_PREFIX)

    def row_number(self, id: str) -> int:
        return self.row_numbers[self.node(id)]

    def node(self, iri: str) -> int:
        """The number of an IRI, or -1."""
        at = bisect_left(self.nodes, iri, hi=self.iri_count)
        return at if at < self.iri_count and self.nodes[at] == iri else -1

    def using(self, triples: Ints, predicates: Iterable[str]) -> Mask:
        """Which of the rows have one of the predicates."""
        wanted = set(predicates)
        return np.array([predicate in wanted for predicate in self.predicates], bool)[triples[:, 1]]

    def texts(self, attributes: Ints) -> list[str]:
        """The literal of each row, without the spaces around it."""
        return list(map(str.strip, take(self.values, attributes[:, 2])))

    def statements(self) -> Iterator[Statement]:
        for block in blocks(len(self.edges), 100_000):
            for head, predicate, tail in self.edges[block].tolist():
                yield self.nodes[head], self.predicates[predicate], self.nodes[tail], None
        for block in blocks(len(self.attributes), 100_000):
            for head, predicate, literal in self.attributes[block].tolist():
                yield self.nodes[head], self.predicates[predicate], self.values[literal], self.tags[literal]
