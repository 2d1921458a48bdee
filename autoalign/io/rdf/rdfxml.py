"""RDF/XML. libxml2 decodes the file and expands its entities within limits; the RDF parser sees plain UTF-8."""

from collections.abc import Iterator
from typing import Any

import pyoxigraph as ox
from lxml import etree

from autoalign.core.vocabulary import OWL, RDF
from autoalign.io.rdf.syntax import TOO_DEEP, TOO_LONG, fault, parse
from autoalign.io.rdf.terms import Convert, Item
from autoalign.io.streams import File, base_iri, open_bytes

_LIMITS = {
    "Excessive depth": TOO_DEEP,
    **dict.fromkeys(("too long", "too big", "Buffer size limit"), TOO_LONG),
    "amplification": "its XML entities expand past the limit of 5 times the file's size",
}


def read_rdfxml(path: File, convert: Convert[Item]) -> Iterator[Item]:
    base = base_iri(path)
    for line, document in _descriptions(path):
        try:
            yield from convert(parse(document, ox.RdfFormat.RDF_XML, base))
        except SyntaxError as error:
            raise fault(path, error, line) from error


def is_owlxml(path: File) -> bool:
    """Whether the file is OWL/XML. RDF/XML may have owl:Ontology for its root too, but with RDF's own attributes."""
    first = next(xml_elements(path))
    root = first.getroottree().getroot()
    has_rdf_attributes = any(name.startswith(f"{{{RDF}}}") for name in (*root.attrib, *first.attrib))
    return root.tag == f"{{{OWL}}}Ontology" and not has_rdf_attributes


def xml_elements(path: File) -> Iterator[Any]:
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
            if not chunk and cause != TOO_LONG:
                cause = "the file is cut short"
            if "Entity" in cause and "not defined" in cause:
                cause = cause.split(",")[0] + " (external entities are never read)"
            raise fault(path, cause, error.lineno) from error


def _descriptions(path: File) -> Iterator[tuple[int, bytes]]:
    """Each top-level description as a document of its own, so that memory stays small."""
    opening = ""
    for element in xml_elements(path):
        parent = element.getparent()
        if parent is None and element.tag != f"{{{RDF}}}RDF":
            if etree.QName(element).localname == "html":
                raise fault(path, "this is an HTML page, not RDF/XML", element.sourceline)
            document = etree.tostring(element, encoding="utf-8")
            if RDF.encode() not in document:
                raise fault(path, "this is plain XML, not RDF/XML", element.sourceline)
            yield element.sourceline, document
        elif parent is not None and parent.getparent() is None and parent.tag == f"{{{RDF}}}RDF":
            opening = opening or _opening_tag(parent)
            description = etree.tostring(element, encoding="unicode", with_tail=False)
            yield element.sourceline, f"{opening}{description}</rdf:RDF>".encode()
            element.clear()
            while element.getprevious() is not None:
                del parent[0]


def _opening_tag(root: Any) -> str:
    """The root's start tag, from which descriptions inherit the base, language, RDF version and text direction."""
    empty = etree.Element(root.tag, dict(root.attrib), nsmap={"rdf": RDF})
    return etree.tostring(empty, encoding="unicode").removesuffix("/>") + ">"
