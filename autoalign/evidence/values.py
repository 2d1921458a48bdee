"""Values that two entities share, through attributes that the linked entities show to be equivalent."""

from autoalign.evidence.relations import RelationEvidence


class ValueEvidence(RelationEvidence):
    name, weight = "values", 6.0
    structural = False
