"""What a look-up takes from a saved run: its options, its links to learn from, and its model."""

import numpy as np

from autoalign.core.pairs import Posteriors
from autoalign.linking.comparisons import LOOK_ALIKES, PRIOR
from autoalign.linking.duplicates import HIGHEST_RATE
from autoalign.linking.model import Model
from autoalign.linking.prior import Prior
from autoalign.result.alignment import Alignment
from autoalign.settings import Settings

_ON_RECORDS = ("type_predicates", "id_column", "compare_ids", "name", "ignore", "must_agree", "without")


def settings_of(run: Alignment) -> Settings:
    """Those that bear on a record. The target keeps the effect of the others."""
    return Settings(**{name: run.settings[name] for name in _ON_RECORDS if name in run.settings})


def links_of(run: Alignment) -> Posteriors:
    links = run.candidates[run.linked_rows]
    return Posteriors(links.pairs, links.confidence.clip(0, 1))


def model_of(run: Alignment) -> Model:
    """A run of an earlier release or of another method has no prior of this model, and gets the one its links imply."""
    found, links, is_one_input = run.candidates, links_of(run).pairs, run.source is run.target
    priors = found.evidence[PRIOR][found.confidence < 1] if LOOK_ALIKES in found.evidence else np.zeros(0)
    smaller, larger = sorted(int(eligible.sum()) for eligible in run.eligible)
    prior = float(np.median(priors)) if len(priors) else Prior(smaller, larger, is_one_input).log_odds(len(links))
    # Within one input, a record's partner would be the entity itself, and its links are the further ones.
    partners = np.bincount(
        np.concatenate([np.flatnonzero(run.eligible[0]), *links.ends]) if is_one_input else links.source
    )
    rate = np.count_nonzero(partners > 1) / (np.count_nonzero(partners) + 1)
    return Model(prior, (min(float(rate), HIGHEST_RATE), 0.0))
