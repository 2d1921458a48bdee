"""Classifies predicates by the words of their names: label, synonym, given name and so on."""

import re
from bisect import bisect_left
from enum import IntEnum
from functools import lru_cache

import numpy as np

from autoalign.core.arrays import Ints, Mask, distinct
from autoalign.core.graph import COLUMN_PREFIX, Graph
from autoalign.core.text import is_code, local_name, term_name
from autoalign.core.vocabulary import INEXACT_SYNONYMS, LABELS, MIDDLE_NAMES, SYNONYMS

LONGEST_NAME = 300


class Naming(IntEnum):
    """How a text names its node. Of whole names, the lowest is the best."""

    LABEL = 0
    PLAIN = 1  # under "name" or "title"
    QUALIFIED = 2  # under "birth name" or "short title"
    IRI = 3
    SYNONYM = 4
    GIVEN = 5
    MIDDLE = 6
    FAMILY = 7
    NONE = 8


_WORDINGS = {
    Naming.GIVEN: r"(.* )?((given|first|christian) ?names?|forenames?)|(has )?given|fname",
    Naming.MIDDLE: r"(.* )?middle ?(names?|initials?)",
    Naming.FAMILY: r"(.* )?((family|last) ?names?|surnames?)|lname",
    Naming.SYNONYM: r".*(alias|synonym|nickname)|(.* )?(alt|alternat\w+|other|former|hidden) ?(name|label|title)",
    Naming.PLAIN: r"(has )?((pref|preferred|full|display) ?)?(name|label|title)",
    Naming.QUALIFIED: r".*(name|label|title|appellation)",
}
_KNOWN = (
    dict.fromkeys(LABELS, Naming.LABEL)
    | dict.fromkeys(SYNONYMS, Naming.SYNONYM)
    | dict.fromkeys(INEXACT_SYNONYMS, Naming.NONE)
    | dict.fromkeys(MIDDLE_NAMES, Naming.MIDDLE)
)


def predicate_name(graph: Graph, predicate: str) -> str:
    """The words of a predicate's IRI, or its label where the IRI is opaque."""
    words, is_opaque = _words(predicate)
    if is_opaque and (node := graph.node(predicate)) >= 0:
        first, last = (bisect_left(graph.attributes[:, 0], start) for start in (node, node + 1))
        for _, used, literal in graph.attributes[first:last].tolist():
            if graph.predicates[used] in LABELS:
                return graph.values[literal]
    return words


@lru_cache(maxsize=100_000)
def _words(predicate: str) -> tuple[str, bool]:
    return term_name(predicate), is_code(local_name(predicate))


@lru_cache(maxsize=100_000)
def _naming(words: str) -> Naming:
    return next((kind for kind, wording in _WORDINGS.items() if re.fullmatch(wording, words)), Naming.NONE)


def namings(graph: Graph) -> Ints:
    """The `Naming` of each predicate."""

    def as_told(predicate: str) -> Naming:
        """The user's choice is the best name of a graph's node, and the only one of a row."""
        kind = _KNOWN.get(predicate, _naming(predicate_name(graph, predicate).lower()))
        if predicate in graph.name_predicates:
            return kind if kind in (Naming.GIVEN, Naming.MIDDLE, Naming.FAMILY) else Naming.LABEL
        if not graph.name_predicates or kind == Naming.SYNONYM:
            return kind
        return Naming.NONE if predicate.startswith(COLUMN_PREFIX) else max(kind, Naming.PLAIN)

    return np.array(list(map(as_told, graph.predicates)), np.int8)


def worded(graph: Graph, wording: str) -> Mask:
    """Which predicates have a name that the pattern matches."""
    names = (predicate_name(graph, predicate).lower() for predicate in graph.predicates)
    return np.array([bool(re.fullmatch(wording, name)) for name in names], bool)


def nearly_always(fits: Mask, predicates: Ints) -> Mask:
    """Keeps `fits` only for predicates of which over 80% of the rows fit."""
    return fits & (np.bincount(predicates, fits) > 0.8 * np.bincount(predicates))[predicates]


def distinct_values(graph: Graph, attributes: Ints) -> Ints:
    """How many different literals each predicate has in these rows."""
    width = max(len(graph.values), 1)
    used = distinct(attributes[:, 1].astype(np.int64) * width + attributes[:, 2])
    return np.bincount(used // width, minlength=len(graph.predicates))


def are_wordy(graph: Graph, literals: Ints) -> Mask:
    """Which of the literals are short and mostly letters."""
    texts = (graph.values[literal] for literal in literals.tolist())
    return np.array([sum(map(str.isalpha, text[:100])) > 0.7 * len(text) for text in texts], bool)
