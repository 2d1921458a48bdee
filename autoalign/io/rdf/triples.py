"""One statement a line: N-Triples, which is also valid Turtle, and N-Quads and TriG."""

import json
import re
from collections.abc import Iterable, Iterator

from autoalign.core.link import BARE_ID_PREFIX, Link, is_absolute
from autoalign.core.vocabulary import STRING
from autoalign.io.rdf.dataset import Literal, Quad, Term, Triple
from autoalign.io.rdf.syntax import language_tag

_NEEDS_ESCAPE = re.compile(r'[\x00-\x20\x7f-\x9f<>"{}|^`\\]|\s')
_LINE_BREAKS = {ord(character): f"\\u{ord(character):04X}" for character in "\x85\u2028\u2029"}


def link_triples(links: Iterable[Link]) -> Iterator[str]:
    return (f"{iri_term(link.source)} <{link.relation}> {iri_term(link.target)} .\n" for link in links)


def nquads_line(quad: Quad) -> str:
    return f"{_triple(quad.triple)} {_term(quad.graph)} .\n" if quad.graph else f"{_triple(quad.triple)} .\n"


def trig_line(quad: Quad) -> str:
    return f"{_term(quad.graph)} {{ {_triple(quad.triple)} . }}\n" if quad.graph else nquads_line(quad)


def absolute(iri: str) -> str:
    return iri if is_absolute(iri) else BARE_ID_PREFIX + iri


def iri_term(iri: str) -> str:
    return "<" + _NEEDS_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04X}", absolute(iri)) + ">"


def _triple(triple: Triple) -> str:
    return f"{_term(triple.subject)} {iri_term(triple.predicate)} {_term(triple.object)}"


def _term(term: Term) -> str:
    if isinstance(term, str):
        return term if term.startswith("_:") else iri_term(term)
    return _literal(*term) if isinstance(term, Literal) else f"<<( {_triple(term)} )>>"


def _literal(value: str, tag: str) -> str:
    quoted = json.dumps(value, ensure_ascii=False).translate(_LINE_BREAKS)
    if tag.startswith("@"):
        return f"{quoted}@{language_tag(tag[1:])}"
    return quoted if tag == STRING else f"{quoted}^^{iri_term(tag)}"
