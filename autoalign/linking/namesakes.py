"""How many equal names are coincidence. Runners-up seldom show that, as they are the second best.

Two different entities of one name might as well both have been in one input, where they can be counted.
"""

import numpy as np

from autoalign.core.arrays import Floats, Ints
from autoalign.evidence.fields.contents import Content
from autoalign.evidence.identifiers import are_identified
from autoalign.evidence.materials import Materials
from autoalign.linking.assignment import Assignment
from autoalign.linking.comparisons import Comparisons

_LEAST_TRUE = 0.5  # pseudo-count


def namesake_weights(materials: Materials, compared: Comparisons, found: Assignment) -> Floats:
    """What equal names lose in log-odds, so that their probabilities admit to that many false links.

    Only where names are all there is. Other facts tell namesakes apart better, and duplicates from namesakes.
    """
    has_facts = materials.has_edges or any(field.content != Content.NAME for field in materials.field_pairs.evidence)
    if has_facts or materials.source is materials.target:
        return np.zeros(len(found.pairs), np.float32)
    source, target = materials.spellings
    size = max(source.max(initial=0), target.max(initial=0)) + 1
    in_source, in_target = (np.bincount(names[names >= 0], minlength=size) for names in (source, target))
    is_once_in_each = (in_source == 1) & (in_target == 1)
    name = source[found.pairs.source]
    is_equal = (name >= 0) & (name == target[found.pairs.target]) & ~are_identified(compared.scores, len(name))
    believed = found.probability[is_equal & is_once_in_each[name]].sum()
    true = np.count_nonzero(is_once_in_each) - _by_chance(in_source, in_target)
    odds_of_chance = max(believed / max(true, _LEAST_TRUE) - 1, 0)
    return -np.log1p(is_equal * odds_of_chance * (1 + np.exp(found.posterior_log_odds))).astype(np.float32)


def _by_chance(in_source: Ints, in_target: Ints) -> float:
    """Among S and T names, two namesakes are both in the first, one in each, or both in the second as S² : 2ST : T².

    Duplicates are counted too, so an input that gives the far higher estimate is not believed.
    """
    estimates, highest = [], []
    for own, other in ((in_source, in_target), (in_target, in_source)):
        twice = np.count_nonzero((own == 2) & (other == 0))
        across_for_each = 2 * other.sum() / max(own.sum(), 1)
        estimates.append(twice * across_for_each)
        highest.append((twice + np.sqrt(twice + 1)) * across_for_each)
    return float(min(np.average(estimates, weights=[in_source.sum() + 1, in_target.sum() + 1]), *highest))
