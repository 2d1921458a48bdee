"""What each term of a pair's log-odds means, in a line."""

from collections.abc import Iterable

from autoalign.core.match_weights import FIELD_PREFIX
from autoalign.evidence.kinds import KINDS
from autoalign.review.rankings import OTHERS

_DESCRIPTIONS = {kind.name: kind.description for kind in KINDS} | {
    "prior": "The odds that two entities picked at random are the same, given how far the inputs overlap.",
    "look-alikes": "What the pair loses because it differs as twins, namesakes or sister products do in this data.",
    OTHERS: "The terms that are too small to list, together.",
    "rivals": "What the pair loses because either entity has other candidates.",
    "false-discoveries": "Even pairs this alike are sometimes false, as the runners-up of other entities show.",
    "judge": "A language model's verdict, weighed by how well it answered control questions.",
}


def glossary(names: Iterable[str]) -> dict[str, str]:
    """A user's own kinds, and those that only an older release had, are left out."""
    return {name: description for name in (*names, OTHERS) if (description := _description(name))}


def _description(name: str) -> str | None:
    if name.startswith(FIELD_PREFIX):
        return "How close the two entities' values are in this pair of fields."
    return _DESCRIPTIONS.get(name)
