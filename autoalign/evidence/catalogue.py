"""The built-in kinds of evidence."""

from collections.abc import Callable, Collection, Sequence
from functools import cache

import numpy as np
from torch import Tensor

from autoalign.evidence.conflicts import ConflictEvidence
from autoalign.evidence.context import ContextEvidence
from autoalign.evidence.embedding import EmbeddingEvidence
from autoalign.evidence.identifiers import IdentifierEvidence
from autoalign.evidence.keys import KeyEvidence
from autoalign.evidence.lexicon import LexiconEvidence
from autoalign.evidence.meaning import MeaningEvidence
from autoalign.evidence.missing import MissingEvidence
from autoalign.evidence.names import NameEvidence, ShortNameEvidence
from autoalign.evidence.neighbours import NeighbourEvidence
from autoalign.evidence.overlap import Overlap
from autoalign.evidence.protocol import Evidence
from autoalign.evidence.relations import RelationEvidence
from autoalign.evidence.sounds import SoundEvidence
from autoalign.evidence.translation import TranslationEvidence
from autoalign.evidence.types import TypeEvidence
from autoalign.evidence.values import ValueEvidence
from autoalign.evidence.words import WordEvidence, word_features
from autoalign.graph.entities import Entities
from autoalign.graph.names import across_scripts
from autoalign.progress import track
from autoalign.schema.pairs import TermPair
from autoalign.vectors.sentences import Encoder


def built_in_evidence(
    source: Entities,
    target: Entities,
    overlap: Overlap,
    types: Sequence[TermPair],
    vectors: tuple[Tensor, Tensor],
    encoder: Encoder | None,
    without: Collection[str],
) -> list[Evidence]:
    device = vectors[0].device
    words = cache(lambda: word_features(source, target))
    spelling = cache(lambda: NameEvidence(source, target))
    makers: dict[str, Callable[[], Evidence | None]] = {
        "names": spelling,
        "short-names": lambda: ShortNameEvidence(source, target),
        "lexicon": lambda: LexiconEvidence(source, target),
        "sounds": lambda: SoundEvidence(source, target) if _scripts_differ(source, target) else None,
        "translation": lambda: TranslationEvidence(source, target, spelling(), device),
        "meaning": lambda: MeaningEvidence(source, target, spelling(), device, encoder) if encoder else None,
        "words": lambda: WordEvidence(source, target, words()),
        "context": lambda: ContextEvidence(source, target, words()),
        "embedding": lambda: EmbeddingEvidence(*vectors),
        "identifiers": lambda: IdentifierEvidence(source, target),
        "types": lambda: TypeEvidence(source, target, overlap, types),
        "values": lambda: ValueEvidence(overlap),
        "relations": lambda: RelationEvidence(overlap),
        "neighbours": lambda: NeighbourEvidence(overlap),
        "keys": lambda: KeyEvidence(overlap),
        "conflicts": lambda: ConflictEvidence(source, target, overlap),
        "missing": lambda: MissingEvidence(overlap),
    }
    made = (makers[name]() for name in track("Gathering evidence", [name for name in makers if name not in without]))
    return [kind for kind in made if kind]


def _scripts_differ(source: Entities, target: Entities) -> bool:
    """Whether over one in fifty pairs of nodes, picked at random, have no script in common."""
    picked = (np.random.default_rng(0).integers(side.size, size=2000) for side in (source, target))
    return bool(across_scripts(source.names, target.names, *picked).mean() > 0.02)
