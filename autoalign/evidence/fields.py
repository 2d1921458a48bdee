"""How close the values of two paired fields are, and how often those of links are as close."""

import numpy as np
from scipy.spatial import KDTree

from autoalign.comparing.closeness import Closeness
from autoalign.comparing.field_pairs import one_to_one, pair_by_links, pair_by_name
from autoalign.comparing.items import best_pair, items_of
from autoalign.comparing.materials import Materials
from autoalign.comparing.overlap import Overlap
from autoalign.comparing.protocol import Evidence, Family
from autoalign.comparing.rates import credible_counts, shares
from autoalign.constants.amounts import A_FEW, COMMON
from autoalign.constants.evidence import HIGHEST_SURPRISE, LEVELS_OF_SURPRISE, MOST_LOG_ODDS, SHARE_REPLACED
from autoalign.constants.limits import CANDIDATES, LARGE_SAMPLE, WORTH_RESCORING
from autoalign.core.arrays import Floats, Ints
from autoalign.core.pairs import Beliefs, Pairs
from autoalign.entities.fields import Field, find_fields

# Values that differ fall into levels by their surprise. Those that agree have the last level.
_LEVEL_STARTS = np.linspace(0, HIGHEST_SURPRISE, LEVELS_OF_SURPRISE)
_AGREEING = len(_LEVEL_STARTS)
# How many links at each level are assumed before any is seen: paired fields agree, and each level is half
# as common as the next closer one.
_BELIEF: Floats = A_FEW * np.exp2(np.arange(-_AGREEING, 1))


def make(materials: Materials) -> "Fields":
    return Fields(find_fields(materials.source), find_fields(materials.target), materials.overlap)


class Fields(Family):
    """Pairs the fields by name at first, and by their values whenever the links have doubled."""

    def __init__(self, source: list[Field], target: list[Field], overlap: Overlap) -> None:
        self._source, self._target, self._overlap = source, target, overlap
        self._by_name = pair_by_name(source, target)
        self._members: dict[tuple[Field, Field], FieldEvidence] = {}
        self._paired_on = 0
        self._use(self._by_name)

    def members(self, beliefs: Beliefs) -> list[Evidence]:
        if len(links := beliefs.confident) > 2 * self._paired_on:
            self._paired_on = len(links)
            self._use(one_to_one(pair_by_links(self._source, self._target, links) + self._by_name))
        return list(self._members.values())

    def _use(self, pairs: list[tuple[Field, Field]]) -> None:
        once_each = {_name(*pair): pair for pair in reversed(pairs)}  # two predicates may be called alike
        self._members = {pair: self._members.get(pair) or FieldEvidence(*pair) for pair in once_each.values()}
        self._overlap.leave_to_fields(
            [predicate for source, _ in self._members for predicate in source.predicates],
            [predicate for _, target in self._members for predicate in target.predicates],
        )


class FieldEvidence(Evidence):
    """The log-odds are those of a level of closeness among links against the same level among random pairs."""

    weight, neutral = 2 * MOST_LOG_ODDS, 0.5
    refitted = (True, False)  # fields may say the same thing twice, but how often links differ is measured

    def __init__(self, source: Field, target: Field) -> None:
        self.name = _name(source, target)
        self._source, self._target = source, target
        self._closeness = Closeness(source, target, LARGE_SAMPLE)
        sampled = _count_levels(self._levels(*self._closeness.sample)) / LARGE_SAMPLE
        self._occurs = (sampled > 0) | (source.form == "place")
        # A level that the sample lacks is as rare as its surprise says.
        unsampled = np.exp(-np.append(_LEVEL_STARTS, _LEVEL_STARTS[-1])).clip(max=1 / LARGE_SAMPLE)
        self._by_chance = sampled + unsampled
        self._log_odds = self._learn(Pairs())

    def score(self, pairs: Pairs) -> Floats:
        return best_pair(self._source.starts, self._target.starts, pairs, self._compare)

    def propose(self, sources: Ints, targets: Ints) -> Pairs:
        """Places near each other. Like texts are found by the other kinds."""
        source, target = self._source, self._target
        sources, targets = sources[source.held[sources]], targets[target.held[targets]]
        if source.form != "place" or not len(sources) or not len(targets):
            return Pairs()
        tree, count = KDTree(target.figures[items_of(target.starts, targets)]), min(CANDIDATES, len(targets))
        _, nearest = tree.query(source.figures[items_of(source.starts, sources)], count)
        return Pairs(np.repeat(sources, count), targets[nearest.ravel()])

    def update(self, beliefs: Beliefs) -> bool:
        log_odds = self._learn(beliefs.confident)
        if worthwhile := bool(np.abs(log_odds - self._log_odds).max() > WORTH_RESCORING):
            self._log_odds = log_odds
        return worthwhile

    def _learn(self, links: Pairs) -> Floats:
        """The log-odds of each level. Among values that differ, closer is never worse."""

        def scaled_levels(left: Ints, right: Ints) -> Floats:
            return self._levels(left, right) / _AGREEING

        best = best_pair(self._source.starts, self._target.starts, links, scaled_levels)
        counts = _count_levels(np.rint(best[~np.isnan(best)] * _AGREEING).astype(int))
        log_odds = np.log(shares(self._credible(counts), _BELIEF) / self._by_chance)
        return np.append(np.maximum.accumulate(log_odds[:_AGREEING]), log_odds[_AGREEING])

    def _credible(self, counts: Ints) -> Floats:
        """Of the levels below those of most links, the closer half are slight differences and the rest gross ones.

        Links with a gross difference are those not yet found, so some are assumed for each slight one.
        """
        usual = min(int(np.searchsorted(np.cumsum(counts), COMMON * counts.sum(), "right")), _AGREEING)
        below = np.flatnonzero(self._occurs[:usual])
        if self._source.form == "text" or len(below) < 2:
            credible = counts + _BELIEF
            credible[0] = max(credible[0], SHARE_REPLACED * counts.sum() + COMMON * counts[:_AGREEING].sum())
            return credible
        middle = below[(len(below) + 1) // 2]
        return credible_counts(counts, slight=slice(middle, usual), gross=slice(middle), least_gross=COMMON)

    def _compare(self, left: Ints, right: Ints) -> Floats:
        levels = self._levels(left, right)
        log_odds = self._log_odds[levels]
        if self._source.form != "place":
            # To agree on a common value says less than on a rare one. To come near a value is never the rarer chance.
            by_frequency = log_odds + np.log(self._by_chance[levels] / self._closeness.frequency(left, right))
            log_odds = np.where(
                levels == _AGREEING, by_frequency.clip(min=0), np.minimum(log_odds, by_frequency.clip(min=0))
            )
        return (self.neutral + log_odds / self.weight).clip(0, 1)

    def _levels(self, left: Ints, right: Ints) -> Ints:
        levels = np.full(len(left), _AGREEING)
        is_place = self._source.form == "place"  # the same point is only the nearest of all
        differ = is_place | ~self._closeness.agree(left, right)
        levels[differ] = np.searchsorted(_LEVEL_STARTS[1:], self._closeness.surprise(left[differ], right[differ]))
        return levels


def _name(source: Field, target: Field) -> str:
    return f"field {source.name}" + (f" ~ {target.name}" if target.name != source.name else "")


def _count_levels(levels: Ints) -> Ints:
    return np.bincount(levels, minlength=_AGREEING + 1)
