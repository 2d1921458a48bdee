"""Scores a record's shortlist: evidence, prior, look-alikes and rivals, as in the last round of a run."""

from collections.abc import Sequence

import numpy as np

from autoalign.core.arrays import Floats
from autoalign.core.candidates import Candidates
from autoalign.core.pairs import Pairs
from autoalign.entities.hints import predicates_called
from autoalign.entities.rules import Agreement
from autoalign.evidence.codes import SharedCodes
from autoalign.evidence.materials import Materials
from autoalign.evidence.names.lexicon import Lexicon
from autoalign.evidence.names.qualifiers import Qualifiers
from autoalign.evidence.names.sounds import Sounds
from autoalign.evidence.names.spelling import ShortNames, WholeNames
from autoalign.evidence.names.wording import Wording
from autoalign.evidence.words import Lead, Words
from autoalign.linking.assignment import Assignment, assign
from autoalign.linking.comparisons import LOOK_ALIKES, PRIOR, RIVALS, Comparisons
from autoalign.linking.duplicates import further_odds
from autoalign.linking.look_alikes import look_alike_weights
from autoalign.linking.model import DefaultWeights, Model
from autoalign.linking.prior import Prior

# The others need edges, types, a neural model, or a source of many records.
_KINDS = (Words, Lead, SharedCodes, WholeNames, ShortNames, Wording, Qualifiers, Lexicon, Sounds)


class Scorer:
    def __init__(self, model: Model | None, entities: int, must_agree: Sequence[str]) -> None:
        """With no fitted `model`, the prior is that of a list of one against so many `entities`."""
        self._model, self._prior, self._must_agree = model, Prior(1, entities), must_agree

    def candidates(self, materials: Materials) -> Candidates:
        """The best first."""
        pairs = self._allowed(materials)
        if not len(pairs):
            return Candidates.none()
        kinds = [kind(materials) for kind in _KINDS if kind.name not in materials.without and kind.applies(materials)]
        compared = Comparisons([*materials.field_pairs.evidence, *kinds], pairs)
        defaults = DefaultWeights.of(compared, materials.source, materials.target, adaptive=False)
        weights = (self._model or Model(0)).total_weights(defaults)
        model = self._model or Model(self._prior.fitted(weights.max(keepdims=True), 0))

        found = _assign(model, pairs, weights + model.prior)
        look_alikes = look_alike_weights(materials, compared, found)
        if look_alikes.any():
            found = _assign(model, pairs, found.log_odds + look_alikes)
        terms = model.match_weights(defaults) | {
            PRIOR: np.full(len(pairs), model.prior),
            LOOK_ALIKES: look_alikes,
            RIVALS: found.posterior_log_odds - found.log_odds,
        }
        return Candidates(pairs, found.log_odds, found.probability, np.zeros(len(pairs), bool), terms).finished(Pairs())

    def _allowed(self, materials: Materials) -> Pairs:
        record, shortlist = materials.source, materials.target
        pairs = Pairs(np.zeros(shortlist.size, np.intp), np.arange(shortlist.size))
        for hint in self._must_agree:
            if predicates_called(record.graph, [hint.partition("=")[0].strip()]):
                pairs = pairs[Agreement(hint, record, shortlist).holds(pairs)]
        return pairs


def _assign(model: Model, pairs: Pairs, log_odds: Floats) -> Assignment:
    further = further_odds(pairs.source, log_odds, model.duplicate_rates[0]), np.zeros(len(pairs))
    return assign(pairs, log_odds, further)
