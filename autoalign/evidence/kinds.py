"""The built-in kinds of evidence."""

from autoalign.core.progress import track
from autoalign.evidence.codes import SharedCodes
from autoalign.evidence.embedding import Embedding
from autoalign.evidence.fields.categories import Categories
from autoalign.evidence.identifiers import Identifiers
from autoalign.evidence.images import Images
from autoalign.evidence.materials import Materials
from autoalign.evidence.names.frequencies import Nameless, Namesakes, UnlikeNames
from autoalign.evidence.names.lexicon import Lexicon
from autoalign.evidence.names.meaning import Meaning
from autoalign.evidence.names.qualifiers import Qualifiers
from autoalign.evidence.names.sounds import Sounds
from autoalign.evidence.names.spelling import ShortNames, WholeNames
from autoalign.evidence.names.translation import Translation
from autoalign.evidence.names.wording import Wording
from autoalign.evidence.ontology.axioms import HierarchyConflicts, Signatures
from autoalign.evidence.ontology.types import Clashes, Types
from autoalign.evidence.protocol import BuiltInEvidence, Evidence
from autoalign.evidence.structure.context import Context
from autoalign.evidence.structure.shared_facts import Keys, Missing, Neighbours, Relations, Values
from autoalign.evidence.words import Lead, Words

KINDS: tuple[type[BuiltInEvidence], ...] = (
    Words,
    Lead,
    SharedCodes,
    Categories,
    Identifiers,
    WholeNames,
    ShortNames,
    Wording,
    Namesakes,
    Nameless,
    UnlikeNames,
    Qualifiers,
    Lexicon,
    Sounds,
    Translation,
    Meaning,
    Context,
    Relations,
    Values,
    Keys,
    Neighbours,
    Missing,
    Types,
    Clashes,
    Signatures,
    HierarchyConflicts,
    Images,
    Embedding,
)
# Each pair of fields is a comparison of its own, found as the run goes on: see `Materials.field_pairs`.
NAMES = ("fields", *(kind.name for kind in KINDS))


def built_in_evidence(materials: Materials) -> list[Evidence]:
    wanted = [kind for kind in KINDS if kind.name not in materials.without]
    return [kind(materials) for kind in track("Gathering evidence", wanted) if kind.applies(materials)]
