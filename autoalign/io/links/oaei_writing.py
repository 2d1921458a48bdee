"""Writes the Alignment format of the Ontology Alignment Evaluation Initiative."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote
from xml.sax.saxutils import quoteattr

from autoalign.core.link import Link
from autoalign.core.vocabulary import INVERSE_OF, RDF, XSD
from autoalign.io.rdf.triples import absolute

_NAMESPACE = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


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
