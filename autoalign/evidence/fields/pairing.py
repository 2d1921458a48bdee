"""Which field of one input says the same as which of the other."""

from itertools import product
from operator import contains, eq

import numpy as np

from autoalign.core.pairs import Pairs, Posteriors
from autoalign.entities.entities import Entities
from autoalign.entities.fields import Field, find_fields, name_field, place_of
from autoalign.evidence.fields.distances import distances_of, part_side
from autoalign.evidence.fields.levels import Levels
from autoalign.evidence.fields.weights import FieldEvidence

FieldPair = tuple[Field, Field]

_LINKS, _RANDOM_PAIRS, _FEWEST_LINKS = 200, 1000, 4  # the samples on which two fields are tried
_STANDARD_ERRORS = 4.0  # hundreds of pairs of fields are tried, and none may pass by luck
_LEAST_EXCESS = 0.25  # of surprise; fields that are only correlated show less
_BONUS_OF_ONE_NAME = 0.5  # of surprise
_PLAINLY_SAME = 0.7  # two fields of one name that are equal on this share of the links are tried with no others
_LEAST_SHARED_VALUES, _OUTLIERS = 0.1, 0.1


class FieldPairs:
    """Fields are paired by their names at first, and by their values whenever the links have doubled."""

    def __init__(self, source: Entities, target: Entities, enabled: bool = True) -> None:
        self._fields = _fields_of_both(source, target) if enabled else ([], [])
        of_source = self._fields[0]
        self._is_one_input = source is target
        self._by_name = [pair for pair in product(*self._fields) if source is not target and _are_namesakes(*pair)]
        self._evidence: dict[FieldPair, FieldEvidence] = {}
        self._links_when_paired = 0.0
        self._use([(field, field) for field in of_source] if source is target else self._by_name)

    @property
    def evidence(self) -> list[FieldEvidence]:
        return list(self._evidence.values())

    @property
    def source_fields(self) -> list[Field]:
        return self._fields[0]

    @property
    def predicates(self) -> tuple[list[int], list[int]]:
        """The source's and the target's predicates whose values are in paired fields."""
        source, target = ([at for pair in self._evidence for at in pair[side].predicates] for side in (0, 1))
        return source, target

    @property
    def without_agreement(self) -> tuple[list[Field], list[Field]]:
        """Each input's fields that are in no pair whose values mostly agree on links."""
        agreeing = {field for pair, evidence in self._evidence.items() if evidence.mostly_agrees for field in pair}
        source, target = ([field for field in fields if field not in agreeing] for fields in self._fields)
        return source, target

    def update(self, posteriors: Posteriors) -> None:
        links = posteriors.probability.sum()
        if not self._is_one_input and links > 2 * self._links_when_paired:
            self._links_when_paired = links
            pairs = _by_values(*self._fields, posteriors.likeliest(_LINKS))
            self._join_coordinates(_compatible(pairs))
            self._use([pair for pair in pairs + self._by_name if all(map(contains, self._fields, pair))])

    def _join_coordinates(self, pairs: list[FieldPair]) -> None:
        """Numbers under any name are coordinates if they pair with the other input's. They then make one place."""
        of_figures = (pair for pair in pairs if pair[0].form == pair[1].form == "figure")
        by_axis = {field.axis: pair for pair in of_figures for field in pair}
        if not {0, 1} <= by_axis.keys():
            return
        source, target = places = tuple(map(place_of, by_axis[0], by_axis[1]))
        if source.size and target.size:
            self._by_name.append((source, target))
            for fields, latitude, longitude, place in zip(self._fields, by_axis[0], by_axis[1], places, strict=True):
                fields[:] = [*(field for field in fields if field not in (latitude, longitude)), place]

    def _use(self, best_first: list[FieldPair]) -> None:
        earlier, self._evidence = self._evidence, {}
        for pair in _compatible(best_first):
            if not any(field.predicates for field in pair):
                continue  # two names have kinds of evidence of their own
            if distances := pair not in earlier and distances_of(*pair):
                is_name = any(not field.predicates for field in pair)
                earlier[pair] = FieldEvidence(_name(*pair), distances, spelled=is_name)
            self._evidence[pair] = earlier[pair]


def _fields_of_both(source: Entities, target: Entities) -> tuple[list[Field], list[Field]]:
    """Coordinates stay plain numbers until both inputs are known to have some."""
    of_source = _fields(source)
    of_target = of_source if target is source else _fields(target)
    if _has_place(of_source) and not _has_place(of_target):
        of_source = _fields(source, as_places=False)
    elif _has_place(of_target) and not _has_place(of_source):
        of_target = _fields(target, as_places=False)
    return of_source, of_target


def _fields(side: Entities, as_places: bool = True) -> list[Field]:
    return [*filter(None, [name_field(side)]), *find_fields(side, as_places)]


def _has_place(fields: list[Field]) -> bool:
    return any(field.form == "place" for field in fields)


def _name(source: Field, target: Field) -> str:
    return f"field {source.name}" + (f" ~ {target.name}" if target.name != source.name else "")


def _compatible(best_first: list[FieldPair]) -> list[FieldPair]:
    """A field is in one pair, unless it is a whole that has several parts."""
    taken: set[tuple[int, Field]] = set()
    chosen: dict[str, FieldPair] = {}  # two predicates may be called alike
    for pair in best_first:
        side = part_side(*pair)
        claims = {(at, pair[at]) for at in ((0, 1) if side is None else (side,))}
        if taken.isdisjoint(claims) and _name(*pair) not in chosen:
            taken |= claims
            chosen[_name(*pair)] = pair
    return list(chosen.values())


def _are_namesakes(source: Field, target: Field) -> bool:
    """Two fields called "id" or "category" may follow different schemes, and two called "height" different units."""
    if source.form != target.form or source.name != target.name:
        return False
    if source.form == "place" or not source.predicates:
        return True
    if source.form == "figure":
        (low, high), (other_low, other_high) = (
            np.nanquantile(field.figures[:, 0], [_OUTLIERS, 1 - _OUTLIERS]) for field in (source, target)
        )
        return bool(low <= other_high and other_low <= high)
    values, other_values = set(source.distinct_texts), set(target.distinct_texts)
    return len(values & other_values) > _LEAST_SHARED_VALUES * min(len(values), len(other_values))


def _by_values(source: list[Field], target: list[Field], links: Pairs) -> list[FieldPair]:
    """Fields whose values are closer on the links than between the same entities shuffled, the best first."""
    merit, settled = {}, set[Field]()
    for one, other in sorted(product(source, target), key=lambda pair: pair[0].name != pair[1].name):
        side = part_side(one, other)
        if not settled.isdisjoint((one, other) if side is None else [(one, other)[side]]):
            continue
        both = links[one.held[links.source] & other.held[links.target]]
        if len(both) < _FEWEST_LINKS:
            continue
        some = both[:: len(both) // _LINKS + 1]
        values = one.firsts(some.source), other.firsts(some.target)
        if excess := _excess_surprise(*values):
            merit[one, other] = (excess + _BONUS_OF_ONE_NAME * (one.name == other.name)) * len(both)
            if one.name == other.name and sum(map(eq, values[0].texts, values[1].texts)) > _PLAINLY_SAME * len(some):
                settled |= {one, other}
    return [pair for pair in sorted(merit, key=merit.__getitem__, reverse=True) if _are_comparable(*pair)]


def _are_comparable(source: Field, target: Field) -> bool:
    return source.form == target.form or part_side(source, target) is not None


def _excess_surprise(source: Field, target: Field) -> float:
    """How much more surprising the values side by side are than random pairs of them; 0 unless that is significant."""
    if not (distances := distances_of(source, target)):
        return 0.0
    levels, every = Levels(distances, _RANDOM_PAIRS, look_up=False), np.arange(source.size)
    on_links, by_chance = levels.surprise(every, every), levels.surprise_by_chance()
    excess, error = on_links.mean() - by_chance.mean(), by_chance.std() / np.sqrt(len(every))
    return float(excess) if excess > max(_STANDARD_ERRORS * error, _LEAST_EXCESS) else 0.0
