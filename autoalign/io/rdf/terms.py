"""Turns what the parser gives into plain data. `scope` keeps a file's blank nodes apart from those of any other."""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import pyoxigraph as ox

from autoalign.core.arrays import numbering
from autoalign.core.graph import Statement
from autoalign.core.vocabulary import RDF, STRING
from autoalign.io.rdf.dataset import Literal, Quad, Term, Triple
from autoalign.io.rdf.syntax import MAX_LITERAL, TOO_LONG

Item = TypeVar("Item")
Convert = Callable[[Iterable[Any]], Iterator[Item]]

_TAGGED = RDF + "langString"  # the parser's datatype for an empty language tag


def to_statements(scope: str) -> Convert[Statement]:
    """The statements as the aligner compares them: with no graph names, and a triple term as text."""

    def convert(parsed: Iterable[Any]) -> Iterator[Statement]:
        named, literal, blank = ox.NamedNode, ox.Literal, ox.BlankNode
        for head, predicate, tail, _ in parsed:
            subject = head.value if type(head) is named else scope + head.value
            if type(tail) is named:
                yield subject, predicate.value, tail.value, None
            elif type(tail) is literal:
                yield subject, predicate.value, _text(tail), _tag(tail)
            elif type(tail) is blank:
                yield subject, predicate.value, scope + tail.value, None
            else:
                yield subject, predicate.value, f"<<( {tail} )>>", STRING

    return convert


def to_quads(scope: str) -> Convert[Quad]:
    """The statements with nothing left out."""
    blanks = numbering()  # the parser labels anonymous nodes at random

    def node(term: Any) -> str:
        return sys.intern(term.value if type(term) is ox.NamedNode else f"{scope}{blanks[term.value]}")

    def tail(term: Any) -> Term:
        if type(term) is ox.Literal:
            direction = f"--{term.direction.value}" if term.direction else ""
            return Literal(_text(term), sys.intern(_tag(term) + direction))
        return triple(term) if type(term) is ox.Triple else node(term)

    def triple(term: Any) -> Triple:
        return Triple(node(term.subject), node(term.predicate), tail(term.object))

    def convert(parsed: Iterable[Any]) -> Iterator[Quad]:
        for quad in parsed:
            yield Quad(triple(quad), None if type(quad.graph_name) is ox.DefaultGraph else node(quad.graph_name))

    return convert


def _text(literal: Any) -> str:
    value: str = literal.value
    if len(value) > MAX_LITERAL:
        raise SyntaxError(TOO_LONG)
    return value


def _tag(literal: Any) -> str:
    tag: str = "@" + language.lower() if (language := literal.language) else literal.datatype.value
    return STRING if tag == _TAGGED else tag
