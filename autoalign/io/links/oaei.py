"""Reads the Alignment format of the Ontology Alignment Evaluation Initiative."""

from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from autoalign.io.links.listing import Listing
from autoalign.io.rdf.rdfxml import xml_elements
from autoalign.io.rdf.syntax import fault


def is_alignment(path: Path) -> bool:
    return any(_name(element) in ("Cell", "Alignment") for element in xml_elements(path))


def read_alignment(path: Path) -> Listing:
    """Read as XML, not as RDF: many published alignments are not valid RDF/XML."""
    listing, cell = Listing(), {}
    for element in xml_elements(path):
        if (name := _name(element)) in ("entity1", "entity2"):
            cell[name] = _reference(element)
        elif name == "relation":
            cell[name] = (element.text or "").strip()
        elif name == "Cell":
            if not (cell.get("entity1") and cell.get("entity2")):
                raise fault(path, "a Cell lacks its entity1 or entity2", element.sourceline)
            if cell.get("relation", "=").lower() in ("=", "equivalence"):
                listing.links.append((cell["entity1"], cell["entity2"]))
            cell = {}
    return listing


def _reference(element: Any) -> str:
    found = (value for inner in element.iter() for key, value in inner.items() if key.endswith(("resource", "about")))
    iri = next(found, "")
    return iri if ":" in iri or not iri else urljoin(element.base or "", iri)


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]
