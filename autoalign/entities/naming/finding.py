"""Collects each node's names from all sources, and ranks them."""

from collections import Counter
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from autoalign.core.arrays import Ints, Mask, mask_of, number, numbering, starts_of, take, unique_inverse
from autoalign.core.graph import Graph
from autoalign.core.vocabulary import LABELS, SYNONYMS
from autoalign.entities.names import Names
from autoalign.entities.naming.codes import abbreviations_of_terms, names_for_symbols, names_in_descriptions
from autoalign.entities.naming.iris import iri_names
from autoalign.entities.naming.parts import part_kinds, whole_names
from autoalign.entities.predicates import LONGEST_NAME, Naming, are_wordy, distinct_values, namings
from autoalign.entities.triples import firsts
from autoalign.values.placeholders import are_placeholders

_MANY_NAMES = 50


@dataclass(frozen=True, eq=False)
class _Found:
    """The names from one source."""

    owner: Ints
    text: list[str]
    kind: Ints  # the `Naming` of each
    language: Ints
    origins: Counter[str]


def find_names(graph: Graph, is_present: Mask, is_term: Mask) -> Names:
    size = len(graph.nodes)
    languages, language_of = _languages(graph)
    kinds = _naming_predicates(graph)
    rows = _usable(graph, graph.attributes[kinds[graph.attributes[:, 1]] != Naming.NONE])
    kinds = part_kinds(graph, rows, kinds)
    is_part = kinds[rows[:, 1]] >= Naming.GIVEN
    labels = rows[~is_part]
    has_label = mask_of(labels[kinds[labels[:, 1]] <= Naming.PLAIN, 0], size)
    joined, joined_text = whole_names(graph, rows[is_part], kinds, language_of, has_label)

    unlabelled = is_present & ~mask_of(labels[kinds[labels[:, 1]] == Naming.LABEL, 0], size)
    from_iris = iri_names(graph, unlabelled, is_term)
    from_iris = dict(compress(from_iris.items(), ~are_placeholders(list(from_iris.values()))))
    iri_count = int(is_present[: graph.iri_count].sum())
    if len(labels) + len(joined) + len(from_iris) < iri_count / 10 and not graph.name_predicates:
        labels = _likeliest_name_rows(graph, iri_count)
        kinds[labels[:, 1]] = Naming.PLAIN

    def stated(rows: Ints, text: list[str], kind: Ints) -> _Found:
        uses = np.bincount(rows[:, 1], minlength=len(graph.predicates)).tolist()
        origins = Counter(dict(zip(graph.predicates, uses, strict=True)))
        return _Found(rows[:, 0], text, kind, language_of[rows[:, 2]], origins)

    found = [
        stated(labels, graph.texts(labels), kinds[labels[:, 1]]),
        stated(joined, joined_text, np.full(len(joined), Naming.PLAIN)),
        _derived(from_iris, Naming.IRI, "IRI"),
        _derived(abbreviations_of_terms(graph, is_term), Naming.SYNONYM, "abbreviation"),
    ]
    names = _in_order(found, languages, size)
    best = names.best_of(names.text)
    in_words = [
        _derived(names_for_symbols(graph, best), Naming.LABEL, "symbol"),
        _derived(names_in_descriptions(graph, best), Naming.LABEL, "description"),
    ]
    return _in_order(in_words + found, languages, size) if any(part.text for part in in_words) else names


def _derived(names: dict[int, str], kind: Naming, origin: str) -> _Found:
    count = len(names)
    owner, kinds, languages = np.fromiter(names, np.int64), np.full(count, kind), np.zeros(count, np.int64)
    return _Found(owner, list(names.values()), kinds, languages, Counter({origin: count}))


def _in_order(found: list[_Found], languages: NDArray[np.str_], size: int) -> Names:
    """A node's names go by their kind, then English before other languages, then in the order given."""
    owner, kind, language = map(np.concatenate, zip(*((f.owner, f.kind, f.language) for f in found), strict=True))
    text = [name for part in found for name in part.text]
    is_foreign = ~np.isin(languages, ["", "en"])
    order = np.lexsort((is_foreign[language], kind, owner))
    if np.bincount(owner).max(initial=0) > 1:
        order = order[_worth_keeping(owner[order], number(text, numbering())[order], language[order])]
    starts = starts_of(owner[order], size)
    return Names(
        owner=owner[order],
        text=take(text, order),
        language=languages[language[order]],
        is_preferred=_preferred(owner[order], kind[order], starts),
        starts=starts,
        origins=dict(sum((part.origins for part in found), Counter[str]()).most_common()),
    )


def _languages(graph: Graph) -> tuple[NDArray[np.str_], Ints]:
    """The graph's languages, the first of them empty, and the number of each literal's."""
    of_tag = {
        tag: tag[1:].replace("_", "-").partition("-")[0].lower() if tag[:1] == "@" else "" for tag in {*graph.tags}
    }
    languages = sorted({"", *of_tag.values()})
    return np.array(languages), number(graph.tags, {tag: languages.index(name) for tag, name in of_tag.items()})


def _naming_predicates(graph: Graph) -> Ints:
    """The `Naming` of each predicate. One whose whole values mostly repeat, such as a job title, gives no names.

    Where entities have many duplicates all values repeat, so no more are expected than the most varied predicate has.
    """
    kinds, different = namings(graph), distinct_values(graph, graph.attributes)
    expected = np.bincount(graph.attributes[:, 1], minlength=len(kinds)).clip(max=different.max(initial=0))
    repeats = (kinds < Naming.GIVEN) & (different < expected / 3)
    return np.where(
        repeats & ~np.isin(graph.predicates, [*LABELS, *SYNONYMS, *graph.name_predicates]), Naming.NONE, kinds
    )


def _usable(graph: Graph, attributes: Ints) -> Ints:
    literals, used = unique_inverse(attributes[:, 2].astype(np.int64))
    texts = take(graph.values, literals)
    is_short = np.fromiter(map(len, map(str.strip, texts)), np.int64) <= LONGEST_NAME
    return attributes[(is_short & ~are_placeholders(texts))[used]]


def _likeliest_name_rows(graph: Graph, iri_count: int) -> Ints:
    """The rows of the predicate with the most distinct short texts, for a graph with no predicate called "name"."""
    wordy = are_wordy(graph, np.arange(len(graph.values)))
    variety = distinct_values(graph, graph.attributes[wordy[graph.attributes[:, 2]]])
    # Names repeat in a table of orders. If the column is called so, it is enough that they outnumber their repeats.
    is_called_name = variety.any() and namings(graph)[variety.argmax()] < Naming.GIVEN
    if variety.max(initial=0) <= min(iri_count / 3, np.sqrt(iri_count) if is_called_name else np.inf):
        return graph.attributes[:0]
    # In a short list several columns never repeat. Tables have their names further left.
    tied = [graph.predicates[at] for at in np.flatnonzero(variety >= variety.max() - 1)]
    chosen = next((column for column in graph.columns if column in tied), graph.predicates[variety.argmax()])
    return _usable(graph, graph.attributes[graph.using(graph.attributes, [chosen])])


def _worth_keeping(owner: Ints, spelling: Ints, language: Ints) -> Mask:
    """Drops repeated names. A node with very many keeps its first `_MANY_NAMES` spellings, and each language's best."""
    has_many = np.bincount(owner)[owner] > _MANY_NAMES
    is_new = firsts(owner, spelling, np.where(has_many, 0, language))
    earlier: Ints = np.cumsum(is_new) - is_new
    place: Ints = earlier - earlier[np.searchsorted(owner, owner)]
    return is_new & ((place < _MANY_NAMES) | firsts(owner, language))


def _preferred(owner: Ints, kind: Ints, starts: Ints) -> Mask:
    best = kind[starts[owner]]
    replaces_a_label = (best > Naming.PLAIN) & (kind < Naming.SYNONYM)
    return (kind <= Naming.PLAIN) | replaces_a_label | (np.diff(starts)[owner] == 1)
