"""How alike names are spelled without what only tells namesakes apart: "Paris (Texas)" is "Paris"."""

from autoalign.comparing.materials import Materials
from autoalign.comparing.names import BestNameEvidence, short_names
from autoalign.core.sparse import ngrams, tfidf


def make(materials: Materials) -> "ShortNameEvidence":
    sides = materials.source, materials.target
    return ShortNameEvidence(*sides, tfidf(*(ngrams(short_names(side.names)) for side in sides)))


class ShortNameEvidence(BestNameEvidence):
    name, weight, neutral = "short-names", 4.0, 0.3
