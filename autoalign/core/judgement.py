"""A judge's verdicts on some pairs, as a result keeps them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from autoalign.core.arrays import Floats
from autoalign.core.pairs import Pairs


@dataclass(frozen=True, eq=False)
class Judgement:
    model: str
    pairs: Pairs
    log_odds: Floats  # of Yes, as the model gave them; what they counted for is among the evidence
    outage: str | None = None  # why the model stopped answering, if it did
    questions: int = 0  # how many were put to it, with the controls and the unanswered

    def __add__(self, later: "Judgement") -> "Judgement":
        pairs, log_odds = self.pairs + later.pairs, np.append(self.log_odds, later.log_odds)
        model = later.model if len(later.pairs) else self.model  # a replay learns its name from the entries
        return Judgement(model, pairs, log_odds, self.outage or later.outage, self.questions + later.questions)

    def line(self, source: int, target: int) -> str | None:
        """The verdict on a pair, if there is one, in words that name the model."""
        if (log_odds := self._by_pair.get((source, target))) is None:
            return None
        return f"The model {self.model} says that these are {'the same' if log_odds > 0 else 'not the same'}."

    @cached_property
    def _by_pair(self) -> dict[tuple[int, int], float]:
        pairs = zip(self.pairs.source.tolist(), self.pairs.target.tolist(), strict=True)
        return dict(zip(pairs, self.log_odds.tolist(), strict=True))
