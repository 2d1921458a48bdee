"""RDF/XML. libxml2 decodes the file and expands its entities within limits; the RDF parser sees plain UTF-8."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

import pyoxigraph as ox
from lxml import etree

from autoalign.core.graph import Statement
from autoalign.core.vocabulary import RDF
from autoalign.reading.streams import open_bytes
from autoalign.reading.syntax import TOO_DEEP, TOO_LONG, fault, statements

_XML = "{http://www.w3.org/XML/1998/namespace}"
_LIMITS = {
    "Excessive depth": TOO_DEEP,
    "Text node too long": TOO_LONG,
    "amplification": "its XML entities expand past the limit of 5 times the file's size",
}


def read_rdfxml(path: Path, scope: str) -> Iterator[Statement]:
    base = path.absolute().as_uri()
    for line, document in _descriptions(path):
        try:
            yield from statements(document, ox.RdfFormat.RDF_XML, scope, base)
        except SyntaxError as error:
            raise fault(path, error, line) from error


def xml_elements(path: Path) -> Iterator[Any]:
    """Each element as it ends. No external entity or DTD is ever loaded."""
    options: dict[str, Any] = {"resolve_entities": "internal", "no_network": True, "remove_comments": True}
    parser: Any = etree.XMLPullParser(**options)
    with open_bytes(path) as stream:
        try:
            while chunk := stream.read(1 << 16):
                parser.feed(chunk)
                yield from (element for _, element in parser.read_events())
            parser.close()
            yield from (element for _, element in parser.read_events())
        except etree.XMLSyntaxError as error:
            cause = next((cause for sign, cause in _LIMITS.items() if sign in error.msg), error.msg)
            faults = parser.feed_error_log.filter_from_errors()
            if faults and all(found.type_name == "WAR_NS_URI" for found in faults) and not chunk:
                return  # libxml2 wants a namespace in ASCII, but RDF takes any IRI
            if not chunk:
                cause = "the file is cut short"
            if "Entity" in cause and "not defined" in cause:
                cause = cause.split(",")[0] + " (external entities are never read)"
            raise fault(path, cause, error.lineno) from error


def _descriptions(path: Path) -> Iterator[tuple[int, bytes]]:
    """Each top-level description as a document of its own, so that memory stays small."""
    for element in xml_elements(path):
        parent = element.getparent()
        if parent is None and element.tag != f"{{{RDF}}}RDF":
            if etree.QName(element).localname in ("html", "Ontology") and not element.get(f"{{{RDF}}}about"):
                raise fault(path, "this is an HTML page or OWL/XML, not RDF/XML", element.sourceline)
            yield element.sourceline, etree.tostring(element, encoding="utf-8")
        elif parent is not None and parent.getparent() is None and parent.tag == f"{{{RDF}}}RDF":
            inherited = "".join(
                f" xml:{name}={quoteattr(value)}" for name in ("base", "lang") if (value := parent.get(_XML + name))
            )
            description = etree.tostring(element, encoding="unicode", with_tail=False)
            yield element.sourceline, f'<rdf:RDF xmlns:rdf="{RDF}"{inherited}>{description}</rdf:RDF>'.encode()
            element.clear()
            while element.getprevious() is not None:
                del parent[0]
