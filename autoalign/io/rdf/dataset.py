"""RDF with nothing left out: graph names, triple terms and the direction of text. A `Graph` keeps none of these."""

from collections.abc import Iterable
from typing import NamedTuple, Union

Term = Union[str, "Literal", "Triple"]  # a string is an IRI, or a blank node if it begins with "_:"


class Literal(NamedTuple):
    value: str
    tag: str  # "@language", "@language--direction" or a datatype IRI


class Triple(NamedTuple):
    subject: str
    predicate: str
    object: Term


class Quad(NamedTuple):
    triple: Triple
    graph: str | None = None


class Dataset:
    def __init__(self, quads: Iterable[Quad]) -> None:
        self.quads = list(dict.fromkeys(quads))
        self._nodes: set[str] = set()
        for quad in self.quads:
            term: Term = quad.triple
            while isinstance(term, Triple):
                self._nodes.add(term.subject)
                term = term.object
            if isinstance(term, str):
                self._nodes.add(term)

    def __len__(self) -> int:
        return len(self.quads)

    def __contains__(self, iri: object) -> bool:
        return iri in self._nodes
