"""N-Triples, which is also valid Turtle."""

import json
import re
from collections.abc import Iterable, Iterator

from autoalign.core.graph import Statement
from autoalign.core.link import BARE_ID_PREFIX, Link
from autoalign.core.vocabulary import STRING
from autoalign.reading.syntax import language_tag

_SCHEME = re.compile("[A-Za-z][A-Za-z0-9+.-]*:")
_NEEDS_ESCAPE = re.compile(r'[\x00-\x20\x7f-\x9f<>"{}|^`\\]|\s')
_LINE_BREAKS = {ord(character): f"\\u{ord(character):04X}" for character in "\x85\u2028\u2029"}


def link_triples(links: Iterable[Link]) -> Iterator[str]:
    return (f"{_iri(link.source)} <{link.relation}> {_iri(link.target)} .\n" for link in links)


def triple(statement: Statement) -> str:
    subject, predicate, value, tag = statement
    return f"{_node(subject)} {_iri(predicate)} {_node(value) if tag is None else _literal(value, tag)} .\n"


def absolute(iri: str) -> str:
    return iri if _SCHEME.match(iri) else BARE_ID_PREFIX + iri


def _iri(iri: str) -> str:
    return "<" + _NEEDS_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04X}", absolute(iri)) + ">"


def _node(node: str) -> str:
    return node if node.startswith("_:") else _iri(node)


def _literal(value: str, tag: str) -> str:
    quoted = json.dumps(value, ensure_ascii=False).translate(_LINE_BREAKS)
    if tag.startswith("@"):
        return f"{quoted}@{language_tag(tag[1:])}"
    return quoted if tag == STRING else f"{quoted}^^{_iri(tag)}"
