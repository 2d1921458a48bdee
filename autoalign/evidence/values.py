"""Values that two entities share, through attributes that the linked entities show to be equivalent."""

from autoalign.comparing.materials import Materials
from autoalign.constants.worth import SUPPORT
from autoalign.evidence.relations import RelationEvidence


def make(materials: Materials) -> "ValueEvidence":
    return ValueEvidence(materials.overlap)


class ValueEvidence(RelationEvidence):
    name, weight = "values", SUPPORT
    structural = False
