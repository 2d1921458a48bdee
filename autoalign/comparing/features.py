"""The common shape of evidence that compares sparse feature vectors."""

from scipy.sparse import csr_array

from autoalign.comparing.protocol import FittedEvidence
from autoalign.constants.amounts import A_FEW
from autoalign.constants.limits import CANDIDATES, LARGE_SAMPLE
from autoalign.core.arrays import Floats, Ints
from autoalign.core.pairs import Pairs
from autoalign.core.sparse import cosines, most_alike, tfidf


def alike_both_ways(source: csr_array, target: csr_array, sources: Ints, targets: Ints) -> Pairs:
    left, right = source[sources], target[targets]
    # Most of a crowd settle at once, and the rest search again.
    always = A_FEW if len(sources) + len(targets) > LARGE_SAMPLE else CANDIDATES
    rows, columns = most_alike(left, right, CANDIDATES, always)
    back_columns, back_rows = most_alike(right, left, CANDIDATES, always)
    return Pairs.union(Pairs(sources[rows], targets[columns]), Pairs(sources[back_rows], targets[back_columns]))


class FeatureEvidence(FittedEvidence):
    """The cosine of TF-IDF vectors, given one row of features for each node."""

    def __init__(self, source: csr_array, target: csr_array) -> None:
        self._vectors = tfidf(source, target)

    def score(self, pairs: Pairs) -> Floats:
        return cosines(*self._vectors, pairs.source, pairs.target)

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        return alike_both_ways(*self._vectors, sources, targets)
