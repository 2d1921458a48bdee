"""A link between two IRIs."""

from dataclasses import dataclass, field

from autoalign.core.vocabulary import SAME_AS

# RDF has no place for an identifier that is not an absolute IRI, so files in RDF put this before one.
BARE_ID_PREFIX = "urn:autoalign:id:"


@dataclass(frozen=True, slots=True)
class Link:
    source: str
    target: str
    confidence: float
    relation: str = field(default=SAME_AS, repr=False)
