"""The output of every method: ranked candidate pairs, and which of them it would link."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from autoalign.core.arrays import Floats, Ints, Mask
from autoalign.core.pairs import Pairs

_NEARLY_SURE = 0.9999  # only a link that the user accepted has a confidence of 1


@dataclass(frozen=True, eq=False)
class Candidates:
    pairs: Pairs
    score: Floats  # ranks the candidates of one source entity
    confidence: Floats
    chosen: Mask  # these become links if their confidence reaches the threshold
    evidence: dict[str, Floats] = field(default_factory=dict)  # the log-odds that each kind adds

    @classmethod
    def none(cls) -> "Candidates":
        return cls(Pairs(), np.zeros(0), np.zeros(0), np.zeros(0, bool))

    @classmethod
    def concatenated(cls, parts: Sequence["Candidates"]) -> "Candidates":
        """A kind of evidence that a part lacks adds nothing there."""
        kinds = dict.fromkeys(kind for part in parts for kind in part.evidence)
        return cls(
            sum((part.pairs for part in parts), Pairs()),
            np.concatenate([part.score for part in parts]),
            np.concatenate([part.confidence for part in parts]),
            np.concatenate([part.chosen for part in parts]),
            {
                kind: np.concatenate([part.evidence.get(kind, np.zeros(len(part.pairs), np.float16)) for part in parts])
                for kind in kinds
            },
        )

    def __getitem__(self, rows: Ints | Mask) -> "Candidates":
        evidence = {name: amounts[rows] for name, amounts in self.evidence.items()}
        return Candidates(self.pairs[rows], self.score[rows], self.confidence[rows], self.chosen[rows], evidence)

    def finished(self, accepted: Pairs) -> "Candidates":
        """With the accepted links added, confidences as they are written, and each source's best first."""
        sure = np.ones(len(accepted))
        whole = replace(
            self,
            pairs=self.pairs + accepted,
            score=np.append(self.score, sure * (self.score.max(initial=0) + 1)).astype(np.float32),
            confidence=np.append(self.confidence.astype(float).round(4).clip(max=_NEARLY_SURE), sure),
            chosen=np.append(self.chosen, sure > 0),
            evidence={
                name: np.append(amounts, np.zeros(len(sure), amounts.dtype)) for name, amounts in self.evidence.items()
            },
        )
        return whole[np.lexsort((whole.pairs.target, -whole.score, whole.pairs.source))]
