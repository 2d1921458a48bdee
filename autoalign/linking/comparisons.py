"""The comparison vectors: the candidate pairs, with every kind of evidence's score for each."""

from collections.abc import Sequence

import numpy as np

from autoalign.core.arrays import Floats, Ints, Mask
from autoalign.core.pairs import Pairs
from autoalign.core.parallel import even_blocks, in_threads
from autoalign.errors import AutoAlignError
from autoalign.evidence.protocol import Evidence

# The terms of a pair's log-odds that are no evidence
PRIOR, LOOK_ALIKES, RIVALS, JUDGE = "prior", "look-alikes", "rivals", "judge"
FALSE_DISCOVERIES = "false-discoveries"
_PAIRS_A_BLOCK = 1 << 15  # their scores fit in the CPU's cache


class Comparisons:
    """Rows stay in order of source, then target. Half precision is ample for a score, and halves the memory."""

    def __init__(
        self, evidence: Sequence[Evidence] = (), pairs: Pairs | None = None, within_one_input: bool = False
    ) -> None:
        self.within_one_input = within_one_input
        self.pairs = Pairs(np.zeros(0, np.intp), np.zeros(0, np.intp))  # NumPy converts any other type at each look-up
        self.scores: dict[str, Floats] = {}
        self.use(evidence)
        if pairs:
            self.add(pairs)

    def use(self, evidence: Sequence[Evidence]) -> None:
        """A kind that is new here has no scores until it is rescored."""
        if len({kind.name for kind in evidence} - {PRIOR, LOOK_ALIKES, RIVALS, JUDGE, FALSE_DISCOVERIES}) < len(
            evidence
        ):
            raise AutoAlignError("each kind of evidence needs a name of its own")
        self.evidence = evidence
        unscored = np.full(len(self.pairs), np.nan, np.float16)
        self.scores = {kind.name: self.scores.get(kind.name, unscored.copy()) for kind in evidence}

    def add(self, proposed: Pairs) -> None:
        before = len(self.pairs)
        fresh = proposed[~proposed.among(self.pairs)]
        self.pairs = self.pairs + fresh
        for name, scores in self.scores.items():
            self.scores[name] = np.append(scores, np.empty(len(fresh), np.float16))
        self.rescore(self.evidence, np.arange(before, len(self.pairs)))
        if before:
            self.keep(np.argsort(self.pairs.keys, kind="stable"))

    def rescore(self, kinds: Sequence[Evidence], rows: Ints) -> None:
        """Within one input, a pair and its mirror image are scored once."""
        if not kinds:
            return
        once, same = (
            self.pairs[rows].undirected().unique() if self.within_one_input else (self.pairs[rows], slice(None))
        )
        for kind, scores in zip(kinds, _scores(kinds, once), strict=True):
            self.scores[kind.name][rows] = scores[same]

    def keep(self, rows: Ints | Mask) -> None:
        self.pairs = self.pairs[rows]
        for name, scores in self.scores.items():
            self.scores[name] = scores[rows]


def _scores(kinds: Sequence[Evidence], pairs: Pairs) -> Floats:
    """A row for each kind."""
    found = np.empty((len(kinds), len(pairs)), np.float16)

    def score(block: slice) -> None:
        some = Pairs(*(end.astype(np.intp) for end in pairs[block].ends))
        for kind, row in zip(kinds, found, strict=True):
            if np.shape(scores := kind.score(some)) != (len(some),):
                raise AutoAlignError(f"the evidence {kind.name} must give one score for each pair")
            row[block] = np.clip(scores, 0, 1)

    in_threads(score, even_blocks(len(pairs), _PAIRS_A_BLOCK))
    return found
