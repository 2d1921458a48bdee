"""A judge's verdicts on some pairs, as a result keeps them."""

from dataclasses import dataclass
from functools import cached_property

from autoalign.core.arrays import Floats
from autoalign.core.pairs import Pairs


@dataclass(frozen=True, eq=False)
class Judgement:
    model: str
    pairs: Pairs
    log_odds: Floats  # of Yes, as the model gave them; what they counted for is among the evidence
    outage: str | None = None  # why the model stopped answering, if it did

    def line(self, source: int, target: int) -> str | None:
        """The verdict on a pair, if there is one, in words that name the model."""
        if (log_odds := self._by_pair.get((source, target))) is None:
            return None
        return f"The model {self.model} says that these are {'the same' if log_odds > 0 else 'not the same'}."

    @cached_property
    def _by_pair(self) -> dict[tuple[int, int], float]:
        pairs = zip(self.pairs.source.tolist(), self.pairs.target.tolist(), strict=True)
        return dict(zip(pairs, self.log_odds.tolist(), strict=True))
