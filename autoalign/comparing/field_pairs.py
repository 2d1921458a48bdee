"""Which field of one graph says the same as which of the other."""

from dataclasses import replace

import numpy as np

from autoalign.comparing.closeness import Closeness
from autoalign.constants.amounts import A_FEW, COMMON
from autoalign.constants.evidence import CLEAR_EXCESS, WORTH_OF_A_LIKE_NAME
from autoalign.constants.limits import SAMPLE, SMALL_SAMPLE, WORTH_RESCORING
from autoalign.core.arrays import Ints
from autoalign.core.pairs import Pairs
from autoalign.entities.fields import Field


def pair_by_name(source: list[Field], target: list[Field]) -> list[tuple[Field, Field]]:
    """Before there are links: fields of one name and form, unless their values have nothing to do with each other."""
    alike = [(one, other) for one in source for other in target if one.form == other.form and one.name == other.name]
    return one_to_one([(one, other) for one, other in alike if _values_mingle(one, other)])


def pair_by_links(source: list[Field], target: list[Field], links: Pairs) -> list[tuple[Field, Field]]:
    """Fields whose values are closer on the links than between the same entities shuffled, the best first."""
    worth = {}
    for one in source:
        for other in target:
            both = links[one.held[links.source] & other.held[links.target]]
            if one.form == other.form and len(both) > A_FEW:
                some = both[:: len(both) // SMALL_SAMPLE + 1]
                excess, error = _excess_surprise(_first_values(one, some.source), _first_values(other, some.target))
                if excess > max(CLEAR_EXCESS * error, WORTH_RESCORING):
                    worth[one, other] = (excess + WORTH_OF_A_LIKE_NAME * (one.name == other.name)) * len(both)
    return sorted(worth, key=worth.__getitem__, reverse=True)


def _excess_surprise(source: Field, target: Field) -> tuple[float, float]:
    """How much more surprising the values side by side are than random pairs of them, and its standard error."""
    closeness, every = Closeness(source, target, SAMPLE), np.arange(len(source.texts))
    on_links, by_chance = closeness.surprise(every, every), closeness.surprise(*closeness.sample)
    return float(on_links.mean() - by_chance.mean()), float(by_chance.std() / np.sqrt(len(every)))


def _first_values(field: Field, nodes: Ints) -> Field:
    at = field.starts[nodes]
    texts = [field.texts[value] for value in at.tolist()]
    return replace(
        field, starts=np.arange(len(at) + 1), texts=texts, figures=field.figures[at], frequency=field.frequency[at]
    )


def _values_mingle(source: Field, target: Field) -> bool:
    """Two fields called "id" or "category" may follow different schemes, and two called "height" different units."""
    if source.form == "place":
        return True
    if source.form == "figure":
        (low, high), (other_low, other_high) = (
            np.nanquantile(field.figures[:, 0], [COMMON, 1 - COMMON]) for field in (source, target)
        )
        return bool(low <= other_high and other_low <= high)
    values, other_values = set(source.texts), set(target.texts)
    return len(values & other_values) > COMMON * min(len(values), len(other_values))


def one_to_one(best_first: list[tuple[Field, Field]]) -> list[tuple[Field, Field]]:
    taken: set[Field] = set()
    chosen = []
    for pair in best_first:
        if taken.isdisjoint(pair):
            taken.update(pair)
            chosen.append(pair)
    return chosen
