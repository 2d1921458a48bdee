"""What every method starts from, and what it ends with."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from autoalign.core.candidates import Candidates
from autoalign.core.judgement import Judgement
from autoalign.core.match_weights import MatchWeights
from autoalign.core.pairs import Pairs
from autoalign.entities.entities import Entities
from autoalign.entities.rules import Rules
from autoalign.entities.term_pairs import TermPair
from autoalign.linking.model import Model
from autoalign.settings import Settings


@dataclass(frozen=True, eq=False)
class Task:
    source: Entities
    target: Entities
    rules: Rules
    type_pairs: list[TermPair]
    settings: Settings
    model: Model | None = None  # to be applied as it is, where these are a shard of larger inputs
    questions: int = 0  # the most that a judge may get


@dataclass(frozen=True, eq=False)
class Solution:
    candidates: Candidates
    type_pairs: list[TermPair]
    predicate_pairs: list[TermPair]
    threshold: float | None = None  # none where the confidences are probabilities, cut at one half
    unreported: Pairs = field(default_factory=Pairs)  # matches that only served as evidence
    notes: list[str] = field(default_factory=list)
    notes_on_answers: list[str] = field(default_factory=list)
    judgement: Judgement | None = None
    match_weights: Sequence[MatchWeights] = ()
    model: Model | None = None  # of the full method
    # The pairs that the user accepted or rejected, with their evidence, so that a review can still give its reasons
    decided: Candidates = field(default_factory=Candidates.none)
