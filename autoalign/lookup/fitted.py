"""What a look-up takes from a saved run: its options, its links to learn from, and its model."""

import numpy as np
from scipy.special import logit

from autoalign.core.pairs import Pairs, Posteriors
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
    links = links_of(run).pairs
    return Model(_prior(run, links), (_rate_of_further_partners(run, links), 0.0))


def _prior(run: Alignment, links: Pairs) -> float:
    """The run's own may be high because its records compete, which they do not here.

    So it is at most that of a list of one, at the run's odds of having a partner and with the run's calibration.
    A run of an earlier release or of another method has no calibration.
    """
    found, is_one_input = run.candidates, run.source is run.target
    sources, targets = (int(eligible.sum()) for eligible in run.eligible)
    implied = Prior(min(sources, targets), max(sources, targets), is_one_input).log_odds(len(links))
    saved = found.evidence[PRIOR][found.confidence < 1] if LOOK_ALIKES in found.evidence else np.zeros(0)
    fitted = float(np.median(saved)) if len(saved) else implied
    linked = min(len(np.unique(links.source)), sources)
    of_a_partner = 0 if is_one_input else logit((linked + 1) / (sources + 2))
    return min(fitted, float(Prior(1, targets).log_odds(0) + of_a_partner + fitted - implied))


def _rate_of_further_partners(run: Alignment, links: Pairs) -> float:
    """Within one input, an entity stands for a record's first partner, and its links for the further ones."""
    ends = [np.flatnonzero(run.eligible[0]), *links.ends] if run.source is run.target else [links.source]
    partners = np.bincount(np.concatenate(ends))
    return min(float(np.count_nonzero(partners > 1) / (np.count_nonzero(partners) + 1)), HIGHEST_RATE)
