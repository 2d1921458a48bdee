"""Reads and writes the Alignment format of the Ontology Alignment Evaluation Initiative."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin
from xml.sax.saxutils import quoteattr

from autoalign.core.link import Link
from autoalign.core.vocabulary import INVERSE_OF, RDF, XSD
from autoalign.io.links.listing import Listing
from autoalign.io.rdf.rdfxml import xml_elements
from autoalign.io.rdf.syntax import fault
from autoalign.io.rdf.triples import absolute

_NAMESPACE = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def is_alignment(path: Path) -> bool:
    return any(_name(element) in ("Cell", "Alignment") for element in xml_elements(path))


def read_alignment(path: Path) -> Listing:
    """The file's links. It is read as XML, since many published alignments are not valid RDF/XML."""
    listing, cell = Listing(), {}
    for element in xml_elements(path):
        if (name := _name(element)) in ("entity1", "entity2"):
            cell[name] = _reference(element)
        elif name in ("relation", "measure"):
            cell[name] = (element.text or "").strip()
        elif name == "Cell":
            if not (cell.get("entity1") and cell.get("entity2")):
                raise fault(path, "a Cell lacks its entity1 or entity2", element.sourceline)
            if cell.get("relation", "=").lower() in ("=", "equivalence"):
                listing.links.append((cell["entity1"], cell["entity2"]))
                listing.note_confidence(listing.links[-1], cell.get("measure", ""))
            cell = {}
    return listing


def _reference(element: Any) -> str:
    found = (value for inner in element.iter() for key, value in inner.items() if key.endswith(("resource", "about")))
    iri = next(found, "")
    return iri if ":" in iri or not iri else urljoin(element.base or "", iri)


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def alignment_xml(links: Iterable[Link]) -> Iterator[str]:
    yield f'<?xml version="1.0" encoding="utf-8"?>\n<rdf:RDF xmlns="{_NAMESPACE}#" xmlns:rdf="{RDF}">\n'
    yield "<Alignment>\n  <xml>yes</xml>\n  <level>0</level>\n  <type>**</type>\n"
    for link in links:
        yield (
            f"  <map><Cell>\n    <entity1 rdf:resource={_attribute(link.source)}/>\n"
            f"    <entity2 rdf:resource={_attribute(link.target)}/>\n"
            f"    <relation>{INVERSE_OF if link.relation == INVERSE_OF else '='}</relation>\n"
            f'    <measure rdf:datatype="{XSD}float">{max(link.confidence, 0):.4f}</measure>\n  </Cell></map>\n'
        )
    yield "</Alignment>\n</rdf:RDF>\n"


def _attribute(iri: str) -> str:
    return quoteattr(_NOT_IN_XML.sub(lambda found: quote(found[0]), absolute(iri)))
