"""A link between two IRIs."""

import re
from dataclasses import dataclass, field

from autoalign.core.vocabulary import SAME_AS

# RDF has no place for an identifier that is not an absolute IRI, so files in RDF put this before one.
BARE_ID_PREFIX = "urn:autoalign:id:"
_SCHEME = re.compile("[A-Za-z][A-Za-z0-9+.-]*:")


@dataclass(frozen=True, slots=True)
class Link:
    source: str
    target: str
    confidence: float
    relation: str = field(default=SAME_AS, repr=False)


@dataclass(frozen=True, slots=True)
class ExplainedLink(Link):
    """A link with its reasons: the terms of its log-odds, from most for to most against."""

    reasons: dict[str, float] = field(default_factory=dict, compare=False)


def is_absolute(iri: str) -> bool:
    return bool(_SCHEME.match(iri))
